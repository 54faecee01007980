/* An agent: one run of a tree, with its own state, clock, generator and blackboard.
 *
 * An agent is busy while one of its callbacks is being called. Halt, reset, reload and destroy
 * of a busy agent return TW_OK and take effect when that callback returns. Each of the four
 * gives TW_RAISED if a stop hook raised; it has then taken effect all the same. */
#ifndef TICKWOOD_AGENT_H
#define TICKWOOD_AGENT_H

#include "board.h"

typedef struct tw_agent_def {
    const tw_host *host; /* NULL for the tree's */
    void *actor;         /* given to every callback */
    const char *name;    /* copied; may be NULL */
    tw_board *board;     /* a board to share; NULL for one of its own */
    tw_board *parent;    /* for a board of its own to fall back on */
    uint64_t seed;
    bool seeded;     /* in a world, false and a seed of 0 take one from the spawn order */
    bool shortcuts;  /* true by default; false walks the tree on every tick, to the same effect */
    double interval; /* in a world, the seconds between its ticks; 0 for every frame */
} tw_agent_def;

TW_API tw_agent_def tw_agent_def_default(void);

/* Makes an agent, which the caller destroys. `def` may be NULL. Fails with TW_NO_MEMORY,
 * TW_LIMIT for too long a chain of parents, or TW_INVALID if both `board` and `parent` are set. */
TW_API tw_result tw_agent_create(tw_tree *tree, const tw_agent_def *def, tw_agent **agent);

/* Halts the agent, takes it out of its world and frees it. NULL is allowed. */
TW_API tw_result tw_agent_destroy(tw_agent *agent, tw_error *error);

/* Frees an agent that is not busy without calling its stop hooks, for a garbage collector. */
TW_API void tw_agent_discard(tw_agent *agent);

/* Adds `dt` seconds to the clock and ticks; `status` may be NULL. Fails with TW_INVALID for a
 * negative, infinite or NaN `dt`, TW_LIMIT past 400 years, or TW_BUSY. Any other failure came
 * from a node: all that ran has been stopped, and the next tick starts from the root. */
TW_API tw_result tw_agent_tick(tw_agent *agent, double dt, tw_status *status, tw_error *error);

/* Stops whatever is running. */
TW_API tw_result tw_agent_halt(tw_agent *agent, tw_error *error);

/* Halts as the tree would: what is uninterruptible, and each clean-up, runs in the next ticks. */
TW_API tw_result tw_agent_halt_gently(tw_agent *agent, tw_error *error);

/* Halts, and clears cooldowns, limits, marks and statuses. Keeps the blackboard. */
TW_API tw_result tw_agent_reset(tw_agent *agent, tw_error *error);

/* While an agent is paused, ticks do nothing and its clock stands still. In a world, its next
 * `dt` is the time since its last turn without the pause. */
TW_API void tw_agent_set_paused(tw_agent *agent, bool paused);
TW_API bool tw_agent_paused(const tw_agent *agent);

/* Sets the seconds between its turns in its world; 0 is every frame. Nothing is halted and no time
 * is lost. Its next turn comes within the new interval, at a time that spreads a crowd over the
 * frames. A callback may call it. Fails with TW_NO_MEMORY, or with TW_INVALID outside a world or
 * for a negative, infinite or NaN time. */
TW_API tw_result tw_agent_set_interval(tw_agent *agent, double seconds);
TW_API double tw_agent_interval(const tw_agent *agent);

/* Gives it a turn in its world's next frame, whatever its interval. Its usual turns stay where
 * they were. A callback may call it. */
TW_API void tw_agent_wake(tw_agent *agent);

/* Makes an event visible throughout the next tick. Fails with TW_NO_MEMORY, or with TW_LIMIT if
 * TW_MAX_EVENTS are waiting. */
TW_API tw_result tw_agent_send(tw_agent *agent, tw_key event, tw_value payload);

/* Ends the run of an Async on its next visit; `value` goes under its key. Any callback may call it.
 * Fails with TW_NO_MEMORY, or with TW_NOT_FOUND if that run has been answered or has stopped. */
TW_API tw_result tw_async_done(tw_agent *agent, uint64_t ticket, bool ok, tw_value value);

/* The agent's tree with what each Subtree last chose in its place, for tw_tree_node, tw_tree_path
 * and tw_tree_find alone. Whatever takes an agent numbers nodes by this. Until a Subtree has
 * started it is the agent's tree itself. It is borrowed until the next tick or request, and may be
 * retained. NULL if out of memory. */
TW_API tw_tree *tw_agent_outline(tw_agent *agent);

/* The size of the outline, without making it. */
TW_API uint32_t tw_agent_size(const tw_agent *agent);

/* Whether the tree has halted a node that is still winding down. */
TW_API bool tw_agent_leaving(const tw_agent *agent, uint32_t node);

/* What a Hold has acquired; nil for one that has no claim, or for any other node. */
TW_API tw_value tw_agent_claim(const tw_agent *agent, uint32_t node);

/* The latest status of a node; 0 is the root. */
TW_API tw_status tw_agent_status(const tw_agent *agent, uint32_t node);

/* The first running leaf numbered `from` or later, or TW_NO_NODE. */
TW_API uint32_t tw_agent_next_running(const tw_agent *agent, uint32_t from);

/* The sum of its `dt`s. */
TW_API double tw_agent_time(tw_agent *agent);

/* Draws from its generator: from 0 up to but not including 1; from `low` to `high` inclusive. */
TW_API double tw_agent_random(tw_agent *agent);
TW_API int64_t tw_agent_random_between(tw_agent *agent, int64_t low, int64_t high);

/* Whether one of its callbacks is being called. */
TW_API bool tw_agent_busy(const tw_agent *agent);

/* Each of these is borrowed from the agent. Its name and world may be NULL. */
TW_API tw_board *tw_agent_board(const tw_agent *agent);
TW_API tw_tree *tw_agent_tree(const tw_agent *agent);
TW_API tw_world *tw_agent_world(const tw_agent *agent);
TW_API const char *tw_agent_name(const tw_agent *agent);
TW_API void *tw_agent_actor(const tw_agent *agent);

/* The private board of a Scope node, borrowed; NULL for any other node. */
TW_API tw_board *tw_agent_scope(const tw_agent *agent, uint32_t node);

#endif
