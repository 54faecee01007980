/* Values, and what keeps them alive. */
#ifndef TWL_ANCHORS_H
#define TWL_ANCHORS_H

#include "runtime.h"

/* A string is borrowed from the stack. An object must stay there until the engine holds it. */
tw_value twl_to_value(lua_State *L, const twl_runtime *rt, int index);
void twl_push_value(lua_State *L, const twl_runtime *rt, tw_value value);

/* For callbacks. After false, a message is on top. */
bool twl_try_to_value(lua_State *L, const twl_runtime *rt, int index, tw_value *value);
bool twl_try_push_value(lua_State *L, const twl_runtime *rt, tw_value value);

/* The string at `index` as a key. `what` names it in the error for any other value. */
tw_key twl_check_key(lua_State *L, int index, const char *what);

/* An agent or board that holds Lua values has a table of anchors, which counts the holds on
 * each. It takes the place of a user value, and keeps that value under TWL_DISPLACED. */
enum { TWL_DISPLACED = 1, TWL_ON_ERROR, TWL_NEXT_PROGRAMS };
void twl_push_agent_anchors(lua_State *L, int agent);
void twl_push_board_anchors(lua_State *L, const twl_runtime *rt, int board);

/* Turns a nil on top into false. As TWL_DISPLACED is never nil, replacing it never allocates. */
static inline void twl_keep_place(lua_State *L) {
    if (!lua_isnil(L, -1)) return;
    lua_pop(L, 1);
    lua_pushboolean(L, false);
}

/* Adds `change` to the holds on the value on top, and pops it. Lowering a count cannot raise. */
void twl_count_hold(lua_State *L, int anchors, int change);

bool twl_retain(void *context, tw_owner owner, void *object);
void twl_release(void *context, tw_owner owner, void *object);

#endif
