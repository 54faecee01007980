/* Lets the module load into the wrong Lua, for long enough to say so. */
#ifndef TWL_WEAK_H
#define TWL_WEAK_H

#include "compat.h"

/* The functions that the other Lua lacks. Were they required, the loader would refuse the module
 * with "undefined symbol" before luaopen_tickwood_core could say what to do. */
#if defined(TW_LUA_MODULE) && defined(__ELF__) && TWL_LUAJIT
#pragma weak luaJIT_setmode
#pragma weak lua_call
#pragma weak lua_getfenv
#pragma weak lua_insert
#pragma weak lua_newuserdata
#pragma weak lua_objlen
#pragma weak lua_pcall
#pragma weak lua_remove
#pragma weak lua_replace
#pragma weak lua_setfenv
#pragma weak lua_tointeger
#pragma weak lua_tonumber
#pragma weak lua_yield
#pragma weak luaL_setfuncs
#pragma weak luaL_traceback
#pragma weak lua_isyieldable
#elif defined(TW_LUA_MODULE) && defined(__ELF__)
#pragma weak luaL_tolstring
#pragma weak lua_absindex
#pragma weak lua_callk
#pragma weak lua_getiuservalue
#pragma weak lua_isinteger
#pragma weak lua_newuserdatauv
#pragma weak lua_pcallk
#pragma weak lua_rawgetp
#pragma weak lua_rawlen
#pragma weak lua_rawsetp
#pragma weak lua_resetthread
#if LUA_VERSION_RELEASE_NUM >= 50406
#pragma weak lua_closethread
#endif
#pragma weak lua_rotate
#pragma weak lua_setiuservalue
#pragma weak lua_yieldk
#endif

#endif
