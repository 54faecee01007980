/* Watchers. */
#include "support/stage.h"

static bool note_change(void *name, tw_board *board, tw_value now, tw_value before,
                        tw_error *fault) {
    note("%s:%g>%g", (const char *)name, tw_to_number(before, -1), tw_to_number(now, -1));
    return true;
}

static void watch(tw_board *board, tw_watch_fn fn, const void *data, tw_watcher **handle) {
    assert_ok(tw_board_watch(board, tw_key_of("hp"), fn, (void *)data, handle));
}

static void a_watcher_hears_only_changes_of_its_key(void **state) {
    tw_board *board = make_board(NULL);
    watch(board, note_change, "w", NULL);
    put(board, "hp", tw_integer(1));
    put(board, "hp", tw_integer(1));
    put(board, "mana", tw_integer(5));
    put(board, "hp", tw_integer(2));
    put(board, "hp", tw_nil());
    assert_diary("w:-1>1 w:1>2 w:2>-1");
}

static void watchers_run_in_the_order_of_registration_across_boards(void **state) {
    tw_board *parent = make_board(NULL);
    tw_board *left = make_board(parent);
    tw_board *right = make_board(parent);
    watch(right, note_change, "a", NULL);
    watch(parent, note_change, "b", NULL);
    watch(left, note_change, "c", NULL);
    watch(right, note_change, "d", NULL);
    put(parent, "hp", tw_integer(1));
    assert_diary("a:-1>1 b:-1>1 c:-1>1 d:-1>1");
}

static void a_covered_change_is_not_heard_until_it_is_uncovered(void **state) {
    tw_board *parent = make_board(NULL);
    tw_board *child = make_board(parent);
    put(child, "hp", tw_integer(1));
    watch(child, note_change, "w", NULL);
    put(parent, "hp", tw_integer(2));
    assert_diary("");
    put(child, "hp", tw_nil());
    assert_diary("w:1>2");
}

static void a_new_parent_is_heard_and_the_old_one_no_longer(void **state) {
    tw_board *former = make_board(NULL);
    tw_board *next = make_board(NULL);
    tw_board *squad = make_board(former);
    put(next, "hp", tw_integer(7));
    watch(make_board(squad), note_change, "w", NULL);
    assert_ok(tw_board_set_parent(squad, next, NULL));
    put(former, "hp", tw_integer(1));
    put(next, "hp", tw_integer(8));
    assert_diary("w:-1>7 w:7>8");
}

static void cancelling_stops_a_watcher_and_releasing_does_not(void **state) {
    tw_board *board = make_board(NULL);
    tw_watcher *cancelled = NULL;
    tw_watcher *released = NULL;
    watch(board, note_change, "cancelled", &cancelled);
    watch(board, note_change, "released", &released);
    tw_watcher_cancel(cancelled);
    tw_watcher_release(released);
    put(board, "hp", tw_integer(1));
    assert_diary("released:-1>1");
}

static bool cancel_both(void *data, tw_board *board, tw_value now, tw_value before,
                        tw_error *fault) {
    tw_watcher **handles = data;
    tw_watcher_cancel(handles[0]);
    tw_watcher_cancel(handles[1]);
    note("%s", now.as.string);
    return true;
}

static void a_watcher_may_cancel_itself_and_the_next(void **state) {
    tw_board *board = make_board(NULL);
    tw_watcher *handles[2];
    watch(board, cancel_both, handles, &handles[0]);
    watch(board, note_change, "next", &handles[1]);
    put(board, "hp", tw_string("first"));
    put(board, "hp", tw_string("second"));
    assert_diary("first");
}

static bool complain(void *data, tw_board *board, tw_value now, tw_value before, tw_error *fault) {
    strcpy(fault->message, "too low");
    return false;
}

static void a_fault_leaves_the_write_and_the_other_watchers(void **state) {
    tw_board *board = make_board(NULL);
    watch(board, complain, NULL, NULL);
    watch(board, note_change, "w", NULL);
    assert_int_equal(tw_board_set(board, tw_key_of("hp"), tw_integer(1), &error), TW_RAISED);
    assert_string_equal(error.message, "too low");
    assert_integer(get(board, "hp"), 1);
    assert_diary("w:-1>1");
}

static void a_fault_under_a_set_node_names_that_node(void **state) {
    spawn(DEF(TW_SET, .name = "hurt", .key = "hp", .value = tw_integer(1)));
    watch(tw_agent_board(agent), complain, NULL, NULL);
    assert_tick(TW_ERROR, "");
    assert_string_equal(error.message, "hurt: too low");
}

static bool count_up(void *data, tw_board *board, tw_value now, tw_value before, tw_error *fault) {
    return tw_board_set(board, tw_key_of("hp"), tw_integer(now.as.integer + 1), fault) == TW_OK;
}

static void a_watcher_that_sets_itself_off_for_ever_is_an_error(void **state) {
    tw_board *board = make_board(NULL);
    watch(board, count_up, NULL, NULL);
    assert_int_equal(tw_board_set(board, tw_key_of("hp"), tw_integer(0), &error), TW_RAISED);
    assert_contains(error.message, "'hp'");
}

static bool destroy_agent(void *data, tw_board *board, tw_value now, tw_value before,
                          tw_error *fault) {
    assert_ok(tw_agent_destroy(agent, NULL));
    note("%s", now.as.string);
    return true;
}

static void destroying_an_agent_stops_the_watchers_on_its_board(void **state) {
    tw_board *board = tw_agent_board(spawn(check("hp")));
    tw_watcher *handle = NULL;
    watch(board, destroy_agent, NULL, NULL);
    watch(board, note_change, "late", &handle);
    put(board, "hp", tw_string("dead"));
    assert_diary("dead");
    tw_watcher_cancel(handle);
}

static void a_watcher_needs_a_function(void **state) {
    assert_int_equal(tw_board_watch(make_board(NULL), tw_key_of("hp"), NULL, NULL, NULL),
                     TW_INVALID);
}

static bool clamp(void *data, tw_board *board, tw_value now, tw_value before, tw_error *fault) {
    if (now.as.integer > 10) put(board, "hp", tw_integer(10));
    return true;
}

static void a_later_watcher_hears_the_value_that_an_earlier_one_left(void **state) {
    tw_board *board = make_board(NULL);
    watch(board, clamp, NULL, NULL);
    watch(board, note_change, "w", NULL);
    put(board, "hp", tw_integer(99));
    assert_diary("w:-1>10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_watcher_hears_only_changes_of_its_key),
        STAGED(watchers_run_in_the_order_of_registration_across_boards),
        STAGED(a_covered_change_is_not_heard_until_it_is_uncovered),
        STAGED(a_new_parent_is_heard_and_the_old_one_no_longer),
        STAGED(cancelling_stops_a_watcher_and_releasing_does_not),
        STAGED(a_watcher_may_cancel_itself_and_the_next),
        STAGED(a_fault_leaves_the_write_and_the_other_watchers),
        STAGED(a_fault_under_a_set_node_names_that_node),
        STAGED(a_watcher_that_sets_itself_off_for_ever_is_an_error),
        STAGED(destroying_an_agent_stops_the_watchers_on_its_board),
        STAGED(a_watcher_needs_a_function),
        STAGED(a_later_watcher_hears_the_value_that_an_earlier_one_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
