/* Errors, on their way from Lua through the engine and back. */
#ifndef TWL_FAULTS_H
#define TWL_FAULTS_H

#include "program.h"

/* The message handler. */
int twl_traceback(lua_State *L);

/* Pushes the error on top of `from` as text, with the traceback of `from`. */
void twl_push_traceback(lua_State *L, lua_State *from, int level);

/* Pushes a short description of any value, without calling a metamethod. */
const char *twl_push_shown(lua_State *L, int index);

/* Pushes a description's place, as `description.where` gives it; or returns false, having pushed
 * something else. */
bool twl_push_where(lua_State *L, int node);

/* Each pops a value and fails the callback: an error that it raised, or a result that is wrong. */
tw_status twl_fail(tw_call *call, const twl_hooks *hooks);
tw_status twl_reject(tw_call *call, const twl_hooks *hooks, const char *remedy);

/* Keeps the string on top, and pops it, so that the engine's cut copy can be made whole again. */
void twl_keep_fault(lua_State *L, twl_runtime *rt);

/* Pushes the whole message for an error. `program` is 0 if no node's place is to be added. */
void twl_push_error(lua_State *L, const twl_runtime *rt, int program, const tw_error *error);

/* Raises for a failure of the engine that no node caused. */
int twl_raise(lua_State *L, const twl_runtime *rt, const tw_error *error);
void twl_check_result(lua_State *L, tw_result result);

#endif
