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

void twl_refuse_key(lua_State *L, int index, const char *what);

/* The string at `index` as a key. `what` names it in the error for any other value. */
TWL_INLINE tw_key twl_check_key(lua_State *L, int index, const char *what) {
    size_t length = 0;
    const char *name = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &length) : NULL;
    if (TWL_UNLIKELY(!name || length >= INT32_MAX)) twl_refuse_key(L, index, what);
    return tw_key_of_bytes(name, (uint32_t)length);
}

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
