/* The quick ways to a blackboard's values: writes that no one else hears of, which need no frame;
 * and the functions that run/quick_board.lua calls through LuaJIT's FFI. */
#include "anchors.h"
#include "board.h"
#include "ffi.h"

#include <math.h>

/* As twl_rawgetp has it on LuaJIT. */
static double number_from(const void *address) {
    return (double)((uintptr_t)address & (uintptr_t)0xFFFFFFFFFFFFFULL);
}

static void *address_from(double number) {
    return (void *)(uintptr_t)number; /* NOLINT(performance-no-int-to-ptr): Lua had it from here */
}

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

/* The place that holds the object, or a free one for NULL; 0 if there is none. It pushes. */
TWL_INLINE int find_place(lua_State *L, int anchors, const void *object) {
    for (int place = TWL_FIRST_HOLD; place < TWL_FIRST_HOLD + TWL_HOLD_PLACES; place++) {
        lua_rawgeti(L, anchors, place);
        if (lua_topointer(L, -1) == object) return place;
    }
    return 0;
}

bool twl_drop_placed_hold(lua_State *L, twl_board *self, int anchors, const void *object) {
    int place = find_place(L, anchors, object);
    if (!place) return false;
    lua_pushboolean(L, false);
    lua_rawseti(L, anchors, place);
    self->taken_places--;
    return true;
}

static void release_displaced(lua_State *L, const twl_board *self, void *object) {
    twl_runtime *rt = twl_runtime_of(L);
    twl_frame frame;
    twl_enter(L, rt, &frame);
    twl_release(rt, (tw_owner){.board = self->board}, object);
    twl_leave(rt, &frame);
}

/* Holds the object at 3, which has just been written over `displaced`. That may be NULL. */
TWL_INLINE void move_hold(lua_State *L, twl_board *self, int top, void *displaced) {
    int anchors = twl_push_user_value(L, 1, 1, top);
    int place = displaced ? find_place(L, anchors, displaced) : 0;
    if (place) {
        lua_pushvalue(L, 3);
        lua_rawseti(L, anchors, place);
        return;
    }
    lua_settop(L, anchors);
    place = find_place(L, anchors, NULL);
    lua_pushvalue(L, 3);
    if (place) {
        lua_rawseti(L, anchors, place);
        self->taken_places++;
    } else {
        twl_count_hold(L, anchors, 1);
    }
    if (displaced) release_displaced(L, self, displaced);
}

/* With a place free, the hold needs no memory, and so cannot fail after the write. */
TWL_INLINE bool swap_object(const twl_board *self, const tw_key *key, void *object,
                            void **displaced) {
    const tw_value value = {.type = TW_OBJECT, .as.pointer = object};
    return self->taken_places < TWL_HOLD_PLACES && self->board &&
           tw_board_swap(self->board, key, value, displaced);
}

static bool write_object(lua_State *L, twl_board *self, const tw_key *key) {
    /* A Scope may hand the value on to a board whose anchors are not its own. */
    if (self->foreign || self->scope_of) return false;
    twl_runtime *rt = twl_runtime_of(L);
    if (TWL_UNLIKELY(!self->has_places)) make_places_for_holds(L, rt, self);
    void *object = (void *)lua_topointer(L, 3), *displaced = NULL;
    twl_push_shared(L, rt, TWL_OBJECTS);
    lua_pushvalue(L, 3);
    twl_rawsetp(L, 4, object);
    if (!swap_object(self, key, object, &displaced)) return false;
    move_hold(L, self, 4, displaced);
    return true;
}

bool twl_write_quickly(lua_State *L, twl_board *self, const tw_key *key) {
    if (TWL_UNLIKELY(!self->board)) return false;
    if (twl_isinteger(L, 3)) return tw_board_swap_integer(self->board, key, lua_tointeger(L, 3));
    int type = lua_type(L, 3);
    if (type == LUA_TNUMBER) return tw_board_swap_float(self->board, key, lua_tonumber(L, 3));
    if (type > LUA_TSTRING) return write_object(L, self, key);
    void *displaced = NULL;
    if (!tw_board_swap(self->board, key, twl_to_value(L, NULL, 3),
                       self->taken_places ? &displaced : NULL)) {
        return false;
    }
    if (displaced && !twl_drop_placed_hold(L, self, twl_push_user_value(L, 1, 1, 3), displaced)) {
        release_displaced(L, self, displaced);
    }
    return true;
}

/* For (board, key, table): writes if that is quick, and says whether it did. If the table has been
 * seen before, and so may come again, its address and the board's anchors follow. */
static int store_table(lua_State *L) {
    const twl_runtime *rt = twl_runtime_of(L);
    twl_board *self = twl_check_board(L, rt, 1);
    const tw_key key = twl_check_key(L, 2, "a key");
    const void *address = lua_topointer(L, 3);
    bool seen = twl_lookup(L, rt, TWL_OBJECTS, address) != LUA_TNIL;
    lua_settop(L, 3);
    bool written = write_object(L, self, &key);
    lua_settop(L, 3);
    lua_pushboolean(L, written);
    if (!written || !seen) return 1;
    lua_pushnumber(L, (lua_Number)number_from(address));
    twl_getuservalue(L, 1, 1);
    return 3;
}

/* For (board, displaced address, value or nil): the rest of a write that swap_table has made. */
static int settle_holds(lua_State *L) {
    twl_board *self = twl_check_board(L, twl_runtime_of(L), 1);
    void *displaced = address_from(lua_tonumber(L, 2));
    if (!lua_isnil(L, 3)) {
        move_hold(L, self, 3, displaced);
    } else if (displaced) {
        release_displaced(L, self, displaced);
    }
    return 0;
}

/* The rest must not touch the Lua state. */

/* What read_other gives. An object is its address, and a short string minus its length. */
enum { READ_NIL = 1, READ_FALSE, READ_TRUE, READ_IN_C, LONGEST_QUICK_STRING = 64 };

/* NaN for anything else. */
static double read_number(const twl_board *self, const char *name, uint32_t length, uint32_t hash) {
    if (TWL_UNLIKELY(!self->board)) return NAN;
    tw_payload payload;
    tw_type type = tw_board_peek(self->board, &(tw_key){name, length, hash}, &payload);
    if (type == TW_FLOAT) return payload.number;
    return type == TW_INTEGER ? (double)payload.integer : NAN;
}

static double read_other(const twl_board *self, const char *name, uint32_t length, uint32_t hash,
                         char *text) {
    if (!self->board) return READ_IN_C;
    tw_value value = tw_board_get(self->board, (tw_key){name, length, hash});
    switch (value.type) {
    case TW_NIL: return READ_NIL;
    case TW_BOOLEAN: return value.as.boolean ? READ_TRUE : READ_FALSE;
    case TW_OBJECT: {
        double address = number_from(value.as.pointer);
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
    return self->board && tw_board_swap_float(self->board, &(tw_key){name, length, hash}, number);
}

/* With `text`, `detail` is its length. Without, it is as read_other gives. */
static bool write_other(const twl_board *self, const char *name, uint32_t length, uint32_t hash,
                        const char *text, uint32_t detail) {
    tw_value value = text                 ? tw_bytes(text, detail)
                     : detail == READ_NIL ? tw_nil()
                                          : tw_boolean(detail == READ_TRUE);
    return self->board && tw_board_swap(self->board, &(tw_key){name, length, hash}, value, NULL);
}

/* Writes the table at `address`, or nil for 0, and leaves the holds to the caller. Gives the
 * address of what it displaced, which may be 0; or -1 if it has not written. */
static double swap_table(const twl_board *self, const char *name, uint32_t length, uint32_t hash,
                         double address) {
    const tw_key key = {name, length, hash};
    void *displaced = NULL;
    bool written = address > 0
                       ? swap_object(self, &key, address_from(address), &displaced)
                       : self->board && tw_board_swap(self->board, &key, tw_nil(), &displaced);
    return written ? number_from(displaced) : -1;
}

static void count_places(twl_board *self, int32_t change) {
    self->taken_places = (uint8_t)(self->taken_places + change);
}

static int quick_key_hash(lua_State *L) {
    twl_pushinteger(L, twl_check_key(L, 1, "a key").hash);
    return 1;
}

int twl_board_kit(lua_State *L) {
    static const luaL_Reg functions[] = {{"hash", quick_key_hash},
                                         {"store_table", store_table},
                                         {"settle_holds", settle_holds},
                                         {NULL, NULL}};
    const twl_runtime *rt = twl_runtime_of(L);
    lua_newtable(L);
    twl_set_address(L, "read_number", (twl_any_function)read_number);
    twl_set_address(L, "read_other", (twl_any_function)read_other);
    twl_set_address(L, "write_number", (twl_any_function)write_number);
    twl_set_address(L, "write_other", (twl_any_function)write_other);
    twl_set_address(L, "swap_table", (twl_any_function)swap_table);
    twl_set_address(L, "count_places", (twl_any_function)count_places);
    twl_set_functions(L, lua_upvalueindex(1), functions);
    twl_push_shared(L, rt, TWL_OBJECTS);
    lua_setfield(L, -2, "objects");
    twl_push_shared(L, rt, TWL_BOARD);
    lua_setfield(L, -2, "metatable");
    twl_push_shared(L, rt, TWL_AGENT);
    lua_setfield(L, -2, "agent_metatable");
    return 1;
}
