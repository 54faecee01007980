/* Decorators and modifiers. */
#include "support/stage.h"

static void three_decorators_swap_or_force_the_result(void **state) {
    for (tw_kind kind = TW_INVERTER; kind <= TW_ALWAYS_FAILER; kind++) {
        spawn(NODE(kind, plain("a", "RSFE")));
        assert_tick(TW_RUNNING, "a");
        assert_tick(kind == TW_ALWAYS_SUCCEEDER ? TW_SUCCESS : TW_FAILURE, "a");
        assert_tick(kind == TW_ALWAYS_FAILER ? TW_FAILURE : TW_SUCCESS, "a");
        assert_tick(TW_ERROR, "a");
    }
}

static void a_repeater_counts_afresh_after_a_halt(void **state) {
    spawn(wrap(TW_REPEATER, 3, plain("a", "SFS")));
    assert_tick(TW_RUNNING, "a");
    assert_tick(TW_RUNNING, "a");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_tick(TW_RUNNING, "a");
    assert_tick(TW_RUNNING, "a");
    assert_tick(TW_SUCCESS, "a");
}

static void a_repeater_runs_several_children_as_a_sequencer(void **state) {
    spawn(ADD(DEF(TW_REPEATER, .stop_on_failure = true), plain("a", "SF"), plain("b", "RS")));
    assert_tick(TW_RUNNING, "a b");
    assert_tick(TW_RUNNING, "b");
    assert_tick(TW_FAILURE, "a");
}

static void a_count_of_zero_does_not_run_the_child(void **state) {
    spawn(wrap(TW_REPEATER, 0, plain("a", "S")));
    assert_tick(TW_SUCCESS, "");
    spawn(wrap(TW_RETRY, 0, plain("a", "S")));
    assert_tick(TW_FAILURE, "");
}

static void retry_asks_for_its_count_once_and_fails_with_the_last_attempt(void **state) {
    spawn(ADD(DEF(TW_RETRY, .operand = number_fn("n", "2")), plain("a", "FFFS")));
    assert_tick(TW_RUNNING, "n a");
    assert_tick(TW_FAILURE, "a");
    assert_tick(TW_RUNNING, "n a");
    assert_tick(TW_SUCCESS, "a");
}

static void until_failure_succeeds_when_its_child_fails(void **state) {
    spawn(NODE(TW_UNTIL_FAILURE, plain("a", "SF")));
    assert_tick(TW_RUNNING, "a");
    assert_tick(TW_SUCCESS, "a");
}

static void a_timeout_halts_its_child_without_ticking_it(void **state) {
    spawn(wrap(TW_TIMEOUT, 2, act("a", "R")));
    assert_tick(TW_RUNNING, "+a a");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_tick(TW_RUNNING, "-a:halted +a a");
    assert_tick(TW_RUNNING, "a");
    assert_tick(TW_FAILURE, "-a:halted");
    spawn(wrap(TW_TIMEOUT, 0, act("a", "R")));
    assert_tick(TW_RUNNING, "+a a");
    assert_tick_dt(0, TW_FAILURE, "-a:halted");
}

static void a_delay_waits_once_a_run(void **state) {
    spawn(wrap(TW_DELAY, 2, act("a", "RS")));
    assert_tick(TW_RUNNING, "");
    assert_tick(TW_RUNNING, "");
    assert_tick(TW_RUNNING, "+a a");
    assert_tick(TW_SUCCESS, "a -a:success");
    assert_tick(TW_RUNNING, "");
}

static void a_cooldown_follows_a_success_and_outlasts_a_halt_but_not_a_reset(void **state) {
    spawn(wrap(TW_COOLDOWN, 2, plain("a", "FS")));
    assert_tick(TW_FAILURE, "a");
    assert_tick(TW_SUCCESS, "a");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_tick(TW_FAILURE, "");
    assert_tick(TW_SUCCESS, "a");
    assert_ok(tw_agent_reset(agent, NULL));
    assert_tick(TW_SUCCESS, "a");
}

static void a_cooldown_after_any_also_follows_a_failure_or_halt(void **state) {
    spawn(ADD(DEF(TW_COOLDOWN, .operand = tw_constant(2), .after_any = true), plain("a", "FR")));
    assert_tick(TW_FAILURE, "a");
    assert_tick(TW_FAILURE, "");
    assert_tick(TW_RUNNING, "a");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_tick(TW_FAILURE, "");
}

static void a_limiter_counts_only_successes(void **state) {
    spawn(wrap(TW_LIMITER, 2, plain("a", "SFS")));
    for (int i = 0; i < 5; i++) tick(1);
    assert_diary("a a a");
    assert_ok(tw_agent_reset(agent, NULL));
    assert_tick(TW_SUCCESS, "a");
}

static tw_status note_dt(tw_call *call, void *data) {
    note("%g", call->dt);
    return TW_FAILURE;
}

static void a_service_keeps_its_period_across_runs(void **state) {
    spawn(ADD(DEF(TW_SERVICE, .operand = tw_constant(2.5), .tick = note_dt), plain("a", "RS")));
    assert_tick(TW_RUNNING, "1 a");
    assert_tick(TW_SUCCESS, "a");
    assert_tick(TW_SUCCESS, "a");
    assert_tick(TW_SUCCESS, "3 a");
}

static void when_is_checked_once_and_while_before_every_tick(void **state) {
    tw_node node = tw_modify(builder, act("a", "R"), TW_WHEN, test_fn("when", "FS"));
    spawn(tw_modify(builder, node, TW_WHILE, test_fn("while", "SSF")));
    assert_tick(TW_FAILURE, "when");
    assert_tick(TW_RUNNING, "when while +a a");
    assert_tick(TW_RUNNING, "while a");
    assert_tick(TW_FAILURE, "while -a:halted");
}

static void a_decorator_guards_as_while_does(void **state) {
    spawn(ADD(DEF(TW_DECORATOR, .operand = test_fn("t", "SF")), act("a", "R")));
    assert_tick(TW_RUNNING, "t +a a");
    assert_tick(TW_FAILURE, "t -a:halted");
}

static void pause_while_keeps_the_place_and_stops_the_timers(void **state) {
    spawn(when(TW_PAUSE_WHILE, "stun == 1", NODE(TW_SEQUENCER, plain("a", "S"), wait_seconds(2))));
    assert_tick(TW_RUNNING, "a");
    set("stun", 1);
    for (int i = 0; i < 5; i++) assert_tick(TW_RUNNING, "");
    set("stun", 0);
    assert_tick(TW_RUNNING, "");
    assert_tick(TW_SUCCESS, "");
}

static void a_node_paused_before_it_starts_gets_no_stop(void **state) {
    spawn(when(TW_PAUSE_WHILE, "true", act("a", "R")));
    assert_tick(TW_RUNNING, "");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_diary("");
}

static void chance_passes_as_often_as_it_says(void **state) {
    spawn(tw_modify(builder, DEF(TW_SUCCEED), TW_CHANCE, tw_constant(0.4)));
    int passes = 0;
    for (int i = 0; i < 10000; i++) passes += tick(1) == TW_SUCCESS;
    assert_in_range(passes, 3800, 4200);
}

static void a_held_chance_changes_only_when_its_time_is_up(void **state) {
    spawn(tw_chance_held(builder, DEF(TW_SUCCEED), tw_constant(0.5), tw_constant(1)));
    int passes = 0;
    for (int second = 0; second < 100; second++) {
        tw_status drawn = tick(0.1);
        for (int i = 1; i < 10; i++) assert_int_equal(tick(0.1), drawn);
        passes += drawn == TW_SUCCESS;
    }
    assert_in_range(passes, 30, 70);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(three_decorators_swap_or_force_the_result),
        STAGED(a_repeater_counts_afresh_after_a_halt),
        STAGED(a_repeater_runs_several_children_as_a_sequencer),
        STAGED(a_count_of_zero_does_not_run_the_child),
        STAGED(retry_asks_for_its_count_once_and_fails_with_the_last_attempt),
        STAGED(until_failure_succeeds_when_its_child_fails),
        STAGED(a_timeout_halts_its_child_without_ticking_it),
        STAGED(a_delay_waits_once_a_run),
        STAGED(a_cooldown_follows_a_success_and_outlasts_a_halt_but_not_a_reset),
        STAGED(a_cooldown_after_any_also_follows_a_failure_or_halt),
        STAGED(a_limiter_counts_only_successes),
        STAGED(a_service_keeps_its_period_across_runs),
        STAGED(when_is_checked_once_and_while_before_every_tick),
        STAGED(a_decorator_guards_as_while_does),
        STAGED(pause_while_keeps_the_place_and_stops_the_timers),
        STAGED(a_node_paused_before_it_starts_gets_no_stop),
        STAGED(chance_passes_as_often_as_it_says),
        STAGED(a_held_chance_changes_only_when_its_time_is_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
