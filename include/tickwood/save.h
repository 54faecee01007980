/* Moving agents to an edited tree while they run.
 *
 * A named node is found again by its path of names, and an unnamed one by its kind and position.
 * It must have kept its kind and `type`. docs/saves.md has the rules in full. */
#ifndef TICKWOOD_SAVE_H
#define TICKWOOD_SAVE_H

#include "world.h"

/* Moves the agent to `tree`, with its blackboard, clock, generator and events. Nodes that are
 * found again keep their state and go on with the new callbacks; the rest are halted with the old
 * ones. A trace starts again, or stops if there is no memory for that. Fails with TW_NO_MEMORY.
 * TW_RAISED reports the error of a stop hook or watcher; the agent has moved all the same. */
TW_API tw_result tw_agent_reload(tw_agent *agent, tw_tree *tree, tw_error *error);

/* Reloads each of the world's agents that runs `old`. Fails as tw_agent_reload does, and after
 * TW_NO_MEMORY none has moved. An agent's error goes to the world's on_error, if it has one. */
TW_API tw_result tw_world_reload(tw_world *world, const tw_tree *old, tw_tree *tree,
                                 tw_error *error);

/* Whether the agents of a tree are to move. It must not call into the library. */
typedef bool (*tw_outdated_fn)(void *data, const tw_tree *tree);

/* The same, for the agents of any number of trees. `count` may be NULL, and gets how many. */
TW_API tw_result tw_world_reload_if(tw_world *world, tw_outdated_fn outdated, void *data,
                                    tw_tree *tree, uint32_t *count, tw_error *error);

#endif
