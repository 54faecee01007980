/* Random expressions must give what Lua 5.4 gives. Usage: differential_test [SEED] */
#include "expr/expr.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>
#include <lauxlib.h>
#include <lualib.h>

#define PICK(list) ((list)[draw(sizeof(list) / sizeof *(list))])

static uint64_t seed = 1;
static lua_State *L;

static size_t draw(size_t count) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(seed >> 33) % count;
}

/* Keys are Lua's globals. Strings lose their metatable, by which Lua would coerce them. `history`
 * is a hash of what the game's code was given, in order. It leaves out the finding of a method,
 * which Lua does before the arguments and the game's one hook after them. */
static const char prelude[] =
    "abs, min, max = math.abs, math.min, math.max\n"
    "floor, ceil, sqrt, exp = math.floor, math.ceil, math.sqrt, math.exp\n"
    "function log(...) for i = 1, select('#', ...) do assert(math.type((select(i, ...)))) end\n"
    "  return math.log(...) end\n"
    "function clamp(x, low, high) local _ = x + low + high return min(max(x, low), high) end\n"
    "function lerp(a, b, t) return a + (b - a) * t end\n"
    "least, most = math.mininteger, math.maxinteger\n"
    "nan, inf, minus_zero, half = 0/0, 1/0, -0.0, -0.5\n"
    "zero, minus_one, hp, odd = 0, -1, 25, (1 << 53) + 1\n"
    "mood, thing, other, yes = 'calm', {}, {}, true\n"
    "function opaque(value) return value end\n"
    "local function note(...)\n"
    "  local text = ''\n"
    "  for i = 1, select('#', ...) do text = text .. tostring((select(i, ...))) .. ',' end\n"
    "  text = string.gsub(text, '-nan', 'nan')\n"
    "  for i = 1, #text do history = history * 31 + string.byte(text, i) end\n"
    "end\n"
    "function first(...) note(...) return (...) end\n"
    "function count(...) note(...) return select('#', ...) end\n"
    "local class = {size = 4}\n"
    "function class:add(...) note(self, ...) return self.hp + (... or 0) end\n"
    "actor = setmetatable({hp = 80, name = 'ann', 10, 20.5, [0.5] = 3}, {__index = class})\n"
    "slots = setmetatable({7, 8, 9, hp = -2, calm = 1}, {__index = class})\n"
    "proxy = setmetatable({}, {__len = function() note('#') return 2.5 end,\n"
    "  __index = function(_, key) if key ~= 'add' then note(key) end return actor[key] end})\n"
    "actor.next, slots.next = slots, proxy\n"
    "debug.setmetatable('', nil)\n";

static tw_value top_value(void) {
    size_t length = 0;
    switch (lua_type(L, -1)) {
    case LUA_TNIL: return tw_nil();
    case LUA_TBOOLEAN: return tw_boolean(lua_toboolean(L, -1));
    case LUA_TNUMBER:
        return lua_isinteger(L, -1) ? tw_integer(lua_tointeger(L, -1))
                                    : tw_float(lua_tonumber(L, -1));
    case LUA_TSTRING: {
        const char *bytes = lua_tolstring(L, -1, &length);
        return tw_bytes(bytes, (uint32_t)length);
    }
    default:
        lua_pushvalue(L, -1);
        lua_rawsetp(L, LUA_REGISTRYINDEX, lua_topointer(L, -1));
        return tw_pointer((void *)lua_topointer(L, -1));
    }
}

static tw_value read_global(void *expr, uint32_t key) {
    lua_getglobal(L, twi_expr_key(expr, key)->bytes);
    tw_value value = top_value();
    lua_pop(L, 1);
    return value;
}

static void push_value(tw_value value) {
    switch (value.type) {
    case TW_NIL: lua_pushnil(L); break;
    case TW_BOOLEAN: lua_pushboolean(L, value.as.boolean); break;
    case TW_INTEGER: lua_pushinteger(L, value.as.integer); break;
    case TW_FLOAT: lua_pushnumber(L, value.as.number); break;
    case TW_STRING: lua_pushlstring(L, value.as.string, value.length); break;
    default: lua_rawgetp(L, LUA_REGISTRYINDEX, value.as.pointer); break;
    }
}

/* Has Lua do one site alone. Its result stays on the stack, which keeps a string alive. */
static bool ask_lua(twi_asker *asker, const tw_site *site, const tw_value *operands, uint32_t count,
                    tw_value *value) {
    static const char *const forms[] = {[TW_PART_ACTOR] = "return actor",
                                        [TW_PART_FIELD] = "return (...).%s",
                                        [TW_PART_INDEX] = "local a, b = ... return a[b]",
                                        [TW_PART_LENGTH] = "return #(...)",
                                        [TW_PART_METHOD] = "return (...):%s(select(2, ...))",
                                        [TW_PART_FUNCTION] = "return %s(...)"};
    luaL_checkstack(L, TW_MAX_ARGUMENTS + LUA_MINSTACK, NULL);
    assert_int_equal(luaL_loadstring(L, lua_pushfstring(L, forms[site->type], site->name)), LUA_OK);
    for (uint32_t i = 0; i < count; i++) push_value(operands[i]);
    if (lua_pcall(L, (int)count, 1, 0) != LUA_OK) return false;
    *value = top_value();
    return true;
}

typedef struct global_asker {
    twi_asker asker;
    twi_expr *expr;
} global_asker;

static bool ask_global(twi_asker *asker, uint32_t key, tw_value *value) {
    *value = read_global(((global_asker *)asker)->expr, key);
    return true;
}

/* Returns the hash of the game's calls so far, and begins another. */
static lua_Integer take_history(void) {
    lua_getglobal(L, "history");
    lua_pushinteger(L, 0);
    lua_setglobal(L, "history");
    lua_Integer history = lua_tointeger(L, -1);
    lua_pop(L, 1);
    return history;
}

static bool is_nan(tw_value value) { return value.type == TW_FLOAT && isnan(value.as.number); }

static bool alike(tw_value a, tw_value b) { return twi_same(a, b) || (is_nan(a) && is_nan(b)); }

/* Returns whether there was a value, as opposed to an error from both. */
static bool expect_agreement(const char *source, const char *lua_source) {
    lua_settop(L, 0);
    take_history();
    const char *chunk = lua_pushfstring(L, "return (%s\n)", lua_source);
    bool lua_ran = luaL_loadstring(L, chunk) == LUA_OK && lua_pcall(L, 0, 1, 0) == LUA_OK;
    tw_value expected = top_value();
    lua_Integer history = take_history();

    global_asker globals = {{ask_global, ask_lua}, NULL};
    tw_error error = {0};
    tw_value actual = tw_nil(), plain = tw_nil();
    bool ran = twi_expr_compile(NULL, source, strlen(source), &globals.expr, &error) == TW_OK &&
               twi_expr_ask(globals.expr, &globals.asker, &actual, &error);
    if (ran != lua_ran || (ran && (!alike(actual, expected) || take_history() != history))) {
        fail_msg("%s\n  Lua: %s\n  got: %s %.17g %s", source, luaL_tolstring(L, 2, NULL),
                 twi_type_name(actual), tw_to_number(actual, 0), error.message);
    }
    if (globals.expr && !twi_expr_site_count(globals.expr) &&
        (twi_expr_evaluate(globals.expr, read_global, globals.expr, &plain, NULL) != ran ||
         !alike(plain, actual))) {
        fail_msg("%s\n  differs between the two evaluators", source);
    }
    twi_expr_let_go(actual);
    twi_expr_destroy(globals.expr);
    return ran;
}

// clang-format off
static const char *const numerals[] = {
    "0", "1", "2", "3", "7", "0.0", "0.5", "2.0", "1e308", "5e-324", "0x10", "0xffffffffffffffff",
    "9007199254740992.0", "9007199254740993", "9223372036854775807", "9223372036854775808"};
static const char *const number_keys[] = {
    "least", "most", "nan", "inf", "minus_zero", "half", "zero", "minus_one", "hp", "odd"};
static const char *const other_values[] = {
    "nil", "true", "false", "''", "'calm'", "'calmer'", "mood", "thing", "other", "yes", "unset"};
static const char *const arithmetic[] = {" + ", " - ", " * ", " / ", " // ", " % ", " ^ "};
static const char *const logic[] = {" < ", " <= ", " > ", " >= ", " == ", " ~= ", " and ", " or "};
static const char *const prefixes[] = {"(", "(", "-(", "abs(", "floor(", "ceil(", "sqrt(", "exp(", "log("};
static const char *const objects[] = {
    "actor", "actor", "slots", "proxy", "actor.next", "slots.next", "(unset or proxy)", "mood", "unset"};
static const char *const fields[] = {".hp", ".hp", ".size", ".name", ".absent", ".next", "[1]", "['hp']"};
// clang-format on

typedef struct sample {
    char ours[4096];
    char luas[8192];
} sample;

static void put(sample *text, const char *piece) {
    strcpy(strchr(text->ours, 0), piece);
    strcpy(strchr(text->luas, 0), piece);
}

static bool with_game;

static void put_expression(sample *text, int depth);

/* The arguments of a call, and its closing parenthesis. */
static void put_arguments(sample *text, int depth, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (i) put(text, ", ");
        put_expression(text, depth);
    }
    put(text, ")");
}

static void put_game_part(sample *text, int depth) {
    size_t choice = depth ? draw(8) : draw(4);
    if (choice == 0) put(text, "#");
    put(text, choice < 6 ? PICK(objects) : draw(2) ? "first(" : "count(");
    if (choice >= 6) {
        put_arguments(text, depth - 1, draw(4));
    } else if (choice == 5) {
        put(text, draw(8) ? ":add(" : ":absent(");
        put_arguments(text, depth - 1, draw(3));
    } else if (choice == 4) {
        put(text, "[");
        put_expression(text, depth - 1);
        put(text, "]");
    } else if (choice) {
        put(text, PICK(fields));
    }
}

static void put_expression(sample *text, int depth) {
    if (with_game && !draw(3)) {
        put_game_part(text, depth);
        return;
    }
    if (depth && !draw(12)) {
        size_t which = draw(3);
        put(text, which == 0 ? "log(" : which == 1 ? "clamp(" : "lerp(");
        put_arguments(text, depth - 1, which ? 3 : 2);
        return;
    }
    size_t choice = depth ? draw(20) : draw(5);
    if (choice < 2) {
        /* Lua compiles `x - 0` as `x + 0`, which loses the sign of -0.0, unless the 0 is hidden. */
        const char *numeral = PICK(numerals);
        sprintf(strchr(text->ours, 0), "%s", numeral);
        sprintf(strchr(text->luas, 0), "opaque(%s)", numeral);
    } else if (choice < 5) {
        put(text, draw(6) ? PICK(number_keys) : PICK(other_values));
    } else if (choice < 14) {
        put_expression(text, depth - 1);
        put(text, draw(3) ? PICK(arithmetic) : PICK(logic));
        put_expression(text, depth - 1);
    } else if (choice < 15) {
        put(text, draw(3) ? "- " : "not ");
        put_expression(text, depth - 1);
    } else {
        put(text, choice < 19 ? PICK(prefixes) : draw(2) ? "min(" : "max(");
        put_expression(text, depth - 1);
        for (size_t more = choice < 19 ? 0 : draw(3); more; more--) {
            put(text, ", ");
            put_expression(text, depth - 1);
        }
        put(text, ")");
    }
}

/* A test in which nearly everything, or nothing, is an error would prove little. */
static void expect_mixture(int values, int rounds) {
    assert_in_range(values, rounds / 10, rounds - rounds / 20);
}

static void expect_random_expressions_agree(int rounds) {
    static sample text;
    int values = 0;
    for (int round = 0; round < rounds; round++) {
        text.ours[0] = text.luas[0] = '\0';
        put_expression(&text, 1 + round % 4);
        values += expect_agreement(text.ours, text.luas);
    }
    expect_mixture(values, rounds);
}

static void random_expressions_give_what_lua_gives(void **state) {
    with_game = false;
    expect_random_expressions_agree(100000);
}

static void fields_and_calls_give_what_lua_gives_in_the_same_order(void **state) {
    with_game = true;
    expect_random_expressions_agree(40000);
}

static void expect_literals_agree(const char *open, const char *const *pieces, size_t count,
                                  const char *close) {
    enum { ROUNDS = 30000 };
    static sample text;
    int values = 0;
    for (int round = 0; round < ROUNDS; round++) {
        text.ours[0] = text.luas[0] = '\0';
        put(&text, open);
        for (size_t i = 1 + draw(5); i; i--) put(&text, pieces[draw(count)]);
        put(&text, close);
        values += expect_agreement(text.ours, text.luas);
    }
    expect_mixture(values, ROUNDS);
}

static void numerals_are_read_as_lua_reads_them(void **state) {
    // clang-format off
    static const char *const pieces[] = {
        "0", "1", "9", "17", "308", "922337203685477580", "7", "8", "3.", ".5", "e", "E-3", "e+1",
        "p", "P-1", "f", "A", "e99999999999999999999", "0000000000000000000000001"};
    // clang-format on
    expect_literals_agree("", pieces, sizeof pieces / sizeof *pieces, "");
    expect_literals_agree("0x", pieces, sizeof pieces / sizeof *pieces, "");
}

static void strings_are_read_as_lua_reads_them(void **state) {
    // clang-format off
    static const char *const pieces[] = {
        "a", "0", "25", "6", "f", " ", "\"", "\n", "\r", "\xC3\xA9", "\\", "\\n", "\\t", "\\v",
        "\\'", "\\\\", "\\x", "\\x4", "\\z", "\\2", "\\u{", "}", "\\u{7f}", "\\u{80}", "\\u{7FF}",
        "\\u{800}", "\\u{10000}", "\\u{200000}", "\\u{4000000}", "\\u{7fffffff}", "\\u{80000000}"};
    // clang-format on
    expect_literals_agree("'", pieces, sizeof pieces / sizeof *pieces, "'");
}

int main(int count, char **arguments) {
    if (count > 1) seed = strtoull(arguments[1], NULL, 10);
    L = luaL_newstate();
    luaL_openlibs(L);
    if (luaL_dostring(L, prelude)) return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_expressions_give_what_lua_gives),
        cmocka_unit_test(fields_and_calls_give_what_lua_gives_in_the_same_order),
        cmocka_unit_test(numerals_are_read_as_lua_reads_them),
        cmocka_unit_test(strings_are_read_as_lua_reads_them),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lua_close(L);
    return failures;
}
