/* What the two files of tickwood.json share. */
#ifndef TWJ_READ_H
#define TWJ_READ_H

#include "compat.h"

#include <jansson.h>

/* Every function of the module has these upvalues. */
#define JSON_NULL_VALUE lua_upvalueindex(1)
#define JSON_ARRAY_MARK lua_upvalueindex(2)
#define JSON_GUARD_TYPE lua_upvalueindex(3)

/* Holds Jansson's memory while Lua may raise, so that the collector can free it. */
typedef struct twj_guard {
    json_t *root;
    json_t *pending; /* made, and not yet attached to `root` */
} twj_guard;

static inline void twj_clear_guard(twj_guard *guard) {
    json_decref(guard->root);
    json_decref(guard->pending);
    *guard = (twj_guard){0};
}

static inline twj_guard *twj_push_guard(lua_State *L) {
    twj_guard *guard = lua_newuserdata(L, sizeof *guard);
    *guard = (twj_guard){0};
    lua_pushvalue(L, JSON_GUARD_TYPE);
    lua_setmetatable(L, -2);
    return guard;
}

/* The length of the UTF-8 character at `at`, or 0 if it is not well formed. */
static inline size_t twj_character_length(const unsigned char *at, size_t left) {
    unsigned lead = at[0];
    if (lead < 0x80) return 1;
    if (lead < 0xC2 || lead > 0xF4) return 0;
    size_t length = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
    if (length > left) return 0;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xC0) != 0x80) return 0;
    bool overlong = (lead == 0xE0 && at[1] < 0xA0) || (lead == 0xF0 && at[1] < 0x90);
    bool forbidden = (lead == 0xED && at[1] > 0x9F) || (lead == 0xF4 && at[1] > 0x8F);
    return overlong || forbidden ? 0 : length;
}

/* read(text, [span], [name]): as decode, for a file that may have comments and last commas.
 * After the data it gives nil, and how deep that nests.
 *
 * With `span`, an object or a list that has that many bytes of its own is checked, but left as an
 * empty table whose metatable is named "json.unread". That has `open(table)`, which fills it, and
 * `peek(table)`, which gives its number of members and whether it is a list. Indexing opens it too.
 * A repeated key is found only then, and raised after `name`. */
int twj_read(lua_State *L);

#endif
