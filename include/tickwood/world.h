/* A world ticks a crowd of agents in one call, and does not visit those that only wait. */
#ifndef TICKWOOD_WORLD_H
#define TICKWOOD_WORLD_H

#include "agent.h"

/* Hears of an agent's error once its tick is over. It may halt, reload or destroy the agent. */
typedef void (*tw_error_fn)(void *data, tw_agent *agent, const tw_error *error);

typedef struct tw_world_def {
    const tw_host *host;
    uint64_t seed;
    tw_board *board; /* every agent's parent; NULL makes one */
    tw_error_fn on_error;
    void *data; /* given to on_error */
} tw_world_def;

/* Limits one frame; 0 is no limit. The next frame goes on where this one stopped. */
typedef struct tw_budget {
    uint32_t max_agents;
    double max_seconds; /* on the wall clock; at least one agent is ticked */
} tw_budget;

TW_API tw_world_def tw_world_def_default(void);

/* Makes a world, which the caller destroys. `def` may be NULL. Fails with TW_NO_MEMORY. */
TW_API tw_result tw_world_create(const tw_world_def *def, tw_world **world);

/* Destroys its agents and frees it. NULL is allowed. Fails with TW_BUSY inside its own tick or
 * that of one of its agents. TW_RAISED reports a stop hook's error; the world is gone. */
TW_API tw_result tw_world_destroy(tw_world *world, tw_error *error);

/* Frees a world that is not being ticked, and leaves its agents standing alone. */
TW_API void tw_world_discard(tw_world *world);

/* As tw_agent_create, for an agent that the world ticks from its next frame on. Without `board`
 * or `parent`, the world's board is its parent. TW_INVALID also reports a wrong interval. */
TW_API tw_result tw_world_spawn(tw_world *world, tw_tree *tree, const tw_agent_def *def,
                                tw_agent **agent);

/* Ticks the agents that are due, in spawn order. `budget` may be NULL. Fails as tw_agent_tick
 * does. An agent's error costs no other its tick: without on_error, the first is reported when
 * the frame is done. */
TW_API tw_result tw_world_tick(tw_world *world, double dt, const tw_budget *budget,
                               tw_error *error);

/* Sends an event to every agent, and keeps one copy for them all. Fails as tw_agent_send does, and
 * then none has it. */
TW_API tw_result tw_world_send(tw_world *world, tw_key event, tw_value payload);

/* While a world is paused, its ticks do nothing and its time stands still. */
TW_API void tw_world_set_paused(tw_world *world, bool paused);
TW_API bool tw_world_paused(const tw_world *world);

/* Steps through the agents in spawn order. Start with `*cursor` at 0; NULL marks the end.
 * Spawning and destroying on the way are safe; after a tick of the world, start again. */
TW_API tw_agent *tw_world_next(const tw_world *world, size_t *cursor);

/* The number of its agents, and of the frames that it has run. */
TW_API uint32_t tw_world_count(const tw_world *world);
TW_API uint64_t tw_world_frames(const tw_world *world);

/* Whether it is inside tw_world_tick. */
TW_API bool tw_world_busy(const tw_world *world);

/* Its board, borrowed. */
TW_API tw_board *tw_world_board(const tw_world *world);

#endif
