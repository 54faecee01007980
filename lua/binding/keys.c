/* Hands the engine the keys that a description declares or mentions. */
#include "description.h"

#include <stdlib.h>

static tw_key_type key_type_named(lua_State *L, int node, const char *name) {
    static const char *const names[] = {"any", "number", "boolean", "string", "table"};
    for (int type = TW_KEY_ANY; name && type <= TW_KEY_TABLE; type++) {
        if (strcmp(name, names[type]) == 0) return (tw_key_type)type;
    }
    twl_refuse_node(L, node, "this node declares a key of an unknown type");
    return TW_KEY_ANY;
}

static int compare_declared_keys(const void *a, const void *b) {
    return strcmp(((const tw_declared_key *)a)->name, ((const tw_declared_key *)b)->name);
}

/* They are sorted, as a table has no fixed order, and the order of slots shows in a save. */
static void declare_keys(twl_compilation *c, int node, tw_node made) {
    lua_State *L = c->L;
    if (twl_raw_field(L, node, "keys") != LUA_TTABLE) return;
    int table = lua_gettop(L);
    uint32_t room = 0, count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) room++;
    tw_declared_key *keys = twl_newuserdata(L, room * sizeof *keys, 0);
    for (lua_pushnil(L); count < room && lua_next(L, table); lua_pop(L, 1)) {
        const char *name = twl_to_text(L, node, -2);
        if (!name) twl_refuse_node(L, node, "a declared key must be a string");
        keys[count++] = (tw_declared_key){name, key_type_named(L, node, twl_to_text(L, node, -1))};
    }
    qsort(keys, count, sizeof *keys, compare_declared_keys);
    tw_declare_keys(c->tree->builder, made, keys, count);
}

static void mention_keys(twl_compilation *c, int node, tw_node made, const char *field) {
    lua_State *L = c->L;
    int count = twl_list_field(L, node, field), list = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        size_t length = 0;
        const char *key =
            twl_rawgeti(L, list, i) == LUA_TSTRING ? lua_tolstring(L, -1, &length) : NULL;
        /* A function may use a key with a zero byte, which no declaration can hold. */
        if (key && strlen(key) == length) tw_mention_key(c->tree->builder, made, key);
        lua_settop(L, list);
    }
}

void twl_add_keys(twl_compilation *c, int node, tw_node made) {
    int top = lua_gettop(c->L);
    declare_keys(c, node, made);
    mention_keys(c, node, made, "reads");
    mention_keys(c, node, made, "writes");
    lua_settop(c->L, top);
}
