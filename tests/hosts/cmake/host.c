/* Usage: host [-l MODULE] SCRIPT ARGUMENT...
 * As much of the `lua` program as the tests need, with Tickwood inside. It is also C++. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <string.h>
#include <tickwood_lua.h>

int main(int count, char **arguments) {
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    tw_lua_preload(L);
    int script = count > 3 && strcmp(arguments[1], "-l") == 0 ? 3 : 1;
    if (script > 1) tw_lua_require(L, arguments[2]);
    lua_newtable(L);
    for (int i = script; i < count; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i - script);
    }
    lua_setglobal(L, "arg");
    int failed = count <= script || luaL_dofile(L, arguments[script]);
    if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed;
}
