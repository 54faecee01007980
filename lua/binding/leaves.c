/* The engine's callbacks for leaves, tests and numbers that are Lua functions. This is the hot
 * path: what a leaf needs is already on the frame's stack, and nothing here allocates. */
#include "agent.h"
#include "anchors.h"
#include "callbacks.h"
#include "faults.h"
#include "outline.h"
#include "program.h"

#define ACTION_REMEDY "return true, false or bt.RUNNING, or wrap it in bt.Do or bt.Condition"

/* The slots in which values may pile up, and those of them that an agent must find free. */
enum { CROWD_ROOM = 16, AGENT_ROOM = 4 };

enum { CLEARINGS_BEFORE_COPY = 16, MOST_COPIED = 256 };

void twl_enter_crowd(lua_State *L, twl_runtime *rt, twl_frame *frame) {
    twl_check_nesting(L, rt);
    luaL_checkstack(L, CROWD_ROOM + LUA_MINSTACK, NULL);
    twl_push_shared(L, rt, TWL_TRACEBACK);
    lua_pushnil(L);
    twl_push_shared(L, rt, TWL_AGENTS);
    twl_enter(L, rt, frame);
    frame->top = frame->floor = frame->agents_at = lua_gettop(L);
    frame->ceiling = frame->floor + CROWD_ROOM;
    frame->program_at = frame->floor - 1;
    frame->traceback_at = frame->floor - 2;
}

static twl_frame *refuse_lua_call(tw_call *call, twl_frame *frame) {
    frame->agent = NULL;
    tw_raise(call, frame->traceback_at
                       ? "this agent is being collected; keep a reference to it while it is in use"
                       : "an agent that Lua made must be ticked and halted through Lua");
    return NULL;
}

TWL_NOINLINE static bool select_program(twl_frame *frame, const twl_hooks *hooks) {
    bool found = twl_lookup(frame->L, hooks->rt, TWL_OBJECTS, hooks->program) == LUA_TTABLE;
    lua_replace(frame->L, frame->program_at);
    frame->program = found ? hooks->program : NULL;
    frame->clearings = 0;
    if (frame->functions_at) {
        /* The next clearing takes the old copies away. */
        frame->floor = frame->functions_at;
        frame->functions_at = 0;
    }
    return found;
}

/* On Lua 5.4 a function is quicker to fetch from the stack than from a list. So once many agents
 * in a row have run one program, its list is copied there. */
TWL_NOINLINE static void clear_past_agents(twl_frame *frame) {
    lua_State *L = frame->L;
    lua_settop(L, frame->floor);
    if (TWL_QUICK_STACK && frame->agents_at && ++frame->clearings == CLEARINGS_BEFORE_COPY) {
        size_t length = twl_rawlen(L, frame->program_at);
        if (length <= MOST_COPIED && lua_checkstack(L, (int)length + CROWD_ROOM + LUA_MINSTACK)) {
            for (int i = 1; i <= (int)length; i++) lua_rawgeti(L, frame->program_at, i);
            frame->functions_at = frame->floor;
            frame->floor += (int)length;
        }
    }
    frame->top = frame->floor;
    if (frame->agents_at) frame->ceiling = frame->floor + CROWD_ROOM;
}

TWL_INLINE bool select_agent(twl_frame *frame, const twl_runtime *rt, twl_agent *agent) {
    lua_State *L = frame->L;
    if (frame->top >= frame->ceiling - AGENT_ROOM) clear_past_agents(frame);
    if (frame->agents_at) {
        lua_rawgeti(L, frame->agents_at, (int)agent->slot);
    } else {
        twl_push_agent(L, rt, agent);
    }
    frame->agent_at = ++frame->top;
    if (TWL_UNLIKELY(lua_touserdata(L, -1) != agent)) return false;
    frame->agent = agent;
    frame->top = frame->actor_at = twl_push_user_value(L, -1, TWL_AGENT_ACTOR, frame->top);
    return true;
}

TWL_INLINE twl_frame *begin_call(tw_call *call, const twl_hooks *hooks) {
    twl_frame *frame = hooks->rt->frame;
    if (TWL_UNLIKELY(frame->program != hooks->program) &&
        (!frame->traceback_at || !select_program(frame, hooks))) {
        return refuse_lua_call(call, frame);
    }
    if (frame->agent != call->actor && !select_agent(frame, hooks->rt, call->actor)) {
        return refuse_lua_call(call, frame);
    }
    return frame;
}

twl_frame *twl_begin(tw_call *call, const twl_hooks *hooks) { return begin_call(call, hooks); }

twl_frame *twl_try_to_begin(const tw_call *call, const twl_hooks *hooks, bool with_agent) {
    twl_frame *frame = hooks->rt->frame;
    if (frame->program != hooks->program && !select_program(frame, hooks)) return NULL;
    if (!with_agent || frame->agent == call->actor || select_agent(frame, hooks->rt, call->actor)) {
        return frame;
    }
    frame->agent = NULL;
    return NULL;
}

typedef struct board_request {
    const twl_runtime *rt;
    tw_board *board;
} board_request;

static int make_call_board(lua_State *L, void *context) {
    const board_request *request = context;
    twl_push_agent_board(L, request->rt, 1, request->board);
    return 1;
}

/* Pushes the callback's Blackboard; or a message, with false. */
TWL_NOINLINE static bool push_call_board(const twl_frame *frame, const tw_call *call,
                                         const twl_runtime *rt) {
    lua_State *L = frame->L;
    if (call->board != tw_agent_board(call->agent)) {
        if (twl_lookup(L, rt, TWL_OWNERS, call->board) == LUA_TUSERDATA) return true;
        lua_pop(L, 1);
    } else if (frame->agent->has_board) {
        twl_getuservalue(L, frame->agent_at, TWL_AGENT_BOARD);
        return true;
    }
    board_request request = {rt, call->board};
    lua_pushvalue(L, frame->agent_at);
    return twl_protect(L, rt, make_call_board, &request, 1, 1) == LUA_OK;
}

/* For a message that lies on top of `pushed` values that are no longer wanted. */
static bool abandon_call(lua_State *L, tw_call *call, const twl_hooks *hooks, int pushed) {
    twl_fail(call, hooks);
    lua_pop(L, pushed);
    return false;
}

TWL_INLINE bool push_call(twl_frame *frame, tw_call *call, const twl_hooks *hooks, int function,
                          bool handle, int count) {
    lua_State *L = frame->L;
    if (TWL_QUICK_STACK && frame->functions_at) {
        lua_pushvalue(L, frame->functions_at + function);
    } else {
        lua_rawgeti(L, frame->program_at, function);
    }
    if (handle) twl_push_shared(L, hooks->rt, TWL_HANDLE);
    if (count < 1) return true;
    lua_pushvalue(L, frame->actor_at);
    if (count < 2) return true;
    if (!push_call_board(frame, call, hooks->rt)) return abandon_call(L, call, hooks, 2 + handle);
    if (count > 2) lua_pushnumber(L, call->dt);
    return true;
}

bool twl_push_call(twl_frame *frame, tw_call *call, const twl_hooks *hooks, int function,
                   bool handle, int count) {
    return push_call(frame, call, hooks, function, handle, count);
}

TWL_INLINE bool finish_call(const twl_frame *frame, tw_call *call, const twl_hooks *hooks,
                            int arguments, int results) {
    if (TWL_UNLIKELY(lua_pcall(frame->L, arguments, results, frame->traceback_at) != LUA_OK)) {
        twl_fail(call, hooks);
        return false;
    }
    return true;
}

/* Calls the tick function with (actor, bb, dt). NULL if that failed. */
TWL_INLINE twl_frame *call_plainly(tw_call *call, const twl_hooks *hooks, int results) {
    twl_frame *frame = begin_call(call, hooks);
    int count = hooks->tick.arity;
    return frame && push_call(frame, call, hooks, hooks->tick.index, false, count) &&
                   finish_call(frame, call, hooks, count, results)
               ? frame
               : NULL;
}

TWL_INLINE void discard_result(twl_frame *frame) {
    if (++frame->top < frame->ceiling) return;
    lua_settop(frame->L, frame->actor_at);
    frame->top = frame->actor_at;
}

/* Short strings are interned, so equal ones have one address. */
TWL_INLINE tw_status status_of_string(const twl_runtime *rt, const char *text) {
    for (int status = TW_RUNNING; status <= TW_ERROR; status++) {
        if (text == rt->status[status]) return (tw_status)status;
    }
    return TW_WAITING;
}

tw_status twl_named_status(lua_State *L, const twl_runtime *rt, int index) {
    if (lua_type(L, index) != LUA_TSTRING) return TW_WAITING;
    return status_of_string(rt, lua_tostring(L, index));
}

TWL_INLINE tw_status take_answer(twl_frame *frame, tw_call *call, const twl_hooks *hooks,
                                 const char *remedy) {
    lua_State *L = frame->L;
    if (lua_topointer(L, -1) == hooks->rt->running) {
        discard_result(frame);
        return TW_RUNNING;
    }
    int type = lua_type(L, -1);
    tw_status status = TW_WAITING;
    if (type == LUA_TBOOLEAN) {
        status = lua_toboolean(L, -1) ? TW_SUCCESS : TW_FAILURE;
    } else if (type == LUA_TSTRING) {
        status = status_of_string(hooks->rt, lua_tostring(L, -1));
    }
    if (TWL_UNLIKELY(status == TW_WAITING)) return twl_reject(call, hooks, remedy);
    discard_result(frame);
    return status;
}

tw_status twl_take_answer(tw_call *call, const twl_hooks *hooks, const char *remedy) {
    return take_answer(hooks->rt->frame, call, hooks, remedy);
}

/* An object is noted by its address alone, which cannot fail. */
TWL_NOINLINE static void trace_answer(lua_State *L, const tw_call *call, const twl_runtime *rt) {
    if (!tw_trace_active(call->agent)) return;
    int type = lua_type(L, -1);
    bool is_plain =
        type == LUA_TNIL || type == LUA_TBOOLEAN || type == LUA_TNUMBER || type == LUA_TSTRING;
    tw_trace_answer(call,
                    is_plain ? twl_to_value(L, rt, -1) : tw_pointer((void *)lua_topointer(L, -1)));
}

TWL_INLINE tw_status take_truth(twl_frame *frame, tw_call *call, const twl_hooks *hooks) {
    if (TWL_UNLIKELY(hooks->rt->has_traced)) trace_answer(frame->L, call, hooks->rt);
    tw_status status = TW_FAILURE;
    if (lua_toboolean(frame->L, -1)) {
        bool is_string = lua_type(frame->L, -1) == LUA_TSTRING;
        status = is_string ? status_of_string(hooks->rt, lua_tostring(frame->L, -1)) : TW_WAITING;
        if (TWL_UNLIKELY(status == TW_RUNNING)) {
            return twl_reject(call, hooks, "a test must answer at once; to wait, use bt.Action");
        }
        if (status == TW_WAITING) status = TW_SUCCESS;
    }
    discard_result(frame);
    return status;
}

TWL_INLINE tw_status call_plain_leaf(tw_call *call, const twl_hooks *hooks, tw_kind kind) {
    twl_frame *frame = call_plainly(call, hooks, kind != TW_DO);
    if (!frame) return TW_ERROR;
    if (kind == TW_DO) return TW_SUCCESS;
    return kind == TW_ACTION ? take_answer(frame, call, hooks, ACTION_REMEDY)
                             : take_truth(frame, call, hooks);
}

static tw_status call_action(tw_call *call, void *data) {
    return call_plain_leaf(call, data, TW_ACTION);
}

static tw_status call_for_effect(tw_call *call, void *data) {
    return call_plain_leaf(call, data, TW_DO);
}

tw_status twl_call_test(tw_call *call, void *data) {
    return call_plain_leaf(call, data, TW_CONDITION);
}

TWL_INLINE double take_number(twl_frame *frame, tw_call *call, const void *data, bool is_priority) {
    if (is_priority && !lua_toboolean(frame->L, -1)) {
        discard_result(frame);
        return tw_ineligible(call);
    }
    if (lua_type(frame->L, -1) != LUA_TNUMBER) {
        twl_reject(call, data,
                   "the function for a time, count, chance or score must give a number");
        return 0;
    }
    double number = lua_tonumber(frame->L, -1);
    discard_result(frame);
    return number;
}

static double call_for_number(tw_call *call, void *data, bool is_priority) {
    twl_frame *frame = call_plainly(call, data, 1);
    return frame ? take_number(frame, call, data, is_priority) : 0;
}

double twl_call_number(tw_call *call, void *data) { return call_for_number(call, data, false); }
double twl_call_priority(tw_call *call, void *data) { return call_for_number(call, data, true); }

/* Calls a hook with (actor, bb), then `third` if that is not 0, then the run's state. `third` is
 * a shared value, or -1 for dt. */
static twl_frame *call_with_state(tw_call *call, const twl_hooks *hooks, twl_function function,
                                  int third, int results) {
    twl_frame *frame = begin_call(call, hooks);
    int usual = third < 0 ? 3 : 2;
    int count = function.arity < usual ? function.arity : usual;
    if (!frame || !push_call(frame, call, hooks, function.index, false, count)) return NULL;
    if (third > 0 && count < function.arity) {
        twl_push_shared(frame->L, hooks->rt, third);
        count++;
    }
    if (count < function.arity) {
        count++;
        if (!twl_try_push_value(frame->L, hooks->rt, tw_state(call))) {
            abandon_call(frame->L, call, hooks, count);
            return NULL;
        }
    }
    return finish_call(frame, call, hooks, count, results) ? frame : NULL;
}

static void take_state(lua_State *L, tw_call *call, const twl_hooks *hooks) {
    tw_value state;
    if (!twl_try_to_value(L, hooks->rt, -1, &state)) {
        twl_fail(call, hooks);
    } else if (state.type != TW_NIL && tw_set_state(call, state) != TW_OK) {
        tw_raise(call, "not enough memory");
    }
    lua_pop(L, 1);
}

static void call_start_hook(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    const twl_frame *frame = call_with_state(call, hooks, hooks->start, 0, 1);
    if (frame) take_state(frame->L, call, hooks);
}

/* If it returns nothing, the saved state stays. */
static void call_resume_hook(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    const twl_frame *frame = call_with_state(call, hooks, hooks->resume, 0, 1);
    if (frame) take_state(frame->L, call, hooks);
}

static tw_status call_tick_hook(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    twl_frame *frame = call_with_state(call, hooks, hooks->tick, -1, 1);
    return frame ? take_answer(frame, call, hooks, ACTION_REMEDY) : TW_ERROR;
}

static void call_stop_hook(tw_call *call, void *data, tw_outcome outcome) {
    const twl_hooks *hooks = data;
    call_with_state(call, hooks, hooks->stop, TWL_OUTCOME + (int)outcome, 0);
}

typedef struct caught_error {
    const twl_runtime *rt;
    const tw_error *error;
} caught_error;

static int word_caught_error(lua_State *L, void *context) {
    const caught_error *caught = context;
    if (caught->error) {
        twl_push_agent_error(L, caught->rt, 1, 0, caught->error);
    } else {
        lua_pushliteral(L, "a node answered bt.ERROR");
    }
    return 1;
}

static tw_status call_catcher(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    twl_frame *frame = begin_call(call, hooks);
    if (!frame || !push_call(frame, call, hooks, hooks->tick.index, false, 2)) return TW_ERROR;
    caught_error caught = {hooks->rt, tw_call_error(call)};
    lua_pushvalue(frame->L, frame->agent_at);
    /* If this runs out of memory, that is the message. */
    (void)twl_protect(frame->L, hooks->rt, word_caught_error, &caught, 1, 1);
    return finish_call(frame, call, hooks, 3, 0) ? TW_SUCCESS : TW_ERROR;
}

void twl_bind_leaf(tw_node_def *def, const twl_hooks *hooks) {
    if (hooks->start.index) def->start = call_start_hook;
    if (hooks->stop.index) def->stop = call_stop_hook;
    if (hooks->resume.index) def->resume = call_resume_hook;
    if (!hooks->tick.index) return;
    switch (def->kind) {
    case TW_ACTION: def->tick = hooks->tick.arity > 3 ? call_tick_hook : call_action; break;
    case TW_CONDITION: def->tick = twl_call_test; break;
    case TW_CATCH: def->tick = call_catcher; break;
    default: def->tick = call_for_effect; break;
    }
}

twl_function twl_function_of_step(const tw_step *step) {
    const twl_hooks *hooks = step->data;
    if (step->type == TW_STEP_START && step->start == call_start_hook) return hooks->start;
    if (step->type == TW_STEP_STOP && step->stop == call_stop_hook) return hooks->stop;
    if (step->type == TW_STEP_SCORE && step->score == twl_call_priority) return hooks->tick;
    bool is_plain = step->tick == call_action || step->tick == call_tick_hook ||
                    step->tick == call_for_effect || step->tick == twl_call_test;
    bool calls_tick = step->type == TW_STEP_TICK || step->type == TW_STEP_TEST;
    return calls_tick && is_plain ? hooks->tick : (twl_function){0, 0};
}

tw_status twl_take_result(tw_call *call, const twl_hooks *hooks, const tw_step *step) {
    twl_frame *frame = hooks->rt->frame;
    if (step->type == TW_STEP_START) {
        take_state(frame->L, call, hooks);
        return TW_SUCCESS;
    }
    if (step->type == TW_STEP_SCORE) {
        (void)take_number(frame, call, hooks, true);
        return TW_SUCCESS;
    }
    return step->answer_count == TW_MOST_ANSWERS ? take_answer(frame, call, hooks, ACTION_REMEDY)
                                                 : take_truth(frame, call, hooks);
}
