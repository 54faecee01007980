/* What a monitored agent remembers of its nodes' runs. world/problems.c draws the conclusions. */
#ifndef TWI_MONITOR_H
#define TWI_MONITOR_H

#include "walk/state.h"

/* The monitor's definition, with its times in flicks. `flips` is 0 if there is no monitor. */
typedef struct twi_monitor_limits {
    int64_t stuck, window;
    uint32_t flips;
} twi_monitor_limits;

/* Made when a node is first halted or raises. A streak is the halts since a run of it finished,
 * with no longer than a window between any two. */
typedef struct twi_trouble {
    int64_t first_halt, last_halt, last_error;
    uint32_t halts, errors;
    bool dithered;    /* enough of the streak's halts have come within one window */
    bool started;     /* since its last halt */
    bool self_halted; /* by its own guard, which leaves a failure that ends no run */
    twi_string *message;
    int64_t recent[]; /* a ring of the times of the last `flips` halts */
} twi_trouble;

typedef struct twi_node_log {
    int64_t started;
    twi_trouble *trouble;
} twi_node_log;

typedef struct twi_log {
    twi_monitor_limits limits;
    uint32_t size;
    twi_node_log nodes[]; /* as the outline numbers them */
} twi_log;

/* Gives the agent an empty log, in which whatever runs has just started. False if out of memory,
 * and then it has none. */
bool twi_log_begin(tw_agent *agent, twi_monitor_limits limits);
void twi_log_end(tw_agent *agent);

/* If there is a log, begins it again after a reload, restore or reset. `sources` may be NULL; else
 * it gives for each node the old one whose run it goes on with, or TW_NO_NODE. */
void twi_log_restart(tw_agent *agent, const uint32_t *sources);

/* A Subtree has taken another tree: `added` nodes stand from `first` on, where `removed` did. */
void twi_log_renumber(tw_agent *agent, uint32_t first, uint32_t removed, uint32_t added);

/* These need TWI_MONITORED. `before` is the node's status byte before this tick. */
void twi_log_start(tw_agent *agent, const twi_node *node, uint8_t before);
void twi_log_finish(tw_agent *agent, const twi_node *node, uint8_t before);
void twi_log_halt(tw_agent *agent, const twi_node *node, bool by_own_guard);
void twi_log_error(tw_agent *agent, const tw_error *error);

/* Whether a run of the node, which has this status byte, has finished since its last halt. */
bool twi_finished_since_halt(const twi_trouble *trouble, uint8_t byte);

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
