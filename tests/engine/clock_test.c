/* An agent's clock and its generator. */
#include "support/stage.h"

static const double year = 365.25 * 86400;

static int ticks_to_finish(double dt) {
    assert_int_equal(tick(dt), TW_RUNNING);
    int ticks = 1;
    while (tick(dt) == TW_RUNNING) ticks++;
    return ticks;
}

static void a_second_is_a_whole_number_of_frames_even_after_a_year(void **state) {
    const int rates[] = {7, 10, 11, 30, 59, 60, 144, 240, 1000};
    tw_tree *tree = compile(wait_seconds(1));
    for (size_t i = 0; i < sizeof rates / sizeof *rates; i++) {
        spawn_with(tree, tw_agent_def_default());
        for (int run = 0; run < 50; run++)
            assert_int_equal(ticks_to_finish(1.0 / rates[i]), rates[i]);
        tick(year);
        assert_ok(tw_agent_halt(agent, NULL));
        for (int run = 0; run < 50; run++)
            assert_int_equal(ticks_to_finish(1.0 / rates[i]), rates[i]);
    }
}

static void a_day_of_frames_adds_up_to_a_day(void **state) {
    spawn(wait_seconds(86400));
    assert_int_equal(ticks_to_finish(1.0 / 30), 86400 * 30);
    assert_near(tw_agent_time(agent), 86400 + 1.0 / 30);
}

static void a_wait_of_zero_is_instant_and_an_endless_one_never_ends(void **state) {
    spawn(wait_seconds(0));
    assert_tick_dt(0, TW_SUCCESS, "");
    spawn(wait_seconds(INFINITY));
    assert_tick(TW_RUNNING, "");
    assert_tick_dt(399 * year, TW_RUNNING, "");
}

static void a_wrong_dt_is_refused_and_changes_nothing(void **state) {
    const double wrong[] = {-1, NAN, INFINITY, 401 * year, 1e300};
    spawn(act("a", "R"));
    assert_tick(TW_RUNNING, "+a a");
    for (int i = 0; i < 5; i++) {
        assert_tick_dt(wrong[i], TW_ERROR, "");
        assert_int_equal(error.code, i < 3 ? TW_INVALID : TW_LIMIT);
    }
    assert_tick(TW_RUNNING, "a");
    assert_true(tw_agent_time(agent) == 2);
}

static void a_cooldown_runs_while_its_branch_is_not_visited(void **state) {
    spawn(NODE(TW_SELECTOR, wrap(TW_COOLDOWN, 1, plain("a", "S")), wait_seconds(5)));
    assert_tick_dt(0.25, TW_SUCCESS, "a");
    assert_int_equal(ticks_to_finish(0.25), 20);
    assert_tick_dt(0.25, TW_SUCCESS, "a");
}

static void a_paused_clock_stands_still(void **state) {
    spawn(wait_seconds(1));
    assert_tick(TW_RUNNING, "");
    tw_agent_set_paused(agent, true);
    assert_true(tw_agent_paused(agent));
    assert_tick_dt(50, TW_RUNNING, "");
    assert_true(tw_agent_time(agent) == 1);
    tw_agent_set_paused(agent, false);
    assert_tick(TW_SUCCESS, "");
}

static void a_range_draws_anew_for_each_run(void **state) {
    spawn(DEF(TW_WAIT, .operand = tw_range(2, 5)));
    int seen[6] = {0};
    for (int run = 0; run < 300; run++) {
        int ticks = ticks_to_finish(1);
        assert_in_range(ticks, 3, 5);
        seen[ticks]++;
    }
    for (int ticks = 3; ticks <= 5; ticks++) assert_in_range(seen[ticks], 70, 130);
}

static void the_seed_decides_the_draws(void **state) {
    tw_tree *tree = compile(DEF(TW_IDLE));
    double first = tw_agent_random(spawn_with(tree, (tw_agent_def){.seed = 1}));
    assert_true(first >= 0 && first < 1);
    assert_true(first == tw_agent_random(spawn_with(tree, (tw_agent_def){.seed = 1})));
    assert_true(first != tw_agent_random(spawn_with(tree, (tw_agent_def){.seed = 2})));
}

static void whole_draws_are_even_and_include_both_ends(void **state) {
    spawn(DEF(TW_IDLE));
    int seen[3] = {0};
    int negative = 0;
    for (int i = 0; i < 30000; i++) {
        int64_t drawn = tw_agent_random_between(agent, -1, 1) + 1;
        assert_in_range(drawn, 0, 2);
        seen[drawn]++;
        negative += tw_agent_random_between(agent, INT64_MIN, INT64_MAX) < 0;
    }
    for (int i = 0; i < 3; i++) assert_in_range(seen[i], 9650, 10350);
    assert_in_range(negative, 14600, 15400);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_second_is_a_whole_number_of_frames_even_after_a_year),
        STAGED(a_day_of_frames_adds_up_to_a_day),
        STAGED(a_wait_of_zero_is_instant_and_an_endless_one_never_ends),
        STAGED(a_wrong_dt_is_refused_and_changes_nothing),
        STAGED(a_cooldown_runs_while_its_branch_is_not_visited),
        STAGED(a_paused_clock_stands_still),
        STAGED(a_range_draws_anew_for_each_run),
        STAGED(the_seed_decides_the_draws),
        STAGED(whole_draws_are_even_and_include_both_ends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
