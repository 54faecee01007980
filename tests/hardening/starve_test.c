/* The engine with each allocation failing in turn. */
#include "support/play.h"
#include "support/stage.h"

/* A play goes on with what it has, and checks its promises and its leaks as ever. */
static void a_game_survives_the_failure_of_any_allocation(void **state) {
    for (uint64_t seed = 1, last = seeds_to_try(12); seed <= last; seed++) {
        staging how = {.in_world = seed % 4 != 0, .scheduled = seed % 2, .traced = seed % 3 == 0};
        long requests = play(seed, how).requests;
        assert_true(requests > 20);
        for (how.refuse_at = 1; how.refuse_at <= requests; how.refuse_at++) {
            how.keep_failing = how.refuse_at % 2 == (long)(seed % 2);
            review run = play(seed, how);
            assert_true(run.requests >= how.refuse_at);
            assert_int_equal(run.starts, run.stops);
        }
    }
}

/* Calls `attempt` with its first request refused, then its second, until it needs no more. */
static void starve(tw_result (*attempt)(void), void (*assert_unchanged)(void)) {
    for (long nth = 1;; nth++) {
        host.refuse_at = host.requests + nth;
        tw_result result = attempt();
        bool refused = test_host_refused(&host);
        host.refuse_at = 0;
        assert_int_equal(result, refused ? TW_NO_MEMORY : TW_OK);
        if (!refused) {
            assert_true(nth > 1);
            return;
        }
        assert_unchanged();
    }
}

static uint64_t tree_seed;
static size_t bytes_before;

static tw_result build_a_tree(void) {
    tw_tree *tree = NULL;
    tw_result result = random_tree(&host.host, tree_seed, &tree);
    tw_tree_release(tree);
    return result;
}

static void assert_nothing_kept(void) { assert_int_equal(host.bytes, bytes_before); }

static void building_a_tree_reports_every_failure_and_keeps_nothing(void **state) {
    bytes_before = host.bytes;
    for (tree_seed = 1; tree_seed <= 100; tree_seed++) starve(build_a_tree, assert_nothing_kept);
}

static tw_world *world;
static tw_tree *crowd_tree;
static uint32_t count_before;

static tw_result join_world(void) {
    const tw_agent_def def = {.name = "named", .interval = 0.5};
    return tw_world_spawn(world, crowd_tree, &def, &agent);
}

static void assert_no_one_joined(void) {
    assert_null(agent);
    assert_int_equal(tw_world_count(world), count_before);
    assert_int_equal(host.forgotten, 0);
    assert_ok(tw_world_tick(world, 1, NULL, NULL));
}

static tw_result send_to_all(void) {
    return tw_world_send(world, tw_key_of("bell"), tw_object(&host));
}

static void assert_no_one_hears(void) {
    assert_ok(tw_world_tick(world, 1, NULL, NULL));
    assert_diary("");
}

static void a_failed_spawn_or_send_leaves_the_world_as_it_was(void **state) {
    world = make_world(tw_world_def_default());
    tw_node listen = DEF(TW_RECEIVED, .operand = tw_event("bell", NULL));
    crowd_tree = compile(NODE(TW_SCOPE, NODE(TW_SEQUENCER, listen, plain("heard", "S"))));
    for (count_before = 0; count_before < 3; count_before++)
        starve(join_world, assert_no_one_joined);
    starve(send_to_all, assert_no_one_hears);
    assert_ok(tw_world_tick(world, 1, NULL, NULL));
    assert_diary("heard heard heard");
}

static tw_board *board;

static tw_result write_new_key(void) {
    return tw_board_set(board, tw_key_of("new"), tw_string("text"), &error);
}

static tw_result overwrite_key(void) {
    return tw_board_set(board, tw_key_of("old"), tw_object(&host), &error);
}

static void assert_old_key_stands(void) {
    assert_string_equal(error.message, "out of memory");
    assert_integer(get(board, "old"), 1);
}

static void assert_no_new_key(void) {
    assert_old_key_stands();
    assert_nil(get(board, "new"));
}

static void a_failed_write_leaves_the_board_as_it_was(void **state) {
    board = make_board(NULL);
    put(board, "old", tw_integer(1));
    put(board, "second", tw_integer(2));
    put(board, "third", tw_integer(3));
    starve(write_new_key, assert_no_new_key);
    starve(overwrite_key, assert_old_key_stands);
}

static void a_node_that_cannot_write_fails_its_tick_and_not_the_next(void **state) {
    spawn(NODE(TW_PARALLEL, act("a", "R"),
               DEF(TW_SET, .name = "arm", .key = "weapon", .value = tw_object(&host))));
    host.refuse_at = host.requests + 1;
    assert_tick(TW_ERROR, "+a a -a:halted");
    assert_int_equal(error.code, TW_NO_MEMORY);
    assert_string_equal(error.message, "arm: out of memory");
    assert_tick(TW_RUNNING, "+a a");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_game_survives_the_failure_of_any_allocation),
        STAGED(building_a_tree_reports_every_failure_and_keeps_nothing),
        STAGED(a_failed_spawn_or_send_leaves_the_world_as_it_was),
        STAGED(a_failed_write_leaves_the_board_as_it_was),
        STAGED(a_node_that_cannot_write_fails_its_tick_and_not_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
