/* Gives any bytes to files_fuzz.lua. The importers are Lua, so each Lua line that runs is counted
 * for libFuzzer, which would otherwise see only the C around them. */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

__attribute__((used, section("__libfuzzer_extra_counters"))) static uint8_t line_counts[1 << 16];

static void count_line(lua_State *L, lua_Debug *where) {
    lua_getinfo(L, "S", where);
    size_t slot = (size_t)where->linedefined * 7919 + (size_t)where->lastlinedefined * 104729 +
                  (size_t)where->currentline;
    line_counts[slot % sizeof line_counts]++;
}

static void check(lua_State *L, int status) {
    if (status == 0) return;
    fprintf(stderr, "%s\n", lua_tostring(L, -1));
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static lua_State *L;
    if (!L) {
        L = luaL_newstate();
        luaL_openlibs(L);
        check(L, luaL_dostring(L, "return (require('fuzz.files_fuzz'))"));
        lua_sethook(L, count_line, LUA_MASKLINE, 0);
    }
    lua_pushvalue(L, 1);
    lua_pushlstring(L, (const char *)data, size);
    check(L, lua_pcall(L, 1, 0, 0));
    return 0;
}
