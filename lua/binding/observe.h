/* What the debugger and its like hear of, and may ask (observe.c, monitor.c). */
#ifndef TWL_OBSERVE_H
#define TWL_OBSERVE_H

#include "runtime.h"

void twl_open_observers(lua_State *L, int runtime);
void twl_open_monitors(lua_State *L, int runtime);

#endif
