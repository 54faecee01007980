/* tickwood.json: JSON text to Lua values and back, with Jansson. */
#include "keep_loaded.h"
#include "read.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { JSON_MAX_DEPTH = 1000 };

static int guard_collect(lua_State *L) {
    twj_clear_guard(lua_touserdata(L, 1));
    return 0;
}

static void push_json(lua_State *L, json_t *value) {
    luaL_checkstack(L, 4, "the JSON is nested too deeply");
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        lua_createtable(L, 0, (int)json_object_size(value));
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            lua_pushlstring(L, json_object_iter_key(at), json_object_iter_key_len(at));
            push_json(L, json_object_iter_value(at));
            lua_rawset(L, -3);
        }
        break;
    case JSON_ARRAY: {
        int count = (int)json_array_size(value);
        lua_createtable(L, count, 0);
        for (int i = 0; i < count; i++) {
            push_json(L, json_array_get(value, (size_t)i));
            lua_rawseti(L, -2, i + 1);
        }
        lua_pushvalue(L, JSON_ARRAY_MARK);
        lua_setmetatable(L, -2);
        break;
    }
    case JSON_STRING:
        lua_pushlstring(L, json_string_value(value), json_string_length(value));
        break;
    case JSON_INTEGER: twl_pushinteger(L, json_integer_value(value)); break;
    case JSON_REAL: lua_pushnumber(L, json_real_value(value)); break;
    case JSON_TRUE:
    case JSON_FALSE: lua_pushboolean(L, json_is_true(value)); break;
    case JSON_NULL: lua_pushvalue(L, JSON_NULL_VALUE); break;
    }
}

/* decode(text): the value; or nil, a message, a line and a column. */
static int json_decode(lua_State *L) {
    size_t length = 0;
    const char *text = luaL_checklstring(L, 1, &length);
    twj_guard *guard = twj_push_guard(L);
    json_error_t error;
    guard->root =
        json_loadb(text, length, JSON_DECODE_ANY | JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES, &error);
    if (!guard->root) {
        lua_pushnil(L);
        lua_pushstring(L, error.text);
        lua_pushinteger(L, error.line);
        lua_pushinteger(L, error.column);
        return 4;
    }
    push_json(L, guard->root);
    twj_clear_guard(guard);
    return 1;
}

/* Pushes the string or number at `index` as UTF-8, with U+FFFD for each stray byte. */
static const char *push_utf8(lua_State *L, int index, size_t *length) {
    lua_pushvalue(L, index);
    const char *text = lua_tolstring(L, -1, length);
    luaL_Buffer buffer;
    luaL_buffinit(L, &buffer);
    size_t copied = 0;
    for (size_t at = 0; at < *length;) {
        size_t size = twj_character_length((const unsigned char *)text + at, *length - at);
        if (size == 0) {
            luaL_addlstring(&buffer, text + copied, at - copied);
            luaL_addstring(&buffer, "\xEF\xBF\xBD");
            copied = ++at;
        }
        at += size;
    }
    luaL_addlstring(&buffer, text + copied, *length - copied);
    luaL_pushresult(&buffer);
    lua_remove(L, -2);
    return lua_tolstring(L, -1, length);
}

static bool has_array_mark(lua_State *L, int index) {
    if (!lua_getmetatable(L, index)) return false;
    bool marked = lua_rawequal(L, -1, JSON_ARRAY_MARK);
    lua_pop(L, 1);
    return marked;
}

/* Whether the table is marked as a list, or its keys are 1 to n. */
static bool is_list(lua_State *L, int index) {
    if (has_array_mark(L, index)) return true;
    int count = 0;
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 2)) {
        lua_rawgeti(L, index, ++count);
        if (lua_isnil(L, -1)) {
            lua_pop(L, 3);
            return false;
        }
    }
    return count > 0;
}

static json_t *make_number(lua_State *L, int index) {
    double number = lua_tonumber(L, index);
    if (twl_isinteger(L, index)) return json_integer(lua_tointeger(L, index));
    bool is_whole = !TWL_HAS_INTEGERS && number == floor(number) && fabs(number) <= 0x1p53;
    if (is_whole) return json_integer((json_int_t)number);
    if (!isfinite(number)) luaL_error(L, "JSON cannot hold NaN or an infinity");
    return json_real(number);
}

/* Sets `guard->pending` to the value on top of the stack; a table starts out empty. */
static json_t *make_shallow(lua_State *L, twj_guard *guard) {
    int index = lua_gettop(L);
    int type = lua_rawequal(L, index, JSON_NULL_VALUE) ? LUA_TNIL : lua_type(L, index);
    switch (type) {
    case LUA_TNIL: guard->pending = json_null(); break;
    case LUA_TBOOLEAN: guard->pending = json_boolean(lua_toboolean(L, index)); break;
    case LUA_TNUMBER: guard->pending = make_number(L, index); break;
    case LUA_TTABLE: guard->pending = is_list(L, index) ? json_array() : json_object(); break;
    case LUA_TSTRING: {
        size_t length = 0;
        const char *text = push_utf8(L, index, &length);
        guard->pending = json_stringn_nocheck(text, length);
        lua_pop(L, 1);
        break;
    }
    default: luaL_error(L, "JSON cannot hold a %s", luaL_typename(L, index));
    }
    if (!guard->pending) luaL_error(L, "not enough memory");
    return guard->pending;
}

/* Copies the entries of the table on top of the stack into `target`, which the guard holds. */
static void fill_json(lua_State *L, twj_guard *guard, json_t *target, int depth) {
    if (!json_is_array(target) && !json_is_object(target)) return;
    if (depth > JSON_MAX_DEPTH) luaL_error(L, "the table holds itself, or is nested too deeply");
    luaL_checkstack(L, LUA_MINSTACK, "the table is nested too deeply");
    int table = lua_gettop(L);
    if (json_is_array(target)) {
        for (int i = 1; lua_rawgeti(L, table, i), !lua_isnil(L, -1); i++, lua_pop(L, 1)) {
            json_t *item = make_shallow(L, guard);
            guard->pending = NULL;
            if (json_array_append_new(target, item) != 0) luaL_error(L, "not enough memory");
            fill_json(L, guard, item, depth + 1);
        }
        lua_pop(L, 1);
        return;
    }
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (!lua_isstring(L, -2)) luaL_error(L, "a JSON key cannot be a %s", luaL_typename(L, -2));
        json_t *item = make_shallow(L, guard);
        size_t length = 0;
        const char *key = push_utf8(L, lua_gettop(L) - 1, &length);
        guard->pending = NULL;
        if (json_object_setn_new_nocheck(target, key, length, item) != 0)
            luaL_error(L, "not enough memory");
        lua_pop(L, 1);
        fill_json(L, guard, item, depth + 1);
    }
}

/* encode(value): compact text, with the keys sorted. */
static int json_encode(lua_State *L) {
    const size_t flags = JSON_ENCODE_ANY | JSON_COMPACT | JSON_SORT_KEYS;
    lua_settop(L, 1);
    twj_guard *guard = twj_push_guard(L);
    lua_pushvalue(L, 1);
    guard->root = make_shallow(L, guard);
    guard->pending = NULL;
    fill_json(L, guard, guard->root, 0);
    char small[4096]; /* spares the collector, as the debugger encodes in every frame */
    for (size_t capacity = sizeof small;;) {
        char *text = capacity == sizeof small ? small : lua_newuserdata(L, capacity);
        size_t length = json_dumpb(guard->root, text, capacity, flags);
        if (length == 0) return luaL_error(L, "not enough memory");
        if (length <= capacity) {
            twj_clear_guard(guard);
            lua_pushlstring(L, text, length);
            return 1;
        }
        capacity = length;
    }
}

/* array([t]): marks `t` as a list, so that it is encoded as one even when empty. */
static int json_mark_array(lua_State *L) {
    if (lua_isnoneornil(L, 1)) {
        lua_settop(L, 0);
        lua_newtable(L);
    }
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_pushvalue(L, JSON_ARRAY_MARK);
    lua_setmetatable(L, 1);
    return 1;
}

static int null_text(lua_State *L) {
    lua_pushliteral(L, "null");
    return 1;
}

/* Pushes a metatable whose `__name` lets Lua code know the value without this module. */
static void push_named_metatable(lua_State *L, const char *name) {
    lua_newtable(L);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__name");
}

TWL_EXPORT int luaopen_tickwood_json(lua_State *L) {
    static const luaL_Reg functions[] = {{"decode", json_decode},
                                         {"read", twj_read},
                                         {"encode", json_encode},
                                         {"array", json_mark_array},
                                         {NULL, NULL}};
    twl_keep_loaded(L);
    lua_newtable(L);

    lua_newuserdata(L, 0);
    push_named_metatable(L, "json.null");
    lua_pushcfunction(L, null_text);
    lua_setfield(L, -2, "__tostring");
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, "null");

    push_named_metatable(L, "json.array");

    lua_newtable(L);
    lua_pushcfunction(L, guard_collect);
    lua_setfield(L, -2, "__gc");

    luaL_setfuncs(L, functions, 3);
    return 1;
}
