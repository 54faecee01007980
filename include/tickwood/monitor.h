/* Finds the agents of a world that are stuck, dithering or raising errors. It hears only of starts,
 * halts and errors, so agents keep their shortcuts and sleeping ones sleep. */
#ifndef TICKWOOD_MONITOR_H
#define TICKWOOD_MONITOR_H

#include "world.h"

#define TW_MOST_FLIPS 1000

/* Times are on each agent's own clock. */
typedef struct tw_monitor_def {
    double stuck;   /* the seconds after which a leaf's run is stuck; 30 */
    double window;  /* 5 seconds */
    uint32_t flips; /* the halts within `window` that are dithering, from 2 to TW_MOST_FLIPS; 6 */
} tw_monitor_def;

/* From the worst to the mildest. */
typedef enum tw_problem_kind {
    /* A tick raised. count: how often; seconds: since the last time. It is kept until the agent is
     * reloaded, restored or reset. */
    TW_PROBLEM_ERROR,
    /* One run of a leaf has lasted `seconds`. Idle, and a timer that will end, do not count. */
    TW_PROBLEM_STUCK,
    /* The node has been halted `count` times in `seconds`, with no run of it finishing, and
     * `flips` of those came within a `window`, the last of them less than a `window` ago. A node
     * is left out if one below it tells the same. */
    TW_PROBLEM_DITHERING
} tw_problem_kind;

typedef struct tw_problem {
    tw_agent *agent;
    tw_problem_kind kind;
    uint32_t node; /* in the agent's outline */
    uint32_t count;
    double seconds;
    const char *message; /* an error's, else NULL; it lasts until the agent is next used */
} tw_problem;

TW_API tw_monitor_def tw_monitor_def_default(void);

/* Watches the world's agents, and those that it spawns later, with nothing known of them yet.
 * `def` may be NULL. Fails with TW_INVALID for a wrong `def`, or with TW_NO_MEMORY, and then none
 * is watched. A halt or an error that there is no memory to note goes unnoticed. */
TW_API tw_result tw_monitor_start(tw_world *world, const tw_monitor_def *def);
TW_API void tw_monitor_stop(tw_world *world);
TW_API bool tw_monitor_active(const tw_world *world);

/* Writes the worst `capacity` of the world's problems, worst first: by kind, then by the seconds
 * stuck or the count. Returns how many there are in all. */
TW_API size_t tw_world_problems(const tw_world *world, tw_problem *problems, size_t capacity);

/* Steps through one agent's problems, in the order of its nodes. Start with `*cursor` at 0. */
TW_API bool tw_agent_next_problem(tw_agent *agent, uint32_t *cursor, tw_problem *problem);

/* For how many seconds a node has been running, as far as a monitor has seen; negative if it is
 * not running, or the agent is not watched. */
TW_API double tw_agent_running_for(tw_agent *agent, uint32_t node);

/* Writes, for each node of `tree`, how many of the world's agents have it as a running leaf, in
 * their own tree or under a Subtree. `tree` may be an agent's outline. `counts` has room for
 * tw_tree_size. It needs no monitor. */
TW_API void tw_world_census(const tw_world *world, const tw_tree *tree, uint32_t *counts);

#endif
