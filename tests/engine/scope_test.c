/* Scopes. */
#include "support/stage.h"

static tw_node scope(const char *inner, const char *outer, tw_unmapped unmapped, tw_node child) {
    const tw_mapping mapping = {inner, outer};
    return ADD(DEF(TW_SCOPE, .mappings = &mapping, .mapping_count = 1, .unmapped = unmapped),
               child);
}

static tw_node assign(const char *key, const char *source) {
    return DEF(TW_COMPUTE, .key = key, .operand = tw_expression(source));
}

static tw_status note_p(tw_call *call, void *data) {
    note("%g", tw_to_number(get(call->board, "p"), -1));
    return TW_SUCCESS;
}

static void sibling_scopes_each_read_their_own_key(void **state) {
    tw_node reader = DEF(TW_DO, .tick = note_p);
    spawn(NODE(TW_SEQUENCER, scope("p", "x", TW_UNMAPPED_PRIVATE, reader),
               scope("p", "y", TW_UNMAPPED_PRIVATE, reader), reader));
    set("x", 1);
    set("y", 2);
    assert_tick(TW_SUCCESS, "1 2 -1");
}

static void nested_scopes_read_and_write_the_root_key(void **state) {
    tw_node inner = scope("p", "q", TW_UNMAPPED_PRIVATE, assign("p", "p + 1"));
    spawn(scope("r", "x", TW_UNMAPPED_PRIVATE, scope("q", "r", TW_UNMAPPED_PRIVATE, inner)));
    set("x", 1);
    assert_tick(TW_SUCCESS, "");
    assert_integer(get(tw_agent_board(agent), "x"), 2);
    assert_integer(get(tw_agent_scope(agent, 2), "p"), 2);
    assert_null(tw_agent_scope(agent, 3));
}

static tw_board *run_copying_scope(tw_unmapped unmapped) {
    tw_agent_def def = tw_agent_def_default();
    def.parent = make_board(NULL);
    put(def.parent, "x", tw_integer(1));
    tw_node copy = NODE(TW_SEQUENCER, assign("y", "x"), assign("_z", "5"));
    spawn_with(compile(scope("p", "q", unmapped, copy)), def);
    set("x", 2);
    assert_tick(TW_SUCCESS, "");
    assert_nil(get(tw_agent_board(agent), "_z"));
    return tw_agent_scope(agent, 0);
}

static void a_private_scope_sees_only_the_parents_of_the_agent(void **state) {
    assert_integer(get(run_copying_scope(TW_UNMAPPED_PRIVATE), "y"), 1);
    assert_nil(get(tw_agent_board(agent), "y"));
}

static void an_inheriting_scope_reads_outward_and_writes_inward(void **state) {
    assert_integer(get(run_copying_scope(TW_UNMAPPED_INHERIT), "y"), 2);
    assert_nil(get(tw_agent_board(agent), "y"));
}

static void a_sharing_scope_keeps_only_underscored_keys(void **state) {
    assert_integer(get(run_copying_scope(TW_UNMAPPED_SHARE), "_z"), 5);
    assert_integer(get(tw_agent_board(agent), "y"), 2);
}

static void stop_noting_p(tw_call *call, void *data, tw_outcome outcome) { note_p(call, data); }

static void a_halt_from_outside_gives_the_stop_its_own_scope(void **state) {
    spawn(scope("p", "x", TW_UNMAPPED_PRIVATE, DEF(TW_ACTION, .stop = stop_noting_p)));
    set("x", 4);
    assert_tick(TW_RUNNING, "");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_diary("4");
}

static bool note_now(void *data, tw_board *board, tw_value now, tw_value before, tw_error *fault) {
    note("%g", tw_to_number(now, -1));
    return true;
}

static void a_watcher_in_a_scope_hears_its_mapped_key(void **state) {
    spawn(scope("p", "x", TW_UNMAPPED_PRIVATE, check("p")));
    assert_ok(tw_board_watch(tw_agent_scope(agent, 0), tw_key_of("p"), note_now, NULL, NULL));
    set("p", 1);
    set("x", 2);
    put(tw_agent_scope(agent, 0), "p", tw_integer(3));
    assert_diary("2 3");
}

static void stepping_through_a_scope_includes_its_mapped_keys(void **state) {
    tw_board *inner = tw_agent_scope(spawn(scope("p", "x", TW_UNMAPPED_PRIVATE, check("p"))), 0);
    set("x", 1);
    tw_key key;
    tw_value value;
    for (size_t cursor = 0; tw_board_next(inner, &cursor, &key, &value);) {
        note("%s=%g", key.name, tw_to_number(value, -1));
    }
    assert_diary("p=1");
}

static void a_scope_is_neither_a_parent_nor_an_agents_board(void **state) {
    tw_board *inner = tw_agent_scope(spawn(scope("p", "x", TW_UNMAPPED_PRIVATE, check("p"))), 0);
    assert_int_equal(tw_board_set_parent(inner, make_board(NULL), NULL), TW_INVALID);
    assert_int_equal(tw_board_set_parent(make_board(NULL), inner, NULL), TW_INVALID);
    tw_agent *other = NULL;
    assert_int_equal(tw_agent_create(tw_agent_tree(agent), &(tw_agent_def){.board = inner}, &other),
                     TW_INVALID);
}

static void a_retained_scope_outlives_its_agent(void **state) {
    tw_board *inner = tw_agent_scope(spawn(scope("p", "x", TW_UNMAPPED_PRIVATE, check("p"))), 0);
    tw_board_retain(inner);
    assert_ok(tw_agent_destroy(agent, NULL));
    put(inner, "p", tw_integer(1));
    assert_integer(get(inner, "p"), 1);
    tw_board_release(inner);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(sibling_scopes_each_read_their_own_key),
        STAGED(nested_scopes_read_and_write_the_root_key),
        STAGED(a_private_scope_sees_only_the_parents_of_the_agent),
        STAGED(an_inheriting_scope_reads_outward_and_writes_inward),
        STAGED(a_sharing_scope_keeps_only_underscored_keys),
        STAGED(a_halt_from_outside_gives_the_stop_its_own_scope),
        STAGED(a_watcher_in_a_scope_hears_its_mapped_key),
        STAGED(stepping_through_a_scope_includes_its_mapped_keys),
        STAGED(a_scope_is_neither_a_parent_nor_an_agents_board),
        STAGED(a_retained_scope_outlives_its_agent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
