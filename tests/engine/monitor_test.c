/* A world's monitor and census. */
#include "support/stage.h"

static tw_world *world;

static void monitor_one(tw_node root) {
    world = make_world(tw_world_def_default());
    assert_ok(tw_world_spawn(world, compile(root), NULL, &agent));
    assert_ok(tw_monitor_start(world, NULL));
}

static void play(int frames, double dt) {
    for (int frame = 0; frame < frames; frame++) (void)tw_world_tick(world, dt, NULL, NULL);
    read_diary();
}

static const char *problems(void) {
    static const char *const kinds[] = {"error", "stuck", "dithering"};
    tw_problem found[8];
    size_t count = tw_world_problems(world, found, 8);
    for (size_t i = 0; i < count; i++) {
        note("%s(%u,%u,%g)", kinds[found[i].kind], found[i].node, found[i].count, found[i].seconds);
    }
    return read_diary();
}

static void flip(int times, double dt) {
    for (int done = 0; done < times; done++) {
        set("near", 1);
        play(1, dt);
        set("near", 0);
        play(1, dt);
    }
}

static void a_leaf_is_stuck_after_one_long_run_even_asleep(void **state) {
    monitor_one(NODE(TW_SEQUENCER, wait_seconds(50), wait_seconds(INFINITY)));
    play(80, 1);
    assert_string_equal(problems(), "");
    play(5, 1);
    assert_string_equal(problems(), "stuck(2,1,34)");
    assert_near(tw_agent_running_for(agent, 0), 84);
    assert_true(tw_agent_running_for(agent, 1) < 0);
    tw_monitor_stop(world);
    assert_string_equal(problems(), "");
}

static void idling_and_short_runs_are_not_stuck(void **state) {
    monitor_one(NODE(TW_PARALLEL, DEF(TW_IDLE), NODE(TW_REPEATER, plain("a", "RRRSRRRSRRRSR"))));
    play(12, 5);
    assert_string_equal(problems(), "");
    play(7, 5);
    assert_string_equal(problems(), "stuck(3,1,30)");
}

static void quick_halts_are_dithering_at_the_deepest_node_until_they_stop(void **state) {
    tw_node chase = NODE(TW_REACTIVE_SEQUENCER, check("near > 0"), plain("chase", "R"));
    monitor_one(NODE(TW_REACTIVE_SELECTOR, chase, NODE(TW_SEQUENCER, plain("walk", "R"))));
    flip(5, 0.25);
    assert_string_equal(problems(), "");
    flip(2, 0.25);
    assert_string_equal(problems(), "dithering(3,7,3) dithering(5,6,2.5)");
    play(6, 1);
    assert_string_equal(problems(), "");
}

static void slow_halts_and_those_between_finished_runs_are_not_dithering(void **state) {
    monitor_one(when(TW_WHILE, "near > 0", plain("a", "RRRRRRRRRRRRSRRRRSRRR")));
    flip(8, 0.6);
    assert_string_equal(problems(), "");
    flip(12, 0.1);
    assert_string_equal(problems(), "");
    flip(4, 0.1);
    assert_string_equal(problems(), "dithering(0,6,1)");
}

static void errors_come_first_and_only_the_worst_are_written(void **state) {
    monitor_one(plain("a", "R"));
    play(10, 1);
    tw_agent *later = NULL, *raiser = NULL;
    assert_ok(tw_world_spawn(world, tw_agent_tree(agent), NULL, &later));
    assert_ok(tw_world_spawn(world, compile(plain("b", "XXS")), NULL, &raiser));
    play(40, 1);
    assert_string_equal(problems(), "error(0,2,38) stuck(0,1,49) stuck(0,1,39)");
    tw_problem worst;
    assert_int_equal(tw_world_problems(world, &worst, 1), 3);
    assert_ptr_equal(worst.agent, raiser);
    assert_contains(worst.message, "boom");
    assert_int_equal(tw_world_problems(world, NULL, 0), 3);
}

static void a_run_that_outlasts_a_reload_is_still_stuck(void **state) {
    monitor_one(NODE(TW_SEQUENCER, plain("a", "R")));
    play(41, 1);
    tw_tree *old = tw_agent_tree(agent);
    tw_tree *edited = compile(NODE(TW_SEQUENCER, DEF(TW_SUCCEED), plain("a", "R")));
    uint32_t nodes[2];
    assert_ok(tw_tree_match(old, edited, nodes));
    assert_int_equal(nodes[1], 2);
    assert_ok(tw_agent_reload(agent, edited, NULL));
    assert_string_equal(problems(), "stuck(2,1,40)");
}

static void a_wrong_definition_is_refused(void **state) {
    world = make_world(tw_world_def_default());
    assert_int_equal(tw_monitor_start(world, &(tw_monitor_def){NAN, 5, 6}), TW_INVALID);
    assert_int_equal(tw_monitor_start(world, &(tw_monitor_def){30, 5, 1}), TW_INVALID);
    assert_false(tw_monitor_active(world));
}

static void a_census_counts_the_agents_in_each_leaf(void **state) {
    monitor_one(NODE(TW_SEQUENCER, wait_seconds(2), DEF(TW_IDLE)));
    for (int count = 0; count < 4; count++) {
        tw_agent *other = NULL;
        assert_ok(tw_world_spawn(world, tw_agent_tree(agent), NULL, &other));
        play(1, 1);
    }
    uint32_t counts[3];
    tw_world_census(world, tw_agent_tree(agent), counts);
    assert_memory_equal(counts, ((uint32_t[]){0, 2, 3}), sizeof counts);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_leaf_is_stuck_after_one_long_run_even_asleep),
        STAGED(idling_and_short_runs_are_not_stuck),
        STAGED(quick_halts_are_dithering_at_the_deepest_node_until_they_stop),
        STAGED(slow_halts_and_those_between_finished_runs_are_not_dithering),
        STAGED(errors_come_first_and_only_the_worst_are_written),
        STAGED(a_run_that_outlasts_a_reload_is_still_stuck),
        STAGED(a_wrong_definition_is_refused),
        STAGED(a_census_counts_the_agents_in_each_leaf),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
