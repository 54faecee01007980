/* Halting, resetting, destroying and ticking from inside a callback. */
#include "support/stage.h"

static void halt_self(tw_call *call) { assert_ok(tw_agent_halt(call->agent, NULL)); }
static void reset_self(tw_call *call) { assert_ok(tw_agent_reset(call->agent, NULL)); }
static void destroy_self(tw_call *call) { assert_ok(tw_agent_destroy(call->agent, NULL)); }

static void a_leaf_that_finished_keeps_its_outcome_and_is_the_last_ticked(void **state) {
    void (*const requests[])(tw_call *) = {halt_self, reset_self, destroy_self};
    for (int i = 0; i < 3; i++) {
        spawn(NODE(TW_PARALLEL, act("a", "R"), act("b", "S"), act("c", "R")));
        on_word("b", requests[i]);
        assert_tick(TW_WAITING, "+a a +b b -b:success -a:halted");
    }
    assert_null(agent);
    assert_int_equal(host.forgotten, 1);
}

static void a_leaf_that_has_long_been_running_may_halt_itself(void **state) {
    spawn(NODE(TW_SEQUENCER, plain("a", "S"), act("b", "R")));
    assert_tick(TW_RUNNING, "a +b b");
    assert_tick(TW_RUNNING, "b");
    assert_tick(TW_RUNNING, "b");
    on_word("b", halt_self);
    assert_tick(TW_WAITING, "b -b:halted");
    assert_tick(TW_RUNNING, "a +b b");
}

static void a_start_that_halts_gets_its_stop_and_no_tick(void **state) {
    spawn(act("a", "R"));
    on_word("+a", halt_self);
    assert_tick(TW_WAITING, "+a -a:halted");
}

static void a_test_that_halts_starts_nothing(void **state) {
    spawn(tw_modify(builder, act("a", "R"), TW_WHEN, test_fn("t", "S")));
    on_word("t", halt_self);
    assert_tick(TW_WAITING, "t");
}

static void a_pre_empted_stop_that_destroys_keeps_the_new_branch_from_starting(void **state) {
    spawn(NODE(TW_REACTIVE_SELECTOR, when(TW_WHEN, "go", act("a", "R")), act("b", "R")));
    assert_tick(TW_RUNNING, "+b b");
    set("go", 1);
    on_word("-b:halted", destroy_self);
    assert_tick(TW_WAITING, "-b:halted");
    assert_null(agent);
}

static void a_stop_may_destroy_the_agent_that_is_being_halted(void **state) {
    spawn(NODE(TW_PARALLEL, act("a", "R"), act("b", "R")));
    assert_tick(TW_RUNNING, "+a a +b b");
    on_word("-a:halted", destroy_self);
    assert_ok(tw_agent_halt(agent, NULL));
    assert_diary("-a:halted -b:halted");
    assert_null(agent);
}

static void a_reset_from_a_leaf_clears_the_cooldown_that_the_leaf_starts(void **state) {
    spawn(wrap(TW_COOLDOWN, 100, plain("a", "S")));
    on_word("a", reset_self);
    assert_tick(TW_WAITING, "a");
    assert_tick(TW_SUCCESS, "a");
}

static void tick_self(tw_call *call) {
    assert_true(tw_agent_busy(call->agent));
    assert_int_equal(tw_agent_tick(call->agent, 1, NULL, NULL), TW_BUSY);
}

static void ticking_a_busy_agent_is_refused_and_harmless(void **state) {
    spawn(act("a", "R"));
    on_word("a", tick_self);
    assert_tick(TW_RUNNING, "+a a");
    assert_false(tw_agent_busy(agent));
    assert_true(tw_agent_time(agent) == 1);
}

static void tick_and_destroy_actor(tw_call *call) {
    assert_ok(tw_agent_tick(call->actor, 1, NULL, NULL));
    assert_ok(tw_agent_destroy(call->actor, NULL));
}

static void a_leaf_may_tick_and_destroy_another_agent(void **state) {
    tw_agent *pet = spawn(act("pet", "R"));
    spawn_with(compile(act("owner", "S")), (tw_agent_def){.actor = pet});
    on_word("owner", tick_and_destroy_actor);
    assert_tick(TW_SUCCESS, "+owner owner +pet pet -pet:halted -owner:success");
}

static void discarding_calls_no_stop(void **state) {
    spawn(act("a", "R"));
    assert_tick(TW_RUNNING, "+a a");
    send_event("pending", tw_object(&host));
    tw_agent_discard(agent);
    assert_diary("");
    assert_int_equal(host.objects, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_leaf_that_finished_keeps_its_outcome_and_is_the_last_ticked),
        STAGED(a_leaf_that_has_long_been_running_may_halt_itself),
        STAGED(a_start_that_halts_gets_its_stop_and_no_tick),
        STAGED(a_test_that_halts_starts_nothing),
        STAGED(a_pre_empted_stop_that_destroys_keeps_the_new_branch_from_starting),
        STAGED(a_stop_may_destroy_the_agent_that_is_being_halted),
        STAGED(a_reset_from_a_leaf_clears_the_cooldown_that_the_leaf_starts),
        STAGED(ticking_a_busy_agent_is_refused_and_harmless),
        STAGED(a_leaf_may_tick_and_destroy_another_agent),
        STAGED(discarding_calls_no_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
