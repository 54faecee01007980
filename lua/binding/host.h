/* What the module must know of Lua itself, and cannot ask of libraries that a host may remove. */
#ifndef TWL_HOST_H
#define TWL_HOST_H

#include "compat.h"

#include <limits.h>

enum { TWL_ANY_PARAMETERS = INT_MAX, TWL_UNKNOWN_PARAMETERS = INT_MAX - 1 };

/* How many parameters the function on top declares, or one of those two. */
int twl_count_parameters(lua_State *L);

/* Adds `host`, which tickwood.base.loader is built on, to the table on top. */
void twl_open_host(lua_State *L);

#endif
