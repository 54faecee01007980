/* compat.h for Lua 5.3, 5.4 and 5.5. */
#ifndef TWL_COMPAT53_H
#define TWL_COMPAT53_H

#define TWL_HAS_INTEGERS 1
#define TWL_HAS_STRING_CACHE 1
#define TWL_HAS_PARAMETERS 1
#define TWL_QUICK_STACK 1
#define TWL_NARROW_NUMBERS (sizeof(lua_Number) == 4)
#define TWL_YIELDS_THROUGH_PCALL 1
#define TWL_API_51 0
#define TWL_HAS_JIT 0

#define TWL_LUA_NAME LUA_VERSION

#define twl_rawlen lua_rawlen
#define twl_absindex lua_absindex
#define twl_rawget lua_rawget
#define twl_rawgeti lua_rawgeti
#define twl_rawgetp lua_rawgetp
#define twl_rawsetp lua_rawsetp
#define twl_getfield lua_getfield
#define twl_isinteger lua_isinteger
#define twl_pushbytes lua_pushlstring
#define twl_tolstring luaL_tolstring

static inline int twl_load(lua_State *L, lua_Reader reader, void *data, const char *name) {
    return lua_load(L, reader, data, name, "t");
}

/* Pops a table, and makes it the globals of the chunk at `index`. */
static inline void twl_set_environment(lua_State *L, int index) {
    if (!lua_setupvalue(L, index, 1)) lua_pop(L, 1);
}

#if LUA_VERSION_NUM == 503

/* The user values are the items of the one that a userdata has. */
static inline void *twl_newuserdata(lua_State *L, size_t size, int user_values) {
    void *block = lua_newuserdata(L, size);
    if (user_values > 0) {
        lua_createtable(L, user_values, 0);
        lua_setuservalue(L, -2);
    }
    return block;
}

static inline int twl_getuservalue(lua_State *L, int index, int which) {
    lua_getuservalue(L, index);
    int type = lua_rawgeti(L, -1, which);
    lua_replace(L, -2);
    return type;
}

static inline int twl_push_user_value(lua_State *L, int index, int which, int top) {
    lua_getuservalue(L, index);
    lua_rawgeti(L, -1, which);
    return top + 2;
}

static inline void twl_push_next_user_value(lua_State *L, int index, int which) {
    (void)index;
    lua_rawgeti(L, -2, which);
}

static inline void twl_setuservalue(lua_State *L, int index, int which) {
    lua_getuservalue(L, index);
    lua_insert(L, -2);
    lua_rawseti(L, -2, which);
    lua_pop(L, 1);
}

static inline int twl_resume(lua_State *thread, lua_State *from, int arguments, int *results) {
    int status = lua_resume(thread, from, arguments);
    *results = lua_gettop(thread);
    return status;
}

static inline int twl_closethread(lua_State *thread, lua_State *from) {
    (void)thread;
    (void)from;
    return LUA_OK;
}

#else

#define twl_newuserdata lua_newuserdatauv
#define twl_getuservalue lua_getiuservalue
#define twl_setuservalue lua_setiuservalue
#define twl_resume lua_resume

/* As twl_getuservalue, given the top of the stack, which it returns anew. It may push more than
 * the value, where that is quicker. */
static inline int twl_push_user_value(lua_State *L, int index, int which, int top) {
    lua_getiuservalue(L, index, which);
    return top + 1;
}

/* Pushes one more of the same userdata's values, straight after twl_push_user_value. */
static inline void twl_push_next_user_value(lua_State *L, int index, int which) {
    lua_getiuservalue(L, index, which);
}

/* Runs the thread's pending <close> variables. After an error, it is on top of `thread`. */
static inline int twl_closethread(lua_State *thread, lua_State *from) {
#if LUA_VERSION_NUM == 504 && !defined(__wasm__)
    /* A module may meet any release of 5.4. All have this function, but that of 5.4.5 takes `from`
     * as well. The others ignore it, everywhere but in WebAssembly. */
    int (*volatile reset)(lua_State *, lua_State *) =
        (int (*)(lua_State *, lua_State *))(void (*)(void))lua_resetthread;
    return reset(thread, from);
#elif LUA_VERSION_RELEASE_NUM >= 50406
    return lua_closethread(thread, from);
#elif LUA_VERSION_RELEASE_NUM == 50405
    return lua_resetthread(thread, from);
#else
    (void)from;
    return lua_resetthread(thread);
#endif
}

#endif

#endif
