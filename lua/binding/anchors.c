/* Lua values as the engine's values, and the anchors that keep them alive while it holds them. */
#include "anchors.h"
#include "agent.h"
#include "board.h"
#include "faults.h"

tw_value twl_to_value(lua_State *L, const twl_runtime *rt, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return tw_nil();
    case LUA_TBOOLEAN: return tw_boolean(lua_toboolean(L, index));
    case LUA_TLIGHTUSERDATA: return tw_pointer(lua_touserdata(L, index));
    case LUA_TNUMBER:
        return twl_isinteger(L, index) ? tw_integer(lua_tointeger(L, index))
                                       : tw_float(lua_tonumber(L, index));
    case LUA_TSTRING: {
        size_t length = 0;
        const char *bytes = lua_tolstring(L, index, &length);
        if (length >= INT32_MAX) luaL_error(L, "a string over 2 GiB must be wrapped in a table");
        return tw_bytes(bytes, (uint32_t)length);
    }
    default: {
        void *address = (void *)lua_topointer(L, index);
        twl_register(L, rt, TWL_OBJECTS, address, index);
        return tw_object(address);
    }
    }
}

void twl_push_value(lua_State *L, const twl_runtime *rt, tw_value value) {
    switch (value.type) {
    case TW_BOOLEAN: lua_pushboolean(L, value.as.boolean); break;
    case TW_INTEGER: twl_pushinteger(L, value.as.integer); break;
    case TW_FLOAT: lua_pushnumber(L, value.as.number); break;
    case TW_STRING: twl_pushbytes(L, value.as.string, value.length); break;
    case TW_POINTER: lua_pushlightuserdata(L, value.as.pointer); break;
    case TW_OBJECT: twl_lookup(L, rt, TWL_OBJECTS, value.as.pointer); break;
    default: lua_pushnil(L); break;
    }
}

typedef struct conversion {
    const twl_runtime *rt;
    tw_value value;
} conversion;

static int convert_to_value(lua_State *L, void *context) {
    conversion *job = context;
    job->value = twl_to_value(L, job->rt, 1);
    return 0;
}

static int convert_to_lua(lua_State *L, void *context) {
    const conversion *job = context;
    twl_push_value(L, job->rt, job->value);
    return 1;
}

bool twl_try_to_value(lua_State *L, const twl_runtime *rt, int index, tw_value *value) {
    if (lua_type(L, index) <= LUA_TNUMBER) {
        *value = twl_to_value(L, rt, index);
        return true;
    }
    conversion job = {rt, tw_nil()};
    lua_pushvalue(L, index);
    bool converted = twl_protect(L, rt, convert_to_value, &job, 1, 0) == LUA_OK;
    *value = job.value;
    return converted;
}

bool twl_try_push_value(lua_State *L, const twl_runtime *rt, tw_value value) {
    if (value.type != TW_STRING && value.type != TW_POINTER) {
        twl_push_value(L, rt, value);
        return true;
    }
    conversion job = {rt, value};
    return twl_protect(L, rt, convert_to_lua, &job, 0, 1) == LUA_OK;
}

void twl_refuse_key(lua_State *L, int index, const char *what) {
    luaL_error(L, "%s must be a string, got %s", what, twl_push_shown(L, index));
}

/* Puts new anchors, which are on top, in the place of a user value. They stay on top. */
static void displace_user_value(lua_State *L, int owner, int which) {
    twl_getuservalue(L, owner, which);
    twl_keep_place(L);
    lua_rawseti(L, -2, TWL_DISPLACED);
    lua_pushvalue(L, -1);
    twl_setuservalue(L, owner, which);
}

void twl_push_agent_anchors(lua_State *L, int agent) {
    agent = twl_absindex(L, agent);
    twl_agent *self = lua_touserdata(L, agent);
    if (!self->has_anchors) {
        lua_createtable(L, TWL_ON_ERROR, 0);
        /* Making the table may have run a finalizer that got here first. */
        if (!self->has_anchors) displace_user_value(L, agent, TWL_AGENT_LINK);
        self->has_anchors = true;
        lua_pop(L, 1);
    }
    twl_getuservalue(L, agent, TWL_AGENT_LINK);
}

static void push_pinned_anchors(lua_State *L, const twl_runtime *rt, const tw_board *board) {
    if (twl_lookup(L, rt, TWL_PINNED, board) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_newtable(L);
    twl_register(L, rt, TWL_PINNED, board, -1);
}

void twl_push_board_anchors(lua_State *L, const twl_runtime *rt, int board) {
    board = twl_absindex(L, board);
    const twl_board *self = lua_touserdata(L, board);
    if (self->foreign) {
        push_pinned_anchors(L, rt, self->board);
    } else if (twl_getuservalue(L, board, 1) != LUA_TTABLE) {
        lua_pop(L, 1);
        lua_createtable(L, TWL_DISPLACED, 0);
        displace_user_value(L, board, 1);
    }
}

void twl_count_hold(lua_State *L, int anchors, int change) {
    anchors = twl_absindex(L, anchors);
    lua_pushvalue(L, -1);
    lua_rawget(L, anchors);
    lua_Integer before = lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (before + change > 0) {
        lua_pushinteger(L, before + change);
    } else if (before > 0) {
        lua_pushnil(L);
    } else {
        lua_pop(L, 1);
        return;
    }
    lua_rawset(L, anchors);
}

typedef struct new_hold {
    const twl_runtime *rt;
    tw_owner owner;
    void *object;
} new_hold;

static int add_hold(lua_State *L, void *context) {
    const new_hold *hold = context;
    const twl_runtime *rt = hold->rt;
    /* An address that Lua does not know is a C host's own object. */
    if (twl_lookup(L, rt, TWL_OBJECTS, hold->object) == LUA_TNIL) return 0;
    if (hold->owner.agent) {
        if (!twl_push_agent(L, rt, tw_agent_actor(hold->owner.agent))) return 0;
        twl_push_agent_anchors(L, -1);
    } else if (twl_lookup(L, rt, TWL_OWNERS, hold->owner.board) == LUA_TUSERDATA) {
        twl_push_board_anchors(L, rt, -1);
    } else {
        push_pinned_anchors(L, rt, hold->owner.board);
    }
    lua_pushvalue(L, 1);
    twl_count_hold(L, -2, 1);
    return 0;
}

bool twl_retain(void *context, tw_owner owner, void *object) {
    twl_runtime *rt = context;
    lua_State *L = rt->frame->L;
    new_hold hold = {rt, owner, object};
    if (!lua_checkstack(L, 2)) return false;
    rt->holding++;
    bool held = twl_protect(L, rt, add_hold, &hold, 0, 0) == LUA_OK;
    rt->holding--;
    if (!held) lua_pop(L, 1);
    return held;
}

/* Drops a hold on the value at `object`, if the board's pinned anchors have one. */
static bool drop_pinned_hold(lua_State *L, const twl_runtime *rt, const tw_board *board,
                             int object) {
    if (twl_lookup(L, rt, TWL_PINNED, board) != LUA_TTABLE) return false;
    int anchors = lua_gettop(L);
    lua_pushvalue(L, object);
    if (twl_rawget(L, anchors) == LUA_TNIL) return false;
    lua_pushvalue(L, object);
    twl_count_hold(L, anchors, -1);
    lua_pushnil(L);
    if (!lua_next(L, anchors)) {
        lua_pushnil(L);
        twl_register(L, rt, TWL_PINNED, board, -1);
    }
    return true;
}

/* Pushes the owner's anchors if it has any. An owner that is being collected is not found, and
 * its anchors go with it. */
static bool find_anchors(lua_State *L, const twl_runtime *rt, tw_owner owner) {
    if (owner.board) {
        return twl_lookup(L, rt, TWL_OWNERS, owner.board) == LUA_TUSERDATA &&
               twl_getuservalue(L, -1, 1) == LUA_TTABLE;
    }
    const twl_agent *agent = tw_agent_actor(owner.agent);
    return agent->has_anchors && twl_push_agent(L, rt, agent) &&
           twl_getuservalue(L, -1, TWL_AGENT_LINK) == LUA_TTABLE;
}

static bool drop_board_place(lua_State *L, const twl_runtime *rt, const tw_board *board,
                             const void *object) {
    if (twl_lookup(L, rt, TWL_OWNERS, board) != LUA_TUSERDATA) return false;
    twl_board *wrapper = lua_touserdata(L, -1);
    return wrapper->taken_places && twl_getuservalue(L, -1, 1) == LUA_TTABLE &&
           twl_drop_placed_hold(L, wrapper, lua_gettop(L), object);
}

void twl_release(void *context, tw_owner owner, void *object) {
    const twl_runtime *rt = context;
    lua_State *L = rt->frame->L;
    int top = lua_gettop(L);
    if (!lua_checkstack(L, 12 + TWL_HOLD_PLACES)) return;
    if (twl_lookup(L, rt, TWL_OBJECTS, object) != LUA_TNIL &&
        !(owner.board && (drop_board_place(L, rt, owner.board, object) ||
                          drop_pinned_hold(L, rt, owner.board, top + 1))) &&
        find_anchors(L, rt, owner)) {
        lua_pushvalue(L, top + 1);
        twl_count_hold(L, -2, -1);
    }
    lua_settop(L, top);
}
