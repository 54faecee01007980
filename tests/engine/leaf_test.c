/* The leaves, and the events that some of them wait for. */
#include "support/stage.h"

static void an_action_starts_ticks_and_stops_once_a_run(void **state) {
    spawn(act("a", "RSF"));
    assert_int_equal(status_of("a"), TW_WAITING);
    assert_tick(TW_RUNNING, "+a a");
    assert_int_equal(tw_agent_next_running(agent, 0), 0);
    assert_tick(TW_SUCCESS, "a -a:success");
    assert_int_equal(tw_agent_next_running(agent, 0), TW_NO_NODE);
    assert_tick(TW_FAILURE, "+a a -a:failure");
}

static void keep_object(tw_call *call, void *data) {
    assert_nil(tw_state(call));
    assert_ok(tw_set_state(call, tw_object(data)));
}

static void note_state(tw_call *call, void *data, tw_outcome outcome) {
    note("%s", (const char *)tw_state(call).as.pointer);
}

static void an_action_without_a_tick_keeps_its_state_until_it_is_halted(void **state) {
    spawn(DEF(TW_ACTION, .start = keep_object, .stop = note_state, .data = "torch"));
    for (int run = 0; run < 2; run++) {
        assert_tick(TW_RUNNING, "");
        assert_tick(TW_RUNNING, "");
        assert_int_equal(host.objects, 1);
        assert_ok(tw_agent_halt(agent, NULL));
        assert_diary("torch");
        assert_int_equal(host.objects, 0);
    }
}

static tw_status check_call(tw_call *call, void *data) {
    assert_ptr_equal(call->agent, agent);
    assert_ptr_equal(call->board, tw_agent_board(agent));
    assert_int_equal(tw_set_state(call, tw_integer(1)), TW_INVALID);
    assert_int_equal(tw_set_memory(call, tw_integer(1)), TW_INVALID);
    note("%s %s %g %u", (const char *)call->actor, (const char *)data, call->dt, call->node);
    return TW_FAILURE;
}

static void a_do_gets_its_call_and_succeeds_whatever_it_answers(void **state) {
    tw_tree *tree = compile(NODE(TW_SEQUENCER, tw_leaf(builder, TW_DO, NULL, check_call, "data")));
    spawn_with(tree, (tw_agent_def){.actor = "actor", .name = "Bob"});
    assert_tick_dt(0.5, TW_SUCCESS, "actor data 0.5 1");
    assert_string_equal(tw_agent_name(agent), "Bob");
}

static void constant_leaves_give_their_status(void **state) {
    spawn(DEF(TW_SUCCEED));
    assert_tick(TW_SUCCESS, "");
    spawn(DEF(TW_FAIL));
    assert_tick(TW_FAILURE, "");
    spawn(DEF(TW_IDLE));
    assert_tick(TW_RUNNING, "");
}

static void set_compute_and_check_work_on_the_board(void **state) {
    spawn(NODE(TW_SEQUENCER, DEF(TW_SET, .key = "mood", .value = tw_string("hp + 1")),
               DEF(TW_COMPUTE, .key = "hp", .operand = tw_expression("hp + 1")), check("hp < 3")));
    set("hp", 1);
    assert_tick(TW_SUCCESS, "");
    assert_tick(TW_FAILURE, "");
    assert_integer(get(tw_agent_board(agent), "hp"), 3);
    assert_string_equal(get(tw_agent_board(agent), "mood").as.string, "hp + 1");
}

static void a_comparison_is_exact_for_every_kind_of_number(void **state) {
    spawn(check("n > 9007199254740992"));
    set("n", INT64_C(9007199254740993));
    assert_tick(TW_SUCCESS, "");
    spawn(check("n ~= 1"));
    assert_tick(TW_SUCCESS, "");
    put(tw_agent_board(agent), "n", tw_float(NAN));
    assert_tick(TW_SUCCESS, "");
    spawn(check("n <= 1"));
    put(tw_agent_board(agent), "n", tw_float(NAN));
    assert_tick(TW_FAILURE, "");
    put(tw_agent_board(agent), "n", tw_string("1"));
    assert_tick(TW_ERROR, "");
}

static void an_event_is_visible_throughout_one_tick(void **state) {
    tw_node heard = DEF(TW_RECEIVED, .operand = tw_event("noise", "where"));
    spawn(NODE(TW_SEQUENCER, heard, heard));
    send_event("noise", tw_integer(1));
    send_event("noise", tw_integer(2));
    send_event("other", tw_object(&host));
    assert_tick(TW_SUCCESS, "");
    assert_integer(get(tw_agent_board(agent), "where"), 2);
    assert_int_equal(host.objects, 0);
    assert_tick(TW_FAILURE, "");
}

static void wait_for_runs_until_its_event(void **state) {
    spawn(DEF(TW_WAIT_FOR, .operand = tw_event("go", "why")));
    assert_tick(TW_RUNNING, "");
    send_event("stay", tw_nil());
    assert_tick(TW_RUNNING, "");
    send_event("go", tw_string("orders"));
    assert_tick(TW_SUCCESS, "");
    assert_string_equal(get(tw_agent_board(agent), "why").as.string, "orders");
}

static void send_go(tw_call *call) { send_event("go", tw_nil()); }

static void an_event_sent_in_a_tick_waits_for_the_next(void **state) {
    spawn(NODE(TW_SEQUENCER, plain("a", "S"), DEF(TW_WAIT_FOR, .operand = tw_event("go", NULL))));
    on_word("a", send_go);
    assert_tick(TW_RUNNING, "a");
    assert_tick(TW_SUCCESS, "");
}

static void a_paused_agent_keeps_its_events(void **state) {
    spawn(DEF(TW_RECEIVED, .operand = tw_event("go", NULL)));
    tw_agent_set_paused(agent, true);
    send_event("go", tw_nil());
    assert_tick(TW_WAITING, "");
    tw_agent_set_paused(agent, false);
    assert_tick(TW_SUCCESS, "");
}

static tw_status await_all(tw_call *call, void *name) {
    tw_value payload;
    while (tw_await(call, tw_key_of("hit"), &payload)) {
        note("%s%d", (const char *)name, (int)payload.as.integer);
    }
    note("yield");
    return TW_RUNNING;
}

static void each_awaiting_coroutine_gets_each_event_once_in_order(void **state) {
    spawn(NODE(TW_PARALLEL, DEF(TW_COROUTINE, .tick = await_all, .data = "a"),
               DEF(TW_COROUTINE, .tick = await_all, .data = "b")));
    assert_tick(TW_RUNNING, "yield yield");
    send_event("miss", tw_nil());
    assert_tick(TW_RUNNING, "");
    send_event("hit", tw_integer(1));
    send_event("hit", tw_integer(2));
    assert_tick(TW_RUNNING, "a1 a2 yield b1 b2 yield");
}

static tw_status sleep_for(tw_call *call, void *seconds) {
    note("%g", tw_agent_time(call->agent));
    return tw_sleep(call, *(double *)seconds);
}

static void a_sleeping_coroutine_is_not_called_and_always_yields(void **state) {
    double seconds = 3;
    spawn(DEF(TW_COROUTINE, .tick = sleep_for, .data = &seconds));
    for (int i = 0; i < 6; i++) tick(1);
    assert_diary("1 4");
    seconds = 0;
    assert_tick(TW_RUNNING, "7");
    assert_tick_dt(0, TW_RUNNING, "7");
    seconds = -1;
    assert_tick(TW_ERROR, "8");
    assert_contains(error.message, "Sleep needs seconds");
}

static void only_a_coroutine_may_sleep_or_await(void **state) {
    spawn(DEF(TW_ACTION, .name = "nap", .tick = sleep_for, .data = &(double){1}));
    assert_tick(TW_ERROR, "1");
    assert_contains(error.message, "nap: only a Coroutine can sleep");
    spawn(DEF(TW_ACTION, .name = "ear", .tick = await_all));
    assert_tick(TW_ERROR, "yield");
    assert_contains(error.message, "ear: only a Coroutine can await");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(an_action_starts_ticks_and_stops_once_a_run),
        STAGED(an_action_without_a_tick_keeps_its_state_until_it_is_halted),
        STAGED(a_do_gets_its_call_and_succeeds_whatever_it_answers),
        STAGED(constant_leaves_give_their_status),
        STAGED(set_compute_and_check_work_on_the_board),
        STAGED(a_comparison_is_exact_for_every_kind_of_number),
        STAGED(an_event_is_visible_throughout_one_tick),
        STAGED(wait_for_runs_until_its_event),
        STAGED(an_event_sent_in_a_tick_waits_for_the_next),
        STAGED(a_paused_agent_keeps_its_events),
        STAGED(each_awaiting_coroutine_gets_each_event_once_in_order),
        STAGED(a_sleeping_coroutine_is_not_called_and_always_yields),
        STAGED(only_a_coroutine_may_sleep_or_await),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
