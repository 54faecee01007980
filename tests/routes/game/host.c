/* Usage: host SCRIPT. Runs the script with Tickwood linked in. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>

#ifdef FROM_PAIR
#include "tickwood.h"
#else
#include <tickwood_lua.h>
#endif

int main(int count, char **arguments) {
    if (count != 2) return 2;
    lua_State *L = luaL_newstate();
    luaL_openlibs(L);
    tw_lua_preload(L);
    int failed = luaL_dofile(L, arguments[1]);
    if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    lua_close(L);
    return failed;
}
