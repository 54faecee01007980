/* What a monitored agent remembers of its nodes' runs. world/problems.c draws the conclusions.
 *
 * The work of a start or a halt is small beside a cache miss. So all that they need at once is in
 * the agent's log, and a world's logs lie packed in the order of its members. The rest, which is
 * many times larger, is reached when a question is asked, or for a batch of halts together. */
#ifndef TWI_MONITOR_H
#define TWI_MONITOR_H

#include "walk/state.h"

enum { TWI_LOG_SLOTS = 4, TWI_HALT_BATCH = 64 };

/* The stretch of the block, in bytes past a log, that is fetched when that log is written. */
enum { TWI_FETCH_FROM = 1024, TWI_FETCH_TO = 1792 };

/* The monitor's definition, with its times in flicks. `flips` is 0 if there is no monitor. */
typedef struct twi_monitor_limits {
    int64_t stuck, window;
    uint32_t flips;
} twi_monitor_limits;

/* A streak is the halts since a run of the node finished, with no longer than a window between any
 * two. This is made for a node's first error, or when a streak first comes to a second halt. */
typedef struct twi_trouble {
    int64_t last_error;
    twi_string *message;
    uint32_t errors, halts;
    bool dithered;                 /* enough of the streak's halts have come within one window */
    int64_t first_halt, last_halt; /* if the node has been halted since, that was a new streak */
    int64_t recent[];              /* a ring of the times of the last `flips` halts */
} twi_trouble;

typedef struct twi_node_log {
    int64_t started; /* unless the node has a slot */
    int64_t halted;
    twi_trouble *trouble;
} twi_node_log;

/* How a node's streak stands; 0 if it has none. */
enum {
    TWI_HALTED = 1,
    TWI_SELF_HALTED = 2, /* by its own guard, which leaves a failure that ends no run */
    TWI_RESTARTED = 4
};

/* Nodes go by their numbers in the outline. A slot holds the latest start at its depth, as few
 * nodes of one depth run at once. An agent with Subtrees uses no slots. */
typedef struct twi_log {
    twi_node_log *nodes;
    int64_t started[TWI_LOG_SLOTS];
    uint32_t holders[TWI_LOG_SLOTS];
    uint32_t size;
    uint8_t streaks[];
} twi_log;

typedef struct twi_waiting_halt {
    twi_node_log *node;
    int64_t when;
    bool is_first; /* of a streak */
} twi_waiting_halt;

typedef struct twi_monitor {
    twi_log **logs; /* by member */
    twi_monitor_limits limits;
    const tw_host *host;
    uint32_t log_capacity, halt_count;
    twi_waiting_halt *halts; /* room for a batch */
    char *block;             /* where the logs lie, with gaps for those that have ended */
    size_t block_size, used, live;
} twi_monitor;

/* A world begins with its monitor. */
TWI_INLINE twi_monitor *twi_monitor_of(const tw_agent *agent) {
    return (twi_monitor *)(void *)agent->world;
}

TWI_INLINE twi_log *twi_log_of(const tw_agent *agent) {
    return twi_monitor_of(agent)->logs[agent->member];
}

TWI_INLINE uint32_t twi_log_slot(const twi_node *node) { return node->depth % TWI_LOG_SLOTS; }

/* logs.c */

/* Gives a member an empty log, in which whatever runs has just started. False if out of memory,
 * and then it has none. Other logs may move. */
bool twi_log_begin(tw_agent *agent);
void twi_log_end(tw_agent *agent);

/* Its world is about to give it another place. */
void twi_log_move(const tw_agent *agent, uint32_t member);

/* For a monitor whose logs have all ended. */
void twi_monitor_free(twi_monitor *monitor);

/* If there is a log, begins it again after a reload, restore or reset. */
void twi_log_restart(tw_agent *agent);

/* A Subtree has taken another tree: `added` nodes stand from `first` on, where `removed` did. */
void twi_log_renumber(tw_agent *agent, uint32_t first, uint32_t removed, uint32_t added);

/* When the nodes of one tree started, with those of its inner trees, kept aside during a reload. */
typedef struct twi_kept_starts {
    int64_t *times;   /* in the outline's order; NULL without a log, or without memory */
    uint32_t *places; /* among those, by a node's index in the tree */
    size_t size;
} twi_kept_starts;

/* `first` is the number of the tree's root. `sources` gives, for each node of the new tree, the old
 * one whose run it goes on with, or TW_NO_NODE. Giving them back frees them. */
twi_kept_starts twi_log_keep_starts(tw_agent *agent, const tw_tree *tree, uint8_t *state,
                                    uint32_t first);
void twi_log_give_starts(tw_agent *agent, const tw_tree *tree, uint8_t *state, uint32_t first,
                         twi_kept_starts kept, const uint32_t *sources);

/* monitor.c. Those that take an agent need TWI_MONITORED. `before` is the node's status byte before
 * this tick. */
void twi_log_start(tw_agent *agent, const twi_node *node, uint8_t before);
void twi_log_finish(tw_agent *agent, const twi_node *node, uint8_t before);
void twi_log_halt(tw_agent *agent, const twi_node *node, bool by_own_guard);
void twi_log_error(tw_agent *agent, const tw_error *error);

/* Counts the halts that wait for their batch. It comes before any look at a twi_trouble. */
void twi_count_halts(twi_monitor *monitor);

/* NULL if out of memory. */
twi_trouble *twi_trouble_of(const twi_monitor *monitor, twi_node_log *node);
void twi_trouble_free(const twi_monitor *monitor, twi_trouble *trouble);

/* When a running node started. */
int64_t twi_log_started(const tw_agent *agent, uint32_t number);

/* By a node's status byte, the streaks that it shows to be over. */
extern const uint8_t twi_streaks_ended[UINT8_MAX + 1];

/* Whether a streak goes on for a node with this status byte: no run has finished since the halt.
 * It has no branch, as a processor could not guess one. */
TWI_INLINE bool twi_streak_lasts(uint8_t streak, uint8_t byte) {
    unsigned kept = TWI_HALTED | TWI_SELF_HALTED | twi_is_running(byte) * TWI_RESTARTED;
    return streak & kept & ~twi_streaks_ended[byte];
}

TWI_INLINE uint8_t twi_streak_at_start(uint8_t streak, uint8_t before) {
    return twi_streak_lasts(streak, before) * TWI_RESTARTED;
}

/* The members after this one have their turns next. */
TWI_INLINE void twi_log_fetch_ahead(const twi_log *log) {
    enum { LINE = 64 };
    for (int at = TWI_FETCH_FROM; at < TWI_FETCH_TO; at += 4 * LINE) {
        const char *lines = (const char *)log + at;
        TWI_PREFETCH(lines);
        TWI_PREFETCH(lines + LINE);
        TWI_PREFETCH(lines + LINE + LINE);
        TWI_PREFETCH(lines + LINE + LINE + LINE);
    }
}

TWI_INLINE void twi_log_halt_of(twi_monitor *monitor, twi_log *log, uint32_t number,
                                bool by_own_guard, int64_t now) {
    uint32_t count = monitor->halt_count;
    TWI_PREFETCH(&log->nodes[number].halted);
    monitor->halts[count] = (twi_waiting_halt){&log->nodes[number], now, !log->streaks[number]};
    monitor->halt_count = ++count;
    log->streaks[number] = by_own_guard ? TWI_SELF_HALTED : TWI_HALTED;
    if (TWI_UNLIKELY(count == TWI_HALT_BATCH)) twi_count_halts(monitor);
}

/* A start whose slot holds no other node that runs on. */
TWI_INLINE void twi_log_start_in_slot(twi_log *log, uint32_t slot, uint32_t node, uint8_t before,
                                      int64_t now) {
    log->started[slot] = now;
    log->holders[slot] = node;
    log->streaks[node] = twi_streak_at_start(log->streaks[node], before);
}

/* For a node that has answered running. */
TWI_INLINE void twi_log_running(tw_agent *agent, const twi_node *node, uint8_t before) {
    if (TWI_UNLIKELY(agent->flags & TWI_MONITORED) && !(before & TWI_OPEN)) {
        twi_log_start(agent, node, before);
    }
}

/* For a node that is refused, which hides that its last run may have finished. */
TWI_INLINE void twi_log_refused(tw_agent *agent, const twi_node *node, uint8_t before) {
    if (TWI_UNLIKELY(agent->flags & TWI_MONITORED) &&
        (before == TW_SUCCESS || before == TW_FAILURE)) {
        twi_log_finish(agent, node, before);
    }
}

#endif
