/* Usage: debugged TREE_FILE FRAMES
 * A game in C with no scripts. It keeps a Lua state only to load a tree file and to serve the
 * debugger, and its leaves run without entering Lua. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <tickwood_lua.h>

#define FRAME_SECONDS (1.0 / 60)

typedef struct sentry {
    int steps;
} sentry;

static tw_status walk(tw_call *call, void *data) {
    (void)data;
    sentry *self = tw_lua_actor(call);
    return ++self->steps % 30 == 0 ? TW_SUCCESS : TW_RUNNING;
}

static void push_function(lua_State *L, const char *module, const char *name) {
    tw_lua_require(L, module);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

static void push_method(lua_State *L, int object, const char *name) {
    lua_getfield(L, object, name);
    lua_pushvalue(L, object);
}

static void push_tree(lua_State *L, const char *path) {
    tw_node_def leaf = tw_node_def_default(TW_ACTION);
    leaf.tick = walk;
    push_function(L, "tickwood", "Load");
    lua_pushstring(L, path);
    lua_newtable(L);
    tw_lua_push_leaf(L, &leaf);
    lua_setfield(L, -2, "walk");
    lua_call(L, 2, 1);
}

static int play(lua_State *L) {
    enum { PATH = 1, FRAMES, ACTOR, WORLD, SERVER };
    push_function(L, "tickwood", "World");
    lua_call(L, 0, 1);
    push_method(L, WORLD, "Spawn");
    push_tree(L, lua_tostring(L, PATH));
    lua_pushvalue(L, ACTOR);
    lua_call(L, 3, 0);

    push_function(L, "tickwood.debugger", "Serve");
    lua_pushvalue(L, WORLD);
    lua_call(L, 1, 1);
    lua_getfield(L, SERVER, "url");
    printf("%s\n", lua_tostring(L, -1));
    fflush(stdout);

    for (lua_Integer frames = lua_tointeger(L, FRAMES); frames > 0; frames--) {
        push_method(L, WORLD, "Tick");
        lua_pushnumber(L, FRAME_SECONDS);
        lua_call(L, 2, 0);
        /* A game that waits for its display gives Poll no time. */
        push_method(L, SERVER, "Poll");
        lua_pushnumber(L, FRAME_SECONDS);
        lua_call(L, 2, 0);
    }
    return 0;
}

int main(int count, char **arguments) {
    lua_State *L = count == 3 ? luaL_newstate() : NULL;
    if (!L) return fprintf(stderr, "usage: debugged TREE_FILE FRAMES\n"), 2;
    sentry guard = {0};
    luaL_openlibs(L);
    lua_pushcfunction(L, play);
    lua_pushstring(L, arguments[1]);
    lua_pushinteger(L, atoi(arguments[2]));
    lua_pushlightuserdata(L, &guard);
    int failed = lua_pcall(L, 3, 0, 0);
    if (failed) fprintf(stderr, "%s\n", lua_tostring(L, -1));
    printf("the sentry took %d steps\n", guard.steps);
    lua_close(L);
    return failed != 0;
}
