/* One API over every Lua that games embed. Other files ask for a capability, never for a version.
 * Everything here is static, so any module may include it.
 *
 *   TWL_HAS_INTEGERS          integers are a type of number of their own
 *   TWL_HAS_STRING_CACHE      lua_pushstring finds a long string again by its address
 *   TWL_HAS_PARAMETERS        lua_getinfo counts a function's parameters
 *   TWL_QUICK_STACK           a value is quicker to fetch from the stack than from a list
 *   TWL_API_51                the C API is that of Lua 5.1, so this may be LuaJIT
 *
 * These are not for #if, as a module may learn them only when it is loaded:
 *
 *   TWL_HAS_JIT               it is LuaJIT
 *   TWL_YIELDS_THROUGH_PCALL  a coroutine may be suspended inside a pcall
 *   TWL_NARROW_NUMBERS        floats and integers have 32 bits */
#ifndef TWL_COMPAT_H
#define TWL_COMPAT_H

#include <stdbool.h>
#include <stdint.h>

#include <lauxlib.h>
#include <lua.h>

#if defined(_WIN32)
#define TWL_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define TWL_EXPORT __attribute__((visibility("default")))
#else
#define TWL_EXPORT
#endif

/* Whether this may be a module that some other Lua loads, and can ask which functions that has. */
#if defined(__ELF__) && defined(__PIC__) && !defined(__PIE__)
#define TWL_WEAK_LINKS 1
#else
#define TWL_WEAK_LINKS 0
#endif

#if LUA_VERSION_NUM == 501
#include "compat51.h"
#elif LUA_VERSION_NUM >= 503 && LUA_VERSION_NUM <= 505
#include "compat53.h"
#else
#error "Tickwood needs the headers of Lua 5.1, 5.3, 5.4, 5.5 or LuaJIT"
#endif

#include "weak.h"

#define TWL_LUAJIT TWL_API_51

/* An integer that this Lua cannot hold becomes a float, as it would in its source. */
static inline void twl_pushinteger(lua_State *L, int64_t integer) {
    if (TWL_HAS_INTEGERS && (int64_t)(lua_Integer)integer == integer) {
        lua_pushinteger(L, (lua_Integer)integer);
    } else {
        lua_pushnumber(L, (lua_Number)integer);
    }
}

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
