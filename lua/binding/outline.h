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

/* Pushes the path of a node of the agent at 1, with the node's number if another has that path. */
void twl_push_unique_path(lua_State *L, uint32_t node);

/* Adds to the table on top the functions by which the tools ask about an agent's nodes. */
void twl_open_outlines(lua_State *L, int runtime);

#endif
