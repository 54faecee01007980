/* Worlds. */
#include "world.h"
#include "agent.h"
#include "anchors.h"
#include "board.h"
#include "callbacks.h"
#include "faults.h"
#include "generated.h"
#include "outline.h"

#include <float.h>

/* While a world ticks, the first error that no on_error took waits here on the stack. */
enum { FIRST_ERROR_AT = 2 };

twl_world *twl_check_world(lua_State *L, const twl_runtime *rt, int index) {
    twl_world *self = twl_test(L, rt, index, TWL_WORLD);
    if (!self) {
        luaL_error(L, "expected a world, got %s; call its methods with a colon, as world:Tick()",
                   twl_push_shown(L, index));
    } else if (!self->world) {
        luaL_error(L, "this world has been destroyed; make another with bt.World()");
    }
    twl_catch_up(L, rt, NULL);
    return self;
}

static tw_world *first_world(lua_State *L) {
    return twl_check_world(L, twl_runtime_of(L), 1)->world;
}

bool twl_push_from_world(lua_State *L, const twl_runtime *rt, const tw_agent *agent, int which) {
    const tw_world *world = agent ? tw_agent_world(agent) : NULL;
    if (!world) {
        lua_pushnil(L);
        return false;
    }
    if (twl_lookup(L, rt, TWL_OWNERS, world) == LUA_TNIL) return false;
    bool found = twl_getuservalue(L, -1, which) != LUA_TNIL;
    lua_replace(L, -2);
    return found;
}

typedef struct agent_error {
    twl_runtime *rt;
    const twl_agent *agent;
    const tw_error *error;
} agent_error;

/* Given the world. It raises the message if there is no one to tell. */
static int tell_on_error(lua_State *L, void *context) {
    const agent_error *report = context;
    if (!twl_push_agent(L, report->rt, report->agent)) {
        twl_push_error(L, report->rt, 0, report->error);
        return lua_error(L);
    }
    twl_push_program(L, report->agent, 2);
    twl_push_on_error(L, report->rt, 2);
    if (lua_isnil(L, 4)) {
        lua_pop(L, 1);
        twl_getuservalue(L, 1, TWL_WORLD_ON_ERROR);
    }
    lua_pushvalue(L, 2);
    twl_push_agent_error(L, report->rt, 2, 3, report->error);
    if (lua_isnil(L, 4)) return lua_error(L);
    if (!report->agent->destroyed) {
        lua_call(L, 2, 0);
    } else if (twl_call_for_destroyed(L, report->rt) != LUA_OK) {
        return lua_error(L);
    }
    return 0;
}

static void hear_agent_error(void *data, tw_agent *agent, const tw_error *error) {
    twl_runtime *rt = ((const twl_world *)data)->rt;
    lua_State *L = rt->frame->L;
    if (!rt->frame->agents_at || lua_touserdata(L, 1) != data) return;
    agent_error report = {rt, tw_agent_actor(agent), error};
    lua_pushvalue(L, 1);
    if (twl_protect(L, rt, tell_on_error, &report, 1, 0) == LUA_OK) return;
    if (lua_isnil(L, FIRST_ERROR_AT)) {
        lua_replace(L, FIRST_ERROR_AT);
    } else {
        lua_pop(L, 1);
    }
}

static int make_world_task(lua_State *L, void *context) {
    enum { OPTIONS = 1, WORLD, BOARD };
    twl_runtime *rt = context;
    twl_world *self = twl_new(L, rt, TWL_WORLD, sizeof *self, TWL_WORLD_ON_ERROR);
    self->rt = rt;
    tw_world_def def = tw_world_def_default();
    def.host = &rt->host;
    def.on_error = hear_agent_error;
    def.data = self;
    bool shares = twl_getfield(L, OPTIONS, "blackboard") == LUA_TUSERDATA;
    def.board = shares ? twl_publish_board(L, rt, BOARD) : twl_make_board(L, rt, BOARD, 0);
    twl_setuservalue(L, WORLD, TWL_WORLD_BOARD);
    lua_newtable(L);
    twl_setuservalue(L, WORLD, TWL_WORLD_AGENTS);
    lua_getfield(L, OPTIONS, "on_error");
    twl_setuservalue(L, WORLD, TWL_WORLD_ON_ERROR);
    if (twl_getfield(L, OPTIONS, "seed") != LUA_TNIL) def.seed = twl_to_seed(L, -1);
    twl_check_result(L, tw_world_create(&def, &self->world));
    twl_register(L, rt, TWL_OWNERS, self->world, WORLD);
    lua_settop(L, WORLD);
    return 1;
}

static int world_create(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    lua_settop(L, 1);
    if (lua_isnil(L, 1)) lua_newtable(L);
    if (twl_protect(L, rt, make_world_task, rt, 1, 1) == LUA_OK) return 1;
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}

static tw_budget check_budget(lua_State *L, int options) {
    tw_budget budget = {0, 0};
    if (lua_isnoneornil(L, options)) return budget;
    if (!lua_istable(L, options)) {
        luaL_error(L, "Tick: the options must be a table, such as {max_agents = 100}, got %s",
                   twl_push_shown(L, options));
    }
    for (lua_pushnil(L); lua_next(L, options); lua_pop(L, 1)) {
        const char *name = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : "";
        if (strcmp(name, "max_agents") == 0) {
            int64_t count = 0;
            if (!twl_tointeger(L, -1, &count) || count < 1) {
                luaL_error(L, "Tick: max_agents must be a whole number from 1 up, got %s",
                           twl_push_shown(L, lua_gettop(L)));
            }
            budget.max_agents = count < UINT32_MAX ? (uint32_t)count : 0;
        } else if (strcmp(name, "max_seconds") == 0) {
            double seconds = lua_tonumber(L, -1);
            if (lua_type(L, -1) != LUA_TNUMBER || !(seconds >= 0 && seconds <= DBL_MAX)) {
                luaL_error(L, "Tick: max_seconds must be a finite number from 0 up, got %s",
                           twl_push_shown(L, lua_gettop(L)));
            }
            /* To the engine, 0 is no limit. Here it is a frame whose time has all been spent. */
            budget.max_seconds = seconds > 0 ? seconds : DBL_MIN;
        } else {
            luaL_error(L, "Tick: unknown option %s; the options are max_agents and max_seconds",
                       twl_push_shown(L, lua_gettop(L) - 1));
        }
    }
    return budget;
}

static int world_tick(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    first_world(L);
    bool options_only = lua_istable(L, 2) && lua_isnone(L, 3);
    bool one_turn = options_only || (lua_isnil(L, 2) && lua_istable(L, 3));
    double dt = one_turn ? 1 : twl_check_dt(L, 2);
    tw_budget budget = check_budget(L, options_only ? 2 : 3);
    lua_settop(L, 1);
    lua_pushnil(L);

    twl_frame frame;
    tw_error error;
    int columns_at = twl_push_columns(L, rt);
    /* That may have run a finalizer. */
    tw_world *world = first_world(L);
    twl_enter_crowd(L, rt, &frame);
    frame.columns_at = columns_at;
    frame.is_world_tick = true;
    tw_result result = tw_world_tick(world, dt, &budget, &error);
    twl_leave(rt, &frame);
    lua_settop(L, FIRST_ERROR_AT);
    twl_return_to_thread(L, rt);
    if (result == TW_OK) twl_make_wanted_code(L, rt);
    if (!lua_isnil(L, FIRST_ERROR_AT)) return lua_error(L);
    return result == TW_OK ? 0 : twl_raise(L, rt, &error);
}

static int world_destroy(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    twl_world *self = twl_test(L, rt, 1, TWL_WORLD);
    if (self && !self->world) return 0;
    tw_world *world = first_world(L);
    lua_settop(L, 1);
    lua_pushnil(L);

    twl_frame frame;
    tw_error error;
    twl_enter_crowd(L, rt, &frame);
    tw_result result = tw_world_destroy(world, &error);
    twl_leave(rt, &frame);
    lua_settop(L, FIRST_ERROR_AT);
    if (result != TW_BUSY) {
        self->world = NULL;
        /* The address may already be that of something that a stop hook made. */
        twl_lookup(L, rt, TWL_OWNERS, world);
        bool listed = lua_rawequal(L, 1, -1);
        lua_pushnil(L);
        if (listed) twl_register(L, rt, TWL_OWNERS, world, -1);
        for (int which = TWL_WORLD_BOARD; which <= TWL_WORLD_ON_ERROR; which++) {
            lua_pushnil(L);
            twl_setuservalue(L, 1, which);
        }
        lua_settop(L, FIRST_ERROR_AT);
    }
    if (!lua_isnil(L, FIRST_ERROR_AT)) return lua_error(L);
    return result == TW_OK ? 0 : twl_raise(L, rt, &error);
}

static int world_collect(lua_State *L) {
    twl_world *self = lua_touserdata(L, 1);
    tw_world *world = self->world;
    if (!world || tw_world_busy(world)) return 0;
    self->world = NULL;
    twl_frame frame;
    twl_enter(L, self->rt, &frame);
    tw_world_discard(world);
    twl_leave(self->rt, &frame);
    return 0;
}

static int world_send(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    tw_world *world = first_world(L);
    tw_key event = twl_check_key(L, 2, "Send: the event");
    tw_value payload = twl_to_value(L, rt, 3);
    twl_frame frame;
    twl_enter(L, rt, &frame);
    tw_result result = tw_world_send(world, event, payload);
    twl_leave(rt, &frame);
    twl_check_sent(L, result, "an agent of this world");
    return 0;
}

static int world_agents(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    lua_createtable(L, (int)tw_world_count(first_world(L)), 0);
    const tw_world *world = first_world(L);
    size_t cursor = 0;
    int count = 0;
    for (const tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) {
        const twl_agent *member = tw_agent_actor(agent);
        if (twl_push_agent(L, rt, member) && !member->destroyed) {
            lua_rawseti(L, -2, ++count);
        } else {
            lua_pop(L, 1);
        }
    }
    return 1;
}

static int world_count(lua_State *L) {
    twl_pushinteger(L, tw_world_count(first_world(L)));
    return 1;
}

static int world_pause(lua_State *L) {
    tw_world_set_paused(first_world(L), true);
    return 0;
}

static int world_resume(lua_State *L) {
    tw_world_set_paused(first_world(L), false);
    return 0;
}

static int world_index(lua_State *L) {
    lua_pushvalue(L, 2);
    if (twl_rawget(L, lua_upvalueindex(2)) == LUA_TNIL && lua_type(L, 2) == LUA_TSTRING &&
        strcmp(lua_tostring(L, 2), "blackboard") == 0) {
        first_world(L);
        twl_getuservalue(L, 1, TWL_WORLD_BOARD);
    }
    return 1;
}

static int world_newindex(lua_State *L) {
    return luaL_error(L, "cannot set %s on a world; keep data on world.blackboard",
                      twl_push_shown(L, 2));
}

static int world_tostring(lua_State *L) {
    const tw_world *world = ((const twl_world *)lua_touserdata(L, 1))->world;
    int count = world ? (int)tw_world_count(world) : 0;
    lua_pushfstring(L, world ? "World (%d agent%s)" : "World (destroyed)", count,
                    count == 1 ? "" : "s");
    return 1;
}

static int world_frames(lua_State *L) {
    twl_pushinteger(L, (int64_t)tw_world_frames(first_world(L)));
    return 1;
}

void twl_open_worlds(lua_State *L, int runtime) {
    static const luaL_Reg metamethods[] = {{"__newindex", world_newindex},
                                           {"__tostring", world_tostring},
                                           {"__close", world_destroy},
                                           {"__gc", world_collect},
                                           {NULL, NULL}};
    static const luaL_Reg methods[] = {{"Tick", world_tick},       {"Send", world_send},
                                       {"Agents", world_agents},   {"Count", world_count},
                                       {"Pause", world_pause},     {"Resume", world_resume},
                                       {"Destroy", world_destroy}, {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"world", world_create}, {"frames", world_frames}, {NULL, NULL}};
    twl_open_class(L, runtime, TWL_WORLD, metamethods, methods, world_index);
    lua_setfield(L, -2, "World");
    twl_set_functions(L, runtime, functions);
}
