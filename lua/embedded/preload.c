/* Lets `require` find the whole module inside the program, with no files. */
#include "compat.h"
#include "parts.h"
#include "tickwood_lua.h"

#include <string.h>

#ifdef TW_WITH_JSON
TWL_EXPORT int luaopen_tickwood_json(lua_State *L);
#endif
#ifdef TW_WITH_XML
TWL_EXPORT int luaopen_tickwood_xml(lua_State *L);
#endif
#ifdef TW_WITH_HTTP
TWL_EXPORT int luaopen_tickwood_http(lua_State *L);
#endif

#define LOADER_NAME "tickwood.base.loader"
#define LOADER_KEY "tickwood.loader " TW_VERSION

static const luaL_Reg preload_natives[] = {
    {"tickwood.core", luaopen_tickwood_core},
#ifdef TW_WITH_JSON
    {"tickwood.json", luaopen_tickwood_json},
#endif
#ifdef TW_WITH_XML
    {"tickwood.xml", luaopen_tickwood_xml},
#endif
#ifdef TW_WITH_HTTP
    {"tickwood.http", luaopen_tickwood_http},
#endif
    {NULL, NULL},
};

static const char *preload_next_piece(lua_State *L, void *cursor, size_t *length) {
    (void)L;
    const char *const **next = cursor;
    if (!**next) return NULL;
    *length = strlen(**next);
    return *(*next)++;
}

/* find(name) gives the function that opens a module, or nothing. A part is compiled only now. */
static int preload_find(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    for (const luaL_Reg *native = preload_natives; native->name; native++) {
        if (strcmp(native->name, name) != 0) continue;
        lua_pushcfunction(L, native->func);
        return 1;
    }
    for (const twl_part *part = twl_parts; part->module; part++) {
        if (strcmp(part->module, name) != 0) continue;
        const char *const *cursor = part->pieces;
        int status = twl_load(L, preload_next_piece, (void *)&cursor, part->chunk_name);
        return status == LUA_OK ? 1 : lua_error(L);
    }
    return 0;
}

static void preload_push_loader(lua_State *L) {
    if (twl_getfield(L, LUA_REGISTRYINDEX, LOADER_KEY) == LUA_TTABLE) return;
    lua_pop(L, 1);
    lua_pushcfunction(L, preload_find);
    lua_pushliteral(L, LOADER_NAME);
    lua_call(L, 1, 1);
    lua_pushliteral(L, LOADER_NAME);
    lua_pushcfunction(L, preload_find);
    lua_call(L, 2, 1);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, LOADER_KEY);
}

void tw_lua_require(lua_State *L, const char *name) {
    twl_check_lua(L);
    luaL_checkstack(L, 4, NULL);
    preload_push_loader(L);
    lua_getfield(L, -1, "require");
    lua_remove(L, -2);
    lua_pushstring(L, name);
    lua_call(L, 1, 1);
}

static int preload_open_part(lua_State *L) {
    tw_lua_require(L, lua_tostring(L, lua_upvalueindex(1)));
    return 1;
}

static void preload_push_table(lua_State *L) {
    int top = lua_gettop(L);
    bool is_open = twl_getfield(L, LUA_REGISTRYINDEX, "_LOADED") == LUA_TTABLE &&
                   twl_getfield(L, -1, "package") == LUA_TTABLE &&
                   twl_getfield(L, -1, "preload") == LUA_TTABLE;
    if (!is_open && twl_getfield(L, LUA_REGISTRYINDEX, "_PRELOAD") != LUA_TTABLE) {
        /* The package library will take this table when it opens, unless it is Lua 5.1's. */
        lua_newtable(L);
        lua_pushvalue(L, -1);
        lua_setfield(L, LUA_REGISTRYINDEX, "_PRELOAD");
    }
    lua_insert(L, top + 1);
    lua_settop(L, top + 1);
}

void tw_lua_preload(lua_State *L) {
    preload_push_table(L);
    luaL_setfuncs(L, preload_natives, 0);
    for (const twl_part *part = twl_parts; part->module; part++) {
        lua_pushstring(L, part->module);
        lua_pushcclosure(L, preload_open_part, 1);
        lua_setfield(L, -2, part->module);
    }
    lua_pop(L, 1);
}

/* What `require` calls when all of this is built as one tickwood.so or tickwood.dll. Any of the
 * modules that users name may be the first. */
#define PRELOAD_ENTRY(function, name)                                                              \
    TWL_EXPORT int function(lua_State *L);                                                         \
    int function(lua_State *L) {                                                                   \
        tw_lua_require(L, name);                                                                   \
        tw_lua_preload(L);                                                                         \
        return 1;                                                                                  \
    }

PRELOAD_ENTRY(luaopen_tickwood, "tickwood")
PRELOAD_ENTRY(luaopen_tickwood_debugger, "tickwood.debugger")
PRELOAD_ENTRY(luaopen_tickwood_files, "tickwood.files")
PRELOAD_ENTRY(luaopen_tickwood_testing, "tickwood.testing")
