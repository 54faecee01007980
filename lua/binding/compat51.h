/* compat.h for Lua 5.1 and LuaJIT. They share a binary interface and a folder of modules, so on an
 * ELF system one build serves Lua 5.1, LuaJIT 2.0 and LuaJIT 2.1, whichever headers it had. */
#ifndef TWL_COMPAT51_H
#define TWL_COMPAT51_H

#include <errno.h>
#include <string.h>

/* Only this header tells LuaJIT from Lua 5.1, and some engines leave it out. */
#if !defined(__has_include)
#include <lualib.h>
#elif __has_include(<lualib.h>)
#include <lualib.h>
#endif
#ifdef LUA_JITLIBNAME
#include <luajit.h>
#endif

#define TWL_HAS_INTEGERS 0
#define TWL_HAS_STRING_CACHE 0
#define TWL_HAS_PARAMETERS 0
#define TWL_QUICK_STACK 0
#define TWL_NARROW_NUMBERS 0
#define TWL_YIELDS_THROUGH_PCALL TWL_HAS_JIT
#define TWL_API_51 1

#define TWL_LUA_NAME "Lua 5.1 or LuaJIT"

#ifndef LUA_OK
#define LUA_OK 0
#endif

#if TWL_WEAK_LINKS
/* NOLINTBEGIN(readability-redundant-declaration): only some of the headers declare them. */
extern int luaJIT_setmode(lua_State *L, int idx, int mode);
extern void luaL_traceback(lua_State *L, lua_State *L1, const char *msg, int level);
extern int lua_isyieldable(lua_State *L);
/* NOLINTEND(readability-redundant-declaration) */
#pragma weak luaJIT_setmode
#pragma weak luaL_traceback
#pragma weak lua_isyieldable
#define TWL_HAS_JIT (luaJIT_setmode != NULL)
#elif defined(LUAJIT_VERSION_NUM)
#define TWL_HAS_JIT 1
#else
#define TWL_HAS_JIT 0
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

/* An address is a number here: on LuaJIT, pushing a light userdata may allocate, and so raise. */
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

static inline void twl_push_next_user_value(lua_State *L, int index, int which) {
    (void)index;
    lua_rawgeti(L, -2, which);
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

/* lua_pushlstring collects before it copies, and a finalizer might free the bytes. */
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

#define twl_load lua_load

static inline void twl_set_environment(lua_State *L, int index) { lua_setfenv(L, index); }

/* The rest stand in for functions of later Luas, under those functions' own names. */

static inline void twl_setfuncs(lua_State *L, const luaL_Reg *functions, int upvalues) {
    for (; functions->name; functions++) {
        for (int i = 0; i < upvalues; i++) lua_pushvalue(L, -upvalues);
        lua_pushcclosure(L, functions->func, upvalues);
        lua_setfield(L, -2 - upvalues, functions->name);
    }
    lua_pop(L, upvalues);
}

static inline void *twl_testudata(lua_State *L, int index, const char *name) {
    void *block = lua_touserdata(L, index);
    if (!block || !lua_getmetatable(L, index)) return NULL;
    luaL_getmetatable(L, name);
    bool matches = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return matches ? block : NULL;
}

static inline int twl_fileresult(lua_State *L, int succeeded, const char *path) {
    int cause = errno;
    if (succeeded) {
        lua_pushboolean(L, true);
        return 1;
    }
    lua_pushnil(L);
    lua_pushfstring(L, "%s%s%s", path ? path : "", path ? ": " : "", strerror(cause));
    lua_pushinteger(L, cause);
    return 3;
}

static inline int twl_loadbufferx(lua_State *L, const char *text, size_t length, const char *name,
                                  const char *mode) {
    if (length == 0 || text[0] != LUA_SIGNATURE[0] || !mode || strchr(mode, 'b')) {
        return luaL_loadbuffer(L, text, length, name);
    }
    lua_pushfstring(L, "attempt to load a binary chunk (mode is '%s')", mode);
    return LUA_ERRSYNTAX;
}

static inline int twl_isyieldable(lua_State *L) {
    /* LuaJIT 2.0 does not tell, and raises its own error if the yield is impossible. */
#if TWL_WEAK_LINKS
    if (TWL_HAS_JIT) return lua_isyieldable == NULL || lua_isyieldable(L);
#elif defined(LUAJIT_VERSION_NUM) && LUAJIT_VERSION_NUM >= 20100
    if (TWL_HAS_JIT) return lua_isyieldable(L);
#endif
    lua_Debug frame;
    for (int level = 1; !TWL_HAS_JIT && lua_getstack(L, level, &frame); level++) {
        if (lua_getinfo(L, "S", &frame) && frame.what[0] == 'C') return false;
    }
    return true;
}

static inline void twl_push_trace_line(lua_State *L, const lua_Debug *frame) {
    if (frame->currentline > 0) {
        lua_pushfstring(L, "\n\t%s:%d: ", frame->short_src, frame->currentline);
    } else {
        lua_pushfstring(L, "\n\t%s: ", frame->short_src);
    }
    if (frame->namewhat[0]) {
        lua_pushfstring(L, "in function '%s'", frame->name);
    } else if (frame->what[0] == 'L') {
        lua_pushfstring(L, "in function <%s:%d>", frame->short_src, frame->linedefined);
    } else {
        lua_pushstring(L, frame->what[0] == 'm' ? "in main chunk" : "?");
    }
    lua_concat(L, 2);
}

static inline void twl_push_trace(lua_State *L, lua_State *from, const char *message, int level) {
    enum { MOST_LINES = 21 };
#if TWL_WEAK_LINKS || defined(LUAJIT_VERSION_NUM)
    if (TWL_HAS_JIT) {
        luaL_traceback(L, from, message, level);
        return;
    }
#endif
    lua_pushfstring(L, "%s%sstack traceback:", message ? message : "", message ? "\n" : "");
    lua_Debug frame;
    for (int line = 0; line <= MOST_LINES && lua_getstack(from, level + line, &frame); line++) {
        if (line < MOST_LINES && lua_getinfo(from, "Sln", &frame)) {
            twl_push_trace_line(L, &frame);
        } else {
            lua_pushliteral(L, "\n\t...");
        }
        lua_concat(L, 2);
    }
}

#undef luaL_newlib
#define luaL_newlib(L, functions) (lua_newtable(L), twl_setfuncs(L, functions, 0))
#define luaL_setmetatable(L, name) (luaL_getmetatable(L, name), (void)lua_setmetatable(L, -2))
#define luaL_setfuncs twl_setfuncs
#define luaL_testudata twl_testudata
#define luaL_fileresult twl_fileresult
#define luaL_loadbufferx twl_loadbufferx
#define luaL_traceback twl_push_trace
#define lua_isyieldable twl_isyieldable

#endif
