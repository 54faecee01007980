/* Declared keys. */
#include "support/stage.h"

static const tw_declared_key KEYS[] = {
    {"hp", TW_KEY_NUMBER},  {"stunned", TW_KEY_BOOLEAN}, {"mood", TW_KEY_STRING},
    {"home", TW_KEY_TABLE}, {"target", TW_KEY_ANY},
};

static tw_node declared(tw_node node) { return tw_declare_keys(builder, node, KEYS, 5); }

static void assert_refused(tw_node root, const char *message) {
    tw_tree *tree = NULL;
    assert_int_equal(tw_compile(builder, root, &tree, &error), TW_INVALID);
    assert_contains(error.message, message);
}

static tw_result write_key(tw_board *board, const char *key, tw_value value) {
    return tw_board_set(board, tw_key_of(key), value, &error);
}

static void a_node_that_names_another_key_is_refused_with_a_near_match(void **state) {
    tw_node guarded = when(TW_WHILE, "not stuned", act("fight", "R"));
    assert_refused(declared(NODE(TW_SELECTOR, check("hp > 0"), guarded)),
                   "fight names the key 'stuned', which is not declared; did you mean 'stunned'?");
    assert_int_equal(error.node, guarded);
    assert_refused(declared(tw_mention_key(builder, act("aim", "S"), "weapon")),
                   "aim names the key 'weapon', which is not declared; add it");
    assert_refused(declared(DEF(TW_SET, .key = "hp", .value = tw_boolean(true))),
                   "cannot write a boolean to the key 'hp', which is declared as a number");
}

static void each_type_takes_its_own_values_and_nil(void **state) {
    tw_board *board = tw_agent_board(spawn(declared(act("a", "R"))));
    const tw_value values[] = {tw_float(0.5), tw_boolean(true), tw_string("calm"),
                               tw_pointer(&error)};
    for (int key = 0; key < 5; key++) {
        for (int value = 0; value < 4; value++) {
            bool fits = key == value || key == 4;
            assert_ok(write_key(board, KEYS[key].name, tw_nil()));
            assert_int_equal(write_key(board, KEYS[key].name, values[value]),
                             fits ? TW_OK : TW_INVALID);
            assert_int_equal(get(board, KEYS[key].name).type, fits ? values[value].type : TW_NIL);
        }
    }
    assert_ok(write_key(board, "hp", tw_integer(3)));
    assert_int_equal(write_key(board, "hpp", tw_integer(3)), TW_INVALID);
    assert_contains(error.message, "did you mean 'hp'?");
    assert_int_equal(write_key(board, "hpp", tw_nil()), TW_INVALID);
}

static void a_wrong_result_of_an_expression_is_an_error_of_the_tick(void **state) {
    spawn(declared(DEF(TW_COMPUTE, .key = "hp", .operand = tw_expression("target == nil"))));
    assert_tick(TW_ERROR, "");
    assert_contains(error.message, "declared as a number");
}

static void a_declaration_needs_a_name_and_a_type(void **state) {
    const tw_declared_key nameless = {NULL, TW_KEY_ANY};
    assert_refused(tw_declare_keys(builder, act("a", "R"), &nameless, 1), "a needs a name");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_node_that_names_another_key_is_refused_with_a_near_match),
        STAGED(each_type_takes_its_own_values_and_nil),
        STAGED(a_wrong_result_of_an_expression_is_an_error_of_the_tick),
        STAGED(a_declaration_needs_a_name_and_a_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
