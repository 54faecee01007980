/* Watchers of blackboard keys. Each is a userdata among the anchors of its board. */
#include "anchors.h"
#include "board.h"
#include "faults.h"

#include <stdio.h>

#define WATCHER_OPENING "a watcher of "

enum { WATCHER_FUNCTION = 1, WATCHER_KEY, WATCHER_BOARD };

/* What the engine is given, and by whose address the userdata is found. It is a block of its own:
 * a collection at the C stack's limit frees a userdata without calling __gc, and a parent board may
 * then still call the watcher. */
typedef struct watcher_tag {
    twl_runtime *rt;
} watcher_tag;

typedef struct lua_watcher {
    tw_watcher *handle; /* NULL once it is cancelled */
    watcher_tag *tag;   /* likewise */
} lua_watcher;

typedef struct watched_change {
    twl_runtime *rt;
    const watcher_tag *tag;
    tw_value now, before;
} watched_change;

static int tell_lua_watcher(lua_State *L, void *context) {
    const watched_change *change = context;
    const twl_runtime *rt = change->rt;
    if (twl_lookup(L, rt, TWL_OBJECTS, change->tag) != LUA_TUSERDATA) return 0;
    twl_push_shared(L, rt, TWL_TRACEBACK);
    twl_getuservalue(L, 1, WATCHER_FUNCTION);
    twl_push_value(L, rt, change->now);
    twl_push_value(L, rt, change->before);
    if (lua_pcall(L, 2, 0, 2) == LUA_OK) return 0;
    /* The error of a watcher that this one set off is worded already. */
    const char *message = lua_tostring(L, -1);
    if (message && strncmp(message, WATCHER_OPENING, strlen(WATCHER_OPENING)) == 0)
        return lua_error(L);
    twl_getuservalue(L, 1, WATCHER_KEY);
    lua_pushfstring(L, WATCHER_OPENING "\"%s\" raised an error: %s", lua_tostring(L, -1),
                    lua_tostring(L, -2));
    return lua_error(L);
}

static bool call_lua_watcher(void *data, tw_board *board, tw_value now, tw_value before,
                             tw_error *error) {
    (void)board;
    const watcher_tag *tag = data;
    twl_runtime *rt = tag->rt;
    watched_change change = {rt, tag, now, before};
    lua_State *L = rt->frame->L;
    if (!lua_checkstack(L, 4)) {
        (void)snprintf(error->message, sizeof error->message, "not enough memory");
        return false;
    }
    /* In a frame of its own, it cannot pass for the body of the leaf that wrote the key. */
    twl_frame frame;
    twl_enter(L, rt, &frame);
    int status = twl_protect(L, rt, tell_lua_watcher, &change, 0, 0);
    twl_leave(rt, &frame);
    if (status == LUA_OK) return true;
    const char *message = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "a watcher failed";
    (void)snprintf(error->message, sizeof error->message, "%s", message);
    twl_keep_fault(L, rt);
    return false;
}

static int watcher_collect(lua_State *L) {
    lua_watcher *self = lua_touserdata(L, 1);
    if (self->handle) tw_watcher_cancel(self->handle);
    self->handle = NULL;
    if (!self->tag) return 0;
    watcher_tag *tag = self->tag;
    twl_runtime *rt = tag->rt;
    self->tag = NULL;
    /* The address may next be a table's. */
    if (twl_lookup(L, rt, TWL_OBJECTS, tag) != LUA_TNIL) {
        lua_pushnil(L);
        twl_register(L, rt, TWL_OBJECTS, tag, -1);
    }
    rt->host.reallocate(rt, tag, sizeof *tag, 0);
    return 0;
}

static int watcher_cancel(lua_State *L) {
    lua_settop(L, 0);
    lua_pushvalue(L, lua_upvalueindex(1));
    const lua_watcher *self = lua_touserdata(L, 1);
    if (!self->handle) return 0;
    const twl_runtime *rt = self->tag->rt;
    watcher_collect(L);
    lua_settop(L, 1);
    twl_getuservalue(L, 1, WATCHER_BOARD);
    twl_push_board_anchors(L, rt, 2);
    lua_pushvalue(L, 1);
    twl_count_hold(L, 3, -1);
    lua_pushnil(L);
    twl_setuservalue(L, 1, WATCHER_FUNCTION);
    lua_pushnil(L);
    twl_setuservalue(L, 1, WATCHER_BOARD);
    return 0;
}

int twl_board_watch(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    twl_check_board(L, rt, 1);
    tw_key key = twl_check_key(L, 2, "Watch: the key");
    if (!lua_isfunction(L, 3)) {
        return luaL_error(L, "Watch: expected a function(new, old), got %s", twl_push_shown(L, 3));
    }
    lua_settop(L, 3);
    lua_watcher *self = twl_new(L, rt, TWL_WATCHER, sizeof *self, WATCHER_BOARD);
    self->tag = rt->host.reallocate(rt, NULL, 0, sizeof *self->tag);
    if (!self->tag) return luaL_error(L, "not enough memory");
    self->tag->rt = rt;
    twl_register(L, rt, TWL_OBJECTS, self->tag, 4);
    lua_pushvalue(L, 3);
    twl_setuservalue(L, 4, WATCHER_FUNCTION);
    lua_pushvalue(L, 2);
    twl_setuservalue(L, 4, WATCHER_KEY);
    lua_pushvalue(L, 1);
    twl_setuservalue(L, 4, WATCHER_BOARD);
    lua_pushvalue(L, 4);
    lua_pushcclosure(L, watcher_cancel, 1);

    twl_push_board_anchors(L, rt, 1);
    tw_board *board = twl_check_board(L, rt, 1)->board;
    lua_pushvalue(L, 4);
    twl_count_hold(L, 6, 1);
    tw_result result = tw_board_watch(board, key, call_lua_watcher, self->tag, &self->handle);
    if (result != TW_OK) {
        lua_pushvalue(L, 4);
        twl_count_hold(L, 6, -1);
        twl_check_result(L, result);
    }
    lua_settop(L, 5);
    return 1;
}

void twl_open_watchers(lua_State *L, int runtime) {
    static const luaL_Reg metamethods[] = {{"__gc", watcher_collect}, {NULL, NULL}};
    twl_open_class(L, runtime, TWL_WATCHER, metamethods, NULL, NULL);
    lua_pop(L, 1);
}
