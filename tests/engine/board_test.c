/* Blackboards and their parents. */
#include "support/stage.h"

#include <stdio.h>

/* A key that the tree mentions has a slot, and any other goes in a table. */
static void every_type_comes_back_as_it_was_written(void **state) {
    tw_board *board = tw_agent_board(spawn(check("slot")));
    const char *keys[] = {"slot", "other"};
    for (int i = 0; i < 2; i++) {
        assert_nil(get(board, keys[i]));
        put(board, keys[i], tw_integer(INT64_MIN));
        assert_integer(get(board, keys[i]), INT64_MIN);
        put(board, keys[i], tw_float(1));
        assert_int_equal(get(board, keys[i]).type, TW_FLOAT);
        put(board, keys[i], tw_boolean(false));
        assert_int_equal(get(board, keys[i]).type, TW_BOOLEAN);
        assert_false(get(board, keys[i]).as.boolean);
        put(board, keys[i], tw_bytes("a\0b", 3));
        assert_int_equal(get(board, keys[i]).length, 3);
        assert_memory_equal(get(board, keys[i]).as.string, "a\0b", 4);
        put(board, keys[i], tw_pointer(board));
        assert_ptr_equal(get(board, keys[i]).as.pointer, board);
        put(board, keys[i], tw_nil());
        assert_nil(get(board, keys[i]));
    }
}

static void a_swap_writes_a_key_that_has_room(void **state) {
    tw_board *board = tw_agent_board(spawn(check("slot")));
    tw_board *child = make_board(make_board(NULL));
    const tw_key keys[] = {tw_key_of("slot"), tw_key_of("other")};
    tw_payload payload;
    assert_false(tw_board_swap_integer(board, &keys[1], 1));
    assert_int_equal(tw_board_peek(board, &keys[1], &payload), TW_NIL);
    put(board, "other", tw_boolean(true));
    for (int i = 0; i < 2; i++) {
        for (int64_t number = 1; number <= 2; number++) {
            assert_true(tw_board_swap_integer(board, &keys[i], number));
            assert_integer(tw_board_get(board, keys[i]), number);
        }
        assert_true(tw_board_swap_float(board, &keys[i], 2));
        assert_int_equal(tw_board_peek(board, &keys[i], &payload), TW_FLOAT);
        assert_true(payload.number == 2);
        void *displaced = &host;
        assert_true(tw_board_swap(board, &keys[i], tw_object(&host), &displaced));
        assert_null(displaced);
        assert_false(tw_board_swap_integer(board, &keys[i], 3));
        assert_true(tw_board_swap(board, &keys[i], tw_object(board), &displaced));
        assert_ptr_equal(displaced, &host);
        assert_true(tw_board_swap(board, &keys[i], tw_nil(), &displaced));
        assert_ptr_equal(displaced, board);
    }
    assert_int_equal(host.objects, 0);
    /* A child may be waiting on its parent's key. */
    put(tw_board_parent(child), "other", tw_integer(4));
    assert_false(tw_board_swap_integer(tw_board_parent(child), &keys[1], 5));
    assert_int_equal(tw_board_peek(child, &keys[1], &payload), TW_INTEGER);
    assert_int_equal(payload.integer, 4);
}

static void keys_and_strings_are_copied(void **state) {
    tw_board *board = make_board(NULL);
    char text[] = "elm";
    put(board, text, tw_string(text));
    text[0] = 'X';
    assert_string_equal(get(board, "elm").as.string, "elm");
    put(board, "elm", get(board, "elm"));
    assert_string_equal(get(board, "elm").as.string, "elm");
}

static void keys_may_be_empty_or_hold_zero_bytes(void **state) {
    tw_board *board = make_board(NULL);
    put(board, "", tw_integer(1));
    assert_ok(tw_board_set(board, tw_key_of_bytes("a\0b", 3), tw_integer(2), NULL));
    assert_integer(tw_board_get(board, tw_key_of_bytes(NULL, 0)), 1);
    assert_integer(tw_board_get(board, tw_key_of_bytes("a\0b", 3)), 2);
    assert_nil(get(board, "a"));
}

static void an_object_is_retained_while_it_is_held(void **state) {
    tw_board *board = make_board(NULL);
    put(board, "a", tw_object(&host));
    put(board, "b", tw_object(&host));
    put(board, "c", tw_pointer(&host));
    assert_int_equal(host.objects, 2);
    put(board, "a", tw_integer(1));
    assert_int_equal(host.objects, 1);
}

static void a_value_of_no_type_is_refused(void **state) {
    const tw_value junk = {.type = 99};
    tw_board *board = tw_agent_board(spawn(check("true")));
    assert_int_equal(tw_board_set(board, tw_key_of("hp"), junk, &error), TW_INVALID);
    assert_contains(error.message, "'hp'");
    assert_nil(get(board, "hp"));
    assert_int_equal(tw_agent_send(agent, tw_key_of("hit"), junk), TW_INVALID);
}

static void stepping_gives_each_local_value_once(void **state) {
    tw_board *board = tw_agent_board(spawn(check("k0 or k1 or unset")));
    assert_ok(tw_board_set_parent(board, make_board(NULL), NULL));
    put(tw_board_parent(board), "inherited", tw_integer(-1));
    char name[16];
    for (int i = 0; i < 1000; i++) {
        (void)snprintf(name, sizeof name, "k%d", i);
        put(board, name, tw_integer(i));
        if (i % 2) put(board, name, tw_nil());
    }
    int64_t sum = 0;
    tw_key key;
    tw_value value;
    for (size_t cursor = 0; tw_board_next(board, &cursor, &key, &value);) {
        assert_integer(tw_board_get(board, key), value.as.integer);
        sum += value.as.integer + 1;
    }
    assert_int_equal(sum, 500 * 500);
}

static void keys_that_come_and_go_take_no_lasting_room(void **state) {
    tw_board *board = make_board(NULL);
    size_t before = host.bytes;
    char name[16];
    for (int i = 0; i < 10000; i++) {
        (void)snprintf(name, sizeof name, "k%d", i);
        put(board, name, tw_integer(i));
        put(board, name, tw_nil());
    }
    assert_true(host.bytes - before < 1000);
}

static void reads_fall_back_and_writes_stay_local(void **state) {
    tw_board *world = make_board(NULL);
    tw_board *own = make_board(make_board(world));
    put(world, "alarm", tw_integer(1));
    assert_integer(get(own, "alarm"), 1);
    put(own, "alarm", tw_boolean(false));
    assert_int_equal(get(own, "alarm").type, TW_BOOLEAN);
    assert_integer(get(world, "alarm"), 1);
    put(own, "alarm", tw_nil());
    assert_integer(get(own, "alarm"), 1);
    assert_ok(tw_board_set_parent(own, NULL, NULL));
    assert_nil(get(own, "alarm"));
}

static void a_board_keeps_its_parent(void **state) {
    tw_board *parent = NULL;
    assert_ok(tw_board_create(&host.host, &parent));
    put(parent, "name", tw_string("squad"));
    tw_board *child = make_board(parent);
    tw_board_release(parent);
    assert_string_equal(get(child, "name").as.string, "squad");
}

static void a_cycle_of_parents_is_refused(void **state) {
    tw_board *top = make_board(NULL);
    tw_board *bottom = make_board(make_board(top));
    assert_int_equal(tw_board_set_parent(top, top, NULL), TW_INVALID);
    assert_int_equal(tw_board_set_parent(top, bottom, &error), TW_INVALID);
    assert_contains(error.message, "cycle");
    assert_null(tw_board_parent(top));
}

static void a_chain_may_be_256_long_from_either_end(void **state) {
    tw_board *top = make_board(NULL);
    tw_board *bottom = top;
    tw_board_retain(bottom);
    for (int length = 2; length <= TW_MAX_DEPTH; length++) {
        tw_board *below = NULL;
        assert_ok(tw_board_create(&host.host, &below));
        assert_ok(tw_board_set_parent(below, bottom, NULL));
        tw_board_release(bottom);
        bottom = below;
    }
    assert_int_equal(tw_board_set_parent(make_board(NULL), bottom, NULL), TW_LIMIT);
    assert_int_equal(tw_board_set_parent(top, make_board(NULL), NULL), TW_LIMIT);
    tw_agent_def def = {.parent = bottom};
    assert_int_equal(tw_agent_create(compile(check("true")), &def, &agent), TW_LIMIT);
    tw_board_release(bottom);
}

static void a_retained_board_outlives_its_agent(void **state) {
    tw_board *board = tw_agent_board(spawn(check("hp > 0")));
    tw_board_retain(board);
    set("hp", 3);
    assert_ok(tw_agent_destroy(agent, NULL));
    assert_integer(get(board, "hp"), 3);
    put(board, "hp", tw_string("gone"));
    tw_board_release(board);
}

static void a_write_to_a_shared_board_reaches_every_agent(void **state) {
    tw_tree *tree = compile(when(TW_WHILE, "not alarm", DEF(TW_IDLE)));
    tw_agent_def def = tw_agent_def_default();
    def.board = make_board(NULL);
    tw_agent *first = spawn_with(tree, def);
    assert_tick(TW_RUNNING, "");
    spawn_with(tree, def);
    set("alarm", 1);
    agent = first;
    assert_tick(TW_FAILURE, "");
}

static void an_agent_takes_a_board_or_a_parent_but_not_both(void **state) {
    tw_agent_def def = {.board = make_board(NULL), .parent = make_board(NULL)};
    assert_int_equal(tw_agent_create(compile(check("true")), &def, &agent), TW_INVALID);
    assert_null(agent);
}

static void a_waiting_agent_sees_its_squad_change(void **state) {
    tw_board *world = make_board(NULL);
    tw_agent_def def = tw_agent_def_default();
    def.parent = make_board(world);
    tw_node fight = when(TW_WHILE, "alarm", plain("fight", "R"));
    spawn_with(compile(NODE(TW_REACTIVE_SELECTOR, fight, wait_seconds(100))), def);
    assert_tick(TW_RUNNING, "");
    assert_tick(TW_RUNNING, "");
    put(world, "alarm", tw_boolean(true));
    assert_tick(TW_RUNNING, "fight");
    assert_ok(tw_board_set_parent(def.parent, NULL, NULL));
    assert_tick(TW_RUNNING, "");
    assert_ok(tw_board_set_parent(def.parent, world, NULL));
    assert_tick(TW_RUNNING, "fight");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(every_type_comes_back_as_it_was_written),
        STAGED(a_swap_writes_a_key_that_has_room),
        STAGED(keys_and_strings_are_copied),
        STAGED(keys_may_be_empty_or_hold_zero_bytes),
        STAGED(an_object_is_retained_while_it_is_held),
        STAGED(a_value_of_no_type_is_refused),
        STAGED(stepping_gives_each_local_value_once),
        STAGED(keys_that_come_and_go_take_no_lasting_room),
        STAGED(reads_fall_back_and_writes_stay_local),
        STAGED(a_board_keeps_its_parent),
        STAGED(a_cycle_of_parents_is_refused),
        STAGED(a_chain_may_be_256_long_from_either_end),
        STAGED(a_retained_board_outlives_its_agent),
        STAGED(a_write_to_a_shared_board_reaches_every_agent),
        STAGED(an_agent_takes_a_board_or_a_parent_but_not_both),
        STAGED(a_waiting_agent_sees_its_squad_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
