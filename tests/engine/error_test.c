/* Errors in a tick, and Catch. */
#include "support/stage.h"

static void raise_again(tw_call *call) { tw_raise(call, "again"); }

static void an_error_stops_its_leaf_halts_the_rest_and_names_the_path(void **state) {
    spawn(ADD(tw_make(builder, TW_PARALLEL, "guard"), act("a", "R"), act("b", "RRXR"),
              act("c", "R")));
    tick(1);
    tick(1);
    read_diary();
    assert_tick(TW_ERROR, "a b -b:error -a:halted -c:halted");
    assert_int_equal(error.code, TW_RAISED);
    assert_int_equal(error.node, 2);
    assert_string_equal(error.message, "guard/b: boom");
    assert_int_equal(status_of("guard"), TW_ERROR);
    assert_tick(TW_RUNNING, "+a a +b b +c c");
}

static void a_start_that_raises_gets_its_stop_and_no_tick(void **state) {
    spawn(act("a", "R"));
    on_word("+a", raise_again);
    assert_tick(TW_ERROR, "+a -a:error");
}

static void a_stop_that_raises_does_not_prevent_the_others(void **state) {
    spawn(NODE(TW_PARALLEL, act("a", "R"), act("b", "R")));
    assert_tick(TW_RUNNING, "+a a +b b");
    on_word("-a:halted", raise_again);
    assert_int_equal(tw_agent_destroy(agent, &error), TW_RAISED);
    assert_string_equal(error.message, "a: again");
    assert_diary("-a:halted -b:halted");
    assert_null(agent);
}

static void the_first_error_of_a_tick_is_the_one_reported(void **state) {
    spawn(act("a", "X"));
    on_word("-a:error", raise_again);
    assert_tick(TW_ERROR, "+a a -a:error");
    assert_string_equal(error.message, "a: boom");
}

static void answering_error_is_a_status_and_no_failure_of_the_call(void **state) {
    spawn(NODE(TW_SELECTOR, act("a", "E"), act("b", "S")));
    assert_tick(TW_ERROR, "+a a -a:error");
    assert_int_equal(error.code, TW_OK);
}

static tw_status answer_data(tw_call *call, void *data) { return *(tw_status *)data; }

static void an_answer_that_is_no_status_is_an_error(void **state) {
    tw_status answer = TW_WAITING;
    spawn(tw_leaf(builder, TW_ACTION, "odd", answer_data, &answer));
    assert_tick(TW_ERROR, "");
    assert_contains(error.message, "odd: returned 0");
    answer = TW_RUNNING;
    for (int i = 0; i < 3; i++) assert_tick(TW_RUNNING, "");
    answer = (tw_status)(TW_SUCCESS + 256);
    assert_tick(TW_ERROR, "");
    assert_int_equal(error.code, TW_INVALID);
    spawn(cond("c", "R"));
    assert_tick(TW_ERROR, "c");
    assert_contains(error.message, "c: a condition answered running");
}

static void a_wrong_value_in_an_expression_names_the_node_and_the_key(void **state) {
    spawn(when(TW_WHEN, "hp < 25", act("flee", "R")));
    assert_tick(TW_ERROR, "");
    assert_contains(error.message, "flee: ");
    assert_contains(error.message, "'hp'");
    spawn(DEF(TW_WAIT, .name = "rest", .operand = tw_expression("pause")));
    assert_tick(TW_ERROR, "");
    assert_contains(error.message, "rest: 'pause' gave nil");
    set("pause", -2);
    assert_tick(TW_ERROR, "");
    assert_contains(error.message, "not -2");
}

static tw_status raise_data(tw_call *call, void *message) { return tw_raise(call, message); }

static void a_long_message_is_cut_between_characters(void **state) {
    for (int shift = 0; shift < 3; shift++) {
        char message[1000] = "xx";
        for (int at = shift; at < 900; at += 3) memcpy(message + at, "\xe2\x82\xac", 4);
        spawn(tw_leaf(builder, TW_ACTION, "a", raise_data, message));
        assert_tick(TW_ERROR, "");
        assert_memory_equal(strchr(error.message, '.') - 3, "\xe2\x82\xac...", 6);
    }
}

static tw_status note_error(tw_call *call, void *data) {
    note("(%s)", tw_call_error(call)->message);
    return TW_SUCCESS;
}

static void catch_turns_an_error_into_failure_after_the_stops(void **state) {
    tw_node risky = NODE(TW_PARALLEL, act("a", "R"), act("b", "X"));
    spawn(NODE(TW_SELECTOR, ADD(DEF(TW_CATCH, .tick = note_error), risky), plain("c", "S")));
    assert_tick(TW_SUCCESS, "+a a +b b -b:error -a:halted (b: boom) c");
}

static void an_error_in_a_handler_goes_to_the_catch_above(void **state) {
    tw_node inner = ADD(DEF(TW_CATCH, .tick = raise_data, .data = "worse"), plain("a", "X"));
    spawn(ADD(DEF(TW_CATCH, .tick = note_error), inner));
    assert_tick(TW_FAILURE, "a (Catch: worse)");
}

static void catch_leaves_alone_an_error_of_the_branch_that_it_pre_empts(void **state) {
    tw_node higher = NODE(TW_CATCH, when(TW_WHEN, "go", act("a", "R")));
    spawn(NODE(TW_REACTIVE_SELECTOR, higher, act("b", "R")));
    assert_tick(TW_RUNNING, "+b b");
    set("go", 1);
    on_word("-b:halted", raise_again);
    assert_tick(TW_ERROR, "-b:halted");
    assert_string_equal(error.message, "b: again");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(an_error_stops_its_leaf_halts_the_rest_and_names_the_path),
        STAGED(a_start_that_raises_gets_its_stop_and_no_tick),
        STAGED(a_stop_that_raises_does_not_prevent_the_others),
        STAGED(the_first_error_of_a_tick_is_the_one_reported),
        STAGED(answering_error_is_a_status_and_no_failure_of_the_call),
        STAGED(an_answer_that_is_no_status_is_an_error),
        STAGED(a_wrong_value_in_an_expression_names_the_node_and_the_key),
        STAGED(a_long_message_is_cut_between_characters),
        STAGED(catch_turns_an_error_into_failure_after_the_stops),
        STAGED(an_error_in_a_handler_goes_to_the_catch_above),
        STAGED(catch_leaves_alone_an_error_of_the_branch_that_it_pre_empts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
