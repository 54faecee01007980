/* Reads a tree file's JSON straight into Lua. Jansson would first build all of it, in up to twenty
 * times the file's size, and it knows no comments; here it only reads the strings with escapes. */
#include "read.h"

#include <limits.h>
#include <string.h>

enum { SCAN_MAX_DEPTH = 2048, SCAN_BATCH = 8 };

/* The stack of a scan. UNREAD has, for each container that is left for later, the offset of its end
 * under that of its start, and its number of members under the negative of that, less 1. For the
 * table that stands for it, it has the start. MARK is the metatable of those tables. */
enum { SCAN_TEXT = 1, SCAN_NAME, SCAN_UNREAD, SCAN_MARK };

typedef struct scanner {
    lua_State *L;
    twj_guard *guard;
    const char *text, *at, *end; /* `*end` is 0, as in every Lua string */
    const char *problem;
    bool builds;    /* or else it only checks, and notes what to leave for later */
    size_t span;    /* 0 to leave nothing */
    size_t skipped; /* the bytes so far of what is left */
    int depth, deepest;
} scanner;

static bool scan_value(scanner *s);

static bool scan_fail(scanner *s, const char *at, const char *problem) {
    s->at = at;
    s->problem = at == s->end ? "the text ends too soon; close each quote and bracket" : problem;
    return false;
}

/* Stops at a comment that is never closed, which is then refused as anything unexpected is. */
static char scan_gap(scanner *s) {
    for (const char *at = s->at;; s->at = at) {
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') at++;
        s->at = at;
        if (*at != '/') return *at;
        const char *close = at[1] == '*' ? strstr(at + 2, "*/") : NULL;
        if (!close && at[1] != '/') return *at;
        at = close ? close + 2 : at + strcspn(at, "\r\n");
    }
}

static bool scan_unexpected(scanner *s, const char *problem) {
    if (s->at[0] == '/' && s->at[1] == '*') problem = "this comment is not closed; end it with */";
    return scan_fail(s, s->at, problem);
}

static bool scan_escapes(scanner *s, const char *start, bool is_key) {
    json_t *string =
        json_loadb(start, (size_t)(s->at - start), JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
    if (!string) return scan_fail(s, start, "this string has a bad escape; write \\\\ for a \\");
    s->guard->root = string;
    const char *text = json_string_value(string);
    bool is_cut = is_key && strlen(text) != json_string_length(string);
    if (s->builds) lua_pushlstring(s->L, text, json_string_length(string));
    twj_clear_guard(s->guard);
    return !is_cut || scan_fail(s, start, "a key cannot hold a zero byte");
}

static bool scan_string(scanner *s, bool is_key) {
    const char *start = s->at, *at = start + 1;
    bool has_escapes = false;
    while (*at != '"') {
        if (*at >= ' ' && *at <= '~' && *at != '\\') {
            at++;
            continue;
        }
        const unsigned char *byte = (const unsigned char *)at;
        size_t length = twj_character_length(byte, (size_t)(s->end - at));
        if (length == 0) return scan_fail(s, at, "the text is not UTF-8; save the file as UTF-8");
        if (*byte < ' ') {
            return scan_fail(s, at, "a string must end on its line; write \\n or \\t inside one");
        }
        if (*at == '\\') {
            has_escapes = true;
            length += at[1] == '"' || at[1] == '\\';
        }
        at += length;
    }
    s->at = at + 1;
    if (has_escapes) return scan_escapes(s, start, is_key);
    if (s->builds) lua_pushlstring(s->L, start + 1, (size_t)(at - start - 1));
    return true;
}

static const char *scan_digits(const char *at) {
    while (*at >= '0' && *at <= '9') at++;
    return at;
}

/* Pushes the digits as an integer, unless they do not fit one. */
static bool scan_push_integer(lua_State *L, const char *at, const char *end, bool is_negative) {
    if (end - at > 19) return false;
    uint64_t size = 0;
    for (; at < end; at++) size = size * 10 + (uint64_t)(*at - '0');
    if (size > (uint64_t)INT64_MAX + is_negative) return false;
    twl_pushinteger(L, is_negative && size ? -(int64_t)(size - 1) - 1 : (int64_t)size);
    return true;
}

static bool scan_number(scanner *s) {
    const char *start = s->at, *digits = start + (*start == '-');
    const char *whole = scan_digits(digits), *at = whole;
    bool is_number = whole > digits && (*digits != '0' || whole == digits + 1);
    if (*at == '.') {
        at = scan_digits(at + 1);
        is_number = is_number && at > whole + 1;
    }
    if (*at == 'e' || *at == 'E') {
        const char *exponent = at + 1 + (at[1] == '+' || at[1] == '-');
        at = scan_digits(exponent);
        is_number = is_number && at > exponent;
    }
    if (!is_number) return scan_fail(s, start, "expected a number such as 12, -0.5 or 1e3");
    s->at = at;
    if (!s->builds || (at == whole && scan_push_integer(s->L, digits, at, digits > start))) {
        return true;
    }
    /* Lua reads the point under any locale. */
    lua_pushlstring(s->L, start, (size_t)(at - start));
    lua_pushnumber(s->L, lua_tonumber(s->L, -1));
    lua_replace(s->L, -2);
    return true;
}

static bool scan_word(scanner *s, const char *word) {
    if (strncmp(s->at, word, strlen(word)) != 0) return false;
    s->at += strlen(word);
    if (s->builds && *word == 'n') lua_pushvalue(s->L, JSON_NULL_VALUE);
    if (s->builds && *word != 'n') lua_pushboolean(s->L, *word == 't');
    return true;
}

/* Passes the comma after a member. */
static bool scan_comma(scanner *s, char close) {
    char next = scan_gap(s);
    s->at += next == ',';
    return next == ',' || next == close ||
           scan_unexpected(s, close == ']' ? "expected , or ]" : "expected , or }");
}

/* Pops the items into a new list. */
static int scan_make_list(lua_State *L, int count) {
    int list = lua_gettop(L) + 1 - count;
    lua_createtable(L, count, 0);
    lua_insert(L, list);
    for (; count > 0; count--) lua_rawseti(L, list, count);
    return list;
}

/* These two fill the table at `table`, or push a new one if that is 0. They give the number of
 * members, or -1 after a problem. The first members wait on the stack, so that a small table is
 * made at its full size. */
static int scan_list(scanner *s, int table) {
    int count = 0;
    for (s->at++; scan_gap(s) != ']';) {
        if (!scan_value(s) || !scan_comma(s, ']')) return -1;
        count++;
        if (table) lua_rawseti(s->L, table, count);
        if (s->builds && !table && count == 2 * SCAN_BATCH) table = scan_make_list(s->L, count);
    }
    s->at++;
    if (s->builds && !table) table = scan_make_list(s->L, count);
    if (s->builds) {
        lua_pushvalue(s->L, JSON_ARRAY_MARK);
        lua_setmetatable(s->L, table);
    }
    return count;
}

/* Pops a key and a value into the table. */
static bool scan_put(scanner *s, int table, const char *key) {
    lua_pushvalue(s->L, -2);
    if (twl_rawget(s->L, table) != LUA_TNIL) {
        return scan_fail(s, key, "this is a duplicate key of its object; remove one");
    }
    lua_pop(s->L, 1);
    lua_rawset(s->L, table);
    return true;
}

typedef struct scan_batch {
    int table, count;
    const char *keys[SCAN_BATCH];
} scan_batch;

static bool scan_make_table(scanner *s, scan_batch *batch, bool has_key) {
    int bottom = lua_gettop(s->L) + 1 - 2 * batch->count - has_key;
    if (has_key) lua_insert(s->L, bottom);
    lua_createtable(s->L, 0, batch->count + has_key);
    lua_insert(s->L, bottom);
    batch->table = bottom;
    while (batch->count > 0) {
        if (!scan_put(s, bottom, batch->keys[--batch->count])) return false;
    }
    return true;
}

static bool scan_member(scanner *s, scan_batch *batch) {
    const char *key = s->at;
    if (*key != '"') return scan_unexpected(s, "expected a key in double quotes, or }");
    if (!scan_string(s, true)) return false;
    if (scan_gap(s) != ':') return scan_unexpected(s, "expected : after the key");
    s->at++;
    char next = scan_gap(s);
    bool can_wait = batch->count < SCAN_BATCH && next != '{' && next != '[';
    if (s->builds && !batch->table && !can_wait && !scan_make_table(s, batch, true)) return false;
    if (!scan_value(s)) return false;
    if (batch->table) return scan_put(s, batch->table, key);
    if (s->builds) batch->keys[batch->count++] = key;
    return true;
}

static int scan_object(scanner *s, int table) {
    scan_batch batch = {.table = table};
    int count = 0;
    for (s->at++; scan_gap(s) != '}'; count++) {
        if (!scan_member(s, &batch) || !scan_comma(s, '}')) return -1;
    }
    s->at++;
    return s->builds && !batch.table && !scan_make_table(s, &batch, false) ? -1 : count;
}

static int scan_members(scanner *s, int table) {
    luaL_checkstack(s->L, 2 * SCAN_BATCH + LUA_MINSTACK, "the JSON is nested too deeply");
    return *s->at == '[' ? scan_list(s, table) : scan_object(s, table);
}

/* Pushes a table to stand for the container here, if that is one to leave for later. */
static bool scan_leave(scanner *s) {
    lua_State *L = s->L;
    int start = (int)(s->at - s->text);
    bool is_left = twl_rawgeti(L, SCAN_UNREAD, start) != LUA_TNIL;
    if (is_left) s->at = s->text + lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (!is_left) return false;
    lua_newtable(L);
    lua_pushvalue(L, SCAN_MARK);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_pushinteger(L, start);
    lua_rawset(L, SCAN_UNREAD);
    return true;
}

static bool scan_container(scanner *s) {
    if (s->builds && s->span && scan_leave(s)) return true;
    if (++s->depth > SCAN_MAX_DEPTH) return scan_fail(s, s->at, "it is nested too deeply");
    if (s->depth > s->deepest) s->deepest = s->depth;
    const char *start = s->at;
    size_t skipped = s->skipped;
    int count = scan_members(s, 0);
    s->depth--;
    size_t length = (size_t)(s->at - start);
    /* Counting only its own bytes bounds how many are noted, however they nest. */
    if (!s->builds && count >= 0 && length - (s->skipped - skipped) >= s->span) {
        s->skipped = skipped + length;
        lua_pushinteger(s->L, s->at - s->text);
        lua_rawseti(s->L, SCAN_UNREAD, (int)(start - s->text));
        lua_pushinteger(s->L, count);
        lua_rawseti(s->L, SCAN_UNREAD, -1 - (int)(start - s->text));
    }
    return count >= 0;
}

static bool scan_value(scanner *s) {
    char first = scan_gap(s);
    if (first == '"') return scan_string(s, false);
    if (first == '{' || first == '[') return scan_container(s);
    if (first == '-' || (first >= '0' && first <= '9')) return scan_number(s);
    return scan_word(s, "true") || scan_word(s, "false") || scan_word(s, "null") ||
           scan_unexpected(s, "expected a value; a text needs double quotes");
}

static bool scan_whole(scanner *s, bool builds) {
    s->at = s->text;
    s->builds = builds;
    if (!scan_value(s)) return false;
    scan_gap(s);
    return s->at == s->end || scan_unexpected(s, "expected the end of the text");
}

/* Pushes the problem, its line and its column. */
static void scan_push_problem(const scanner *s) {
    int line = 1, column = 1;
    for (const char *at = s->text; at < s->at; at++) {
        bool ends_line = *at == '\n' || (*at == '\r' && at[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*at & 0xC0) != 0x80);
    }
    lua_pushstring(s->L, s->problem);
    lua_pushinteger(s->L, line);
    lua_pushinteger(s->L, column);
}

static scanner scan_begin(lua_State *L, size_t span) {
    size_t length = 0;
    const char *text = lua_tolstring(L, SCAN_TEXT, &length);
    return (scanner){
        .L = L, .guard = twj_push_guard(L), .text = text, .end = text + length, .span = span};
}

/* The functions of an unread table have the first four places of the scan as further upvalues. */
enum { SCAN_UPVALUES = 3 };

static int unread_start(lua_State *L) {
    lua_pushvalue(L, 1);
    if (twl_rawget(L, lua_upvalueindex(SCAN_UPVALUES + SCAN_UNREAD)) != LUA_TNUMBER) {
        luaL_argerror(L, 1, "an unread table expected");
    }
    int start = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return start;
}

static int unread_peek(lua_State *L) {
    int start = unread_start(L);
    lua_rawgeti(L, lua_upvalueindex(SCAN_UPVALUES + SCAN_UNREAD), -1 - start);
    lua_pushboolean(L, lua_tostring(L, lua_upvalueindex(SCAN_UPVALUES + SCAN_TEXT))[start] == '[');
    return 2;
}

/* Also `__index`, and so it returns the member under its second argument. */
static int unread_open(lua_State *L) {
    enum { TABLE = SCAN_MARK + 1, KEY };
    int start = unread_start(L);
    lua_settop(L, 2);
    for (int place = SCAN_MARK; place >= SCAN_TEXT; place--) {
        lua_pushvalue(L, lua_upvalueindex(SCAN_UPVALUES + place));
        lua_insert(L, 1);
    }
    scanner s = scan_begin(L, 1);
    s.at = s.text + start;
    s.builds = true;
    if (*s.at == '[' && lua_type(L, KEY) == LUA_TSTRING) return 0;
    lua_pushnil(L);
    lua_setmetatable(L, TABLE);
    if (scan_members(&s, TABLE) < 0) {
        scan_push_problem(&s);
        lua_pushfstring(L, "%s:%d:%d: invalid JSON: %s", lua_tostring(L, SCAN_NAME),
                        (int)lua_tointeger(L, -2), (int)lua_tointeger(L, -1), s.problem);
        return lua_error(L);
    }
    lua_pushvalue(L, TABLE);
    lua_pushnil(L);
    lua_rawset(L, SCAN_UNREAD);
    lua_pushvalue(L, KEY);
    lua_rawget(L, TABLE);
    return 1;
}

static void unread_fill_mark(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"open", unread_open}, {"__index", unread_open}, {"peek", unread_peek}, {NULL, NULL}};
    lua_pushliteral(L, "json.unread");
    lua_setfield(L, SCAN_MARK, "__name");
    lua_pushvalue(L, SCAN_MARK);
    for (int i = 1; i <= SCAN_UPVALUES; i++) lua_pushvalue(L, lua_upvalueindex(i));
    for (int place = SCAN_TEXT; place <= SCAN_MARK; place++) lua_pushvalue(L, place);
    luaL_setfuncs(L, functions, SCAN_UPVALUES + SCAN_MARK);
    lua_pop(L, 1);
}

int twj_read(lua_State *L) {
    size_t length = 0;
    luaL_checklstring(L, 1, &length);
    luaL_argcheck(L, length < INT_MAX, 1, "the text is too long");
    size_t span = (size_t)luaL_optinteger(L, 2, 0);
    lua_settop(L, 3);
    lua_pushstring(L, luaL_optstring(L, 3, "?"));
    lua_replace(L, SCAN_NAME);
    lua_settop(L, SCAN_NAME);
    lua_newtable(L);
    lua_newtable(L);
    if (span) unread_fill_mark(L);
    scanner s = scan_begin(L, span);
    if ((!span || scan_whole(&s, false)) && scan_whole(&s, true)) {
        lua_pushnil(L);
        lua_pushinteger(L, s.deepest);
        return 3;
    }
    lua_pushnil(L);
    scan_push_problem(&s);
    return 4;
}
