/* Worlds. */
#ifndef TWL_WORLD_H
#define TWL_WORLD_H

#include "runtime.h"

/* TWL_WORLD_BY_ROOT lists its agents' slots under the nodes that they run, for world:Reload. It is
 * made on first use, and again after an agent is spawned or is reloaded alone. */
enum {
    TWL_WORLD_BOARD = 1,
    TWL_WORLD_AGENTS,
    TWL_WORLD_COLUMNS,
    TWL_WORLD_BY_ROOT,
    TWL_WORLD_ON_ERROR
};

typedef struct twl_world {
    tw_world *world; /* NULL once it is destroyed */
    twl_runtime *rt;
    bool indexed;  /* its TWL_WORLD_BY_ROOT is up to date */
    bool indexing; /* or would be, had an error not cut the work on it short */
    bool has_columns, wants_boards, has_boards, wants_states, has_states; /* see generated.h */
} twl_world;

twl_world *twl_check_world(lua_State *L, const twl_runtime *rt, int index);

/* Pushes a user value of the agent's world; or nil, with false. */
bool twl_push_from_world(lua_State *L, const twl_runtime *rt, const tw_agent *agent, int which);
void twl_open_worlds(lua_State *L, int runtime);

#endif
