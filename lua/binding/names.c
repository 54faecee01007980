/* The names in expressions, bound when a tree is compiled; and the names of objects in a trace. */
#include "anchors.h"
#include "description.h"
#include "expressions.h"

/* The `data` of a program's tw_game. */
struct twl_game {
    twl_hooks hooks;          /* first, as game.c knows no more */
    twl_compilation *ongoing; /* NULL once the program has been compiled */
    const void *functions;    /* those that the expression in hand was built with, or NULL */
};

void twl_push_function(lua_State *L, const twl_runtime *rt, const void *functions,
                       const char *name) {
    if (functions) {
        twl_lookup(L, rt, TWL_OBJECTS, functions);
    } else {
        twl_push_shared(L, rt, TWL_MODULE);
        twl_raw_field(L, -1, "functions");
        lua_remove(L, -2);
    }
    if (lua_istable(L, -1)) {
        twl_raw_field(L, -1, name);
    } else {
        lua_pushnil(L);
    }
    lua_remove(L, -2);
}

typedef struct name_binding {
    const twl_game *game;
    const tw_site *site;
    uint32_t id; /* 0 for an unknown function */
} name_binding;

/* Given the program and its SEEN. A name's id is its place in the program's list. */
static int bind_name(lua_State *L, void *context) {
    name_binding *job = context;
    if (job->site->type == TW_PART_FUNCTION) {
        twl_push_function(L, job->game->hooks.rt, job->game->functions, job->site->name);
    } else {
        lua_pushstring(L, job->site->name);
    }
    if (!lua_isfunction(L, 3) && job->site->type == TW_PART_FUNCTION) return 0;
    lua_pushvalue(L, 3);
    if (twl_rawget(L, 2) == LUA_TNIL) {
        int id = job->game->ongoing->functions + 1;
        lua_pushvalue(L, 3);
        lua_rawseti(L, 1, id);
        job->game->ongoing->functions = id;
        lua_pushinteger(L, id);
        lua_pushvalue(L, 3);
        lua_pushvalue(L, -2);
        lua_rawset(L, 2);
    }
    job->id = (uint32_t)lua_tointeger(L, -1);
    return 0;
}

static tw_result resolve_name(void *data, const tw_site *site, uint32_t *id) {
    name_binding job = {data, site, 0};
    if (!job.game->ongoing) return TW_OK;
    lua_State *L = job.game->ongoing->L;
    if (!lua_checkstack(L, 4)) return TW_NO_MEMORY;
    lua_pushvalue(L, TWL_AT_PROGRAM);
    lua_pushvalue(L, TWL_AT_SEEN);
    if (twl_protect(L, job.game->hooks.rt, bind_name, &job, 2, 0) != LUA_OK) {
        lua_pop(L, 1);
        return TW_NO_MEMORY;
    }
    *id = job.id;
    return job.id ? TW_OK : TW_NOT_FOUND;
}

void twl_open_game(twl_compilation *c) {
    c->game = twl_newuserdata(c->L, sizeof *c->game, 0);
    *c->game = (twl_game){.hooks = {.rt = c->rt, .program = lua_topointer(c->L, TWL_AT_PROGRAM)},
                          .ongoing = c};
    twl_keep_in_program(c);
    tw_game game = twl_game_hooks();
    game.data = c->game;
    game.resolve = resolve_name;
    tw_builder_set_game(c->tree->builder, &game);
}

void twl_close_game(twl_compilation *c) { c->game->ongoing = NULL; }

tw_operand twl_expression_operand(twl_compilation *c, int holder, const char *source) {
    /* All that is defined at once has one holder, so the last of its expressions may stand. */
    if (source && strchr(source, '(')) {
        bool has_own = twl_raw_field(c->L, holder, "functions") == LUA_TTABLE;
        c->game->functions = has_own ? twl_to_value(c->L, c->rt, -1).as.pointer : NULL;
        lua_pop(c->L, 1);
    }
    return tw_expression(source);
}

/* How far `name` is followed through the tables that a class inherits from. */
enum { MOST_CLASSES = 8 };

/* A table's __index function is not asked: it may count its calls, or make what is missing, and a
 * trace must not change the game. Anything else has no other way to tell. */
static void push_name_field(lua_State *L) {
    if (!lua_istable(L, 1)) {
        lua_getfield(L, 1, "name");
        return;
    }
    lua_pushvalue(L, 1);
    for (int step = 0; step < MOST_CLASSES && twl_raw_field(L, 2, "name") == LUA_TNIL; step++) {
        if (!luaL_getmetafield(L, 2, "__index") || !lua_istable(L, -1)) return;
        lua_replace(L, 2);
        lua_settop(L, 2);
    }
}

static int find_object_name(lua_State *L, void *context) {
    /* These would draw themselves whole. */
    bool is_ours = twl_test(L, context, 1, TWL_AGENT) || twl_test(L, context, 1, TWL_BOARD);
    if (!is_ours && luaL_callmeta(L, 1, "__tostring") && lua_type(L, -1) == LUA_TSTRING &&
        strncmp(lua_tostring(L, -1), "cdata<", strlen("cdata<")) != 0) {
        return 1;
    }
    lua_settop(L, 1);
    push_name_field(L);
    return 1;
}

void twl_name_object(lua_State *L, const twl_runtime *rt, char *buffer, size_t size) {
    if (twl_protect(L, rt, find_object_name, (void *)rt, 1, 1) != LUA_OK) return;
    if (lua_type(L, -1) != LUA_TSTRING) return;
    const char *name = lua_tostring(L, -1);
    size_t length = strcspn(name, "\n");
    if (length >= size) {
        /* It is cut between characters of UTF-8. */
        for (length = size - 1; length && (name[length] & 0xC0) == 0x80;) length--;
    }
    memcpy(buffer, name, length);
    buffer[length] = '\0';
}
