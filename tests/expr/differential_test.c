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

/* Keys are Lua's globals. Strings lose their metatable, by which Lua would coerce them. */
static const char prelude[] = "abs, min, max = math.abs, math.min, math.max\n"
                              "floor, ceil, sqrt = math.floor, math.ceil, math.sqrt\n"
                              "least, most = math.mininteger, math.maxinteger\n"
                              "nan, inf, minus_zero, half = 0/0, 1/0, -0.0, -0.5\n"
                              "zero, minus_one, hp, odd = 0, -1, 25, (1 << 53) + 1\n"
                              "mood, thing, other, yes = 'calm', {}, {}, true\n"
                              "function opaque(value) return value end\n"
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
    default: return tw_pointer((void *)lua_topointer(L, -1));
    }
}

static tw_value read_global(void *expr, uint32_t key) {
    lua_getglobal(L, twi_expr_key(expr, key)->bytes);
    tw_value value = top_value();
    lua_pop(L, 1);
    return value;
}

static bool is_nan(tw_value value) { return value.type == TW_FLOAT && isnan(value.as.number); }

/* Returns whether there was a value, as opposed to an error from both. */
static bool expect_agreement(const char *source, const char *lua_source) {
    lua_settop(L, 0);
    const char *chunk = lua_pushfstring(L, "return (%s\n)", lua_source);
    bool lua_ran = luaL_loadstring(L, chunk) == LUA_OK && lua_pcall(L, 0, 1, 0) == LUA_OK;
    tw_value expected = top_value();

    twi_expr *expr = NULL;
    tw_error error = {0};
    tw_value actual = tw_nil();
    bool ran = twi_expr_compile(NULL, source, strlen(source), &expr, &error) == TW_OK &&
               twi_expr_evaluate(expr, read_global, expr, &actual, &error);
    bool same = twi_same(actual, expected) || (is_nan(actual) && is_nan(expected));
    if (ran != lua_ran || (ran && !same)) {
        fail_msg("%s\n  Lua: %s\n  got: %s %.17g %s", source, luaL_tolstring(L, -1, NULL),
                 twi_type_name(actual), tw_to_number(actual, 0), error.message);
    }
    twi_expr_destroy(expr);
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
static const char *const prefixes[] = {"(", "(", "-(", "abs(", "floor(", "ceil(", "sqrt("};
// clang-format on

typedef struct sample {
    char ours[4096];
    char luas[8192];
} sample;

static void put(sample *text, const char *piece) {
    strcpy(strchr(text->ours, 0), piece);
    strcpy(strchr(text->luas, 0), piece);
}

static void put_expression(sample *text, int depth) {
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

static void random_expressions_give_what_lua_gives(void **state) {
    enum { ROUNDS = 100000 };
    static sample text;
    int values = 0;
    for (int round = 0; round < ROUNDS; round++) {
        text.ours[0] = text.luas[0] = '\0';
        put_expression(&text, 1 + round % 4);
        values += expect_agreement(text.ours, text.luas);
    }
    expect_mixture(values, ROUNDS);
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
        cmocka_unit_test(numerals_are_read_as_lua_reads_them),
        cmocka_unit_test(strings_are_read_as_lua_reads_them),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    lua_close(L);
    return failures;
}
