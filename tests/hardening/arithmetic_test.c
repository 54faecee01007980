/* One hash for every operation of expressions that does not follow the host's libm. */
#include "support/dice.h"
#include "support/host.h"

#include <string.h>

#define EXPECTED_HASH UINT64_C(0xad5dd422521c0f7e)

static const char *const expressions[] = {
    "a + b", "a - b",     "a * b",         "a / b",     "a // b",          "a % b",
    "a ^ 2", "a * b + a", "sqrt(abs(a))",  "floor(a)",  "ceil(a * b)",     "a * 0.1 + 1e-7",
    "n * n", "n / b",     "n // 7 % 1000", "min(a, n)", "lerp(a, b, 0.3)", "clamp(a, -b, b)",
};

/* A float of any sign, with all its digits in use, from about a millionth to a million. */
static tw_value float_from(uint64_t bits) {
    bits = (bits & UINT64_C(0x800FFFFFFFFFFFFF)) | (1003 + (bits >> 52) % 40) << 52;
    tw_value value = tw_float(0);
    memcpy(&value.as.number, &bits, sizeof bits);
    return value;
}

static uint64_t hash_results(const char *expression, uint64_t hash) {
    tw_node_def def = tw_node_def_default(TW_COMPUTE);
    def.key = "result";
    def.operand = tw_expression(expression);
    tw_builder *builder = NULL;
    tw_tree *tree = NULL;
    tw_agent *agent = NULL;
    assert_int_equal(tw_builder_create(NULL, &builder), TW_OK);
    assert_int_equal(tw_compile(builder, tw_define(builder, &def), &tree, NULL), TW_OK);
    assert_int_equal(tw_agent_create(tree, NULL, &agent), TW_OK);

    tw_board *board = tw_agent_board(agent);
    for (uint64_t i = 0; i < 20000; i++) {
        tw_board_set(board, tw_key_of("a"), float_from(scramble(3 * i)), NULL);
        tw_board_set(board, tw_key_of("b"), float_from(scramble(3 * i + 1)), NULL);
        tw_board_set(board, tw_key_of("n"), tw_integer((int64_t)scramble(3 * i + 2)), NULL);
        assert_int_equal(tw_agent_tick(agent, 0, NULL, NULL), TW_OK);
        hash = scramble(hash + (uint64_t)tw_board_get(board, tw_key_of("result")).as.integer);
    }
    tw_agent_destroy(agent, NULL);
    tw_tree_release(tree);
    tw_builder_destroy(builder);
    return hash;
}

static void exact_operations_give_the_same_bits_everywhere(void **state) {
    uint64_t hash = 0;
    for (size_t i = 0; i < sizeof expressions / sizeof *expressions; i++) {
        hash = hash_results(expressions[i], hash);
    }
    assert_int_equal(hash, EXPECTED_HASH);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exact_operations_give_the_same_bits_everywhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
