/* Hold's claims and Async's requests. */
#include "duties.h"
#include "agent.h"
#include "callbacks.h"

static bool call_pushed(const twl_frame *frame, tw_call *call, const twl_hooks *hooks,
                        int arguments, int results) {
    if (lua_pcall(frame->L, arguments, results, frame->traceback_at) == LUA_OK) return true;
    twl_fail(call, hooks);
    return false;
}

/* As in a test, bt.FAILURE counts as false. */
static bool means_yes(lua_State *L, const twl_runtime *rt, int index) {
    return lua_toboolean(L, index) && twl_named_status(L, rt, index) != TW_FAILURE;
}

/* Pops a value into the state of the run. */
static void keep_as_state(lua_State *L, tw_call *call, const twl_hooks *hooks) {
    tw_value state;
    if (!twl_try_to_value(L, hooks->rt, -1, &state)) {
        twl_fail(call, hooks);
    } else if (tw_set_state(call, state) != TW_OK) {
        tw_raise(call, "not enough memory");
    }
    lua_pop(L, 1);
}

static tw_status acquire_claim(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    twl_frame *frame = twl_begin(call, hooks);
    if (!frame || !twl_push_call(frame, call, hooks, hooks->tick.index, false, hooks->tick.arity) ||
        !call_pushed(frame, call, hooks, hooks->tick.arity, 1)) {
        return TW_ERROR;
    }
    if (!means_yes(frame->L, hooks->rt, -1)) {
        lua_pop(frame->L, 1);
        return TW_FAILURE;
    }
    /* Even a claim that cannot be kept is owed its release. */
    keep_as_state(frame->L, call, hooks);
    return TW_SUCCESS;
}

static void release_claim(tw_call *call, void *data, tw_outcome outcome) {
    const twl_hooks *hooks = data;
    twl_frame *frame = twl_begin(call, hooks);
    if (!frame || !twl_push_call(frame, call, hooks, hooks->stop.index, false, 2)) return;
    if (!twl_try_push_value(frame->L, hooks->rt, tw_state(call))) {
        twl_fail(call, hooks);
        lua_pushnil(frame->L);
    }
    twl_push_shared(frame->L, hooks->rt, TWL_OUTCOME + (int)outcome);
    call_pushed(frame, call, hooks, 4, 0);
}

void twl_read_hold(twl_compilation *c, int node, tw_node_def *def) {
    twl_hooks *hooks = twl_new_hooks(c);
    hooks->tick = twl_function_field(c, node, "tick", 2);
    hooks->stop = twl_function_field(c, node, "stop", 4);
    def->data = hooks;
    if (hooks->tick.index && hooks->stop.index) def->tick = acquire_claim;
    def->stop = release_claim;
}

/* The upvalues of `done`. It keeps its agent alive for as long as the game may answer. */
enum { DONE_AGENT = 2, DONE_TICKET };

static int async_done(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    const twl_agent *self = lua_touserdata(L, lua_upvalueindex(DONE_AGENT));
    uint64_t ticket = 0;
    memcpy(&ticket, lua_touserdata(L, lua_upvalueindex(DONE_TICKET)), sizeof ticket);
    tw_value value = twl_to_value(L, rt, 2);
    if (!self->agent || self->destroyed) return 0;
    twl_check_agent(L, rt, lua_upvalueindex(DONE_AGENT));
    bool ok = means_yes(L, rt, 1);
    twl_frame frame;
    twl_enter(L, rt, &frame);
    tw_result result = tw_async_done(self->agent, ticket, ok, value);
    twl_leave(rt, &frame);
    if (result != TW_NOT_FOUND) twl_check_result(L, result);
    return 0;
}

/* Given the agent. A ticket has more bits than some Luas' numbers. */
static int make_done(lua_State *L, void *ticket) {
    twl_push_runtime(L);
    lua_insert(L, 1);
    memcpy(twl_newuserdata(L, sizeof(uint64_t), 0), ticket, sizeof(uint64_t));
    lua_pushcclosure(L, async_done, DONE_TICKET);
    return 1;
}

static tw_status begin_async(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    twl_frame *frame = twl_begin(call, hooks);
    if (!frame || !twl_push_call(frame, call, hooks, hooks->tick.index, false, 2)) return TW_ERROR;
    lua_State *L = frame->L;
    uint64_t ticket = tw_async_ticket(call);
    lua_pushvalue(L, frame->agent_at);
    if (twl_protect(L, hooks->rt, make_done, &ticket, 1, 1) != LUA_OK) {
        twl_fail(call, hooks);
        lua_pop(L, 3);
    } else if (call_pushed(frame, call, hooks, 3, 1)) {
        if (lua_isfunction(L, -1)) {
            keep_as_state(L, call, hooks);
        } else {
            lua_pop(L, 1);
        }
    }
    return TW_SUCCESS;
}

static void cancel_async(tw_call *call, void *data, tw_outcome outcome) {
    const twl_hooks *hooks = data;
    if (outcome != TW_OUTCOME_HALTED || tw_state(call).type == TW_NIL) return;
    const twl_frame *frame = twl_begin(call, hooks);
    if (!frame) return;
    twl_push_value(frame->L, hooks->rt, tw_state(call));
    call_pushed(frame, call, hooks, 0, 0);
}

void twl_read_async(twl_compilation *c, int node, tw_node_def *def) {
    twl_hooks *hooks = twl_new_hooks(c);
    hooks->tick = twl_function_field(c, node, "tick", 3);
    def->data = hooks;
    if (hooks->tick.index) def->tick = begin_async;
    def->stop = cancel_async;
}
