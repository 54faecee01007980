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

static const char *preload_next_piece(lua_State *L, void *cursor, size_t *length) {
    (void)L;
    const char *const **next = cursor;
    if (!**next) return NULL;
    *length = strlen(**next);
    return *(*next)++;
}

/* A part is compiled only when it is first required. */
static int preload_run_part(lua_State *L) {
    const twl_part *part = &twl_parts[lua_tointeger(L, lua_upvalueindex(1))];
    const char *const *cursor = part->pieces;
#if TWL_LUAJIT
    int status = lua_load(L, preload_next_piece, (void *)&cursor, part->chunk_name);
#else
    int status = lua_load(L, preload_next_piece, (void *)&cursor, part->chunk_name, "t");
#endif
    if (status != LUA_OK) return lua_error(L);
    lua_pushstring(L, part->module);
    lua_call(L, 1, 1);
    return 1;
}

static void preload_push_table(lua_State *L) {
    if (twl_getfield(L, LUA_REGISTRYINDEX, "_PRELOAD") == LUA_TTABLE) return;
    /* The package library is not open yet, and will take this table as package.preload. */
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, "_PRELOAD");
}

void tw_lua_preload(lua_State *L) {
    static const luaL_Reg natives[] = {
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
    preload_push_table(L);
    luaL_setfuncs(L, natives, 0);
    for (int i = 0; twl_parts[i].module; i++) {
        lua_pushinteger(L, i);
        lua_pushcclosure(L, preload_run_part, 1);
        lua_setfield(L, -2, twl_parts[i].module);
    }
    lua_pop(L, 1);
}

/* What `require "tickwood"` calls when all of this is built as one tickwood.so or tickwood.dll. */
TWL_EXPORT int luaopen_tickwood(lua_State *L);
int luaopen_tickwood(lua_State *L) {
    /* First, because it refuses a Lua that this was not built for. */
    luaopen_tickwood_core(L);
    tw_lua_preload(L);
    preload_push_table(L);
    lua_getfield(L, -1, "tickwood");
    lua_call(L, 0, 1);
    return 1;
}
