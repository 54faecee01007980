/* Tells one Lua function of each traced tick and each error, while the agent is still there. */
#include "observe.h"
#include "agent.h"
#include "faults.h"
#include "outline.h"

typedef struct observation {
    const twl_runtime *rt;
    const tw_agent *agent;
    uint64_t cursor;
    const tw_error *error;
} observation;

static int tell_observer(lua_State *L, void *context) {
    enum { OBSERVER = 1, AGENT, WORLD, CURSOR, PROGRAM };
    const observation *seen = context;
    const twl_agent *self = tw_agent_actor(seen->agent);
    lua_settop(L, 0);
    twl_push_shared(L, seen->rt, TWL_OBSERVER);
    if (!twl_push_agent(L, seen->rt, self)) return 0;
    twl_lookup(L, seen->rt, TWL_OWNERS, tw_agent_world(seen->agent));
    twl_pushinteger(L, (int64_t)seen->cursor);
    if (seen->error) {
        twl_push_program(L, self, AGENT);
        twl_push_agent_error(L, seen->rt, AGENT, PROGRAM, seen->error);
        lua_replace(L, PROGRAM);
        twl_pushinteger(L, seen->error->node == TW_NO_NODE ? 1 : (int64_t)seen->error->node + 1);
    }
    lua_call(L, lua_gettop(L) - OBSERVER, 0);
    return 0;
}

/* The observer's own error is dropped: a tool must not fail the tick that it looks at. */
static void observe(void *context, tw_agent *agent, uint64_t cursor, const tw_error *error) {
    const twl_runtime *rt = context;
    lua_State *L = rt->frame->L;
    observation seen = {rt, agent, cursor, error};
    if (lua_checkstack(L, 4) && twl_protect(L, rt, tell_observer, &seen, 0, 0) != LUA_OK) {
        lua_pop(L, 1);
    }
}

static int set_observer(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);
    if (rt->shared[TWL_OBSERVER]) luaL_unref(L, LUA_REGISTRYINDEX, rt->shared[TWL_OBSERVER]);
    rt->shared[TWL_OBSERVER] = luaL_ref(L, LUA_REGISTRYINDEX);
    rt->host.observe = observe;
    return 0;
}

static int match_programs(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    const tw_tree *old = twl_check_program(L, rt, 1)->tree;
    const tw_tree *tree = twl_check_program(L, rt, 2)->tree;
    uint32_t *numbers = lua_newuserdata(L, tw_tree_size(old) * sizeof *numbers);
    twl_check_result(L, tw_tree_match(old, tree, numbers));
    lua_createtable(L, (int)tw_tree_size(old), 0);
    for (uint32_t node = 0; node < tw_tree_size(old); node++) {
        twl_pushinteger(L, numbers[node] == TW_NO_NODE ? 0 : (int64_t)numbers[node] + 1);
        lua_rawseti(L, -2, (int)node + 1);
    }
    return 1;
}

void twl_open_observers(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {
        {"observe", set_observer}, {"match", match_programs}, {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
