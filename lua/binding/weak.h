/* The part of compat.h that lets a module load into the wrong Lua, for long enough to say so. */
#ifndef TWL_WEAK_H
#define TWL_WEAK_H

/* The functions that some other Lua lacks. Were they required, the loader would refuse the module
 * with "undefined symbol" before twl_check_lua could say what to do. */
#if TWL_WEAK_LINKS && TWL_API_51
#pragma weak luaL_loadbuffer
#pragma weak luaL_prepbuffer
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
#elif TWL_WEAK_LINKS
#pragma weak luaL_checkversion_
#pragma weak luaL_fileresult
#pragma weak luaL_loadbufferx
#pragma weak luaL_prepbuffsize
#pragma weak luaL_setfuncs
#pragma weak luaL_setmetatable
#pragma weak luaL_testudata
#pragma weak luaL_tolstring
#pragma weak luaL_traceback
#pragma weak lua_absindex
#pragma weak lua_callk
#pragma weak lua_copy
#pragma weak lua_isinteger
#pragma weak lua_isyieldable
#pragma weak lua_pcallk
#pragma weak lua_rawgetp
#pragma weak lua_rawlen
#pragma weak lua_rawsetp
#pragma weak lua_rotate
#pragma weak lua_tointegerx
#pragma weak lua_tonumberx
#pragma weak lua_version
#pragma weak lua_yieldk
#if LUA_VERSION_NUM == 503
#pragma weak lua_getuservalue
#pragma weak lua_newuserdata
#pragma weak lua_setuservalue
#else
#pragma weak lua_getiuservalue
#pragma weak lua_newuserdatauv
#pragma weak lua_setiuservalue
#endif
#if LUA_VERSION_NUM == 504
#pragma weak lua_resetthread
#elif LUA_VERSION_NUM == 505
#pragma weak lua_closethread
#endif
#endif

/* Until this has passed, even the place of the registry is unknown. */
static inline bool twl_is_the_right_lua(lua_State *L) {
    typedef void (*volatile any_function)(void);
#if TWL_API_51
    (void)L;
    any_function gone_in_52 = (void (*)(void))lua_getfenv;
    return gone_in_52 != NULL;
#elif LUA_VERSION_NUM == 503
    any_function new_in_53 = (void (*)(void))lua_rotate;
    any_function gone_in_54 = (void (*)(void))lua_newuserdata;
    return new_in_53 != NULL && gone_in_54 != NULL && *lua_version(L) == LUA_VERSION_NUM;
#else
    any_function new_in_54 = (void (*)(void))lua_newuserdatauv;
    return new_in_54 != NULL && lua_version(L) == LUA_VERSION_NUM;
#endif
}

/* Raises unless this is the Lua whose headers the module had, with numbers of the same size. */
static inline void twl_check_lua(lua_State *L) {
    if (twl_is_the_right_lua(L)) {
#if !TWL_API_51
        luaL_checkversion(L);
#endif
        return;
    }
    lua_pushfstring(L,
                    "tickwood.core was built for %s%s, and this is another Lua; build it again "
                    "with this one's headers and -Dlua=lua5.1, lua5.3, lua5.4, lua5.5 or luajit, "
                    "or put the matching build first in package.cpath",
                    TWL_LUA_NAME, TWL_NARROW_NUMBERS ? " with LUA_32BITS" : "");
    lua_error(L);
}

#endif
