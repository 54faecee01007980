/* A world as its agents see it: who its members are, and when each has its turn.
 *
 * A world visits only the members whose bit is set in `awake`. A sleeping member's clock falls
 * behind, and catches up when it is next needed. */
#ifndef TWI_ROSTER_H
#define TWI_ROSTER_H

#include "agent/agent.h"

enum { TWI_MOST_MEMBERS = 1 << 24 };

typedef struct twi_member {
    tw_agent *agent; /* NULL for a hole, until the next compaction */
    /* The world's time when the agent's clock was last brought up to date. */
    int64_t last;
    uint32_t last_fraction;
    uint32_t alarm; /* its place in `alarms` plus 1, or 0 */
} twi_member;

typedef struct twi_alarm {
    int64_t when;
    uint32_t member;
} twi_alarm;

struct tw_world {
    twi_monitor monitor; /* first, so that the walk can find it */
    twi_member *members;
    uint64_t *awake;
    twi_alarm *alarms; /* a heap, with room for every member */
    uint32_t member_count, member_capacity, awake_capacity, alarm_count, alarm_capacity;
    uint32_t agent_count;
    /* Every member has had a turn at `settled`, be it a skipped one. During a frame without a
     * budget, those before `reached` have had one at `now`. */
    twi_time now, settled;
    twi_time before; /* `now`, as it was before the latest frame */
    uint32_t reached;
    uint32_t next_turn; /* where a frame with a budget begins */
    uint64_t frames, spawned, seed;
    uint64_t spread; /* how many intervals have been set since their agents were spawned */
    const tw_host *host;
    tw_board *board;
    struct twi_broadcaster *broadcaster; /* NULL until its first event */
    tw_error_fn on_error;
    void *data;
    bool busy, paused, closing;

    /* For world/stretch.c. A member with a mark is awake and TWI_PLANNED, and one whose bit is set
     * in `joined` is marked, as is the one before it, and has the same tree. */
    bool wants_marks;
    uint32_t mark_count;
    uint32_t *marks;
    uint64_t *joined;
    uint64_t listed_in;                 /* the last frame that listed members again to mark them */
    uint32_t listed_to;                 /* and how far it got */
    const tw_agent *refused;            /* a mark, for the turn that it is about to have */
    const tw_plan_hooks *stretch_hooks; /* during a stretch */
    void *stretch_data;
};

_Static_assert(offsetof(tw_world, monitor) == 0, "twi_monitor_of relies on it");

/* Whether the frame before this one gave every member a turn. */
static inline bool twi_world_is_whole(const tw_world *world) {
    return !twi_time_before(world->settled, world->before);
}

/* Takes a member's mark away; and does so without telling the binding. */
void twi_drop_mark(tw_world *world, uint32_t member);
void twi_erase_mark(tw_world *world, uint32_t member);

TWI_INLINE void twi_unmark(tw_world *world, uint32_t member) {
    if (member < world->mark_count && world->marks[member]) twi_drop_mark(world, member);
}

/* Whatever changes when a member has its turns comes here, and so takes its mark away. */
TWI_INLINE void twi_set_awake(tw_world *world, uint32_t member, bool awake) {
    twi_unmark(world, member);
    uint64_t bit = UINT64_C(1) << member % 64;
    uint64_t *word = &world->awake[member / 64];
    *word = awake ? *word | bit : *word & ~bit;
}

TWI_INLINE bool twi_is_awake(const tw_world *world, uint32_t member) {
    return world->awake[member / 64] >> member % 64 & 1;
}

static inline twi_time twi_last_turn(const twi_member *member) {
    return (twi_time){member->last, member->last_fraction};
}

TWI_INLINE void twi_set_last_turn(twi_member *member, twi_time time) {
    member->last = time.flicks;
    member->last_fraction = time.fraction;
}

/* Adds the turns that a member slept through, up to the one at `turn`. */
void twi_add_skipped_turns(twi_member *member, twi_time turn);

/* These take an agent that is in a world. */
void twi_world_wake(tw_agent *agent);
void twi_world_catch_up(tw_agent *agent);
void twi_world_remove(tw_agent *agent);

/* How long ago its last turn was. */
twi_time twi_world_lag(const tw_agent *agent);

static inline twi_time twi_time_owed(const tw_agent *agent) {
    const twi_agent_extra *extra = agent->extra;
    return extra ? (twi_time){extra->turns.owed, extra->turns.owed_fraction} : (twi_time){0};
}

/* turns.c. Those that take an agent need it to be in a world and to have an `extra`. */

/* Turns seconds into flicks; false if they are no interval. */
bool twi_interval_of(double seconds, int64_t *interval);
/* Consecutive steps give agents phases that are far apart. */
void twi_begin_interval(tw_agent *agent, int64_t interval, uint64_t step);
void twi_change_interval(tw_agent *agent, int64_t interval);
void twi_set_turn_alarm(tw_agent *agent);
/* After the turn of a member with TWI_INTERVAL, which it may lose here. */
void twi_end_interval_turn(tw_agent *agent);

/* alarms.c. A member has at most one alarm, and one that rings too early does no harm. */
void twi_alarm_set(tw_world *world, uint32_t member, int64_t when);
void twi_alarm_cancel(tw_world *world, uint32_t member);
/* Marks as awake the members whose time has come. */
void twi_alarms_ring(tw_world *world);

#endif
