/* Opens `tickwood.core`. */
#include "agent.h"
#include "board.h"
#include "callbacks.h"
#include "expressions.h"
#include "generated.h"
#include "host.h"
#include "observe.h"
#include "outline.h"
#include "program.h"
#include "reload.h"
#include "world.h"

static int module_type(lua_State *L) {
    static const char *const names[] = {"agent", "world", "blackboard", "native"};
    const twl_runtime *rt = twl_runtime_of(L);
    for (int which = TWL_AGENT; which <= TWL_NATIVE; which++) {
        if (twl_test(L, rt, 1, (twl_class)which)) {
            lua_pushstring(L, names[which]);
            return 1;
        }
    }
    lua_pushnil(L);
    return 1;
}

static int module_native_name(lua_State *L) {
    const tw_node_def *native = twl_test(L, twl_runtime_of(L), 1, TWL_NATIVE);
    lua_pushstring(L, native ? native->name : NULL);
    return 1;
}

static int module_paused(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    lua_pushboolean(L, twl_test(L, rt, 1, TWL_WORLD)
                           ? tw_world_paused(twl_check_world(L, rt, 1)->world)
                           : tw_agent_paused(twl_check_agent(L, rt, 1)->agent));
    return 1;
}

static int module_memory(lua_State *L) {
    twl_pushinteger(L, (int64_t)twl_runtime_of(L)->bytes);
    return 1;
}

int luaopen_tickwood_core(lua_State *L) {
    static const luaL_Reg functions[] = {{"type", module_type},
                                         {"native_name", module_native_name},
                                         {"paused", module_paused},
                                         {"Memory", module_memory},
                                         {NULL, NULL}};
    twl_check_lua(L);
    twl_runtime *rt = twl_push_runtime(L);
    int runtime = lua_gettop(L);
    if (!rt->shared[TWL_MODULE]) {
        lua_newtable(L);
        twl_set_functions(L, runtime, functions);
        twl_open_programs(L, runtime);
        twl_open_syntax(L, runtime);
        twl_open_plans(L, runtime);
        twl_open_agents(L, runtime);
        twl_open_outlines(L, runtime);
        twl_open_worlds(L, runtime);
        twl_open_boards(L, runtime);
        twl_open_watchers(L, runtime);
        twl_open_coroutines(L, runtime);
        twl_open_custom(L, runtime);
        twl_open_traces(L, runtime);
        twl_open_observers(L, runtime);
        twl_open_monitors(L, runtime);
        twl_open_reloads(L, runtime);
        twl_open_saves(L, runtime);
        twl_open_host(L);
        rt->shared[TWL_MODULE] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    twl_push_shared(L, rt, TWL_MODULE);
    return 1;
}
