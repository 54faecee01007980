/* Worlds. */
#include "support/stage.h"

static tw_world *world;

static tw_status note_turn(tw_call *call, void *data) {
    note("%s:%g", tw_agent_name(call->agent), call->dt);
    return TW_RUNNING;
}

static tw_agent *join(tw_tree *tree, const char *name, double interval) {
    tw_agent_def def = tw_agent_def_default();
    def.name = name;
    def.interval = interval;
    assert_ok(tw_world_spawn(world, tree, &def, &agent));
    return agent;
}

static tw_agent *join_with(tw_node root) { return join(compile(root), NULL, 0); }

static void open_world(void) { world = make_world(tw_world_def_default()); }

static tw_tree *open_world_of_three(void) {
    open_world();
    tw_tree *tree = compile(DEF(TW_ACTION, .tick = note_turn));
    join(tree, "a", 0);
    join(tree, "b", 0);
    join(tree, "c", 0);
    return tree;
}

static const char *frame_within(double dt, tw_budget budget) {
    assert_ok(tw_world_tick(world, dt, &budget, NULL));
    return read_diary();
}

static const char *frame(double dt) { return frame_within(dt, (tw_budget){0}); }

static void agents_are_ticked_in_spawn_order_even_after_many_have_gone(void **state) {
    tw_tree *tree = open_world_of_three();
    for (int i = 0; i < 200; i++) assert_ok(tw_agent_destroy(join(tree, "gone", 0), NULL));
    join(tree, "d", 0);
    assert_string_equal(frame(0.5), "a:0.5 b:0.5 c:0.5 d:0.5");
    size_t cursor = 0;
    for (tw_agent *next; (next = tw_world_next(world, &cursor));) note("%s", tw_agent_name(next));
    assert_diary("a b c d");
    assert_int_equal(tw_world_count(world), 4);
    assert_int_equal(tw_world_frames(world), 1);
}

static void the_worlds_board_is_each_agents_parent(void **state) {
    open_world_of_three();
    assert_ptr_equal(tw_board_parent(tw_agent_board(agent)), tw_world_board(world));
    assert_ptr_equal(tw_agent_world(agent), world);
}

static void default_seeds_come_from_the_worlds_seed_and_the_spawn_order(void **state) {
    tw_tree *tree = compile(DEF(TW_IDLE));
    double draws[3][2];
    for (int i = 0; i < 3; i++) {
        world = make_world((tw_world_def){.seed = i / 2});
        for (int j = 0; j < 2; j++) draws[i][j] = tw_agent_random(join(tree, NULL, 0));
    }
    assert_memory_equal(draws[0], draws[1], sizeof draws[0]);
    assert_true(draws[0][0] != draws[0][1]);
    assert_true(draws[2][0] != draws[0][0] && draws[2][0] != draws[0][1]);
}

static tw_status count_turn(tw_call *call, void *turns) {
    ++*(int *)turns;
    if (tw_agent_time(call->agent) > 1.05) assert_near(call->dt, 1);
    return TW_RUNNING;
}

static void agents_with_an_interval_are_spread_over_the_frames(void **state) {
    open_world();
    int turns = 0;
    tw_tree *tree = compile(DEF(TW_ACTION, .tick = count_turn, .data = &turns));
    for (int i = 0; i < 1000; i++) join(tree, NULL, 1);
    for (int frames = 1; frames <= 50; frames++) {
        int before = turns;
        frame(0.1);
        assert_in_range(turns - before, 95, 105);
        if (frames % 10 == 0) assert_in_range(turns, frames * 100, frames * 100 + 1);
    }
}

static void a_long_frame_gives_an_interval_agent_one_long_turn(void **state) {
    open_world();
    join(compile(DEF(TW_ACTION, .tick = note_turn)), "a", 1);
    assert_string_equal(frame(10), "a:10");
    assert_string_equal(frame(0.5), "");
    assert_string_equal(frame(0.5), "a:1");
}

static void a_pause_between_two_turns_is_left_out_of_the_clock(void **state) {
    open_world();
    join(compile(DEF(TW_ACTION, .tick = note_turn)), "a", 4);
    assert_string_equal(frame(0), "a:0");
    frame(1);
    tw_agent_set_paused(agent, true);
    frame(2);
    tw_agent_set_paused(agent, false);
    assert_string_equal(frame(1), "a:2");

    frame(3);
    tw_agent_set_paused(agent, true);
    assert_string_equal(frame(2), "");
    frame(2);
    tw_agent_set_paused(agent, false);
    assert_string_equal(frame(1), "a:4");
    assert_true(tw_agent_time(agent) == 6);
}

static void a_pause_under_a_budget_is_left_out_of_the_clock(void **state) {
    open_world_of_three();
    const tw_budget one = {.max_agents = 1};
    assert_string_equal(frame_within(1, one), "a:1");
    tw_agent_set_paused(agent, true);
    assert_string_equal(frame_within(10, one), "b:11");
    tw_agent_set_paused(agent, false);
    assert_string_equal(frame_within(1, one), "c:2");
}

static void a_budget_goes_on_where_it_stopped_and_loses_no_time(void **state) {
    open_world_of_three();
    const tw_budget two = {.max_agents = 2};
    assert_string_equal(frame_within(1, two), "a:1 b:1");
    assert_string_equal(frame_within(1, two), "c:2 a:1");
    assert_string_equal(frame_within(1, two), "b:2 c:1");
    assert_string_equal(frame(1), "a:2 b:1 c:1");
}

static void a_budget_of_seconds_reads_the_hosts_clock_and_ticks_at_least_one(void **state) {
    open_world_of_three();
    host.clock_step = 1;
    assert_string_equal(frame_within(1, (tw_budget){.max_seconds = 1.5}), "a:1 b:1");
    assert_string_equal(frame_within(1, (tw_budget){.max_seconds = 1e-9}), "c:2");
}

static void a_wrong_interval_budget_or_dt_is_refused(void **state) {
    tw_tree *tree = open_world_of_three();
    const double wrong[] = {-1, NAN, INFINITY};
    for (int i = 0; i < 3; i++) {
        tw_agent_def def = {.interval = wrong[i]};
        assert_int_equal(tw_world_spawn(world, tree, &def, &agent), TW_INVALID);
        assert_int_equal(tw_world_tick(world, wrong[i], NULL, NULL), TW_INVALID);
    }
    assert_int_equal(tw_world_tick(world, 1, &(tw_budget){.max_seconds = -1}, NULL), TW_INVALID);
    assert_string_equal(frame(1), "a:1 b:1 c:1");
}

static void a_sleeper_wakes_for_a_deadline_an_event_or_a_key(void **state) {
    open_world();
    join_with(NODE(TW_SEQUENCER, wait_seconds(3), plain("timer", "S"),
                   DEF(TW_WAIT_FOR, .operand = tw_event("bell", NULL)), plain("event", "S"),
                   NODE(TW_INVERTER, when(TW_WHILE, "not alarm", DEF(TW_IDLE))),
                   plain("key", "S")));
    for (int i = 0; i < 3; i++) assert_string_equal(frame(1), "");
    assert_true(tw_agent_time(agent) == 3);
    assert_string_equal(frame(1), "timer");
    for (int i = 0; i < 3; i++) assert_string_equal(frame(1), "");
    assert_ok(tw_world_send(world, tw_key_of("bell"), tw_string("ding")));
    assert_string_equal(frame(1), "event");
    for (int i = 0; i < 3; i++) assert_string_equal(frame(1), "");
    put(tw_world_board(world), "alarm", tw_boolean(true));
    assert_string_equal(frame(1), "key");
    assert_true(tw_agent_time(agent) == 12);
}

static tw_status check_punctual(tw_call *call, void *woken) {
    assert_near(tw_agent_time(call->agent), 0.1 + get(call->board, "nap").as.number);
    ++*(int *)woken;
    return TW_SUCCESS;
}

static void each_of_a_crowd_of_sleepers_wakes_in_its_own_frame(void **state) {
    open_world();
    int woken = 0;
    tw_tree *tree = compile(NODE(TW_SEQUENCER, DEF(TW_WAIT, .operand = tw_expression("nap")),
                                 DEF(TW_DO, .tick = check_punctual, .data = &woken), DEF(TW_IDLE)));
    tw_agent *crowd[600];
    for (int i = 0; i < 600; i++) {
        crowd[i] = join(tree, NULL, 0);
        put(tw_agent_board(agent), "nap", tw_float((i * 37 % 101 + 1) / 10.0));
    }
    frame(0.1);
    for (int i = 0; i < 600; i += 2) assert_ok(tw_agent_destroy(crowd[i], NULL));
    for (int i = 0; i < 101; i++) frame(0.1);
    assert_int_equal(woken, 300);
}

static void spawn_and_destroy(tw_call *call) {
    assert_ok(tw_agent_destroy(agent, NULL));
    tw_tree *tree = compile(plain("new", "R"));
    for (int i = 0; i < 100; i++) assert_ok(tw_agent_destroy(join(tree, NULL, 0), NULL));
    join(tree, NULL, 0);
    assert_ok(tw_agent_destroy(call->agent, NULL));
}

static void spawning_and_destroying_in_a_tick_are_safe(void **state) {
    open_world();
    join_with(act("a", "R"));
    join_with(plain("b", "R"));
    join_with(act("c", "R"));
    assert_string_equal(frame(1), "+a a b +c c");
    on_word("a", spawn_and_destroy);
    assert_string_equal(frame(1), "a -c:halted -a:halted b");
    assert_string_equal(frame(1), "b new");
    assert_true(tw_agent_time(agent) == 1);
}

static void the_first_error_is_reported_when_all_have_had_their_tick(void **state) {
    open_world();
    join_with(plain("a", "X"));
    join_with(plain("b", "X"));
    join_with(plain("c", "R"));
    assert_int_equal(tw_world_tick(world, 1, NULL, &error), TW_RAISED);
    assert_string_equal(error.message, "a: boom");
    assert_diary("a b c");
}

static void bury(void *data, tw_agent *failed, const tw_error *cause) {
    note("(%s)", cause->message);
    assert_ok(tw_agent_destroy(failed, NULL));
}

static void on_error_may_destroy_the_agent(void **state) {
    world = make_world((tw_world_def){.on_error = bury});
    join_with(plain("a", "X"));
    join_with(plain("b", "R"));
    assert_string_equal(frame(1), "a (a: boom) b");
    assert_string_equal(frame(1), "b");
}

static void reenter_world(tw_call *call) {
    assert_true(tw_world_busy(world));
    assert_int_equal(tw_world_tick(world, 1, NULL, NULL), TW_BUSY);
    assert_int_equal(tw_world_destroy(world, NULL), TW_BUSY);
}

static void a_world_refuses_a_tick_or_destroy_from_its_own_tick(void **state) {
    open_world();
    join_with(plain("a", "R"));
    join_with(plain("b", "R"));
    on_word("a", reenter_world);
    assert_string_equal(frame(1), "a b");
}

static void tick_world(tw_call *call) {
    assert_int_equal(tw_world_tick(world, 1, NULL, NULL), TW_BUSY);
}

static void an_agent_that_ticks_its_world_costs_only_itself_the_turn(void **state) {
    open_world();
    join_with(plain("b", "R"));
    join_with(plain("a", "R"));
    on_word("a", tick_world);
    assert_tick(TW_RUNNING, "a b");
}

static void a_paused_world_or_agent_loses_that_time(void **state) {
    open_world_of_three();
    tw_world_set_paused(world, true);
    assert_string_equal(frame(5), "");
    tw_world_set_paused(world, false);
    tw_agent_set_paused(agent, true);
    assert_string_equal(frame(5), "a:5 b:5");
    assert_string_equal(frame(5), "a:5 b:5");
    tw_agent_set_paused(agent, false);
    assert_string_equal(frame(1), "a:1 b:1 c:1");
    assert_true(tw_agent_time(agent) == 1);
}

static void destroying_a_world_stops_its_agents_and_discarding_frees_them_of_it(void **state) {
    assert_ok(tw_world_create(NULL, &world));
    join_with(act("a", "R"));
    frame(1);
    assert_ok(tw_world_destroy(world, NULL));
    assert_diary("-a:halted");

    assert_ok(tw_world_create(NULL, &world));
    join_with(wait_seconds(3));
    for (int i = 0; i < 3; i++) frame(1);
    tw_world_discard(world);
    assert_null(tw_agent_world(agent));
    assert_tick(TW_SUCCESS, "");
    assert_ok(tw_agent_destroy(agent, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(agents_are_ticked_in_spawn_order_even_after_many_have_gone),
        STAGED(the_worlds_board_is_each_agents_parent),
        STAGED(default_seeds_come_from_the_worlds_seed_and_the_spawn_order),
        STAGED(agents_with_an_interval_are_spread_over_the_frames),
        STAGED(a_long_frame_gives_an_interval_agent_one_long_turn),
        STAGED(a_pause_between_two_turns_is_left_out_of_the_clock),
        STAGED(a_pause_under_a_budget_is_left_out_of_the_clock),
        STAGED(a_budget_goes_on_where_it_stopped_and_loses_no_time),
        STAGED(a_budget_of_seconds_reads_the_hosts_clock_and_ticks_at_least_one),
        STAGED(a_wrong_interval_budget_or_dt_is_refused),
        STAGED(a_sleeper_wakes_for_a_deadline_an_event_or_a_key),
        STAGED(each_of_a_crowd_of_sleepers_wakes_in_its_own_frame),
        STAGED(spawning_and_destroying_in_a_tick_are_safe),
        STAGED(the_first_error_is_reported_when_all_have_had_their_tick),
        STAGED(on_error_may_destroy_the_agent),
        STAGED(a_world_refuses_a_tick_or_destroy_from_its_own_tick),
        STAGED(an_agent_that_ticks_its_world_costs_only_itself_the_turn),
        STAGED(a_paused_world_or_agent_loses_that_time),
        STAGED(destroying_a_world_stops_its_agents_and_discarding_frees_them_of_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
