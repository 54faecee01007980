/* Runs generated code for the engine, and tells the engine how far it came.
 *
 * The code returns a member and a position in order to hand a tick back; and if it has taken the
 * step there, the number of its results and the result. It is made to leave after the call under
 * way by emptying progress[1], whose next store then raises. */
#include "generated.h"
#include "agent.h"
#include "callbacks.h"
#include "expressions.h"
#include "faults.h"
#include "ffi.h"
#include "world.h"

enum { GENERATED_RESULTS = 4 };

static uint32_t shared_number(lua_State *L, const twl_runtime *rt, twl_shared table, int slot) {
    twl_push_shared(L, rt, table);
    lua_rawgeti(L, -1, slot);
    uint32_t number = (uint32_t)lua_tointeger(L, -1);
    lua_pop(L, 2);
    return number;
}

/* Pops a value into a slot of a table that has room for it, and so cannot raise. */
static void store_shared(lua_State *L, const twl_runtime *rt, twl_shared table, int slot) {
    twl_push_shared(L, rt, table);
    lua_insert(L, -2);
    lua_rawseti(L, -2, slot);
    lua_pop(L, 1);
}

static void store_shared_number(lua_State *L, const twl_runtime *rt, twl_shared table, int slot,
                                uint32_t number) {
    twl_push_shared(L, rt, table);
    lua_pushinteger(L, (lua_Integer)number);
    lua_rawseti(L, -2, slot);
    lua_pop(L, 1);
}

tw_agent *twl_tell_engine(lua_State *L, const twl_runtime *rt, const tw_agent *agent,
                          bool lightly) {
    twl_stretch *active = rt->stretch;
    uint32_t member = shared_number(L, rt, TWL_PROGRESS, TWL_AT_MEMBER) - 1;
    tw_agent *current = tw_stretch_reach(active->stretch, member);
    if (lightly || active->interrupted || (agent && agent != current)) return current;
    active->interrupted = true;
    active->position = shared_number(L, rt, TWL_PROGRESS, TWL_AT_POSITION);
    lua_pushnil(L);
    store_shared(L, rt, TWL_PROGRESS, TWL_AT_POSITION);
    tw_stretch_interrupt(active->stretch, active->position);
    return current;
}

/* The __newindex of the progress table. */
static int escape_from_code(lua_State *L) {
    twl_stretch *active = twl_runtime_of(L)->stretch;
    if (!active) return 0;
    active->escaped = true;
    active->position = (uint32_t)lua_tointeger(L, 3);
    return lua_error(L);
}

static bool is_in_generated_code(lua_State *L, lua_Debug *frame) {
    return lua_getstack(L, 1, frame) && lua_getinfo(L, "S", frame) &&
           strcmp(frame->source, "=" TWL_CHUNK) == 0;
}

/* The message handler. */
static int hear_error_in_code(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    if (!rt->stretch || rt->stretch->escaped) return 1;
    lua_Debug frame;
    rt->handed.own_error = is_in_generated_code(L, &frame);
    const char *name;
    for (int i = 1; rt->handed.own_error && (name = lua_getlocal(L, &frame, i)) != NULL; i++) {
        if (strcmp(name, "checked") != 0) {
            lua_pop(L, 1);
            continue;
        }
        store_shared(L, rt, TWL_READS, TWL_READ_FIRST);
        store_shared_number(L, rt, TWL_READS, TWL_READ_COUNT, 1);
    }
    /* `error(message, 2)` gives no place when the caller is C, and so must give none here. */
    size_t length = 0;
    const char *text = lua_type(L, 1) == LUA_TSTRING ? lua_tolstring(L, 1, &length) : "";
    if (strncmp(text, TWL_CHUNK ":", sizeof TWL_CHUNK) == 0) {
        size_t place = sizeof TWL_CHUNK + strspn(text + sizeof TWL_CHUNK, "0123456789");
        if (text[place] == ':' && text[place + 1] == ' ') {
            lua_pushlstring(L, text + place + 2, length - place - 2);
        }
    }
    return twl_traceback(L);
}

/* These two are called through LuaJIT's FFI, and so must not touch the Lua state. */

static int32_t ask_from_code(void *runtime, int32_t member, int32_t step) {
    const twl_runtime *rt = runtime;
    return tw_stretch_ask(rt->stretch->stretch, (uint32_t)member - 1, (uint32_t)step);
}

static int32_t finish_from_code(void *runtime, int32_t member, int32_t position) {
    const twl_runtime *rt = runtime;
    return tw_stretch_finish(rt->stretch->stretch, (uint32_t)member - 1, (uint32_t)position);
}

typedef int32_t (*engine_call)(void *runtime, int32_t member, int32_t detail);

TWL_INLINE int call_engine_from_code(lua_State *L, engine_call call) {
    twl_runtime *rt = twl_runtime_of(L);
    if (!rt->stretch) return luaL_error(L, "only generated code may call this");
    lua_pushinteger(L, call(rt, (int32_t)lua_tointeger(L, 2), (int32_t)lua_tointeger(L, 3)));
    return 1;
}

static void copy_scores(lua_State *L, const twl_tree *tree) {
    double *scores = tw_plan_scores(tree->plan);
    twl_push_shared(L, tree->hooks.rt, TWL_READS);
    for (int slot = 0; slot < TW_MOST_SCORES && tree->score_slots >> slot; slot++) {
        if (!(tree->score_slots >> slot & 1)) continue;
        lua_rawgeti(L, -1, TWL_FIRST_SCORE + slot);
        scores[slot] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}

static int generated_rank(lua_State *L) {
    const twl_stretch *active = twl_runtime_of(L)->stretch;
    if (active) copy_scores(L, active->tree);
    return call_engine_from_code(L, ask_from_code);
}

static int generated_ask(lua_State *L) { return call_engine_from_code(L, ask_from_code); }
static int generated_finish(lua_State *L) { return call_engine_from_code(L, finish_from_code); }

/* Pushes a shared table whose slots all exist. It is made on first use. */
static void push_slots(lua_State *L, twl_runtime *rt, twl_shared which, int count) {
    if (!rt->shared[which]) {
        lua_createtable(L, count, 0);
        for (int slot = 1; slot <= count; slot++) {
            lua_pushinteger(L, which == TWL_READS && slot == TWL_READ_SITE);
            lua_rawseti(L, -2, slot);
        }
        rt->shared[which] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    twl_push_shared(L, rt, which);
}

int twl_generated_kit(lua_State *L) {
    static const luaL_Reg calls[] = {{"ask", generated_ask},
                                     {"rank", generated_rank},
                                     {"finish", generated_finish},
                                     {NULL, NULL}};
    static const luaL_Reg metamethods[] = {{"__newindex", escape_from_code}, {NULL, NULL}};
    twl_runtime *rt = twl_runtime_of(L);
    if (!rt->shared[TWL_CODE_HANDLER]) {
        rt->marks_thread = lua_newthread(L);
        (void)luaL_ref(L, LUA_REGISTRYINDEX);
        lua_pushvalue(L, lua_upvalueindex(1));
        lua_pushcclosure(L, hear_error_in_code, 1);
        rt->shared[TWL_CODE_HANDLER] = luaL_ref(L, LUA_REGISTRYINDEX);
    }
    lua_newtable(L);
    twl_set_functions(L, lua_upvalueindex(1), calls);
    twl_set_address(L, "ask_address", (twl_any_function)ask_from_code);
    twl_set_address(L, "finish_address", (twl_any_function)finish_from_code);
    push_slots(L, rt, TWL_PROGRESS, TWL_AT_MEMBER);
    lua_newtable(L);
    twl_set_functions(L, lua_upvalueindex(1), metamethods);
    lua_setmetatable(L, -2);
    lua_setfield(L, -2, "progress");
    push_slots(L, rt, TWL_READS, TWL_FIRST_SCORE + TW_MOST_SCORES);
    lua_setfield(L, -2, "reads");
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_setfield(L, -2, "runtime");
    lua_pushliteral(L, "=" TWL_CHUNK);
    lua_setfield(L, -2, "chunk_name");
    return 1;
}

static void want_code(void *data) {
    const twl_tree *tree = data;
    if (!tree->gave_up) tree->hooks.rt->wants_code = tree->hooks.program;
}

/* Pushing these may allocate, and so run a finalizer. */
static bool is_costly_state(tw_value state) {
    return state.type == TW_STRING || state.type == TW_POINTER;
}

static bool mark_for_code(void *data, tw_agent *agent, uint32_t member, uint32_t mark,
                          tw_value state) {
    twl_tree *tree = data;
    const twl_frame *frame = tree->hooks.rt->frame;
    if (!tree->has_loop) {
        tree->wants_loop = true;
        want_code(tree);
        return false;
    }
    lua_State *L = frame->L;
    int columns = frame->columns_at - 1, index = (int)member + 1, top = lua_gettop(L);
    if (!frame->columns_at || (tree->uses_states && is_costly_state(state))) return false;
    twl_world *world = lua_touserdata(L, 1);
    world->wants_boards |= tree->uses_boards;
    world->wants_states |= tree->uses_states;
    if (world->wants_boards > world->has_boards || world->wants_states > world->has_states) {
        return false;
    }
    const twl_agent *self = tw_agent_actor(agent);
    lua_rawgeti(L, frame->agents_at, (int)self->slot);
    bool found = lua_touserdata(L, -1) == self;
    if (found) {
        twl_push_user_value(L, top + 1, TWL_AGENT_ACTOR, top + 1);
        lua_rawseti(L, columns + TWL_ACTORS, index);
    }
    if (found && world->has_boards) {
        if (self->has_board) {
            twl_push_user_value(L, top + 1, TWL_AGENT_BOARD, top + 1);
        } else {
            lua_pushnil(L);
        }
        lua_rawseti(L, columns + TWL_BOARDS, index);
    }
    if (world->has_states) {
        twl_push_value(L, tree->hooks.rt, tree->uses_states ? state : tw_nil());
        lua_rawseti(L, columns + TWL_STATES, index);
    }
    if (!TWL_HAS_JIT) {
        lua_pushinteger(L, (lua_Integer)mark);
        lua_rawseti(L, columns + TWL_MARKS, index);
    }
    lua_settop(L, top);
    return found;
}

/* LuaJIT reads the engine's own marks. Any other Lua has a copy, which lies on a thread of its own
 * during the stretch, as there is no telling whose stack is in use here. */
static void unmark_for_code(void *data, tw_world *world, uint32_t member) {
    const twl_runtime *rt = ((const twl_tree *)data)->hooks.rt;
    if (TWL_HAS_JIT) return;
    (void)world;
    lua_pushinteger(rt->marks_thread, 0);
    lua_rawseti(rt->marks_thread, 1, (int)member + 1);
}

/* Each pushes its function and arguments, and returns the number of those. */

static int push_loop(const twl_frame *frame, const twl_tree *tree, const tw_call *call,
                     const tw_stretch *stretch) {
    lua_State *L = frame->L;
    const twl_runtime *rt = tree->hooks.rt;
    store_shared_number(L, rt, TWL_PROGRESS, TWL_AT_MEMBER, stretch->first + 1);
    lua_rawgeti(L, frame->program_at, TWL_PROGRAM_LOOP);
    lua_pushinteger(L, (lua_Integer)stretch->first + 1);
    lua_pushinteger(L, (lua_Integer)stretch->last + 1);
    lua_pushnumber(L, call->dt);
    for (int column = 0; column < TWL_COLUMNS; column++) {
        lua_pushvalue(L, frame->columns_at + column);
    }
    if (!TWL_HAS_JIT) {
        lua_pushvalue(L, frame->columns_at);
        lua_xmove(L, rt->marks_thread, 1);
    }
    return 3 + TWL_COLUMNS;
}

static int push_alone(const twl_frame *frame, const twl_tree *tree, const tw_call *call,
                      const tw_stretch *stretch, tw_value state) {
    lua_State *L = frame->L;
    lua_rawgeti(L, frame->program_at, TWL_PROGRAM_ALONE);
    lua_pushinteger(L, (lua_Integer)stretch->mark);
    lua_pushvalue(L, frame->actor_at);
    lua_pushnumber(L, call->dt);
    if (!tree->uses_boards && !tree->uses_states) return 3;
    if (frame->agent->has_board) {
        twl_getuservalue(L, frame->agent_at, TWL_AGENT_BOARD);
    } else {
        lua_pushnil(L);
    }
    twl_push_value(L, tree->hooks.rt, tree->uses_states ? state : tw_nil());
    return 5;
}

/* The error is on top. */
static void read_failure(lua_State *L, twl_runtime *rt, const twl_stretch *active) {
    tw_stretch *stretch = active->stretch;
    stretch->member = stretch->world ? shared_number(L, rt, TWL_PROGRESS, TWL_AT_MEMBER) - 1 : 0;
    stretch->position = active->interrupted ? active->position
                                            : shared_number(L, rt, TWL_PROGRESS, TWL_AT_POSITION);
    rt->handed.failed = !active->escaped;
    stretch->has_result = !active->escaped || shared_number(L, rt, TWL_READS, TWL_READ_COUNT);
    store_shared(L, rt, TWL_READS, TWL_READ_RESULT);
}

static void read_results(lua_State *L, twl_runtime *rt, tw_stretch *stretch) {
    lua_Integer first = lua_tointeger(L, -4);
    if (first < 0) {
        stretch->member = 1;
        stretch->position = (uint32_t)(-1 - first);
        return;
    }
    uint32_t member = (uint32_t)first;
    stretch->member = member ? member - 1 : stretch->last + 1;
    if (stretch->world && !member) return;
    stretch->position = (uint32_t)lua_tointeger(L, -3);
    stretch->has_result = !lua_isnil(L, -2);
    if (!stretch->has_result) return;
    rt->handed.failed = false;
    rt->handed.has_value = lua_tointeger(L, -2) > 0;
    store_shared(L, rt, TWL_READS, TWL_READ_RESULT);
}

/* What an expression has read must not outlive its tick. */
static void forget_reads(lua_State *L, const twl_runtime *rt, int count) {
    twl_push_shared(L, rt, TWL_READS);
    for (int slot = TWL_READ_FIRST; slot < TWL_READ_FIRST + count; slot++) {
        lua_pushnil(L);
        lua_rawseti(L, -2, slot);
    }
    lua_pop(L, 1);
}

static bool run_generated_code(void *data, tw_call *call, tw_stretch *stretch, tw_value state) {
    twl_tree *tree = data;
    twl_runtime *rt = tree->hooks.rt;
    if (rt->stretch || !rt->frame->traceback_at || rt->handed.reads_left) return false;
    if (!stretch->world && !tree->has_alone) {
        tree->wants_alone = true;
        want_code(tree);
        return false;
    }
    if (stretch->world ? !rt->frame->columns_at : tree->uses_states && is_costly_state(state)) {
        return false;
    }
    twl_frame *frame = twl_try_to_begin(call, &tree->hooks, !stretch->world);
    if (!frame) return false;
    lua_State *L = frame->L;
    int top = lua_gettop(L);
    twl_push_shared(L, rt, TWL_CODE_HANDLER);
    int arguments = stretch->world ? push_loop(frame, tree, call, stretch)
                                   : push_alone(frame, tree, call, stretch, state);
    twl_stretch active = {.stretch = stretch, .frame = frame, .tree = tree};
    rt->stretch = &active;
    rt->handed.own_error = rt->handed.has_value = false;
    int status = lua_pcall(L, arguments, GENERATED_RESULTS, top + 1);
    rt->stretch = NULL;
    if (status == LUA_OK) {
        read_results(L, rt, stretch);
    } else {
        read_failure(L, rt, &active);
    }
    lua_settop(L, top);
    bool handed_back = stretch->member <= stretch->last || active.interrupted;
    if (!TWL_HAS_JIT && tree->score_slots && handed_back) copy_scores(L, tree);
    if (tree->most_reads && !stretch->has_result) forget_reads(L, rt, tree->most_reads);
    if (TWL_UNLIKELY(active.interrupted)) {
        store_shared_number(L, rt, TWL_PROGRESS, TWL_AT_POSITION, 0);
    }
    if (!TWL_HAS_JIT && stretch->world) lua_settop(rt->marks_thread, 0);
    return true;
}

static void push_handed_result(lua_State *L, const twl_runtime *rt, int slot) {
    twl_push_shared(L, rt, TWL_READS);
    lua_rawgeti(L, -1, slot);
    lua_pushnil(L);
    lua_rawseti(L, -3, slot);
    lua_replace(L, -2);
}

void twl_push_earlier_read(lua_State *L, twl_runtime *rt) {
    rt->handed.reads_left--;
    push_handed_result(L, rt, rt->handed.next_read++);
}

static tw_status deliver_reads(twl_frame *frame, twl_tree *tree, tw_call *call, const tw_step *step,
                               bool stopping) {
    lua_State *L = frame->L;
    twl_runtime *rt = tree->hooks.rt;
    uint32_t count = shared_number(L, rt, TWL_READS, TWL_READ_COUNT);
    uint32_t site = shared_number(L, rt, TWL_READS, TWL_READ_SITE);
    store_shared_number(L, rt, TWL_READS, TWL_READ_COUNT, 0);
    store_shared_number(L, rt, TWL_READS, TWL_READ_SITE, 1);
    push_handed_result(L, rt, TWL_READ_RESULT);
    if (rt->handed.failed && !rt->handed.own_error) {
        twl_fail_at_site(call, &tree->hooks, tw_plan_site(tree->plan, step->number, site - 1));
        return TW_ERROR;
    }
    if (rt->handed.has_value) {
        store_shared(L, rt, TWL_READS, TWL_READ_FIRST);
        count = 1;
    } else {
        lua_pop(L, 1);
    }
    /* Code that reads keys hands back until the agent has a Blackboard, so this makes it one. */
    if (tree->uses_boards && !frame->agent->has_board && !count &&
        twl_push_call(frame, call, &tree->hooks, TWL_PROGRAM_TREE, false, 2)) {
        lua_pop(L, 3);
    }
    rt->handed.reads_left = stopping ? 0 : (int)count;
    rt->handed.next_read = TWL_READ_FIRST;
    return TW_WAITING;
}

static tw_status deliver_result(void *data, tw_call *call, const tw_step *step, bool stopping) {
    twl_tree *tree = data;
    twl_frame *frame = twl_begin(call, &tree->hooks);
    if (!frame) return TW_ERROR;
    if (step->source) return deliver_reads(frame, tree, call, step, stopping);
    push_handed_result(frame->L, tree->hooks.rt, TWL_READ_RESULT);
    if (tree->hooks.rt->handed.failed) return twl_fail(call, &tree->hooks);
    return twl_take_result(call, &tree->hooks, step);
}

const tw_plan_hooks twl_plan_hooks = {want_code, mark_for_code, unmark_for_code, run_generated_code,
                                      deliver_result};
