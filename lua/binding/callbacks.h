/* How the engine calls Lua functions (leaves.c, coroutine.c, custom.c). */
#ifndef TWL_CALLBACKS_H
#define TWL_CALLBACKS_H

#include "program.h"

/* As twl_enter, for a call that may run any agent's leaves. It pushes three values. */
void twl_enter_crowd(lua_State *L, twl_runtime *rt, twl_frame *frame);

/* The frame, with the callback's agent and program on its stack; or NULL, having raised. */
twl_frame *twl_begin(tw_call *call, const twl_hooks *hooks);

/* The same, but it raises nothing, and without `with_agent` leaves the agent out. */
twl_frame *twl_try_to_begin(const tw_call *call, const twl_hooks *hooks, bool with_agent);

/* The Lua function that a plan's step calls; none if it calls anything else. */
twl_function twl_function_of_step(const tw_step *step);

/* Pops what that function returned, and does with it what its callback would have. */
tw_status twl_take_result(tw_call *call, const twl_hooks *hooks, const tw_step *step);

/* Pushes the function, then as many of the actor, the blackboard and dt as `count` asks for. A
 * custom node's handle goes before them. On false it has raised, and pushed nothing. */
bool twl_push_call(twl_frame *frame, tw_call *call, const twl_hooks *hooks, int function,
                   bool handle, int count);

/* The status that the value at `index` names, or TW_WAITING. */
tw_status twl_named_status(lua_State *L, const twl_runtime *rt, int index);

/* Pops an Action's answer, and raises if it is not one. */
tw_status twl_take_answer(tw_call *call, const twl_hooks *hooks, const char *remedy);

/* LuaJIT before 2023 takes a coroutine that it has resumed for the running thread until the next
 * call. If an error were raised first, compiled code would go on with the wrong stack, and crash.
 */
TWL_INLINE void twl_return_to_thread(lua_State *L, const twl_runtime *rt) {
    if (!TWL_HAS_JIT) return;
    twl_push_shared(L, rt, TWL_NOTHING);
    lua_call(L, 0, 0);
}

/* Each sets the callbacks of a def whose `data` is `hooks`. */
void twl_bind_leaf(tw_node_def *def, const twl_hooks *hooks);
void twl_bind_coroutine(tw_node_def *def);
void twl_bind_custom(tw_node_def *def, const twl_hooks *hooks);
tw_status twl_call_test(tw_call *call, void *data);
double twl_call_number(tw_call *call, void *data);
double twl_call_priority(tw_call *call, void *data);

void twl_open_coroutines(lua_State *L, int runtime);
void twl_open_custom(lua_State *L, int runtime);

#endif
