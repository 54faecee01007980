/* Hands C functions to LuaJIT's FFI, which then needs no symbol to be exported. */
#ifndef TWL_FFI_H
#define TWL_FFI_H

#include "runtime.h"

typedef void (*twl_any_function)(void);

/* Sets a field of the table on top to the function's address. */
static inline void twl_set_address(lua_State *L, const char *name, twl_any_function function) {
    void *address = NULL;
    memcpy((void *)&address, (const void *)&function, sizeof address);
    lua_pushlightuserdata(L, address);
    lua_setfield(L, -2, name);
}

#endif
