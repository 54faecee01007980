/* Agents (agent.c, spawn.c, trace.c). */
#ifndef TWL_AGENT_H
#define TWL_AGENT_H

#include "anchors.h"
#include "program.h"

enum {
    TWL_AGENT_ACTOR = 1,
    TWL_AGENT_BOARD, /* its Blackboard; until it has one, that board's parent */
    TWL_AGENT_LINK   /* its program, or its anchors; once it is forgotten, its on_error */
};

/* The engine's `actor` is this block. */
struct twl_agent {
    tw_agent *agent; /* NULL once the engine has forgotten it */
    uint32_t slot;
    bool has_board;
    bool has_anchors;
    bool has_address;
    bool destroyed;
    void *address[]; /* of an actor that is a userdata */
};

/* Raises for a destroyed agent too. */
twl_agent *twl_check_agent(lua_State *L, const twl_runtime *rt, int index);

static inline tw_agent *twl_first_agent(lua_State *L) {
    return twl_check_agent(L, twl_runtime_of(L), 1)->agent;
}

double twl_check_dt(lua_State *L, int index);

/* Raises if a Send has failed. `who` names the agent that may have too many events. */
void twl_check_sent(lua_State *L, tw_result result, const char *who);

/* Pushes the agent's userdata; or nil, with false, if the collector has given up on it. */
bool twl_push_agent(lua_State *L, const twl_runtime *rt, const twl_agent *agent);

TWL_INLINE void twl_push_program(lua_State *L, const twl_agent *agent, int index) {
    twl_getuservalue(L, index, TWL_AGENT_LINK);
    if (agent->has_anchors) {
        lua_rawgeti(L, -1, TWL_DISPLACED);
        lua_replace(L, -2);
    }
}

/* Pushes the agent's on_error, else its world's, else nil. */
void twl_push_on_error(lua_State *L, const twl_runtime *rt, int agent);

/* Given on_error, a destroyed agent and a message: calls it, with `agent.actor` readable meanwhile.
 * Returns as lua_pcall does. */
int twl_call_for_destroyed(lua_State *L, twl_runtime *rt);

/* Pushes the Blackboard for the agent's board, or for that of one of its Scopes. */
void twl_push_agent_board(lua_State *L, const twl_runtime *rt, int agent, tw_board *board);

/* Lets twl_retain find the boards that `tree` may write to. An agent needs it for each tree. */
void twl_adopt_boards(lua_State *L, const twl_runtime *rt, int agent, const twl_tree *tree);

/* Marks an agent as destroyed, and keeps its block alive until the engine forgets it. */
void twl_doom_agent(lua_State *L, const twl_runtime *rt, int agent);
void twl_forget(void *context, tw_agent *agent);
int twl_spawn(lua_State *L);
uint64_t twl_to_seed(lua_State *L, int index);
void twl_open_agents(lua_State *L, int runtime);
void twl_open_traces(lua_State *L, int runtime);

#endif
