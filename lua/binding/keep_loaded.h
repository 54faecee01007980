/* As their state closes, LuaJIT and Lua 5.1 unload each C library from a finalizer, and then go on
 * to other finalizers, which may be that library's or may call it. Every module keeps itself
 * loaded instead. A linker's flag would do the same, but not in a build that is the game's own. */
#ifndef TWL_KEEP_LOADED_H
#define TWL_KEEP_LOADED_H

#include "compat.h"

#include <string.h>

/* Takes the finalizer from the handle of each library with "tickwood" in its path. */
static inline void twl_keep_loaded(lua_State *L) {
#if TWL_API_51
    static const char prefix[] = "LOADLIB: ";
    for (lua_pushnil(L); lua_next(L, LUA_REGISTRYINDEX); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TUSERDATA) continue;
        const char *key = lua_tostring(L, -2);
        if (strncmp(key, prefix, sizeof prefix - 1) != 0 || !strstr(key, "tickwood")) continue;
        lua_pushnil(L);
        lua_setmetatable(L, -2);
    }
#else
    (void)L;
#endif
}

#endif
