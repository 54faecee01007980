/* Coroutine leaves, and Yield, Sleep, Await and Defer. */
#include "agent.h"
#include "anchors.h"
#include "callbacks.h"
#include "faults.h"
#include "program.h"

#include <math.h>

/* A run's state is a list: these, and then the deferred functions. RUN_NEXT is the event that it
 * awaits, or else its thread again, so that the usual tick needs only that. */
enum { RUN_THREAD = 1, RUN_NEXT, RUN_FIRST_DEFERRED };

typedef struct coroutine_step {
    tw_call *call;
    const twl_hooks *hooks;
    tw_status status;
    const char *remedy; /* if the result is a wrong one */
    lua_State *thread;  /* once it has been resumed */
    int resumed, results;
} coroutine_step;

/* Takes the error of a dead thread, with its traceback, and raises it. */
static int raise_from_thread(lua_State *L, lua_State *thread) {
    lua_xmove(thread, L, 1);
    twl_push_traceback(L, thread, 0);
    return lua_error(L);
}

static int judge_return(lua_State *L, lua_State *thread, int results, coroutine_step *step) {
    step->status = TW_SUCCESS;
    if (results == 0) return 0;
    if (results > 2) lua_pop(thread, results - 2);
    int first = lua_gettop(L) + 1;
    lua_xmove(thread, L, results > 1 ? 2 : 1);
    tw_status named = twl_named_status(L, step->hooks->rt, first);
    bool failed = lua_isnil(L, first) ? !lua_isnoneornil(L, first + 1) : !lua_toboolean(L, first);
    if (failed || named == TW_FAILURE) step->status = TW_FAILURE;
    if (named == TW_RUNNING) step->remedy = "to go on in the next tick, call bt.Yield()";
    if (named == TW_ERROR) step->remedy = "return false to fail, or call error(message)";
    lua_settop(L, first);
    return 1;
}

/* Moves the function and its arguments, which are all that is on the stack, to a new thread. */
static lua_State *open_run(lua_State *L, const coroutine_step *step) {
    int count = lua_gettop(L);
    lua_createtable(L, RUN_NEXT, 0);
    lua_State *thread = lua_newthread(L);
    lua_pushvalue(L, -1);
    lua_rawseti(L, -3, RUN_THREAD);
    lua_rawseti(L, -2, RUN_NEXT);
    twl_check_result(L, tw_set_state(step->call, twl_to_value(L, step->hooks->rt, -1)));
    lua_insert(L, 1);
    lua_xmove(L, thread, count);
    return thread;
}

/* Hands the thread what it is waiting for; NULL if that has not come. */
static lua_State *reopen_run(lua_State *L, const coroutine_step *step) {
    const twl_runtime *rt = step->hooks->rt;
    twl_push_value(L, rt, tw_state(step->call));
    lua_State *thread = NULL;
    if (lua_istable(L, 1) && twl_rawgeti(L, 1, RUN_THREAD) == LUA_TTHREAD) {
        thread = lua_tothread(L, -1);
    }
    if (!thread || lua_status(thread) != LUA_YIELD) {
        luaL_error(L, "its coroutine was resumed or closed from outside; leave that to the tree");
    }
    if (twl_rawgeti(L, 1, RUN_NEXT) == LUA_TSTRING) {
        tw_value payload;
        if (!tw_await(step->call, twl_check_key(L, -1, "the event"), &payload)) return NULL;
        lua_rawgeti(L, 1, RUN_THREAD);
        lua_rawseti(L, 1, RUN_NEXT);
        twl_push_value(L, rt, payload);
    } else {
        lua_pushnumber(L, step->call->dt);
    }
    lua_xmove(L, thread, 1);
    return thread;
}

/* Values in a yield are meant for a scheduler, which would never see them. A nil says nothing, and
 * bt.RUNNING says only what the yield does. */
static void refuse_yielded_values(lua_State *L, lua_State *thread, int count,
                                  const twl_runtime *rt) {
    for (int index = -count; index < 0; index++) {
        if (lua_isnil(thread, index) || twl_named_status(thread, rt, index) == TW_RUNNING) continue;
        lua_settop(thread, index);
        lua_xmove(thread, L, 1);
        lua_pushfstring(L,
                        "its coroutine yielded %s, which no scheduler will get; wait with "
                        "bt.Sleep or bt.Yield, or hand the job to the game with bt.Async",
                        twl_push_shown(L, lua_gettop(L)));
        twl_push_traceback(L, thread, 0);
        lua_error(L);
    }
}

TWL_INLINE void resume_run(twl_frame *frame, coroutine_step *step, lua_State *thread,
                           int arguments) {
    frame->call = step->call;
    frame->coroutine = step->thread = thread;
    step->resumed = twl_resume(thread, frame->L, arguments, &step->results);
    frame->call = NULL;
    frame->coroutine = NULL;
}

/* The usual tick resumes a run that awaits no event, which yields again. None of that can raise, so
 * it needs no protected call. False if there is more to do. */
TWL_INLINE bool resume_plainly(twl_frame *frame, coroutine_step *step, const void *run) {
    lua_State *L = frame->L;
    twl_push_shared(L, step->hooks->rt, TWL_OBJECTS);
    if (twl_rawgetp(L, -1, run) != LUA_TTABLE) {
        lua_pop(L, 2);
        return false;
    }
    lua_rawgeti(L, -1, RUN_NEXT);
    lua_State *thread = lua_tothread(L, -1);
    lua_pop(L, 3);
    if (!thread || lua_status(thread) != LUA_YIELD) return false;
    lua_pushnumber(thread, step->call->dt);
    resume_run(frame, step, thread, 1);
    if (!frame->is_world_tick) twl_return_to_thread(L, step->hooks->rt);
    return step->resumed == LUA_YIELD && !step->results;
}

static int advance_run(lua_State *L, void *context) {
    coroutine_step *step = context;
    if (!step->thread) {
        bool fresh = lua_gettop(L) > 0;
        lua_State *opened = fresh ? open_run(L, step) : reopen_run(L, step);
        if (!opened) return 0;
        resume_run(step->hooks->rt->frame, step, opened, fresh ? step->hooks->tick.arity : 1);
        twl_return_to_thread(L, step->hooks->rt);
    }
    lua_State *thread = step->thread;
    if (step->resumed == LUA_OK) return judge_return(L, thread, step->results, step);
    if (step->resumed != LUA_YIELD) return raise_from_thread(L, thread);
    if (step->results) refuse_yielded_values(L, thread, step->results, step->hooks->rt);
    lua_pop(thread, step->results);
    return 0;
}

static tw_status tick_lua_coroutine(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    twl_frame *frame = hooks->rt->frame;
    /* A world keeps its agents alive, so they need not be on the stack for a plain resume. */
    if (!frame->is_world_tick && !twl_begin(call, hooks)) return TW_ERROR;
    coroutine_step step = {.call = call, .hooks = hooks, .status = TW_RUNNING};
    tw_value run = tw_state(call);
    if (run.type == TW_OBJECT && resume_plainly(frame, &step, run.as.pointer)) return TW_RUNNING;
    if (!twl_begin(call, hooks)) return TW_ERROR;
    int arguments = 0;
    if (run.type == TW_NIL) {
        arguments = 1 + hooks->tick.arity;
        if (!twl_push_call(frame, call, hooks, hooks->tick.index, false, hooks->tick.arity)) {
            return TW_ERROR;
        }
    }
    if (twl_protect(frame->L, hooks->rt, advance_run, &step, arguments, 1) != LUA_OK) {
        return twl_fail(call, hooks);
    }
    if (step.remedy) return twl_reject(call, hooks, step.remedy);
    lua_pop(frame->L, 1);
    return step.status;
}

static int close_run_thread(lua_State *L, void *context) {
    (void)context;
    lua_rawgeti(L, 1, RUN_THREAD);
    lua_State *thread = lua_tothread(L, -1);
    int before = thread ? lua_status(thread) : LUA_OK;
    if (before == LUA_OK) return 0;
    /* A thread that died of an error gives that error again, and it has been reported. */
    if (twl_closethread(thread, L) == LUA_OK || before != LUA_YIELD) return 0;
    lua_xmove(thread, L, 1);
    return lua_error(L);
}

static void stop_lua_coroutine(tw_call *call, void *data, tw_outcome outcome) {
    (void)outcome;
    const twl_hooks *hooks = data;
    tw_value state = tw_state(call);
    const twl_frame *frame = state.type == TW_OBJECT ? twl_begin(call, hooks) : NULL;
    if (!frame) return;
    lua_State *L = frame->L;
    if (twl_lookup(L, hooks->rt, TWL_OBJECTS, state.as.pointer) == LUA_TTABLE) {
        lua_pushvalue(L, -1);
        if (twl_protect(L, hooks->rt, close_run_thread, NULL, 1, 0) != LUA_OK) {
            twl_fail(call, hooks);
        }
        for (int i = (int)twl_rawlen(L, -1); i >= RUN_FIRST_DEFERRED; i--) {
            lua_rawgeti(L, -1, i);
            if (lua_pcall(L, 0, 0, frame->traceback_at) != LUA_OK) twl_fail(call, hooks);
        }
    }
    lua_pop(L, 1);
}

void twl_bind_coroutine(tw_node_def *def) {
    def->tick = tick_lua_coroutine;
    def->stop = stop_lua_coroutine;
}

static tw_call *check_suspendable(lua_State *L, const char *function) {
    const twl_frame *frame = twl_runtime_of(L)->frame;
    if (frame->coroutine != L) {
        luaL_error(L, "bt.%s works only in the body of a Coroutine leaf; use bt.Coroutine(fn)%s",
                   function, frame->coroutine ? ", and no coroutine of your own inside it" : "");
    }
    if (!lua_isyieldable(L)) {
        luaL_error(L,
                   "bt.%s cannot suspend a callback of a C function, such as %s; "
                   "call it from the Coroutine's own code",
                   function, TWL_YIELDS_THROUGH_PCALL ? "table.sort" : "pcall on Lua 5.1");
    }
    return frame->call;
}

static int coroutine_yield(lua_State *L) {
    check_suspendable(L, "Yield");
    return lua_yield(L, 0);
}

static bool to_seconds(lua_State *L, int index, double *seconds) {
    *seconds = lua_tonumber(L, index);
    return lua_type(L, index) == LUA_TNUMBER && *seconds >= 0;
}

/* Replaces the arguments with what the function at 1 gives for (actor, bb, dt). */
static void ask_for_seconds(lua_State *L, const tw_call *call) {
    const twl_runtime *rt = twl_runtime_of(L);
    lua_settop(L, 1);
    if (!twl_push_agent(L, rt, call->actor)) luaL_error(L, "this agent is being collected");
    twl_getuservalue(L, 2, TWL_AGENT_ACTOR);
    twl_push_agent_board(L, rt, 2, call->board);
    lua_remove(L, 2);
    lua_pushnumber(L, call->dt);
    lua_call(L, 3, 1);
}

static int coroutine_sleep(lua_State *L) {
    tw_call *call = check_suspendable(L, "Sleep");
    if (lua_type(L, 1) == LUA_TSTRING) {
        size_t length = 0;
        const char *source = lua_tolstring(L, 1, &length);
        /* The game's hooks need a frame on this thread, as the leaf's own lies below a resume. */
        twl_runtime *rt = twl_runtime_of(L);
        twl_frame frame;
        twl_enter_crowd(L, rt, &frame);
        (void)tw_sleep_expression(call, source, length);
        twl_leave(rt, &frame);
        return lua_yield(L, 0);
    }
    if (lua_isfunction(L, 1)) ask_for_seconds(L, call);
    double seconds = 0;
    if (lua_istable(L, 1)) {
        double most = 0;
        lua_rawgeti(L, 1, 1);
        lua_rawgeti(L, 1, 2);
        if (!to_seconds(L, -2, &seconds) || !to_seconds(L, -1, &most) || most < seconds ||
            isinf(most)) {
            return luaL_error(L, "bt.Sleep: a range is {min, max}, with 0 <= min <= max");
        }
        seconds += (most - seconds) * tw_agent_random(call->agent);
    } else if (!to_seconds(L, 1, &seconds)) {
        return luaL_error(L,
                          "bt.Sleep: seconds must be a number from 0 up, {min, max}, an "
                          "expression or a function, got %s",
                          twl_push_shown(L, 1));
    }
    /* If the engine refuses the time, it has raised, and the yield ends the run. */
    (void)tw_sleep(call, seconds);
    return lua_yield(L, 0);
}

static int coroutine_await(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    tw_call *call = check_suspendable(L, "Await");
    tw_value payload;
    if (tw_await(call, twl_check_key(L, 1, "bt.Await: the event"), &payload)) {
        twl_push_value(L, rt, payload);
        return 1;
    }
    twl_push_value(L, rt, tw_state(call));
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -2, RUN_NEXT);
    return lua_yield(L, 0);
}

static int coroutine_awaited(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    const tw_agent *agent = twl_check_agent(L, rt, 1)->agent;
    twl_push_value(L, rt, tw_agent_node_state(agent, (uint32_t)luaL_checkinteger(L, 2) - 1));
    return lua_istable(L, -1) && twl_rawgeti(L, -1, RUN_NEXT) == LUA_TSTRING;
}

static int coroutine_defer(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    if (!rt->frame->coroutine) {
        return luaL_error(L, "bt.Defer works only in the body of a Coroutine leaf; "
                             "an Action cleans up in its stop hook");
    }
    if (!lua_isfunction(L, 1)) {
        return luaL_error(L, "bt.Defer takes a function, got %s", twl_push_shown(L, 1));
    }
    twl_push_value(L, rt, tw_state(rt->frame->call));
    luaL_checktype(L, -1, LUA_TTABLE);
    lua_pushvalue(L, 1);
    lua_rawseti(L, -2, (int)twl_rawlen(L, -2) + 1);
    return 0;
}

void twl_open_coroutines(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {{"Yield", coroutine_yield},     {"Sleep", coroutine_sleep},
                                         {"Await", coroutine_await},     {"Defer", coroutine_defer},
                                         {"awaited", coroutine_awaited}, {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
