/* The five promises, on seeded random trees. */
#include "support/play.h"

#define EACH_SEED(seed) for (uint64_t seed = 1, last = seeds_to_try(500); seed <= last; seed++)

static void random_trees_use_every_kind(void **state) {
    int uses[TW_KIND_COUNT] = {0};
    for (uint64_t seed = 1; seed <= 500; seed++) {
        tw_tree *tree = NULL;
        assert_int_equal(random_tree(NULL, seed, &tree), TW_OK);
        tw_node_info info;
        for (uint32_t node = 0; tw_tree_node(tree, node, &info); node++) uses[info.kind]++;
        tw_tree_release(tree);
    }
    for (int kind = 0; kind < TW_KIND_COUNT; kind++) assert_true(uses[kind] >= 20);
}

static void every_start_gets_one_stop(void **state) {
    long starts = 0, wind_downs = 0;
    EACH_SEED(seed) {
        review run = play(seed, (staging){.in_world = seed % 2});
        assert_int_equal(run.starts, run.stops);
        starts += run.starts;
        wind_downs += run.wind_downs;
    }
    assert_true(starts > 5000 && wind_downs > 2000);
}

static void agents_do_not_disturb_each_other(void **state) {
    EACH_SEED(seed) {
        staging crowd = {.in_world = seed % 2, .unsociable = true};
        staging alone = {.in_world = seed % 2, .unsociable = true, .solo = true};
        if (play(seed, crowd).first_hash == play(seed, alone).first_hash) continue;
        fail_msg("seed %lu differs", (unsigned long)seed);
    }
}

static void shortcuts_change_nothing(void **state) {
    EACH_SEED(seed) assert_same_play(seed, (staging){.no_shortcuts = true}, (staging){0});
}

static void a_world_ticks_as_a_hand_does(void **state) {
    EACH_SEED(seed) {
        assert_same_play(seed, (staging){.no_shortcuts = true}, (staging){.in_world = true});
    }
}

static void sleeping_changes_nothing_under_intervals_and_budgets(void **state) {
    EACH_SEED(seed) {
        assert_same_play(seed, (staging){.in_world = true, .scheduled = true, .no_shortcuts = true},
                         (staging){.in_world = true, .scheduled = true});
    }
}

static void tracing_changes_nothing(void **state) {
    EACH_SEED(seed) {
        assert_same_play(seed, (staging){.in_world = seed % 2},
                         (staging){.in_world = seed % 2, .traced = true});
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_trees_use_every_kind),
        cmocka_unit_test(every_start_gets_one_stop),
        cmocka_unit_test(agents_do_not_disturb_each_other),
        cmocka_unit_test(shortcuts_change_nothing),
        cmocka_unit_test(a_world_ticks_as_a_hand_does),
        cmocka_unit_test(sleeping_changes_nothing_under_intervals_and_budgets),
        cmocka_unit_test(tracing_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
