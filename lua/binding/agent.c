/* The methods and fields of an agent. */
#include "agent.h"
#include "anchors.h"
#include "faults.h"
#include "generated.h"
#include "outline.h"
#include "program.h"
#include "world.h"

#include <math.h>

/* Tick has these at hand, as the registry is slower to read. */
enum { UPVALUE_TRACEBACK = 2, UPVALUE_STATUS, UPVALUE_COUNT = UPVALUE_STATUS + TW_ERROR };

/* A destroyed agent's stop hooks may still use it. */
TWL_INLINE bool is_usable(const twl_agent *self) {
    return self->agent && (!self->destroyed || tw_agent_busy(self->agent));
}

static int refuse_agent(lua_State *L, const twl_agent *self, int index) {
    if (self) return luaL_error(L, "this agent has been destroyed; spawn a new one");
    return luaL_error(L,
                      "expected an agent, got %s; call its methods with a colon, as agent:Tick()",
                      twl_push_shown(L, index));
}

twl_agent *twl_check_agent(lua_State *L, const twl_runtime *rt, int index) {
    twl_agent *self = twl_test(L, rt, index, TWL_AGENT);
    if (TWL_UNLIKELY(!self || !is_usable(self))) refuse_agent(L, self, index);
    twl_catch_up(L, rt, self->agent);
    return self;
}

/* For a method that uses only the agent's clock, generator or events. */
static tw_agent *first_agent_lightly(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    const twl_agent *self = twl_test(L, rt, 1, TWL_AGENT);
    if (TWL_UNLIKELY(!self || !is_usable(self))) refuse_agent(L, self, 1);
    if (rt->stretch) twl_tell_engine(L, rt, NULL, true);
    return self->agent; /* NOLINT(clang-analyzer-core.NullDereference): refusing raises */
}

double twl_check_dt(lua_State *L, int index) {
    int type = lua_type(L, index);
    if (type == LUA_TNONE) return 1;
    double dt = lua_tonumber(L, index);
    if (TWL_UNLIKELY(type != LUA_TNUMBER || !(dt >= 0 && dt < HUGE_VAL))) {
        luaL_error(L, "Tick: dt must be a finite number from 0 up, got %s; leave it out for a turn",
                   twl_push_shown(L, index));
    }
    return dt;
}

void twl_push_on_error(lua_State *L, const twl_runtime *rt, int agent) {
    const twl_agent *self = lua_touserdata(L, agent);
    twl_getuservalue(L, agent, TWL_AGENT_LINK);
    if (self->has_anchors) {
        lua_rawgeti(L, -1, TWL_ON_ERROR);
        lua_replace(L, -2);
    }
    if (lua_isfunction(L, -1)) return;
    lua_pop(L, 1);
    twl_push_from_world(L, rt, self->agent, TWL_WORLD_ON_ERROR);
}

/* Enters a frame for the agent at 1, with it already selected. The message handler is on top, at
 * `top`. */
TWL_INLINE void enter_agent(lua_State *L, twl_runtime *rt, twl_agent *self, twl_frame *frame,
                            int top) {
    int program_at = twl_push_user_value(L, 1, TWL_AGENT_LINK, top);
    if (self->has_anchors) {
        lua_rawgeti(L, -1, TWL_DISPLACED);
        lua_replace(L, -2);
    }
    twl_enter(L, rt, frame);
    frame->traceback_at = top;
    frame->floor = frame->program_at = program_at;
    frame->program = lua_topointer(L, -1);
    frame->agent = self;
    frame->agent_at = 1;
    twl_push_next_user_value(L, 1, TWL_AGENT_ACTOR);
    frame->top = frame->actor_at = program_at + 1;
    frame->ceiling = top + LUA_MINSTACK / 2;
}

int twl_call_for_destroyed(lua_State *L, twl_runtime *rt) {
    const twl_agent *outer = rt->mourned;
    rt->mourned = lua_touserdata(L, -2);
    int status = lua_pcall(L, 2, 0, 0);
    rt->mourned = outer;
    return status;
}

/* Hands a node's error to the function at `on_error`, or raises it if that is nil. */
static void report_node_error(lua_State *L, twl_runtime *rt, const twl_frame *frame, int on_error,
                              const tw_error *error) {
    const twl_agent *self = lua_touserdata(L, 1);
    lua_pushvalue(L, on_error);
    lua_pushvalue(L, 1);
    twl_push_agent_error(L, rt, 1, frame->program_at, error);
    if (lua_isnil(L, on_error)) lua_error(L);
    if (self->agent || frame->agent != self) {
        lua_call(L, 2, 0);
        return;
    }
    /* It has let go of its actor, which the frame lends back for this one call. */
    lua_pushvalue(L, frame->actor_at);
    twl_setuservalue(L, 1, TWL_AGENT_ACTOR);
    int status = twl_call_for_destroyed(L, rt);
    lua_pushnil(L);
    twl_setuservalue(L, 1, TWL_AGENT_ACTOR);
    if (status != LUA_OK) lua_error(L);
}

static void drop_all_but_actor(lua_State *L, const twl_frame *frame) {
    lua_settop(L, frame->agent ? frame->actor_at : frame->floor);
}

static int agent_tick(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    int arguments = lua_gettop(L);
    /* As twl_check_agent, but leaving the metatable on the stack. */
    twl_agent *self = lua_touserdata(L, 1);
    double dt = arguments > 1 ? twl_check_dt(L, 2) : 1;
    if (TWL_UNLIKELY(!self || !lua_getmetatable(L, 1) ||
                     lua_topointer(L, -1) != rt->metatable[TWL_AGENT] || !is_usable(self))) {
        return refuse_agent(L, twl_test(L, rt, 1, TWL_AGENT), 1);
    }
    twl_check_nesting(L, rt);
    twl_catch_up(L, rt, self->agent);
    lua_pushvalue(L, lua_upvalueindex(UPVALUE_TRACEBACK));
    twl_frame frame;
    tw_status status = TW_ERROR;
    tw_error error;
    enter_agent(L, rt, self, &frame, arguments + 2);
    tw_result result = tw_agent_tick(self->agent, dt, &status, &error);
    twl_leave(rt, &frame);
    if (TWL_UNLIKELY(result != TW_OK)) {
        if (error.node == TW_NO_NODE && result != TW_RAISED) return twl_raise(L, rt, &error);
        drop_all_but_actor(L, &frame);
        twl_push_on_error(L, rt, 1);
        report_node_error(L, rt, &frame, lua_gettop(L), &error);
        status = TW_ERROR;
    }
    twl_make_wanted_code(L, rt);
    lua_pushvalue(L, lua_upvalueindex(UPVALUE_STATUS + (int)status));
    return 1;
}

/* Given the agent and its on_error, which may be its world's. It will have left that world by the
 * time that the call under way reports an error. */
static void keep_on_error(lua_State *L) {
    twl_push_agent_anchors(L, 1);
    lua_pushvalue(L, 2);
    lua_rawseti(L, -2, TWL_ON_ERROR);
    lua_settop(L, 2);
}

/* For Halt, Reset and Destroy, which all run stop hooks. */
static int stop_agent_with(lua_State *L, tw_result (*stop)(tw_agent *, tw_error *)) {
    twl_runtime *rt = twl_runtime_of(L);
    twl_agent *self = twl_check_agent(L, rt, 1);
    lua_settop(L, 1);
    twl_check_nesting(L, rt);
    twl_push_on_error(L, rt, 1);
    if (stop == tw_agent_destroy) {
        if (tw_agent_busy(self->agent) && !lua_isnil(L, 2)) keep_on_error(L);
        twl_doom_agent(L, rt, 1);
    }
    twl_frame frame;
    tw_error error;
    twl_push_shared(L, rt, TWL_TRACEBACK);
    enter_agent(L, rt, self, &frame, 3);
    tw_result result = stop(self->agent, &error);
    twl_leave(rt, &frame);
    drop_all_but_actor(L, &frame);
    if (result != TW_OK) report_node_error(L, rt, &frame, 2, &error);
    return 0;
}

/* For a method whose second argument may be a table with one flag. */
static bool only_option(lua_State *L, const char *method, const char *name) {
    enum { OPTIONS = 2 };
    if (lua_isnoneornil(L, OPTIONS)) return false;
    if (!lua_istable(L, OPTIONS)) {
        luaL_error(L, "%s: the options must be a table, such as {%s = true}, got %s", method, name,
                   twl_push_shown(L, OPTIONS));
    }
    bool flag = false;
    for (lua_pushnil(L); lua_next(L, OPTIONS); lua_pop(L, 1)) {
        int value = lua_gettop(L);
        if (lua_type(L, -2) != LUA_TSTRING || strcmp(lua_tostring(L, -2), name) != 0) {
            luaL_error(L, "%s: unknown option %s; the one option is %s", method,
                       twl_push_shown(L, value - 1), name);
        } else if (!lua_isboolean(L, value)) {
            luaL_error(L, "%s: %s must be true or false, got %s", method, name,
                       twl_push_shown(L, value));
        }
        flag = lua_toboolean(L, value);
    }
    return flag;
}

static int agent_halt(lua_State *L) {
    twl_first_agent(L);
    /* As a callback it may be given anything. */
    bool gently = lua_istable(L, 2) && only_option(L, "Halt", "gently");
    return stop_agent_with(L, gently ? tw_agent_halt_gently : tw_agent_halt);
}

static int agent_reset(lua_State *L) { return stop_agent_with(L, tw_agent_reset); }

static int agent_destroy(lua_State *L) {
    const twl_agent *self = twl_test(L, twl_runtime_of(L), 1, TWL_AGENT);
    return self && self->destroyed ? 0 : stop_agent_with(L, tw_agent_destroy);
}

static int agent_collect(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    const twl_agent *self = lua_touserdata(L, 1);
    /* It can be busy only if a leaf has closed the Lua state, as os.exit does. */
    if (!self->agent || self->destroyed || tw_agent_busy(self->agent)) return 0;
    twl_frame frame;
    twl_enter(L, rt, &frame);
    tw_agent_discard(self->agent);
    twl_leave(rt, &frame);
    return 0;
}

static int agent_status(lua_State *L) {
    tw_agent *agent = twl_first_agent(L);
    uint32_t node = 0;
    if (!lua_isnoneornil(L, 2)) {
        tw_key name = twl_check_key(L, 2, "Status: a node's name");
        tw_error error;
        if (tw_tree_find(twl_check_outline(L, agent), name.name, &node, &error) != TW_OK) {
            return luaL_error(L, "Status: %s", error.message);
        }
    }
    twl_push_shared(L, twl_runtime_of(L), TWL_STATUS + (int)tw_agent_status(agent, node));
    return 1;
}

static int agent_running(lua_State *L) {
    twl_first_agent(L);
    bool paths = only_option(L, "Running", "paths");
    lua_newtable(L);
    tw_node_info info;
    /* Each push may run a finalizer, so the agent is fetched anew. */
    for (uint32_t count = 1, node = 0;; count++, node++) {
        tw_agent *agent = twl_first_agent(L);
        node = tw_agent_next_running(agent, node);
        if (node == TW_NO_NODE || !tw_tree_node(twl_check_outline(L, agent), node, &info)) return 1;
        if (paths) {
            twl_push_unique_path(L, node);
        } else {
            lua_pushstring(L, info.label);
        }
        lua_rawseti(L, -2, (int)count);
    }
}

static int agent_alive(lua_State *L) {
    const twl_agent *self = twl_test(L, twl_runtime_of(L), 1, TWL_AGENT);
    if (!self) return refuse_agent(L, NULL, 1);
    lua_pushboolean(L, self->agent && !self->destroyed);
    return 1;
}

static int agent_set_interval(lua_State *L) {
    tw_agent *agent = twl_first_agent(L);
    if (!tw_agent_world(agent)) {
        return luaL_error(L, "SetInterval: an interval is for agents in a world; use world:Spawn, "
                             "or tick this one less often");
    }
    tw_result result = lua_type(L, 2) == LUA_TNUMBER
                           ? tw_agent_set_interval(agent, lua_tonumber(L, 2))
                           : TW_INVALID;
    if (result == TW_INVALID) {
        return luaL_error(L,
                          "SetInterval: the interval must be a finite number of seconds, or 0 for "
                          "every frame, got %s",
                          twl_push_shown(L, 2));
    }
    twl_check_result(L, result);
    return 0;
}

static int agent_interval(lua_State *L) {
    lua_pushnumber(L, tw_agent_interval(twl_first_agent(L)));
    return 1;
}

static int agent_wake(lua_State *L) {
    tw_agent_wake(twl_first_agent(L));
    return 0;
}

static int agent_pause(lua_State *L) {
    tw_agent_set_paused(twl_first_agent(L), true);
    return 0;
}

static int agent_resume(lua_State *L) {
    tw_agent_set_paused(twl_first_agent(L), false);
    return 0;
}

void twl_check_sent(lua_State *L, tw_result result, const char *who) {
    if (result == TW_LIMIT) {
        luaL_error(L,
                   "Send: %s has %d events waiting, which is the limit; resume or destroy it, or "
                   "send fewer between its ticks",
                   who, (int)TW_MAX_EVENTS);
    }
    twl_check_result(L, result);
}

static int agent_send(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    tw_agent *agent = first_agent_lightly(L);
    tw_key event = twl_check_key(L, 2, "Send: the event");
    tw_value payload = twl_to_value(L, rt, 3);
    twl_frame frame;
    twl_enter(L, rt, &frame);
    tw_result result = tw_agent_send(agent, event, payload);
    twl_leave(rt, &frame);
    twl_check_sent(L, result, "this agent");
    return 0;
}

static int agent_time(lua_State *L) {
    lua_pushnumber(L, tw_agent_time(first_agent_lightly(L)));
    return 1;
}

static int64_t check_bound(lua_State *L, int index) {
    int64_t bound = 0;
    if (!twl_tointeger(L, index, &bound)) {
        luaL_error(L, "Random: a bound must be a whole number, got %s", twl_push_shown(L, index));
    }
    return bound;
}

static int agent_random(lua_State *L) {
    tw_agent *agent = first_agent_lightly(L);
    int bounds = lua_gettop(L) - 1;
    if (bounds == 0) {
        lua_pushnumber(L, tw_agent_random(agent));
        return 1;
    }
    if (bounds > 2) return luaL_error(L, "Random: too many arguments; it is Random([m, [n]])");
    int64_t low = bounds == 2 ? check_bound(L, 2) : 1, high = check_bound(L, 1 + bounds);
    if (low > high) return luaL_error(L, "Random: the interval is empty; give the low bound first");
    twl_pushinteger(L, tw_agent_random_between(agent, low, high));
    return 1;
}

static int agent_index(lua_State *L) {
    lua_pushvalue(L, 2);
    if (twl_rawget(L, lua_upvalueindex(2)) != LUA_TNIL) return 1;
    const char *field = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    bool is_board = strcmp(field, "blackboard") == 0,
         is_actor = !is_board && strcmp(field, "actor") == 0;
    if (!is_board && !is_actor && strcmp(field, "name") != 0) return 1;
    const twl_agent *self = lua_touserdata(L, 1);
    bool is_lent = is_actor && self == twl_runtime_of(L)->mourned;
    if (!is_usable(self) && !is_lent) return refuse_agent(L, self, 1);
    if (is_board) {
        twl_push_agent_board(L, twl_runtime_of(L), 1, tw_agent_board(self->agent));
    } else if (is_actor) {
        twl_getuservalue(L, 1, TWL_AGENT_ACTOR);
    } else {
        lua_pushstring(L, tw_agent_name(self->agent));
    }
    return 1;
}

static int agent_newindex(lua_State *L) {
    return luaL_error(L, "cannot set %s on an agent; keep data on its actor or its blackboard",
                      twl_push_shown(L, 2));
}

static int agent_tostring(lua_State *L) {
    if (is_usable(lua_touserdata(L, 1))) return twl_draw(L, "Agent");
    lua_pushliteral(L, "Agent (destroyed)");
    return 1;
}

static int agent_self(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    for (const twl_frame *frame = rt->frame; frame; frame = frame->outer) {
        if (rt->stretch && rt->stretch->frame == frame) {
            twl_push_agent(L, rt, tw_agent_actor(twl_tell_engine(L, rt, NULL, true)));
            return 1;
        }
        /* A Coroutine may be resumed without its agent being selected. */
        const twl_agent *agent = frame->coroutine ? frame->call->actor : frame->agent;
        if (agent && agent->agent && tw_agent_busy(agent->agent)) {
            twl_push_agent(L, rt, agent);
            return 1;
        }
    }
    lua_pushnil(L);
    return 1;
}

static int agent_set_actor(lua_State *L) {
    tw_agent *agent = twl_first_agent(L);
    bool is_idle = !tw_agent_busy(agent) && tw_agent_status(agent, 0) != TW_RUNNING;
    if (is_idle) {
        lua_settop(L, 2);
        twl_setuservalue(L, 1, TWL_AGENT_ACTOR);
    }
    lua_pushboolean(L, is_idle);
    return 1;
}

static void push_tick_method(lua_State *L, int runtime) {
    const twl_runtime *rt = lua_touserdata(L, runtime);
    lua_pushvalue(L, runtime);
    twl_push_shared(L, rt, TWL_TRACEBACK);
    for (int status = TW_WAITING; status <= TW_ERROR; status++) {
        twl_push_shared(L, rt, TWL_STATUS + status);
    }
    lua_pushcclosure(L, agent_tick, UPVALUE_COUNT);
}

void twl_open_agents(lua_State *L, int runtime) {
    static const luaL_Reg metamethods[] = {{"__newindex", agent_newindex},
                                           {"__tostring", agent_tostring},
                                           {"__close", agent_destroy},
                                           {"__gc", agent_collect},
                                           {NULL, NULL}};
    static const luaL_Reg methods[] = {{"Status", agent_status},
                                       {"Running", agent_running},
                                       {"Alive", agent_alive},
                                       {"SetInterval", agent_set_interval},
                                       {"Interval", agent_interval},
                                       {"Wake", agent_wake},
                                       {"Halt", agent_halt},
                                       {"Reset", agent_reset},
                                       {"Pause", agent_pause},
                                       {"Resume", agent_resume},
                                       {"Send", agent_send},
                                       {"Time", agent_time},
                                       {"Random", agent_random},
                                       {"Destroy", agent_destroy},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"spawn", twl_spawn}, {"Self", agent_self}, {"set_actor", agent_set_actor}, {NULL, NULL}};
    twl_open_class(L, runtime, TWL_AGENT, metamethods, methods, agent_index);
    push_tick_method(L, runtime);
    lua_setfield(L, -2, "Tick");
    lua_setfield(L, -2, "Agent");
    twl_set_functions(L, runtime, functions);
}
