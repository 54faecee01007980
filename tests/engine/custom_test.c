/* Composites and decorators that a user writes in C. */
#include "support/stage.h"

/* A digit ticks that child, and `h` halts the first. */
static tw_status follow_plan(tw_call *call, void *data) {
    tw_status status = TW_RUNNING;
    for (const char *step = *(const char **)data; *step; step++) {
        if (*step == 'h') {
            tw_halt_child(call, 0);
        } else {
            status = tw_tick_child(call, (uint32_t)(*step - '0'));
        }
    }
    return status;
}

static const char *plan;

static tw_node planner(const char *first_plan) {
    plan = first_plan;
    return DEF(TW_CUSTOM, .name = "planner", .tick = follow_plan, .data = (void *)&plan);
}

static void a_custom_node_ticks_and_halts_the_children_it_chooses(void **state) {
    spawn(ADD(planner("10"), act("a", "R"), act("b", "R")));
    assert_tick(TW_RUNNING, "+b b +a a");
    plan = "h1";
    assert_tick(TW_RUNNING, "-a:halted b");
}

static void children_still_running_are_halted_when_it_ends(void **state) {
    spawn(ADD(planner("01"), act("a", "R"), plain("b", "S")));
    assert_tick(TW_SUCCESS, "+a a b -a:halted");
}

static void ticking_a_child_twice_or_a_missing_child_is_an_error(void **state) {
    spawn(ADD(planner("00"), act("a", "R")));
    assert_tick(TW_ERROR, "+a a -a:halted");
    assert_contains(error.message, "planner: ticked one child twice");
    plan = "5";
    assert_tick(TW_ERROR, "");
    assert_contains(error.message, "no such child");
}

static void a_node_that_ignores_an_error_ticks_nothing_more(void **state) {
    spawn(ADD(planner("01"), plain("a", "X"), plain("b", "S")));
    assert_tick(TW_ERROR, "a");
    assert_string_equal(error.message, "planner/a: boom");
}

static void only_a_custom_node_may_tick_children(void **state) {
    plan = "0";
    spawn(
        ADD(DEF(TW_SERVICE, .operand = tw_constant(1), .tick = follow_plan, .data = (void *)&plan),
            plain("a", "S")));
    assert_tick(TW_ERROR, "");
    assert_contains(error.message, "only a custom node");
}

static tw_status count_runs(tw_call *call, void *data) {
    int64_t runs = (int64_t)tw_to_number(tw_memory(call), 0) + 1;
    assert_ok(tw_set_memory(call, tw_integer(runs)));
    note("%d", (int)runs);
    return TW_SUCCESS;
}

static void memory_outlasts_runs_until_a_reset(void **state) {
    spawn(DEF(TW_CUSTOM, .tick = count_runs));
    assert_tick(TW_SUCCESS, "1");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_tick(TW_SUCCESS, "2");
    assert_ok(tw_agent_reset(agent, NULL));
    assert_tick(TW_SUCCESS, "1");
}

static tw_status note_refusals(tw_call *call, void *data) {
    for (uint32_t child = 0; child < tw_child_count(call); child++) {
        tw_tick_child(call, child);
        note("%s:%d", tw_status_name(tw_child_status(call, child)), tw_child_refused(call, child));
    }
    return TW_SUCCESS;
}

static void a_refusal_is_told_from_a_failure(void **state) {
    spawn(ADD(DEF(TW_CUSTOM, .tick = note_refusals), DEF(TW_FAIL),
              when(TW_WHEN, "false", DEF(TW_SUCCEED)), DEF(TW_SUCCEED)));
    assert_tick(TW_SUCCESS, "failure:0 failure:1 success:0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_custom_node_ticks_and_halts_the_children_it_chooses),
        STAGED(children_still_running_are_halted_when_it_ends),
        STAGED(ticking_a_child_twice_or_a_missing_child_is_an_error),
        STAGED(a_node_that_ignores_an_error_ticks_nothing_more),
        STAGED(only_a_custom_node_may_tick_children),
        STAGED(memory_outlasts_runs_until_a_reset),
        STAGED(a_refusal_is_told_from_a_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
