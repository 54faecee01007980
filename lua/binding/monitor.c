/* A world's monitor, and the questions about a whole crowd. Those go through the members from a
 * cursor on, so that the debugger can take a few in each frame. */
#include "agent.h"
#include "faults.h"
#include "observe.h"
#include "world.h"

enum { WORLD = 1, TARGET, CURSOR, COUNT };

/* Any call into Lua may run a finalizer, so the world is fetched anew each time. */
static tw_world *subject_world(lua_State *L) {
    return twl_check_world(L, twl_runtime_of(L), WORLD)->world;
}

static int monitor_switch(lua_State *L) {
    if (!lua_istable(L, 2)) {
        tw_monitor_stop(subject_world(L));
        return 0;
    }
    tw_monitor_def def = tw_monitor_def_default();
    if (twl_getfield(L, 2, "stuck") != LUA_TNIL) def.stuck = lua_tonumber(L, -1);
    if (twl_getfield(L, 2, "window") != LUA_TNIL) def.window = lua_tonumber(L, -1);
    if (twl_getfield(L, 2, "flips") != LUA_TNIL) def.flips = (uint32_t)lua_tointeger(L, -1);
    twl_check_result(L, tw_monitor_start(subject_world(L), &def));
    return 0;
}

static int monitor_is_on(lua_State *L) {
    lua_pushboolean(L, tw_monitor_active(subject_world(L)));
    return 1;
}

static int monitor_running_for(lua_State *L) {
    tw_agent *agent = twl_check_agent(L, twl_runtime_of(L), 1)->agent;
    double seconds = tw_agent_running_for(agent, (uint32_t)luaL_checkinteger(L, 2) - 1);
    if (seconds < 0) return 0;
    lua_pushnumber(L, seconds);
    return 1;
}

/* Pushes a member's Lua value and returns it, or returns NULL if it is as good as gone. */
static const twl_agent *push_member(lua_State *L, const tw_agent *agent) {
    const twl_agent *self = tw_agent_actor(agent);
    return twl_push_agent(L, twl_runtime_of(L), self) && !self->destroyed ? self : NULL;
}

/* Returns the cursor to go on from, or nothing after the last member. */
static int go_through_members(lua_State *L, void (*visit)(lua_State *, tw_agent *)) {
    size_t cursor = (size_t)luaL_optinteger(L, CURSOR, 0);
    lua_Integer left = luaL_optinteger(L, COUNT, INT32_MAX);
    for (lua_settop(L, COUNT); left > 0; left--, lua_settop(L, COUNT)) {
        tw_agent *agent = tw_world_next(subject_world(L), &cursor);
        if (!agent) return 0;
        visit(L, agent);
    }
    twl_pushinteger(L, (int64_t)cursor);
    return 1;
}

static void tell_agent(lua_State *L, tw_agent *agent) {
    lua_pushvalue(L, TARGET);
    if (push_member(L, agent)) lua_call(L, 1, 0);
}

static void tell_problems(lua_State *L, tw_agent *agent) {
    static const char *const kinds[] = {"error", "stuck", "dithering"};
    tw_problem problem;
    uint32_t cursor = 0;
    const twl_agent *self =
        tw_agent_next_problem(agent, &cursor, &problem) ? push_member(L, agent) : NULL;
    if (!self) return;
    do {
        lua_pushvalue(L, TARGET);
        lua_pushvalue(L, COUNT + 1);
        lua_pushstring(L, kinds[problem.kind]);
        twl_pushinteger(L, (int64_t)problem.node + 1);
        lua_pushnumber(L, problem.seconds);
        twl_pushinteger(L, problem.count);
        lua_call(L, 5, 0);
    } while (self->agent && tw_agent_next_problem(self->agent, &cursor, &problem));
}

static int each_agent(lua_State *L) { return go_through_members(L, tell_agent); }

static int each_problem(lua_State *L) { return go_through_members(L, tell_problems); }

static int take_census(lua_State *L) {
    const tw_tree *tree = twl_check_program(L, twl_runtime_of(L), 2)->tree;
    uint32_t *counts = lua_newuserdata(L, tw_tree_size(tree) * sizeof *counts);
    tw_world_census(subject_world(L), tree, counts);
    lua_newtable(L);
    for (uint32_t node = 0; node < tw_tree_size(tree); node++) {
        if (!counts[node]) continue;
        twl_pushinteger(L, counts[node]);
        lua_rawseti(L, -2, (int)node + 1);
    }
    return 1;
}

void twl_open_monitors(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {{"monitor", monitor_switch},
                                         {"monitoring", monitor_is_on},
                                         {"running_for", monitor_running_for},
                                         {"each_agent", each_agent},
                                         {"each_problem", each_problem},
                                         {"census", take_census},
                                         {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
