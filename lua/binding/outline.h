/* An agent's outline, as a program for the tools to read. */
#ifndef TWL_OUTLINE_H
#define TWL_OUTLINE_H

#include "agent.h"

/* The agent's outline, which is borrowed. Raises if out of memory. */
const tw_tree *twl_check_outline(lua_State *L, tw_agent *agent);

/* Pushes the program of the agent at `index`; or, if a Subtree has chosen a tree, one that has
 * those trees in their places and cannot be run. */
void twl_push_outline(lua_State *L, const twl_runtime *rt, int index);

/* As twl_push_error, for a node of the agent at `index`. If that is gone, `program` serves. */
void twl_push_agent_error(lua_State *L, const twl_runtime *rt, int index, int program,
                          const tw_error *error);

#endif
