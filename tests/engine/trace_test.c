/* Traces and profiles. */
#include "support/stage.h"

static uint64_t cursor;

static void start_trace(tw_node root, tw_trace_def def) {
    cursor = 0;
    assert_ok(tw_trace_start(spawn(root), &def));
}

/* Ticks, and gives the new records as words. */
static const char *traced_tick(void) {
    static const char *const names[] = {
        "tick",    "event",   "visit", "start", "result",    "halt",  "read",       "write",
        "blocked", "cooling", "spent", "timer", "timed_out", "score", "transition", "error"};
    tick(1);
    read_diary();
    for (tw_record record; tw_trace_next(agent, &cursor, &record);) {
        note("%s(%u,%d,%g)", names[record.type], record.node, (int)record.detail, record.number);
        if (record.key) note("%s=%g", record.key, tw_to_number(record.value, -1));
        if (record.type == TW_RECORD_ERROR) note("%s", record.value.as.string);
    }
    return read_diary();
}

static void assert_next_tick_records(const char *words) {
    const char *records = traced_tick();
    assert_contains(records, words);
}

static void a_trace_tells_what_was_visited_read_and_written(void **state) {
    start_trace(NODE(TW_SELECTOR, when(TW_WHEN, "hp > 5", DEF(TW_IDLE)),
                     DEF(TW_SET, .key = "hp", .value = tw_integer(9))),
                tw_trace_def_default());
    set("hp", 2);
    send_event("bell", tw_integer(4));
    assert_string_equal(traced_tick(),
                        "tick(0,0,1) event(0,0,0) bell=4 visit(0,0,0) start(0,0,0) visit(1,0,0) "
                        "read(1,0,0) hp=2 blocked(1,0,0) result(1,3,0) visit(2,0,0) start(2,0,0) "
                        "write(2,0,0) hp=9 result(2,2,0) result(0,2,0)");
}

static void a_trace_says_why_a_node_waits_or_refuses(void **state) {
    start_trace(wrap(TW_COOLDOWN, 3, DEF(TW_SUCCEED)), tw_trace_def_default());
    traced_tick();
    assert_next_tick_records("cooling(0,0,2)");
    start_trace(wrap(TW_LIMITER, 0, DEF(TW_SUCCEED)), tw_trace_def_default());
    assert_next_tick_records("spent(0,0,0)");
    start_trace(wrap(TW_TIMEOUT, 2, wait_seconds(9)), tw_trace_def_default());
    assert_next_tick_records("timer(1,0,9)");
    assert_next_tick_records("timer(1,0,8)");
    assert_next_tick_records("timed_out(0,0,0) halt(1,0,0)");
}

static void a_trace_has_scores_transitions_and_errors(void **state) {
    tw_node choice = NODE(TW_PRIORITY_SELECTOR, when(TW_PRIORITY, "7", plain("a", "SX")));
    tw_node machine = tw_add_state(builder, DEF(TW_STATE_MACHINE), "one", DEF(TW_SUCCEED), false);
    tw_add_state(builder, machine, "two", choice, false);
    start_trace(tw_on_success(builder, machine, "one", "two"), tw_trace_def_default());
    assert_next_tick_records("transition(0,2,-1)");
    assert_next_tick_records("score(3,0,7)");
    assert_next_tick_records("error(3,0,0) boom");
}

static void a_trace_drops_its_oldest_records_and_does_not_grow(void **state) {
    start_trace(DEF(TW_SUCCEED), (tw_trace_def){.capacity = 40});
    size_t bytes = host.bytes;
    for (int i = 0; i < 100; i++) tick(1);
    tw_record record;
    assert_true(tw_trace_next(agent, &cursor, &record));
    assert_integer(record.value, 91);
    assert_int_equal(host.bytes, bytes);
    tw_trace_stop(agent);
    assert_false(tw_trace_next(agent, &cursor, &record));
}

static void a_profile_counts_visits_and_the_hosts_seconds(void **state) {
    start_trace(NODE(TW_SELECTOR, DEF(TW_IDLE), DEF(TW_IDLE)), (tw_trace_def){.profile = true});
    host.clock_step = 1;
    for (int i = 0; i < 5; i++) tick(1);
    assert_int_equal(tw_trace_profile(agent, 1).calls, 5);
    assert_true(tw_trace_profile(agent, 1).seconds == 5);
    assert_true(tw_trace_profile(agent, 0).seconds == 15);
    assert_int_equal(tw_trace_profile(agent, 2).calls, 0);
    assert_int_equal(tw_trace_profile(agent, 3).calls, 0);
}

static void restart_trace(tw_call *call) { assert_ok(tw_trace_start(call->agent, NULL)); }
static void stop_trace(tw_call *call) { tw_trace_stop(call->agent); }

static void a_leaf_may_start_restart_or_stop_the_trace(void **state) {
    spawn(NODE(TW_SEQUENCER, act("a", "R")));
    tick(1);
    tick(1);
    read_diary();
    for (int i = 0; i < 2; i++) {
        on_word("a", restart_trace);
        assert_tick(TW_RUNNING, "a");
        assert_true(tw_trace_active(agent));
    }
    on_word("a", stop_trace);
    assert_tick(TW_RUNNING, "a");
    assert_false(tw_trace_active(agent));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_trace_tells_what_was_visited_read_and_written),
        STAGED(a_trace_says_why_a_node_waits_or_refuses),
        STAGED(a_trace_has_scores_transitions_and_errors),
        STAGED(a_trace_drops_its_oldest_records_and_does_not_grow),
        STAGED(a_profile_counts_visits_and_the_hosts_seconds),
        STAGED(a_leaf_may_start_restart_or_stop_the_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
