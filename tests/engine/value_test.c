/* Values, keys, and the names of things. */
#include "support/stage.h"

static void only_nil_and_false_are_falsy(void **state) {
    assert_false(tw_truthy(tw_nil()));
    assert_false(tw_truthy(tw_boolean(false)));
    const tw_value truths[] = {tw_boolean(true), tw_integer(0),    tw_float(NAN),
                               tw_string(""),    tw_pointer(NULL), tw_object(NULL)};
    for (size_t i = 0; i < sizeof truths / sizeof *truths; i++) assert_true(tw_truthy(truths[i]));
}

static void only_numbers_convert_to_numbers(void **state) {
    assert_true(tw_to_number(tw_integer(-3), 9) == -3);
    assert_true(tw_to_number(tw_float(0.5), 9) == 0.5);
    assert_true(tw_to_number(tw_string("1"), 9) == 9);
    assert_true(tw_to_number(tw_boolean(true), 9) == 9);
}

static void a_null_string_is_nil_and_no_bytes_are_an_empty_string(void **state) {
    assert_nil(tw_string(NULL));
    assert_string_equal(tw_bytes(NULL, 0).as.string, "");
}

static void a_key_is_the_same_from_text_and_from_bytes(void **state) {
    tw_key text = tw_key_of("hp");
    tw_key bytes = tw_key_of_bytes("hp!", 2);
    assert_int_equal(text.length, bytes.length);
    assert_int_equal(text.hash, bytes.hash);
}

static void statuses_outcomes_and_kinds_have_names(void **state) {
    for (int status = TW_WAITING; status <= TW_ERROR; status++) note("%s", tw_status_name(status));
    assert_diary("waiting running success failure error");
    for (int end = 0; end <= TW_OUTCOME_ERROR; end++) note("%s", tw_outcome_name(end));
    assert_diary("success failure halted error");
    assert_string_equal(tw_result_text(TW_NO_MEMORY), "out of memory");
    assert_string_equal(tw_result_text((tw_result)99), "unknown result");
    for (int kind = 0; kind < TW_KIND_COUNT; kind++) assert_non_null(tw_kind_name(kind));
    assert_null(tw_kind_name(TW_KIND_COUNT));
}

static void releasing_null_is_allowed(void **state) {
    tw_builder_destroy(NULL);
    tw_tree_release(NULL);
    tw_board_release(NULL);
    assert_ok(tw_agent_destroy(NULL, NULL));
    assert_ok(tw_world_destroy(NULL, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(only_nil_and_false_are_falsy),
        STAGED(only_numbers_convert_to_numbers),
        STAGED(a_null_string_is_nil_and_no_bytes_are_an_empty_string),
        STAGED(a_key_is_the_same_from_text_and_from_bytes),
        STAGED(statuses_outcomes_and_kinds_have_names),
        STAGED(releasing_null_is_allowed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
