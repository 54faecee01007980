/* The quick ways to a blackboard's values: writes that no one else hears of, which need no frame;
 * and the functions that run/quick_board.lua calls through LuaJIT's FFI. */
#include "anchors.h"
#include "board.h"
#include "ffi.h"

#include <math.h>

/* A hold that is counted in the anchors is a new key there, and a key that is replaced on every
 * tick would have the table rebuilt as often. So a board has a few places for holds in its list. */
static void make_places_for_holds(lua_State *L, const twl_runtime *rt, twl_board *self) {
    twl_publish_board(L, rt, 1);
    twl_push_board_anchors(L, rt, 1);
    for (int place = 0; place < TWL_HOLD_PLACES && !self->has_places; place++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, -2, TWL_FIRST_HOLD + place);
    }
    self->has_places = true;
    lua_pop(L, 1);
}

bool twl_drop_placed_hold(lua_State *L, twl_board *self, int anchors, const void *object) {
    for (int place = 0; self->taken_places >> place; place++) {
        if (!(self->taken_places >> place & 1)) continue;
        lua_rawgeti(L, anchors, TWL_FIRST_HOLD + place);
        if (lua_topointer(L, -1) != object) continue;
        lua_pushboolean(L, false);
        lua_rawseti(L, anchors, TWL_FIRST_HOLD + place);
        self->taken_places &= (uint8_t) ~(1U << place);
        return true;
    }
    return false;
}

static void release_displaced(lua_State *L, twl_runtime *rt, const twl_board *self, void *object) {
    twl_frame frame;
    twl_enter(L, rt, &frame);
    twl_release(rt, (tw_owner){.board = self->board}, object);
    twl_leave(rt, &frame);
}

static bool swap_in_object(lua_State *L, twl_board *self, const tw_key *key) {
    twl_runtime *rt = twl_runtime_of(L);
    if (TWL_UNLIKELY(!self->has_places)) make_places_for_holds(L, rt, self);
    void *object = (void *)lua_topointer(L, 3), *displaced = NULL;
    twl_push_shared(L, rt, TWL_OBJECTS);
    lua_pushvalue(L, 3);
    twl_rawsetp(L, 4, object);
    int place = 0;
    while (self->taken_places >> place & 1) place++;
    const tw_value value = {.type = TW_OBJECT, .as.pointer = object};
    if (place == TWL_HOLD_PLACES || !self->board ||
        !tw_board_swap(self->board, key, value, &displaced)) {
        return false;
    }
    int anchors = twl_push_user_value(L, 1, 1, 4);
    bool dropped = !displaced || twl_drop_placed_hold(L, self, anchors, displaced);
    lua_pushvalue(L, 3);
    lua_rawseti(L, anchors, TWL_FIRST_HOLD + place);
    self->taken_places |= (uint8_t)(1U << place);
    if (!dropped) release_displaced(L, rt, self, displaced);
    return true;
}

bool twl_write_quickly(lua_State *L, twl_board *self, const tw_key *key) {
    if (TWL_UNLIKELY(!self->board)) return false;
    if (twl_isinteger(L, 3)) {
        const tw_value value = {.type = TW_INTEGER, .as.integer = lua_tointeger(L, 3)};
        return tw_board_swap(self->board, key, value, NULL);
    }
    if (lua_type(L, 3) <= LUA_TSTRING) {
        return tw_board_swap(self->board, key, twl_to_value(L, NULL, 3), NULL);
    }
    /* A Scope may hand the value on to a board whose anchors are not its own. */
    if (self->foreign || self->scope_of) return false;
    if (lua_gettop(L) != 3) lua_settop(L, 3);
    return swap_in_object(L, self, key);
}

/* The rest must not touch the Lua state. */

/* What read_other gives. An object is its address, and a short string minus its length. */
enum { READ_NIL = 1, READ_FALSE, READ_TRUE, READ_IN_C, LONGEST_QUICK_STRING = 64 };

/* NaN for anything else. */
static double read_number(const twl_board *self, const char *name, uint32_t length, uint32_t hash) {
    if (TWL_UNLIKELY(!self->board)) return NAN;
    tw_value value = tw_board_get(self->board, (tw_key){name, length, hash});
    if (value.type == TW_FLOAT) return value.as.number;
    return value.type == TW_INTEGER ? (double)value.as.integer : NAN;
}

static double read_other(const twl_board *self, const char *name, uint32_t length, uint32_t hash,
                         char *text) {
    if (!self->board) return READ_IN_C;
    tw_value value = tw_board_get(self->board, (tw_key){name, length, hash});
    switch (value.type) {
    case TW_NIL: return READ_NIL;
    case TW_BOOLEAN: return value.as.boolean ? READ_TRUE : READ_FALSE;
    case TW_OBJECT: {
        double address = (double)((uintptr_t)value.as.pointer & (uintptr_t)0xFFFFFFFFFFFFFULL);
        return address > READ_IN_C ? address : READ_IN_C;
    }
    case TW_STRING:
        if (value.length > LONGEST_QUICK_STRING) return READ_IN_C;
        memcpy(text, value.as.string, value.length);
        return -(double)value.length;
    default: return READ_IN_C;
    }
}

static bool write_number(const twl_board *self, const char *name, uint32_t length, uint32_t hash,
                         double number) {
    const tw_value value = {.type = TW_FLOAT, .as.number = number};
    return self->board && tw_board_swap(self->board, &(tw_key){name, length, hash}, value, NULL);
}

/* With `text`, `detail` is its length. Without, it is as read_other gives. */
static bool write_other(const twl_board *self, const char *name, uint32_t length, uint32_t hash,
                        const char *text, uint32_t detail) {
    tw_value value = text                 ? tw_bytes(text, detail)
                     : detail == READ_NIL ? tw_nil()
                                          : tw_boolean(detail == READ_TRUE);
    return self->board && tw_board_swap(self->board, &(tw_key){name, length, hash}, value, NULL);
}

static int quick_key_hash(lua_State *L) {
    twl_pushinteger(L, twl_check_key(L, 1, "a key").hash);
    return 1;
}

int twl_board_kit(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    lua_newtable(L);
    twl_set_address(L, "read_number", (twl_any_function)read_number);
    twl_set_address(L, "read_other", (twl_any_function)read_other);
    twl_set_address(L, "write_number", (twl_any_function)write_number);
    twl_set_address(L, "write_other", (twl_any_function)write_other);
    lua_pushcfunction(L, quick_key_hash);
    lua_setfield(L, -2, "hash");
    twl_push_shared(L, rt, TWL_OBJECTS);
    lua_setfield(L, -2, "objects");
    twl_push_shared(L, rt, TWL_BOARD);
    lua_setfield(L, -2, "metatable");
    twl_push_shared(L, rt, TWL_AGENT);
    lua_setfield(L, -2, "agent_metatable");
    return 1;
}
