/* The hooks through which expressions see Lua's tables, userdata, cdata and functions.
 *
 * What an expression is working on lies on the frame's stack, which keeps it alive at no cost. So
 * an object is found again by a search of a few slots, and only one that the engine is about to
 * store goes in the table of addresses. */
#include "agent.h"
#include "anchors.h"
#include "callbacks.h"
#include "expressions.h"
#include "faults.h"
#include "generated.h"

/* The slots that a hook may use. They are made sure of at `begin`, and again whenever a hook leaves
 * a value on the stack. */
enum { GAME_ROOM = LUA_MINSTACK + TW_MAX_ARGUMENTS };

TWL_INLINE void keep_room(tw_call *call, lua_State *L) {
    if (lua_checkstack(L, GAME_ROOM)) return;
    tw_raise(call, "not enough memory, or too many objects in one expression");
}

/* Where an object is on the stack, above `floor`; or 0. */
TWL_INLINE int find_object(lua_State *L, int floor, const void *address) {
    for (int at = lua_gettop(L); at > floor; at--) {
        if (lua_topointer(L, at) == address && !lua_islightuserdata(L, at)) return at;
    }
    return 0;
}

static int word_site_fault(lua_State *L, void *context) {
    const tw_site *site = context;
    const char *message = twl_tolstring(L, 1, NULL);
    lua_pushfstring(L, "in `%s`: %s", site->text, message);
    return 1;
}

tw_value twl_fail_at_site(tw_call *call, const twl_hooks *hooks, const tw_site *site) {
    if (site) {
        (void)twl_protect(hooks->rt->frame->L, hooks->rt, word_site_fault, (void *)site, 1, 1);
    }
    twl_fail(call, hooks);
    return tw_nil();
}

/* After false, a message is on top. */
static bool push_game_value(const twl_frame *frame, const twl_runtime *rt, tw_value value) {
    int at = value.type == TW_OBJECT ? find_object(frame->L, frame->floor, value.as.pointer) : 0;
    if (!at) return twl_try_push_value(frame->L, rt, value);
    lua_pushvalue(frame->L, at);
    return true;
}

/* The same, for a site's name. An expression that was compiled in a tick has no ids. */
TWL_INLINE bool push_site_name(const twl_frame *frame, const twl_runtime *rt, const tw_site *site) {
    if (!site->id) return twl_try_push_value(frame->L, rt, tw_string(site->name));
    lua_rawgeti(frame->L, frame->program_at, (int)site->id);
    return true;
}

/* The value of that type at `index`. A string or an object is borrowed from the stack. */
TWL_INLINE tw_value borrow_value(tw_call *call, const twl_runtime *rt, lua_State *L, int index,
                                 int type) {
    if (type > LUA_TSTRING) {
        return (tw_value){.type = TW_OBJECT, .as.pointer = (void *)lua_topointer(L, index)};
    }
    if (type == LUA_TNUMBER) {
        return twl_isinteger(L, index)
                   ? (tw_value){.type = TW_INTEGER, .as.integer = lua_tointeger(L, index)}
                   : (tw_value){.type = TW_FLOAT, .as.number = lua_tonumber(L, index)};
    }
    if (type < LUA_TSTRING || twl_rawlen(L, index) < INT32_MAX) return twl_to_value(L, rt, index);
    tw_raise(call, "an expression cannot take a string of over 2 GiB");
    return tw_nil();
}

/* The same, for the value on top, which is popped unless it is borrowed. */
TWL_INLINE tw_value take_typed_value(tw_call *call, const twl_runtime *rt, lua_State *L, int type) {
    tw_value value = borrow_value(call, rt, L, -1, type);
    if (type < LUA_TSTRING) {
        lua_pop(L, 1);
    } else {
        keep_room(call, L);
    }
    return value;
}

static tw_value take_value(tw_call *call, const twl_runtime *rt, lua_State *L) {
    return take_typed_value(call, rt, L, lua_type(L, -1));
}

/* Generated code has made this read already, and then handed the tick back. */
static tw_value take_earlier_read(tw_call *call, const twl_hooks *hooks) {
    twl_push_earlier_read(hooks->rt->frame->L, hooks->rt);
    return take_value(call, hooks->rt, hooks->rt->frame->L);
}

static void game_recall(tw_call *call, void *data, tw_value *value) {
    const twl_hooks *hooks = data;
    if (!hooks->rt->handed.reads_left) return;
    tw_value earlier = take_earlier_read(call, hooks);
    /* A Lua without integers has made a float of one. */
    bool is_same = !TWL_HAS_INTEGERS && value->type == TW_INTEGER && earlier.type == TW_FLOAT &&
                   earlier.as.number == (double)value->as.integer;
    if (!is_same) *value = earlier;
}

typedef struct site_task {
    const twl_runtime *rt;
    const tw_site *site;
} site_task;

/* Runs a task on the values on top, and takes its result. */
static tw_value run_at_site(tw_call *call, const twl_hooks *hooks, const tw_site *site,
                            twl_task task, int arguments) {
    const twl_frame *frame = hooks->rt->frame;
    site_task job = {hooks->rt, site};
    int status =
        twl_protect_with(frame->L, hooks->rt, task, &job, arguments, 1, frame->traceback_at);
    return status == LUA_OK ? take_value(call, hooks->rt, frame->L)
                            : twl_fail_at_site(call, hooks, site);
}

static tw_value game_actor(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    const twl_frame *frame = hooks->rt->frame;
    int type = lua_type(frame->L, frame->actor_at);
    return borrow_value(call, hooks->rt, frame->L, frame->actor_at, type);
}

/* Where an object that is a table is on the stack; or 0. */
TWL_INLINE int find_table(const twl_frame *frame, tw_value object) {
    if (object.type != TW_OBJECT) return 0;
    bool is_actor = lua_topointer(frame->L, frame->actor_at) == object.as.pointer;
    int at = is_actor ? frame->actor_at : find_object(frame->L, frame->floor, object.as.pointer);
    return at && lua_istable(frame->L, at) ? at : 0;
}

static int index_in_lua(lua_State *L, void *context) {
    (void)context;
    lua_gettable(L, 1);
    return 1;
}

TWL_INLINE bool push_site_key(const twl_frame *frame, const twl_runtime *rt, const tw_site *site,
                              tw_value key) {
    return site->name ? push_site_name(frame, rt, site) : push_game_value(frame, rt, key);
}

static tw_value game_field(tw_call *call, void *data, const tw_site *site, tw_value object,
                           tw_value key) {
    const twl_hooks *hooks = data;
    const twl_frame *frame = hooks->rt->frame;
    if (TWL_UNLIKELY(hooks->rt->handed.reads_left)) return take_earlier_read(call, hooks);
    lua_State *L = frame->L;
    /* A table's own field can raise nothing, so it needs no protected call. */
    int at = find_table(frame, object);
    if (at) {
        if (!push_site_key(frame, hooks->rt, site, key)) return twl_fail_at_site(call, hooks, site);
        int type = twl_rawget(L, at);
        if (type != LUA_TNIL || !lua_getmetatable(L, at)) {
            return take_typed_value(call, hooks->rt, L, type);
        }
        lua_pop(L, 2);
    }
    if (!push_game_value(frame, hooks->rt, object) || !push_site_key(frame, hooks->rt, site, key)) {
        return twl_fail_at_site(call, hooks, site);
    }
    return run_at_site(call, hooks, site, index_in_lua, 2);
}

/* Not every Lua's own `#` asks a table's __len. */
static int measure_in_lua(lua_State *L, void *context) {
    (void)context;
    if (luaL_getmetafield(L, 1, "__len")) {
        lua_pushvalue(L, 1);
        lua_pushvalue(L, 1);
        lua_call(L, 2, 1);
    } else if (lua_istable(L, 1)) {
        twl_pushinteger(L, (int64_t)twl_rawlen(L, 1));
    } else {
        lua_pushfstring(L, "a %s has no length; give it a list", luaL_typename(L, 1));
        lua_error(L);
    }
    return 1;
}

static tw_value game_length(tw_call *call, void *data, const tw_site *site, tw_value object) {
    const twl_hooks *hooks = data;
    const twl_frame *frame = hooks->rt->frame;
    if (TWL_UNLIKELY(hooks->rt->handed.reads_left)) return take_earlier_read(call, hooks);
    lua_State *L = frame->L;
    int at = find_table(frame, object);
    if (at) {
        if (!lua_getmetatable(L, at)) return tw_integer((int64_t)twl_rawlen(L, at));
        lua_pop(L, 1);
    }
    if (!push_game_value(frame, hooks->rt, object)) return twl_fail_at_site(call, hooks, site);
    return run_at_site(call, hooks, site, measure_in_lua, 1);
}

/* Given a method's or function's name, and then its arguments. */
static int call_by_name(lua_State *L, void *context) {
    const site_task *job = context;
    const tw_site *site = job->site;
    if (site->type == TW_PART_METHOD) {
        lua_pushvalue(L, 1);
        lua_gettable(L, 2);
    } else {
        twl_push_function(L, job->rt, NULL, site->name);
    }
    if (lua_isnil(L, -1)) {
        lua_pushfstring(L,
                        site->type == TW_PART_METHOD
                            ? "the object has no method '%s'; check the spelling, or test for it"
                            : "unknown function '%s'; register it with bt.Functions",
                        site->name);
        return lua_error(L);
    }
    lua_replace(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

static tw_value game_call(tw_call *call, void *data, const tw_site *site, const tw_value *arguments,
                          uint32_t count) {
    const twl_hooks *hooks = data;
    const twl_frame *frame = hooks->rt->frame;
    if (TWL_UNLIKELY(hooks->rt->handed.reads_left)) return take_earlier_read(call, hooks);
    bool pushed = push_site_name(frame, hooks->rt, site);
    for (uint32_t i = 0; pushed && i < count; i++) {
        pushed = push_game_value(frame, hooks->rt, arguments[i]);
    }
    if (!pushed) return twl_fail_at_site(call, hooks, site);
    if (site->type == TW_PART_METHOD || !site->id) {
        return run_at_site(call, hooks, site, call_by_name, (int)count + 1);
    }
    /* A function's id is not that of its name, but of the function itself. */
    return lua_pcall(frame->L, (int)count, 1, frame->traceback_at) == LUA_OK
               ? take_value(call, hooks->rt, frame->L)
               : twl_fail_at_site(call, hooks, site);
}

static void game_describe(tw_call *call, void *data, tw_value object, char *buffer, size_t size) {
    const twl_hooks *hooks = data;
    (void)call;
    const twl_frame *frame = hooks->rt->frame;
    int top = lua_gettop(frame->L);
    if (push_game_value(frame, hooks->rt, object)) {
        twl_name_object(frame->L, hooks->rt, buffer, size);
    }
    lua_settop(frame->L, top);
}

/* It selects the agent and its program for the other hooks. 0 if it could not. */
static size_t game_begin(tw_call *call, void *data) {
    const twl_frame *frame = twl_begin(call, data);
    if (!frame) return 0;
    keep_room(call, frame->L);
    return (size_t)lua_gettop(frame->L);
}

static void game_pin(tw_call *call, void *data, tw_value object) {
    const twl_hooks *hooks = data;
    const twl_frame *frame = hooks->rt->frame;
    bool is_known = twl_lookup(frame->L, hooks->rt, TWL_OBJECTS, object.as.pointer) != LUA_TNIL;
    int at = is_known ? 0 : find_object(frame->L, frame->floor, object.as.pointer);
    if (at && !twl_try_to_value(frame->L, hooks->rt, at, &object)) twl_fail(call, hooks);
    keep_room(call, frame->L);
}

static int find_string(lua_State *L, int floor, const char *bytes) {
    for (int at = lua_gettop(L); at > floor; at--) {
        if (lua_type(L, at) == LUA_TSTRING && lua_tostring(L, at) == bytes) return at;
    }
    return 0;
}

static void game_end(tw_call *call, void *data, size_t begun, tw_value kept) {
    (void)call;
    twl_runtime *rt = ((const twl_hooks *)data)->rt;
    twl_frame *frame = rt->frame;
    rt->handed.reads_left = 0;
    lua_State *L = frame->L;
    int top = (int)begun, at = 0;
    if (!top) return;
    if (kept.type == TW_OBJECT) at = find_object(L, top, kept.as.pointer);
    if (kept.type == TW_STRING) at = find_string(L, top, kept.as.string);
    if (at && at != ++top) {
        lua_pushvalue(L, at);
        lua_replace(L, top);
    }
    lua_settop(L, top);
    frame->top = top;
}

tw_value twl_call_value(tw_call *call, void *data, tw_value item) {
    const twl_hooks *hooks = data;
    twl_frame *frame = hooks->rt->frame;
    int count = hooks->tick.arity;
    bool gives_item = count > 2 && item.type != TW_NIL;
    if (!twl_push_call(frame, call, hooks, hooks->tick.index, false, count - gives_item)) {
        return tw_nil();
    }
    if ((gives_item && !push_game_value(frame, hooks->rt, item)) ||
        lua_pcall(frame->L, count, 1, frame->traceback_at) != LUA_OK) {
        return twl_fail_at_site(call, hooks, NULL);
    }
    return take_value(call, hooks->rt, frame->L);
}

tw_game twl_game_hooks(void) {
    tw_game game = tw_game_default();
    game.actor = game_actor;
    game.field = game_field;
    game.length = game_length;
    game.call = game_call;
    game.describe = game_describe;
    game.begin = game_begin;
    game.pin = game_pin;
    game.end = game_end;
    game.recall = game_recall;
    return game;
}
