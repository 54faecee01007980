/* Blackboards. */
#include "board.h"
#include "anchors.h"
#include "faults.h"

#include <stdlib.h>

#define BOARD_KEY "a blackboard key"

static int refuse_board(lua_State *L, const twl_board *self, int index) {
    if (self) return luaL_error(L, "this blackboard has been collected; keep a reference to it");
    return luaL_error(
        L, "expected a Blackboard, got %s; call its methods with a colon, as bb:Get(key)",
        twl_push_shown(L, index));
}

twl_board *twl_check_board(lua_State *L, const twl_runtime *rt, int index) {
    twl_board *self = twl_test(L, rt, index, TWL_BOARD);
    if (!self || !self->board) refuse_board(L, self, index);
    return self;
}

static tw_board *first_board(lua_State *L) {
    return twl_check_board(L, twl_runtime_of(L), 1)->board;
}

twl_board *twl_new_board(lua_State *L, const twl_runtime *rt) {
    return twl_new(L, rt, TWL_BOARD, sizeof(twl_board), 1);
}

void twl_bind_board(twl_board *wrapper, tw_board *board) {
    tw_board_retain(board);
    wrapper->board = board;
}

tw_board *twl_publish_board(lua_State *L, const twl_runtime *rt, int index) {
    twl_board *self = twl_check_board(L, rt, index);
    if (!self->published) twl_register(L, rt, TWL_OWNERS, self->board, index);
    self->published = true;
    return self->board;
}

void twl_push_board(lua_State *L, const twl_runtime *rt, tw_board *board) {
    if (twl_lookup(L, rt, TWL_OWNERS, board) == LUA_TUSERDATA) return;
    lua_pop(L, 1);
    twl_board *wrapper = twl_new_board(L, rt);
    wrapper->foreign = true;
    twl_bind_board(wrapper, board);
    twl_publish_board(L, rt, -1);
}

static void write_board(lua_State *L, twl_runtime *rt, tw_board *board, tw_key key,
                        tw_value value) {
    twl_frame frame;
    tw_error error;
    twl_check_nesting(L, rt);
    twl_enter(L, rt, &frame);
    tw_result result = tw_board_set(board, key, value, &error);
    twl_leave(rt, &frame);
    if (TWL_UNLIKELY(result != TW_OK)) twl_raise(L, rt, &error);
}

void twl_fill_board(lua_State *L, twl_runtime *rt, tw_board *board, int values) {
    for (lua_pushnil(L); lua_next(L, values); lua_pop(L, 1)) {
        tw_key key = twl_check_key(L, -2, BOARD_KEY);
        write_board(L, rt, board, key, twl_to_value(L, rt, -1));
    }
}

/* Gives the Blackboard at `board` the parent at `parent`, which may be nil. */
static void change_parent(lua_State *L, twl_runtime *rt, int board, int parent) {
    tw_board *chosen = lua_isnil(L, parent) ? NULL : twl_publish_board(L, rt, parent);
    const twl_board *self = lua_touserdata(L, board);
    twl_check_nesting(L, rt);
    twl_push_board_anchors(L, rt, board);
    int anchors = lua_gettop(L);
    /* Watchers will run, so both parents stay alive until the engine is done. */
    lua_rawgeti(L, anchors, TWL_DISPLACED);
    lua_pushvalue(L, parent);
    twl_keep_place(L);
    lua_rawseti(L, anchors, TWL_DISPLACED);

    twl_frame frame;
    tw_error error;
    twl_enter(L, rt, &frame);
    tw_result result = tw_board_set_parent(self->board, chosen, &error);
    twl_leave(rt, &frame);
    if (result != TW_OK && result != TW_RAISED) lua_rawseti(L, anchors, TWL_DISPLACED);
    lua_settop(L, anchors - 1);
    if (result != TW_OK) twl_raise(L, rt, &error);
}

tw_board *twl_make_board(lua_State *L, twl_runtime *rt, int values, int parent) {
    twl_board *self = twl_new_board(L, rt);
    int board = lua_gettop(L);
    twl_check_result(L, tw_board_create(&rt->host, &self->board));
    twl_publish_board(L, rt, board);
    if (parent) change_parent(L, rt, board, parent);
    if (lua_istable(L, values)) twl_fill_board(L, rt, self->board, values);
    return self->board;
}

static int make_board_task(lua_State *L, void *context) {
    twl_make_board(L, context, 1, lua_isnil(L, 2) ? 0 : 2);
    return 1;
}

static int board_create(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    lua_settop(L, 2);
    if (twl_protect(L, rt, make_board_task, rt, 2, 1) == LUA_OK) return 1;
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}

/* Lua 5.4 copies a long string each time that it is pushed, unless its cache of C strings has it.
 * A board's strings end with a zero byte, so they can use that cache. */
static void push_board_value(lua_State *L, tw_value value) {
    if (TWL_HAS_STRING_CACHE && value.type == TW_STRING &&
        strlen(value.as.string) == value.length) {
        lua_pushstring(L, value.as.string);
    } else {
        twl_push_value(L, twl_runtime_of(L), value);
    }
}

static int board_index(lua_State *L) {
    const twl_board *self = lua_touserdata(L, 1);
    tw_key key = twl_check_key(L, 2, BOARD_KEY);
    /* Every method begins with a capital, so most keys need no second look-up. */
    if (key.name[0] >= 'A' && key.name[0] <= 'Z') {
        lua_pushvalue(L, 2);
        if (twl_rawget(L, lua_upvalueindex(2)) != LUA_TNIL) return 1;
    }
    if (TWL_UNLIKELY(!self->board)) return refuse_board(L, self, 1);
    tw_payload payload;
    tw_type type = tw_board_peek(self->board, &key, &payload);
    if (type == TW_INTEGER) {
        twl_pushinteger(L, payload.integer);
    } else if (type == TW_FLOAT) {
        lua_pushnumber(L, payload.number);
    } else {
        push_board_value(L, type == TW_STRING ? tw_board_get(self->board, key)
                                              : (tw_value){.type = (uint8_t)type, .as = payload});
    }
    return 1;
}

TWL_NOINLINE static int assign_in_frame(lua_State *L, const twl_board *self, tw_key key) {
    twl_runtime *rt = twl_runtime_of(L);
    tw_value value = twl_to_value(L, rt, 3);
    if (TWL_UNLIKELY(!self->board)) return refuse_board(L, self, 1);
    if (value.type == TW_OBJECT && !self->published) twl_publish_board(L, rt, 1);
    write_board(L, rt, self->board, key, value);
    return 0;
}

/* Writes the value at 3 under the key at 2. */
TWL_INLINE int assign_key(lua_State *L, twl_board *self, tw_key key) {
    return twl_write_quickly(L, self, &key) ? 0 : assign_in_frame(L, self, key);
}

static int board_newindex(lua_State *L) {
    return assign_key(L, lua_touserdata(L, 1), twl_check_key(L, 2, BOARD_KEY));
}

static int board_set(lua_State *L) {
    twl_board *self = twl_check_board(L, twl_runtime_of(L), 1);
    tw_key key = twl_check_key(L, 2, BOARD_KEY);
    lua_settop(L, 3);
    return assign_key(L, self, key);
}

static int board_get(lua_State *L) {
    const tw_board *board = first_board(L);
    tw_value value = tw_board_get(board, twl_check_key(L, 2, BOARD_KEY));
    lua_settop(L, 3);
    if (value.type != TW_NIL) push_board_value(L, value);
    return 1;
}

static int board_has(lua_State *L) {
    const tw_board *board = first_board(L);
    lua_pushboolean(L, tw_board_get(board, twl_check_key(L, 2, BOARD_KEY)).type != TW_NIL);
    return 1;
}

/* Bytewise, where Lua's own `<` would follow the locale. */
static int compare_board_keys(const void *left, const void *right) {
    const tw_key *a = left, *b = right;
    int order = memcmp(a->name, b->name, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}

static int board_keys(lua_State *L) {
    first_board(L);
    lua_settop(L, 1);
    lua_newtable(L);
    int count = 0;
    size_t cursor = 0;
    tw_key key;
    tw_value value;
    while (tw_board_next(first_board(L), &cursor, &key, &value)) {
        twl_pushbytes(L, key.name, key.length);
        lua_rawseti(L, 2, ++count);
    }
    /* The names sorted are Lua's copies, which no finalizer can free. */
    tw_key *keys = twl_newuserdata(L, (size_t)count * sizeof *keys, 0);
    for (int i = 0; i < count; i++) {
        lua_rawgeti(L, 2, i + 1);
        keys[i] = twl_check_key(L, -1, BOARD_KEY);
        lua_pop(L, 1);
    }
    qsort(keys, (size_t)count, sizeof *keys, compare_board_keys);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        lua_pushlstring(L, keys[i].name, keys[i].length);
        lua_rawseti(L, -2, i + 1);
    }
    return 1;
}

enum { PAIRS_BOARD = 2, PAIRS_KEYS, PAIRS_DONE };

static int next_board_pair(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    const tw_board *board = twl_check_board(L, rt, lua_upvalueindex(PAIRS_BOARD))->board;
    lua_Integer done = lua_tointeger(L, lua_upvalueindex(PAIRS_DONE));
    while (twl_rawgeti(L, lua_upvalueindex(PAIRS_KEYS), ++done) != LUA_TNIL) {
        tw_value value = tw_board_get(board, twl_check_key(L, -1, BOARD_KEY));
        if (value.type != TW_NIL) {
            lua_pushinteger(L, done);
            lua_replace(L, lua_upvalueindex(PAIRS_DONE));
            twl_push_value(L, rt, value);
            return 2;
        }
        lua_pop(L, 1);
    }
    return 1;
}

/* It goes over a sorted copy of the keys, so the loop may write to the board. */
static int board_pairs(lua_State *L) {
    board_keys(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, 1);
    lua_pushvalue(L, -3);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_board_pair, PAIRS_DONE);
    return 1;
}

static int board_parent(lua_State *L) {
    tw_board *parent = tw_board_parent(first_board(L));
    if (parent) {
        twl_push_board(L, twl_runtime_of(L), parent);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

static int board_set_parent(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    first_board(L);
    lua_settop(L, 2);
    if (!lua_isnil(L, 2) && !twl_test(L, rt, 2, TWL_BOARD)) {
        return luaL_error(L, "SetParent: the parent must be a Blackboard or nil, got %s",
                          twl_push_shown(L, 2));
    }
    change_parent(L, rt, 1, 2);
    return 0;
}

static int board_tostring(lua_State *L) { return twl_draw(L, "Blackboard"); }

static int board_collect(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    twl_board *self = lua_touserdata(L, 1);
    tw_board *board = self->board;
    self->board = NULL;
    twl_frame frame;
    twl_enter(L, rt, &frame);
    tw_board_release(board);
    twl_leave(rt, &frame);
    return 0;
}

void twl_open_boards(lua_State *L, int runtime) {
    static const luaL_Reg metamethods[] = {{"__newindex", board_newindex},
                                           {"__pairs", board_pairs},
                                           {"__tostring", board_tostring},
                                           {"__gc", board_collect},
                                           {NULL, NULL}};
    static const luaL_Reg methods[] = {{"Get", board_get},
                                       {"Set", board_set},
                                       {"Has", board_has},
                                       {"Keys", board_keys},
                                       {"Pairs", board_pairs},
                                       {"Parent", board_parent},
                                       {"SetParent", board_set_parent},
                                       {"Watch", twl_board_watch},
                                       {NULL, NULL}};
    static const luaL_Reg functions[] = {
        {"blackboard", board_create}, {"board_kit", twl_board_kit}, {NULL, NULL}};
    twl_open_class(L, runtime, TWL_BOARD, metamethods, methods, board_index);
    lua_setfield(L, -2, "Blackboard");
    twl_set_functions(L, runtime, functions);
}
