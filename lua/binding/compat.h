/* The few calls of Lua 5.4 that the modules need, on LuaJIT 2.1 as well. Everything here is
 * static, so any module may include it. */
#ifndef TWL_COMPAT_H
#define TWL_COMPAT_H

#include <lauxlib.h>
#include <lua.h>

#include <stdbool.h>
#include <stdint.h>

#if defined(_WIN32)
#define TWL_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define TWL_EXPORT __attribute__((visibility("default")))
#else
#define TWL_EXPORT
#endif

#if LUA_VERSION_NUM == 504

#define TWL_LUAJIT 0
#define TWL_LUA_NAME "Lua 5.4"

#define twl_rawlen lua_rawlen
#define twl_absindex lua_absindex
#define twl_rawget lua_rawget
#define twl_rawgeti lua_rawgeti
#define twl_rawgetp lua_rawgetp
#define twl_rawsetp lua_rawsetp
#define twl_getfield lua_getfield
#define twl_newuserdata lua_newuserdatauv
#define twl_getuservalue lua_getiuservalue
#define twl_setuservalue lua_setiuservalue
#define twl_isinteger lua_isinteger
#define twl_pushinteger lua_pushinteger
#define twl_pushbytes lua_pushlstring
#define twl_tolstring luaL_tolstring
#define twl_resume lua_resume

/* As twl_getuservalue, given the top of the stack, which it returns anew. It may push more than
 * the value, where that is quicker. */
static inline int twl_push_user_value(lua_State *L, int index, int which, int top) {
    lua_getiuservalue(L, index, which);
    return top + 1;
}

/* Runs the thread's pending <close> variables. After an error, it is on top of `thread`. */
static inline int twl_closethread(lua_State *thread, lua_State *from) {
#if LUA_VERSION_RELEASE_NUM >= 50406
    return lua_closethread(thread, from);
#else
    (void)from;
    return lua_resetthread(thread);
#endif
}

#elif LUA_VERSION_NUM == 501

#include <luajit.h>

#define TWL_LUAJIT 1
#define TWL_LUA_NAME "LuaJIT"

#ifndef LUA_OK
#define LUA_OK 0
#endif

#define twl_rawlen lua_objlen

static inline int twl_absindex(lua_State *L, int index) {
    return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(L) + index + 1;
}

static inline int twl_rawget(lua_State *L, int index) {
    lua_rawget(L, index);
    return lua_type(L, -1);
}

static inline int twl_rawgeti(lua_State *L, int index, lua_Integer position) {
    lua_rawgeti(L, index, (int)position);
    return lua_type(L, -1);
}

/* An address is a number here: a light userdata may allocate, and so raise, when it is pushed. */
static inline int twl_rawgetp(lua_State *L, int index, const void *key) {
    index = twl_absindex(L, index);
    lua_pushnumber(L, (lua_Number)((uintptr_t)key & (uintptr_t)0xFFFFFFFFFFFFFULL));
    return twl_rawget(L, index);
}

static inline void twl_rawsetp(lua_State *L, int index, const void *key) {
    index = twl_absindex(L, index);
    lua_pushnumber(L, (lua_Number)((uintptr_t)key & (uintptr_t)0xFFFFFFFFFFFFFULL));
    lua_insert(L, -2);
    lua_rawset(L, index);
}

static inline int twl_getfield(lua_State *L, int index, const char *key) {
    lua_getfield(L, index, key);
    return lua_type(L, -1);
}

/* The user values are the items of the userdata's environment. */
static inline void *twl_newuserdata(lua_State *L, size_t size, int user_values) {
    void *block = lua_newuserdata(L, size);
    if (user_values > 0) {
        lua_createtable(L, user_values, 0);
        lua_setfenv(L, -2);
    }
    return block;
}

static inline int twl_getuservalue(lua_State *L, int index, int which) {
    lua_getfenv(L, index);
    lua_rawgeti(L, -1, which);
    lua_replace(L, -2);
    return lua_type(L, -1);
}

static inline int twl_push_user_value(lua_State *L, int index, int which, int top) {
    lua_getfenv(L, index);
    lua_rawgeti(L, -1, which);
    return top + 2;
}

static inline void twl_setuservalue(lua_State *L, int index, int which) {
    lua_getfenv(L, index);
    lua_insert(L, -2);
    lua_rawseti(L, -2, which);
    lua_pop(L, 1);
}

static inline bool twl_isinteger(lua_State *L, int index) {
    (void)L;
    (void)index;
    return false;
}

static inline void twl_pushinteger(lua_State *L, int64_t integer) {
    lua_pushnumber(L, (lua_Number)integer);
}

/* LuaJIT's lua_pushlstring collects before it copies, and a finalizer might free the bytes. */
static inline void twl_pushbytes(lua_State *L, const char *bytes, size_t length) {
    luaL_Buffer copy;
    luaL_buffinit(L, &copy);
    luaL_addlstring(&copy, bytes, length);
    luaL_pushresult(&copy);
}

static inline const char *twl_tolstring(lua_State *L, int index, size_t *length) {
    index = twl_absindex(L, index);
    if (luaL_callmeta(L, index, "__tostring")) {
        if (!lua_isstring(L, -1)) luaL_error(L, "'__tostring' must return a string");
    } else if (lua_isstring(L, index)) {
        lua_pushvalue(L, index);
    } else if (lua_isboolean(L, index)) {
        lua_pushstring(L, lua_toboolean(L, index) ? "true" : "false");
    } else if (lua_isnil(L, index)) {
        lua_pushliteral(L, "nil");
    } else {
        lua_pushfstring(L, "%s: %p", luaL_typename(L, index), lua_topointer(L, index));
    }
    return lua_tolstring(L, -1, length);
}

static inline int twl_resume(lua_State *thread, lua_State *from, int arguments, int *results) {
    (void)from;
    int status = lua_resume(thread, arguments);
    *results = lua_gettop(thread);
    return status;
}

static inline int twl_closethread(lua_State *thread, lua_State *from) {
    (void)thread;
    (void)from;
    return LUA_OK;
}

#else
#error "Tickwood needs the headers of Lua 5.4 or LuaJIT 2.1"
#endif

/* Whether the value is a number with no fraction, which `integer` then gets. */
static inline bool twl_tointeger(lua_State *L, int index, int64_t *integer) {
    if (lua_type(L, index) != LUA_TNUMBER) return false;
    if (twl_isinteger(L, index)) {
        *integer = (int64_t)lua_tointeger(L, index);
        return true;
    }
    double number = lua_tonumber(L, index);
    if (!(number >= -0x1p63 && number < 0x1p63)) return false;
    *integer = (int64_t)number;
    return (double)*integer == number;
}

#endif
