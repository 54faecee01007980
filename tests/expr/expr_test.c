/* What a user sees of expressions, where Lua itself cannot be the judge. */
#include "expr/expr.h"

#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct fixture {
    twi_expr *expr;
    int reads;
} fixture;

static tw_value read_fixture(void *context, uint32_t key) {
    static int things[2];
    fixture *self = context;
    const char *name = twi_expr_key(self->expr, key)->bytes;
    self->reads++;
    if (!strcmp(name, "hp")) return tw_integer(20);
    if (!strcmp(name, "max")) return tw_integer(100);
    if (!strcmp(name, "zero")) return tw_integer(0);
    if (!strcmp(name, "mood")) return tw_string("calm");
    if (!strcmp(name, "enemy") || !strcmp(name, "target")) return tw_object(&things[0]);
    if (!strcmp(name, "friend")) return tw_object(&things[1]);
    return tw_nil();
}

static twi_expr *compiled(const char *source) {
    twi_expr *expr = NULL;
    tw_error error;
    if (twi_expr_compile(NULL, source, strlen(source), &expr, &error))
        fail_msg("%s", error.message);
    return expr;
}

/* Returns how many keys were read. */
static int expect_true(const char *source) {
    fixture self = {compiled(source), 0};
    tw_value result;
    tw_error error;
    if (!twi_expr_evaluate(self.expr, read_fixture, &self, &result, &error)) {
        fail_msg("%s", error.message);
    }
    if (!twi_same(result, tw_boolean(true))) fail_msg("%s is not true", source);
    twi_expr_destroy(self.expr);
    return self.reads;
}

static void expect_message(const tw_error *error, uint32_t column, const char *part) {
    if (error->code != TW_INVALID || error->column != column || !strstr(error->message, part)) {
        fail_msg("expected \"%s\" at %u, got \"%s\" at %u", part, column, error->message,
                 error->column);
    }
}

static void expect_fault(const char *source, uint32_t column, const char *part) {
    fixture self = {compiled(source), 0};
    tw_value result;
    tw_error error;
    assert_false(twi_expr_evaluate(self.expr, read_fixture, &self, &result, NULL));
    assert_false(twi_expr_evaluate(self.expr, read_fixture, &self, &result, &error));
    expect_message(&error, column, part);
    twi_expr_destroy(self.expr);
}

static void expect_refused(const char *source, uint32_t column, const char *part) {
    tw_error error;
    assert_int_equal(tw_expression_check(NULL, source, strlen(source), NULL), TW_INVALID);
    assert_int_equal(tw_expression_check(NULL, source, strlen(source), &error), TW_INVALID);
    expect_message(&error, column, part);
}

static void other_languages_operators_get_the_lua_spelling(void **state) {
    expect_refused("hp != 3", 4, "write '~='");
    expect_refused("a && b", 3, "write 'and'");
    expect_refused("a || b", 3, "write 'or'");
    expect_refused("!a", 1, "write 'not'");
    expect_refused("hp = 3", 4, "write '=='");
    expect_refused("math.floor(x)", 5, "floor(x) for math.floor(x)");
    expect_refused("a--1", 2, "comment");
}

static void a_syntax_error_gives_its_column(void **state) {
    expect_refused("", 1, "expected a key or a value, but the expression ends");
    expect_refused("hp <", 5, "column 5 of \"hp <\"");
    expect_refused("hp 25", 4, "expected an operator before '25'");
    expect_refused("(hp", 4, "expected ')'");
    expect_refused("hp)", 3, "has no '('");
    expect_refused("a. + 1", 4, "expected a field's name before '+'");
    expect_refused("a:b", 4, "expected '('");
    expect_refused("a[1", 4, "expected ']'");
    expect_refused("f(1,)", 5, "expected a key or a value before ')'");
    expect_refused("'a'.b", 4, "expected an operator before '.'");
    expect_refused("clamp(1, 2)", 11, "clamp takes three arguments");
    expect_refused("abs(1, 2)", 6, "abs takes one argument");
    expect_refused("min()", 5, "expected a key or a value before ')'");
    expect_refused("x > 1.2.3", 5, "malformed number");
    expect_refused("x == 'calm", 6, "unfinished string");
    expect_refused("'a\\q'", 3, "invalid escape");
    expect_refused("x and end", 7, "keyword");
    expect_refused("sant\xC3\xA9", 5, "ASCII");
}

static void only_the_given_length_is_read(void **state) {
    assert_int_equal(tw_expression_check(NULL, "hp <", 2, NULL), TW_OK);
    assert_int_equal(tw_expression_check(NULL, "hp\0", 3, NULL), TW_INVALID);
    assert_int_equal(tw_expression_check(NULL, "'\0'", 3, NULL), TW_OK);
    assert_int_equal(tw_expression_check(NULL, NULL, 0, NULL), TW_INVALID);
}

static void a_fault_names_the_key(void **state) {
    expect_fault("ammo < 1", 6, "key 'ammo' is not set");
    expect_fault("hp + ammo", 4, "write (ammo or 0)");
    expect_fault("ammo * (hp + 1)", 6, "key 'ammo' is not set");
    expect_fault("(ammo and hp) + 1", 15, "key 'ammo' is not set");
    expect_fault("floor(gold or ammo)", 1, "key 'ammo' is not set");
    expect_fault("max(1, ammo)", 1, "key 'ammo' is not set");
    expect_fault("hp // zero", 4, "by zero (key 'zero')");
    expect_fault("mood < hp", 6, "a string (key 'mood') with a number (key 'hp')");
    expect_fault("-enemy", 1, "an object (key 'enemy')");
    expect_fault("0 < hp < 50", 8, "a < b and b < c");
}

static void strings_are_never_coerced(void **state) {
    expect_fault("'10' + 1", 6, "arithmetic on a string");
    expect_fault("abs('10')", 1, "arithmetic on a string");
    expect_true("'1' ~= 1");
}

static void strings_compare_bytewise_and_objects_by_identity(void **state) {
    expect_true("'Z' < 'a' and 'a' < 'a\\0' and 'z' < '\\xE9' and mood == 'calm'");
    expect_true("enemy == target and enemy ~= friend and enemy ~= nil");
}

static void a_key_may_be_named_like_a_function(void **state) { expect_true("max(hp, max) == max"); }

static void and_and_or_do_not_read_what_they_skip(void **state) {
    assert_int_equal(expect_true("hp > 0 or ammo > 0"), 1);
    assert_int_equal(expect_true("not (ammo and ammo > 0)"), 1);
}

static void keys_are_listed_once_in_the_order_written(void **state) {
    twi_expr *expr = compiled("b + a > b or min(c, a)");
    assert_int_equal(twi_expr_key_count(expr), 3);
    assert_string_equal(twi_expr_key(expr, 0)->bytes, "b");
    assert_string_equal(twi_expr_key(expr, 1)->bytes, "a");
    assert_string_equal(twi_expr_key(expr, 2)->bytes, "c");
    assert_string_equal(twi_expr_source(expr), "b + a > b or min(c, a)");
    twi_expr_destroy(expr);
}

static void expect_comparison(const char *source, int accepts, double constant) {
    twi_expr *expr = compiled(source);
    twi_comparison comparison = twi_expr_comparison(expr);
    assert_int_equal(comparison.accepts, accepts);
    assert_true(!accepts || comparison.constant == constant);
    twi_expr_destroy(expr);
}

static void a_key_against_an_exact_number_is_a_comparison(void **state) {
    expect_comparison("hp < 25", TWI_BELOW, 25);
    expect_comparison("(-0.5 <= hp)", TWI_ABOVE | TWI_EQUAL, -0.5);
    expect_comparison("hp ~= 0", TWI_ABOVE | TWI_BELOW, 0);
    expect_comparison("hp < 9007199254740993", 0, 0);
    expect_comparison("hp < hp", 0, 0);
    expect_comparison("hp == 'a'", 0, 0);
    expect_comparison("hp + 1", 0, 0);
    expect_comparison("1 < 2", 0, 0);
}

static char *nested(const char *open, const char *middle, const char *close, size_t times) {
    char *text = malloc((strlen(open) + strlen(close)) * times + strlen(middle) + 1);
    char *end = text;
    for (size_t i = 0; i < times; i++) end += sprintf(end, "%s", open);
    end += sprintf(end, "%s", middle);
    for (size_t i = 0; i < times; i++) end += sprintf(end, "%s", close);
    return text;
}

static void nesting_works_up_to_the_limit_and_is_refused_past_it(void **state) {
    static const char *const forms[][3] = {
        {"(", "true", ")"}, {"not ", "true", ""}, {"min(2,", "1", ")"}, {"1^", "1", ""}};
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        char *text = nested(forms[i][0], forms[i][1], forms[i][2], TW_MAX_DEPTH);
        fixture self = {compiled(text), 0};
        tw_value result;
        assert_true(twi_expr_evaluate(self.expr, read_fixture, &self, &result, NULL));
        assert_true(twi_same(result, tw_boolean(true)) || tw_to_number(result, 0) == 1);
        twi_expr_destroy(self.expr);
        free(text);

        tw_error error;
        text = nested(forms[i][0], forms[i][1], forms[i][2], TW_MAX_DEPTH + 1);
        assert_int_equal(tw_expression_check(NULL, text, strlen(text), &error), TW_LIMIT);
        assert_int_equal(error.code, TW_LIMIT);
        assert_non_null(strstr(error.message, "256 deep"));
        free(text);
    }
}

static void a_long_chain_is_not_deep(void **state) {
    char *text = nested("hp + ", "0 == 2000000", "", 100000);
    expect_true(text);
    free(text);
}

static void numerals_ignore_a_locale_with_a_decimal_comma(void **state) {
    if (!setlocale(LC_NUMERIC, "de_DE")) skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    expect_true("1.5 * 2 == 3 and 0x1.8p1 == 3 and .25e2 == 25");
    setlocale(LC_NUMERIC, "C");
}

typedef struct budget {
    int allowed;
    size_t bytes;
} budget;

static void *rationed(void *context, void *block, size_t old_size, size_t new_size) {
    budget *self = context;
    if (new_size && self->allowed-- <= 0) return NULL;
    self->bytes += new_size - old_size;
    if (new_size) return realloc(block, new_size);
    free(block);
    return NULL;
}

static void only_compiling_allocates_and_any_failure_leaks_nothing(void **state) {
    const char *source = "a or b or c or d or e or mood == 'calm' and min('x', 'y') < 'z'";
    budget memory = {0};
    tw_host host = {.context = &memory, .reallocate = rationed};
    fixture self = {0};
    for (int allowed = 0; !self.expr; allowed++) {
        assert_int_equal(memory.bytes, 0);
        memory.allowed = allowed;
        tw_result result = twi_expr_compile(&host, source, strlen(source), &self.expr, NULL);
        assert_int_equal(result, self.expr ? TW_OK : TW_NO_MEMORY);
    }
    tw_value result;
    assert_true(twi_expr_evaluate(self.expr, read_fixture, &self, &result, NULL));
    assert_int_equal(memory.allowed, 0);
    twi_expr_destroy(self.expr);
    assert_int_equal(memory.bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_languages_operators_get_the_lua_spelling),
        cmocka_unit_test(a_syntax_error_gives_its_column),
        cmocka_unit_test(only_the_given_length_is_read),
        cmocka_unit_test(a_fault_names_the_key),
        cmocka_unit_test(strings_are_never_coerced),
        cmocka_unit_test(strings_compare_bytewise_and_objects_by_identity),
        cmocka_unit_test(a_key_may_be_named_like_a_function),
        cmocka_unit_test(and_and_or_do_not_read_what_they_skip),
        cmocka_unit_test(keys_are_listed_once_in_the_order_written),
        cmocka_unit_test(a_key_against_an_exact_number_is_a_comparison),
        cmocka_unit_test(nesting_works_up_to_the_limit_and_is_refused_past_it),
        cmocka_unit_test(a_long_chain_is_not_deep),
        cmocka_unit_test(numerals_ignore_a_locale_with_a_decimal_comma),
        cmocka_unit_test(only_compiling_allocates_and_any_failure_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
