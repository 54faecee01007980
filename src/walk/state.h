/* The state that the walk works on. An agent is one block: this struct, its board's slots, its
 * cells, and a status byte for each node. The block lasts until both the agent and its own board
 * have been let go. After a reload, all but the struct may lie in a twi_slot_block. */
#ifndef TWI_STATE_H
#define TWI_STATE_H

#include "base/clock.h"
#include "board/board.h"
#include "tree/tree.h"

/* A node's status byte holds a tw_status and these. */
enum {
    TWI_STATUS = 7,
    TWI_OPEN = 8,     /* it has started, and is owed a stop */
    TWI_REFUSED = 16, /* its failure was a refusal to start */
    TWI_RESTORED = 32 /* running but not open: its next tick resumes a saved run */
};

/* The marks that a wind-down leaves on running nodes, which are never refused. See wind_down.h. */
enum {
    TWI_LEAVING = 64, /* the tree has halted it, and the effect waits */
    TWI_GOES_ON =
        128, /* the decision led here, past its When and Chance; if leaving, it will fail */
    TWI_DECIDED_SUCCESS = TWI_REFUSED,
    TWI_DECIDED_FAILURE = TWI_REFUSED | TWI_GOES_ON,
    TWI_DECISION = TWI_DECIDED_FAILURE, /* the bits of those three */
    TWI_MARKS = TWI_DECISION | TWI_LEAVING
};

TWI_INLINE bool twi_is_running(uint8_t byte) { return (byte & TWI_STATUS) == TW_RUNNING; }
TWI_INLINE bool twi_is_decided(uint8_t byte) {
    return twi_is_running(byte) && byte & TWI_DECIDED_SUCCESS;
}
TWI_INLINE bool twi_has_started(uint8_t byte) { return byte & (TWI_OPEN | TWI_RESTORED); }

/* The bits of `unusual`: whatever takes the walk off its short path, so that one test covers all.
 * A callback can set only those of the low byte, which is quicker to test than both. */
enum {
    TWI_FAILED = 1, /* the tick is unwinding from an error */
    TWI_HALT = 2,
    TWI_RESET = 4,
    TWI_RELOAD = 8,
    TWI_DESTROY = 16,
    TWI_TRACING = 32,
    TWI_HALT_GENTLY = 64,
    TWI_RELAYED = 128,       /* a callback has jumped on to the node in its call */
    TWI_REPLAYING = 256,     /* the walk is on its way down to a leaf that has already answered */
    TWI_CUT_SHORT = 512,     /* the walk is unwinding for a wind-down */
    TWI_WINDING_DOWN = 1024, /* nodes may have marks */
    TWI_IN_SUBTREE = 2048,   /* the walk is in an inner tree */
    TWI_GUIDED = 1 << 15,    /* see guide.h */
    TWI_REQUESTS = TWI_HALT | TWI_HALT_GENTLY | TWI_RESET | TWI_RELOAD | TWI_DESTROY,
    TWI_STOPPING = TWI_FAILED | TWI_REQUESTS | TWI_CUT_SHORT
};

/* What the next tick must do, unless the deadline in `wake` has come. */
typedef enum twi_mode {
    TWI_WALK,      /* start from the root */
    TWI_TENTATIVE, /* a walk is under way, and nothing that it depends on has changed so far */
    TWI_PLANNED,   /* follow the plan from `bookmark` */
    TWI_AT_LEAF,   /* call `leaf`, and no more while that keeps running */
    TWI_ASLEEP     /* nothing */
} twi_mode;

enum {
    TWI_PAUSED = 1,
    TWI_NO_SHORTCUTS = 2,
    TWI_MONITORED = 16, /* it has a log */
    TWI_HAS_EVENTS = 4, /* for its next tick */
    TWI_UNLISTED = 128, /* the boards above may not wake it again until it is listed anew */
    TWI_INTERVAL = 8    /* its world ticks it by `interval` */
};

/* How far an event has come while a wind-down keeps it from the tree. */
typedef enum twi_event_stage {
    TWI_EVENT_NEW,
    TWI_EVENT_SHOWN,  /* to what winds down, which might else wait for it for ever */
    TWI_EVENT_OLD,    /* from the walk that was cut short; hidden until the next comes that far */
    TWI_EVENT_RENEWED /* the same, once it has; only ever among the visible ones */
} twi_event_stage;

typedef struct twi_broadcast twi_broadcast;

typedef struct twi_event {
    uint32_t name; /* where it begins in the queue's names */
    uint32_t length, hash;
    uint32_t taken_by; /* the last coroutine that awaited it */
    twi_event_stage stage;
    union {
        uint32_t broadcasts_before; /* while pending: how many untaken ones were sent before it */
        uint32_t last_taken;        /* while visible: see twi_event_take */
    };
    tw_value payload;
    twi_broadcast *lender; /* if not NULL, the event holds this and not the payload */
} twi_event;

typedef struct twi_events {
    twi_event *items;
    char *names;
    uint32_t count, capacity, names_size, names_capacity;
} twi_events;

/* A member's turns in its world. Times are in flicks, on the world's clock. */
typedef struct twi_turns {
    int64_t interval, due;
    int64_t early; /* of a turn before `due`, which leaves its phase alone; or 0 */
    int64_t owed;  /* how far behind the world it was when it was paused */
    uint32_t owed_fraction;
    uint16_t woken_in; /* the frame that last asked for an early turn, which comes after it */
    bool chosen;       /* the interval was set after the spawn */
    bool changed;      /* since its last turn */
} twi_turns;

/* What a plain agent does without. */
typedef struct twi_agent_extra {
    twi_string *name;
    tw_board **scopes; /* by the tree's scope numbers; the first is unused */
    twi_events pending, visible;
    twi_broadcast *untaken; /* the first of its world's events that is not yet in `pending` */
    uint32_t untaken_count;
    struct twi_trace *trace;
    struct twi_waiting_reload *reload; /* asked for, and not yet served */
    twi_turns turns;
    int64_t tickets;           /* how many runs of an Async there have been */
    struct twi_inner *inner;   /* the one that the walk is in, with TWI_IN_SUBTREE */
    struct twi_choice *choice; /* while a Subtree's tick is being called */
    tw_tree *outline;          /* made when the host asks */
} twi_agent_extra;

/* Where an agent stands in its tree's plan. */
typedef struct twi_bookmark {
    uint32_t mark;
    unsigned situation : 10;
    unsigned lead : 22; /* the offsets of the asks that come before its entry */
} twi_bookmark;

struct tw_agent {
    tw_board own; /* first, so that the board leads to the agent and can free the block */
    int64_t now;  /* the clock, with `fraction` */
    union {
        int64_t wake;
        twi_bookmark bookmark;
    };
    uint32_t fraction;
    uint32_t leaf; /* the leaf that the last walk left running, or else 0 */
    uint16_t unusual;
    uint8_t mode;
    bool busy;
    unsigned member : 24; /* its place in the world, below TWI_MOST_MEMBERS */
    uint8_t flags;
    tw_tree *tree;
    void *actor;
    tw_board *board; /* `own`, or one that it shares */
    uint8_t *state;  /* the status bytes; the cells lie before them */
    uint64_t random;
    twi_agent_extra *extra;
    tw_world *world;
};

/* For just after a callback, when nothing was unusual before it. */
TWI_INLINE bool twi_callback_stirred(const tw_agent *agent) { return (uint8_t)agent->unusual; }

static inline const tw_host *twi_agent_host(const tw_agent *agent) { return agent->own.host; }

TWI_INLINE tw_board *twi_scope_board(const tw_agent *agent, uint32_t scope) {
    return scope ? agent->extra->scopes[scope] : agent->board;
}

TWI_INLINE twi_cell *twi_cells_at(uint8_t *state, uint32_t cell) {
    return (twi_cell *)(void *)state - cell;
}

TWI_INLINE void twi_agent_advance(tw_agent *agent, twi_time step) {
    twi_time now = twi_time_add((twi_time){agent->now, agent->fraction}, step);
    agent->now = now.flicks;
    agent->fraction = now.fraction;
}

/* Made on first use; NULL if out of memory. */
twi_agent_extra *twi_agent_extend(tw_agent *agent);

/* Frees its `extra`, if that holds nothing. */
void twi_agent_shrink(tw_agent *agent);

tw_value twi_cell_value(const twi_cell *cell);
tw_result twi_cell_store(tw_agent *agent, twi_cell *cell, tw_value value);
void twi_cell_clear(tw_agent *agent, twi_cell *cell);

/* Drops what the cells hold, and zeroes all node state. Calls no hook. */
void twi_agent_clear(tw_agent *agent);
/* The same, for any state that holds the agent's values. */
void twi_state_clear(tw_agent *agent, const tw_tree *tree, uint8_t *state);

/* Lets go of a Scope's board, which the host may still hold. NULL is allowed. */
void twi_scope_let_go(tw_board *scope);

/* events.c */

static inline tw_key twi_event_key(const twi_events *queue, const twi_event *event) {
    return (tw_key){queue->names + event->name, event->length, event->hash};
}

static inline bool twi_event_is(const twi_events *queue, const twi_event *event, tw_key name) {
    return event->hash == name.hash && event->stage != TWI_EVENT_OLD &&
           event->length == name.length &&
           memcmp(queue->names + event->name, name.name, name.length) == 0;
}

/* The first or the latest event of that name in this tick, or NULL. */
const twi_event *twi_event_find(const tw_agent *agent, tw_key name, bool latest);
/* False if out of memory. */
bool twi_events_add(tw_agent *agent, twi_events *queue, tw_key event, tw_value payload);
void twi_events_reveal(tw_agent *agent);
/* For a wind-down: shows it the events that it has not seen, and leaves them waiting; puts the
 * visible ones before those that wait, as old; and ends their being old. False if out of memory. */
bool twi_events_show_new(tw_agent *agent);
bool twi_events_put_back(tw_agent *agent);
void twi_events_renew(tw_agent *agent);
/* The first visible event of that name that this coroutine has not had; or NULL. */
const twi_event *twi_event_take(tw_agent *agent, tw_key name, uint32_t taker);
/* Drops the events, and keeps their room unless it is large. */
void twi_events_clear(tw_agent *agent, twi_events *queue);
void twi_events_free(tw_agent *agent, twi_events *queue);

#endif
