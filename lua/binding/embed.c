/* What tickwood_lua.h offers a C host. */
#include "agent.h"
#include "board.h"

/* A host may call these before any script has required the module. */
static twl_runtime *opened_runtime(lua_State *L) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    twl_runtime *rt = twl_push_runtime(L);
    lua_pop(L, 1);
    if (!rt->shared[TWL_MODULE]) {
        lua_pushcfunction(L, luaopen_tickwood_core);
        lua_call(L, 0, 0);
    }
    return rt;
}

void tw_lua_push_leaf(lua_State *L, const tw_node_def *def) {
    size_t type_size = def->type ? strlen(def->type) + 1 : 0;
    size_t name_size = def->name ? strlen(def->name) + 1 : 0;
    tw_node_def *copy =
        twl_new(L, opened_runtime(L), TWL_NATIVE, sizeof *copy + type_size + name_size, 0);
    char *texts = (char *)(copy + 1);
    *copy =
        (tw_node_def){.kind = def->kind,
                      .type = def->type ? memcpy(texts, def->type, type_size) : NULL,
                      .name = def->name ? memcpy(texts + type_size, def->name, name_size) : NULL,
                      .start = def->start,
                      .tick = def->tick,
                      .stop = def->stop,
                      .resume = def->resume,
                      .data = def->data,
                      .identity = def->identity};
}

void *tw_lua_actor(const tw_call *call) {
    const twl_agent *agent = call->actor;
    return agent->has_address ? agent->address[0] : NULL;
}

tw_board *tw_lua_to_board(lua_State *L, int index) {
    const twl_runtime *rt = opened_runtime(L);
    const twl_board *wrapper = twl_test(L, rt, index, TWL_BOARD);
    return wrapper && wrapper->board ? twl_publish_board(L, rt, index) : NULL;
}

void tw_lua_push_board(lua_State *L, tw_board *board) {
    twl_push_board(L, opened_runtime(L), board);
}

const tw_host *tw_lua_host(lua_State *L) { return &opened_runtime(L)->host; }
