/* tickwood.http: the debugger's server, for Lua. */
#include "compat.h"
#include "disk.h"
#include "keep_loaded.h"
#include "server.h"
#include "system.h"

#include <errno.h>
#include <string.h>

#define SERVER_TYPE "tickwood.http.server"

static twh_server *check_server(lua_State *L) {
    twh_server **box = luaL_checkudata(L, 1, SERVER_TYPE);
    if (!*box) luaL_error(L, "this server is closed");
    return *box;
}

static uint32_t check_stream(lua_State *L) { return (uint32_t)luaL_checkinteger(L, 2); }

/* listen(port, [token]) returns a server; or nil, the system's message, and whether the port is
 * taken. */
static int http_listen(lua_State *L) {
    lua_Integer port = luaL_checkinteger(L, 1);
    luaL_argcheck(L, port >= 0 && port <= UINT16_MAX, 1, "a port is from 0 to 65535");
    const char *token = luaL_optstring(L, 2, NULL);
    twh_server **box = lua_newuserdata(L, sizeof(twh_server *));
    *box = NULL;
    luaL_setmetatable(L, SERVER_TYPE);
    *box = twh_server_create((uint16_t)port, token);
    if (*box) return 1;
    int cause = errno;
    lua_pushnil(L);
    lua_pushstring(L, cause == EADDRINUSE ? "Address already in use" : strerror(cause));
    lua_pushboolean(L, cause == EADDRINUSE);
    return 3;
}

/* now() gives seconds on the wall clock; os.clock stands still while a game sleeps. */
static int http_now(lua_State *L) {
    lua_pushnumber(L, twh_now());
    return 1;
}

static int server_url(lua_State *L) {
    lua_pushstring(L, twh_server_url(check_server(L)));
    return 1;
}

static int server_poll(lua_State *L) {
    const double day = 24 * 60 * 60;
    double seconds = luaL_optnumber(L, 2, 0);
    twh_server_poll(check_server(L), seconds > day ? day : seconds);
    return 0;
}

/* Returns "opened" or "closed" and a stream, "command" and its body, or nothing. */
static int server_next(lua_State *L) {
    twh_event event;
    if (!twh_server_next(check_server(L), &event)) return 0;
    if (event.type == TWH_COMMAND) {
        lua_pushlstring(L, event.body, event.size);
        lua_pushliteral(L, "command");
    } else {
        lua_pushinteger(L, event.stream);
        lua_pushstring(L, event.type == TWH_OPENED ? "opened" : "closed");
    }
    lua_insert(L, -2);
    return 2;
}

static int server_answer(lua_State *L) {
    size_t size = 0;
    int status = (int)luaL_checkinteger(L, 2);
    const char *json = luaL_checklstring(L, 3, &size);
    twh_server_answer(check_server(L), status, json, size);
    return 0;
}

static int server_send(lua_State *L) {
    size_t size = 0;
    const char *line = luaL_checklstring(L, 3, &size);
    luaL_argcheck(L, !memchr(line, '\n', size) && !memchr(line, '\r', size), 3,
                  "a message is one line");
    lua_pushboolean(L, twh_server_send(check_server(L), check_stream(L), line, size));
    return 1;
}

static int server_backlog(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)twh_server_backlog(check_server(L), check_stream(L)));
    return 1;
}

static int server_close(lua_State *L) {
    twh_server **box = luaL_checkudata(L, 1, SERVER_TYPE);
    if (*box) twh_server_destroy(*box);
    *box = NULL;
    return 0;
}

TWL_EXPORT int luaopen_tickwood_http(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"url", server_url},       {"poll", server_poll},  {"next", server_next},
        {"answer", server_answer}, {"send", server_send},  {"backlog", server_backlog},
        {"close", server_close},   {"__gc", server_close}, {NULL, NULL},
    };
    static const luaL_Reg functions[] = {{"listen", http_listen}, {"now", http_now}, {NULL, NULL}};

    twl_keep_loaded(L);
    luaL_newmetatable(L, SERVER_TYPE);
    luaL_setfuncs(L, methods, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -2, "__index");
    lua_newtable(L);
    luaL_setfuncs(L, functions, 0);
    twh_add_disk(L);
    return 1;
}
