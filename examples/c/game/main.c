/* A game loop in C whose guards are scripted in Lua. C owns the entities and moves them; the
 * script decides what they do. Usage: game SCRIPT */
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <tickwood_lua.h>

typedef struct entity {
    const char *name;
    int x;
} entity;

typedef struct game {
    const char *script;
    entity thief, guards[2];
} game;

static int distance(const tw_call *call, const entity *other) {
    const entity *self = tw_lua_actor(call);
    return abs(other->x - self->x);
}

static tw_status sees_thief(tw_call *call, void *thief) {
    double sight = tw_to_number(tw_board_get(call->board, tw_key_of("sight")), 0);
    return distance(call, thief) <= sight ? TW_SUCCESS : TW_FAILURE;
}

static tw_status chase_thief(tw_call *call, void *data) {
    entity *self = tw_lua_actor(call);
    const entity *thief = data;
    if (distance(call, thief) <= 1) return TW_SUCCESS;
    self->x += thief->x > self->x ? 1 : -1;
    printf("%s runs to %d\n", self->name, self->x);
    return TW_RUNNING;
}

/* Pushes a table of leaves by name. Scripts use them as functions, but they never enter Lua. */
static void add_leaf(lua_State *L, tw_kind kind, const char *name, tw_tick_fn tick, void *data) {
    tw_node_def def = tw_node_def_default(kind);
    def.name = name;
    def.tick = tick;
    def.data = data;
    tw_lua_push_leaf(L, &def);
    lua_setfield(L, -2, name);
}

static void push_leaves(lua_State *L, game *self) {
    lua_newtable(L);
    add_leaf(L, TW_CONDITION, "sees_thief", sees_thief, &self->thief);
    add_leaf(L, TW_ACTION, "chase_thief", chase_thief, &self->thief);
}

static void push_guards(lua_State *L, game *self) {
    lua_newtable(L);
    for (int i = 0; i < 2; i++) {
        lua_newtable(L);
        lua_pushstring(L, self->guards[i].name);
        lua_setfield(L, -2, "name");
        lua_pushlightuserdata(L, &self->guards[i]);
        lua_setfield(L, -2, "entity");
        lua_rawseti(L, -2, i + 1);
    }
}

/* Runs under lua_pcall, so that any error of the script's ends up in one place. */
static int play(lua_State *L) {
    game *self = lua_touserdata(L, 1);
    luaL_openlibs(L);
    tw_lua_preload(L);
    if (luaL_loadfile(L, self->script) != 0) return lua_error(L);
    push_leaves(L, self);
    push_guards(L, self);
    lua_call(L, 2, 1);
    int world = lua_gettop(L);

    /* The Blackboard stays on the stack, which keeps the board alive. */
    lua_getfield(L, world, "blackboard");
    tw_board *board = tw_lua_to_board(L, -1);
    if (!board) return luaL_error(L, "%s must return a world", self->script);

    for (int frame = 1; frame <= 20; frame++) {
        if (frame <= 4) printf("the thief creeps to %d\n", ++self->thief.x);
        tw_error error;
        if (tw_board_set(board, tw_key_of("lamps_lit"), tw_boolean(frame >= 4), &error)) {
            return luaL_error(L, "%s", error.message);
        }

        lua_getfield(L, world, "Tick");
        lua_pushvalue(L, world);
        lua_pushnumber(L, 0.5);
        lua_call(L, 2, 0);

        tw_value captor = tw_board_get(board, tw_key_of("captor"));
        if (captor.type != TW_STRING) continue;
        printf("%s catches the thief in frame %d\n", captor.as.string, frame);
        break;
    }
    return 0;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: %s SCRIPT\n", argv[0]);
        return 2;
    }
    game self = {argv[1], {"thief", 0}, {{"Ada", 7}, {"Bo", -6}}};
    lua_State *L = luaL_newstate();
    if (!L) return 1;
    lua_pushcfunction(L, play);
    lua_pushlightuserdata(L, &self);
    int failed = lua_pcall(L, 1, 0, 0) != 0;
    if (failed) fprintf(stderr, "%s\n", lua_isstring(L, -1) ? lua_tostring(L, -1) : "an error");
    lua_close(L);
    return failed;
}
