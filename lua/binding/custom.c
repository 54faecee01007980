/* Nodes written in Lua. All their hooks get one handle, which stands for whichever is running. */
#include "anchors.h"
#include "callbacks.h"
#include "faults.h"
#include "program.h"

enum { NO_OUTCOME = -1 };

/* Calls a hook with (node, actor, bb), and then dt or the outcome. */
static bool call_custom_hook(tw_call *call, const twl_hooks *hooks, twl_function function,
                             int outcome, int results) {
    twl_frame *frame = twl_begin(call, hooks);
    int count = function.arity > 0 ? function.arity - 1 : 0;
    bool gives_outcome = outcome != NO_OUTCOME && count > 2;
    if (!frame || !twl_push_call(frame, call, hooks, function.index, true, count - gives_outcome)) {
        return false;
    }
    if (gives_outcome) twl_push_shared(frame->L, hooks->rt, TWL_OUTCOME + outcome);
    frame->call = call;
    frame->custom = hooks;
    int status = lua_pcall(frame->L, count + 1, results, frame->traceback_at);
    frame->call = NULL;
    frame->custom = NULL;
    if (status != LUA_OK) twl_fail(call, hooks);
    return status == LUA_OK;
}

static void start_lua_custom(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    call_custom_hook(call, hooks, hooks->start, NO_OUTCOME, 0);
}

static void resume_lua_custom(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    call_custom_hook(call, hooks, hooks->resume, NO_OUTCOME, 0);
}

static void stop_lua_custom(tw_call *call, void *data, tw_outcome outcome) {
    const twl_hooks *hooks = data;
    call_custom_hook(call, hooks, hooks->stop, (int)outcome, 0);
}

static tw_status tick_lua_custom(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    twl_frame *frame = hooks->rt->frame;
    frame->unwinding = false;
    if (!call_custom_hook(call, hooks, hooks->tick, NO_OUTCOME, 1)) return TW_ERROR;
    if (!frame->unwinding) return twl_take_answer(call, hooks, "return true, false or a status");
    /* The engine ignores the answer, and "waiting" passed up from a child is no fault. */
    lua_pop(frame->L, 1);
    return TW_RUNNING;
}

void twl_bind_custom(tw_node_def *def, const twl_hooks *hooks) {
    if (hooks->start.index) def->start = start_lua_custom;
    if (hooks->tick.index) def->tick = tick_lua_custom;
    if (hooks->stop.index) def->stop = stop_lua_custom;
    if (hooks->resume.index) def->resume = resume_lua_custom;
}

static tw_call *check_handle(lua_State *L, const twl_runtime *rt) {
    if (!rt->frame->custom) {
        luaL_error(L, "a custom node's handle works only inside its own hooks; do not keep it");
    }
    if (!lua_isuserdata(L, 1)) luaL_error(L, "call a node's methods with a colon: node:Tick(1)");
    return rt->frame->call;
}

static uint32_t check_child(lua_State *L, const tw_call *call) {
    int64_t child = 0;
    uint32_t count = tw_child_count(call);
    if (!twl_tointeger(L, 2, &child) || child < 1 || child > count) {
        luaL_error(L, "there is no child %s; this node has %d, counted from 1",
                   twl_push_shown(L, 2), (int)count);
    }
    return (uint32_t)(child - 1);
}

static int handle_tick(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    tw_call *call = check_handle(L, rt);
    uint32_t child = check_child(L, call);
    twl_frame frame;
    twl_enter_crowd(L, rt, &frame);
    tw_status status = tw_tick_child(call, child);
    twl_leave(rt, &frame);
    if (status == TW_ERROR || status == TW_WAITING) rt->frame->unwinding = true;
    twl_push_shared(L, rt, TWL_STATUS + (int)status);
    return 1;
}

static int handle_halt(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    tw_call *call = check_handle(L, rt);
    uint32_t child = check_child(L, call);
    twl_frame frame;
    twl_enter_crowd(L, rt, &frame);
    tw_halt_child(call, child);
    twl_leave(rt, &frame);
    return 0;
}

static int handle_status(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    const tw_call *call = check_handle(L, rt);
    twl_push_shared(L, rt, TWL_STATUS + (int)tw_child_status(call, check_child(L, call)));
    return 1;
}

static int handle_count(lua_State *L) {
    twl_pushinteger(L, tw_child_count(check_handle(L, twl_runtime_of(L))));
    return 1;
}

static int handle_refused(lua_State *L) {
    const tw_call *call = check_handle(L, twl_runtime_of(L));
    lua_pushboolean(L, tw_child_refused(call, check_child(L, call)));
    return 1;
}

static int handle_received(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    const tw_call *call = check_handle(L, rt);
    tw_value payload = tw_nil();
    lua_pushboolean(L, tw_received(call, twl_check_key(L, 2, "Received: the event"), &payload));
    twl_push_value(L, rt, payload);
    return 2;
}

/* The second upvalue of __index and __newindex maps a name to a method, or to one of these. */
enum { FIELD_STATE = 1, FIELD_MEMORY, FIELD_ARGS };

static int handle_index(lua_State *L) {
    lua_pushvalue(L, 2);
    if (twl_rawget(L, lua_upvalueindex(2)) != LUA_TNUMBER) return 1;
    const twl_runtime *rt = twl_runtime_of(L);
    const tw_call *call = check_handle(L, rt);
    switch (lua_tointeger(L, -1)) {
    case FIELD_STATE: twl_push_value(L, rt, tw_state(call)); break;
    case FIELD_MEMORY: twl_push_value(L, rt, tw_memory(call)); break;
    default:
        if (twl_lookup(L, rt, TWL_OBJECTS, rt->frame->custom->program) == LUA_TTABLE) {
            lua_rawgeti(L, -1, TWL_PROGRAM_VALUES);
            lua_rawgeti(L, -1, rt->frame->custom->args);
        }
    }
    return 1;
}

static int handle_newindex(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    tw_call *call = check_handle(L, rt);
    lua_pushvalue(L, 2);
    lua_rawget(L, lua_upvalueindex(2));
    lua_Integer field = lua_tointeger(L, -1);
    if (field != FIELD_STATE && field != FIELD_MEMORY) {
        return luaL_error(L, "a node has no field %s to set; use node.state or node.memory",
                          twl_push_shown(L, 2));
    }
    tw_value value = twl_to_value(L, rt, 3);
    twl_frame frame;
    twl_enter(L, rt, &frame);
    tw_result result = (field == FIELD_STATE ? tw_set_state : tw_set_memory)(call, value);
    twl_leave(rt, &frame);
    twl_check_result(L, result);
    return 0;
}

void twl_open_custom(lua_State *L, int runtime) {
    static const luaL_Reg methods[] = {{"Tick", handle_tick},
                                       {"Halt", handle_halt},
                                       {"Status", handle_status},
                                       {"Count", handle_count},
                                       {"Refused", handle_refused},
                                       {"Received", handle_received},
                                       {NULL, NULL}};
    static const luaL_Reg metamethods[] = {
        {"__index", handle_index}, {"__newindex", handle_newindex}, {NULL, NULL}};
    static const char *const fields[] = {NULL, "state", "memory", "args"};

    twl_runtime *rt = lua_touserdata(L, runtime);
    twl_newuserdata(L, 1, 0);
    lua_newtable(L);
    lua_pushvalue(L, runtime);
    lua_newtable(L);
    twl_set_functions(L, runtime, methods);
    for (int field = FIELD_STATE; field <= FIELD_ARGS; field++) {
        lua_pushinteger(L, field);
        lua_setfield(L, -2, fields[field]);
    }
    luaL_setfuncs(L, metamethods, 2);
    lua_setmetatable(L, -2);
    rt->shared[TWL_HANDLE] = luaL_ref(L, LUA_REGISTRYINDEX);
}
