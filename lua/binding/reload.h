/* Reloads and saves (reload.c, save.c). */
#ifndef TWL_RELOAD_H
#define TWL_RELOAD_H

#include "runtime.h"

/* Raises in a finalizer that has interrupted a write, whose slot a reload would take away. */
void twl_check_not_holding(lua_State *L, const twl_runtime *rt, const char *method);

/* Hands the error of the agent at 1 to the function at `on_error`; raises it if that is nil, or
 * if no callback caused it. */
int twl_report(lua_State *L, const twl_runtime *rt, int on_error, const tw_error *error);
void twl_reloaded(void *context, tw_agent *agent);
void twl_outline_changed(void *context, tw_agent *agent);
void twl_open_reloads(lua_State *L, int runtime);
void twl_open_saves(lua_State *L, int runtime);

#endif
