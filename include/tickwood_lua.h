/* For a C host that embeds Lua: the module, leaves written in C, and shared blackboards.
 *
 * Call these as you would Lua's own API: each may raise a memory error. Agents and worlds that
 * Lua made are ticked, halted and destroyed through Lua, except by their own leaves. */
#ifndef TICKWOOD_LUA_H
#define TICKWOOD_LUA_H

#include "tickwood.h"

#if defined(TW_LUA_MODULE) && defined(_WIN32)
#define TW_LUA_API TW_LINKAGE __declspec(dllexport)
#elif defined(TW_LUA_MODULE) && defined(__GNUC__)
#define TW_LUA_API TW_LINKAGE __attribute__((visibility("default")))
#else
#define TW_LUA_API TW_API
#endif

struct lua_State;

/* Puts the whole module, Lua parts included, in `package.preload`. It is in the static library
 * for Lua and in the generated tickwood.c, but not in the loadable `tickwood.core`. */
TW_LUA_API void tw_lua_preload(struct lua_State *L);

/* Pushes a module, such as "tickwood" or "tickwood.debugger", with no need for `require` or the
 * package library. It is wherever tw_lua_preload is. */
TW_LUA_API void tw_lua_require(struct lua_State *L, const char *name);

/* Opens `tickwood.core`. Put it in `package.preload` under that name. */
TW_LUA_API int luaopen_tickwood_core(struct lua_State *L);

/* Pushes a value that scripts can use wherever a leaf's function goes, and that runs without
 * calling Lua. It copies the kind, the four hooks, `data`, `type`, `identity`, and `name`, which
 * is shown where a script gives the leaf none. `data` must outlive the Lua state's agents. The
 * hooks must not raise Lua errors; they have tw_raise. */
TW_LUA_API void tw_lua_push_leaf(struct lua_State *L, const tw_node_def *def);

/* For such a leaf, in place of `call->actor`: the block of an actor that is a userdata, the
 * address of one that is a light userdata, or else NULL. */
TW_LUA_API void *tw_lua_actor(const tw_call *call);

/* The board of the Blackboard at `index`, borrowed; NULL for any other value. Its tables,
 * functions and watchers last as long as the Blackboard, so keep that while you use them. */
TW_LUA_API tw_board *tw_lua_to_board(struct lua_State *L, int index);

/* Pushes the Blackboard that stands for `board`, and holds a reference while it lives. To let
 * scripts store tables and functions on a board of your own, make it with tw_lua_host. */
TW_LUA_API void tw_lua_push_board(struct lua_State *L, tw_board *board);

/* The host of this Lua state. Release all that you make with it before lua_close. */
TW_LUA_API const tw_host *tw_lua_host(struct lua_State *L);

#endif
