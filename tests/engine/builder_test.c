/* The builder's errors and limits, and a compiled tree's names. */
#include "support/stage.h"

/* Starts the builder afresh afterwards, since it remembers its first failure. */
static void assert_refused(tw_node root, tw_result code, const char *part) {
    tw_tree *tree = NULL;
    assert_int_equal(tw_compile(builder, root, &tree, NULL), code);
    assert_int_equal(tw_compile(builder, root, &tree, &error), code);
    assert_null(tree);
    assert_contains(error.message, part);
    tw_builder_destroy(builder);
    assert_ok(tw_builder_create(&host.host, &builder));
}

static tw_node named(tw_kind kind, const char *name) { return tw_make(builder, kind, name); }

static void a_wrong_shape_is_refused_by_name(void **state) {
    assert_refused(ADD(named(TW_IDLE, "nap"), DEF(TW_FAIL)), TW_INVALID, "nap is a leaf");
    assert_refused(named(TW_INVERTER, "not"), TW_INVALID, "not has no child");
    assert_refused(NODE(TW_INVERTER, DEF(TW_FAIL), DEF(TW_FAIL)), TW_INVALID, "takes one child");
    assert_refused(NODE(TW_STATE_MACHINE, DEF(TW_FAIL)), TW_INVALID, "tw_add_state");
    assert_refused(DEF(TW_STATE_MACHINE), TW_INVALID, "has no states");
    assert_refused(7, TW_INVALID, "7 is not a node");
    assert_refused(tw_add(builder, DEF(TW_SELECTOR), 7), TW_INVALID, "7 is not a node");
}

static void a_cycle_is_refused(void **state) {
    tw_node outer = named(TW_SEQUENCER, "outer");
    assert_refused(ADD(outer, NODE(TW_SELECTOR, outer)), TW_INVALID, "outer is inside itself");
    assert_int_equal(error.node, outer);
}

static void a_def_that_lacks_something_is_refused(void **state) {
    assert_refused(DEF(TW_ACTION), TW_INVALID, "Action needs a tick function");
    assert_refused(DEF(TW_CUSTOM), TW_INVALID, "needs a tick function");
    assert_refused(DEF(TW_SET), TW_INVALID, "needs the key");
    assert_refused(DEF(TW_WAIT), TW_INVALID, "needs seconds");
    assert_refused(DEF(TW_WAIT_FOR), TW_INVALID, "needs an event");
    assert_refused(DEF(TW_SCOPE, .mapping_count = 1), TW_INVALID, "mapping 0");
    assert_refused(DEF(TW_KIND_COUNT), TW_INVALID, "unknown kind");
    assert_refused(DEF(TW_SET, .key = "hp", .value = {.type = 99}), TW_INVALID, "needs a value");
}

static void a_number_out_of_range_is_refused(void **state) {
    assert_refused(wait_seconds(-1), TW_INVALID, "0 or more, not -1");
    assert_refused(wait_seconds(NAN), TW_INVALID, "0 or more");
    assert_refused(DEF(TW_WAIT, .operand = tw_range(2, 1)), TW_INVALID, "min <= max");
    assert_refused(wrap(TW_RETRY, 1.5, DEF(TW_FAIL)), TW_INVALID, "whole number");
    assert_refused(tw_modify(builder, DEF(TW_FAIL), TW_CHANCE, tw_constant(40)), TW_INVALID,
                   "from 0 to 1, not 40");
    assert_refused(tw_modify(builder, DEF(TW_FAIL), TW_WEIGHT, tw_constant(INFINITY)), TW_INVALID,
                   "finite weight");
    assert_refused(tw_modify(builder, DEF(TW_FAIL), TW_WHEN, tw_constant(1)), TW_INVALID, "a test");
}

static void a_syntax_error_has_its_column(void **state) {
    assert_refused(check("hp > > 3"), TW_INVALID, "Check");
    assert_int_equal(error.column, 6);
    assert_int_equal(tw_expression_check(&host.host, "hp > > 3", 8, &error), TW_INVALID);
    assert_int_equal(error.column, 6);
    assert_ok(tw_expression_check(&host.host, "hp > > 3", 2, NULL));
}

static void a_wrong_state_is_refused_with_the_right_ones(void **state) {
    tw_node machine = tw_add_state(builder, DEF(TW_STATE_MACHINE), "day", DEF(TW_IDLE), false);
    assert_refused(tw_on_success(builder, machine, "day", "nite"), TW_INVALID,
                   "no state named 'nite'; its states are 'day'");
    machine = tw_add_state(builder, DEF(TW_STATE_MACHINE), "day", DEF(TW_IDLE), false);
    assert_refused(tw_add_state(builder, machine, "day", DEF(TW_IDLE), false), TW_INVALID,
                   "two states named 'day'");
    assert_refused(tw_on_failure(builder, DEF(TW_STATE_MACHINE), "a", "*"), TW_INVALID, "`from`");
}

static void the_first_failure_is_the_one_kept(void **state) {
    assert_null(tw_builder_error(builder));
    assert_int_equal(wait_seconds(-1), TW_NO_NODE);
    assert_int_equal(DEF(TW_ACTION), TW_NO_NODE);
    assert_contains(tw_builder_error(builder)->message, "Wait");
}

static tw_node nest(tw_node node, int levels) {
    while (levels--) node = NODE(TW_SEQUENCER, node);
    return node;
}

static void a_tree_may_be_256_deep(void **state) {
    spawn(nest(act("a", "R"), TW_MAX_DEPTH - 1));
    assert_tick(TW_RUNNING, "+a a");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_diary("-a:halted");
    assert_refused(nest(DEF(TW_IDLE), TW_MAX_DEPTH), TW_LIMIT, "256 deep");
    assert_refused(nest(DEF(TW_IDLE), 100000), TW_LIMIT, "256 deep");
}

static void a_shared_subtree_counts_at_its_deepest_place(void **state) {
    tw_node shared = nest(DEF(TW_IDLE), 200);
    assert_refused(NODE(TW_SEQUENCER, shared, nest(shared, 100)), TW_LIMIT, "256 deep");
}

static void a_doubling_subtree_is_refused_before_it_is_expanded(void **state) {
    tw_node node = DEF(TW_SUCCEED);
    for (int level = 0; level < 200; level++) node = NODE(TW_SEQUENCER, node, node);
    host.refuse_at = host.requests + 10;
    host.keep_failing = true;
    assert_int_equal(tw_compile(builder, node, &(tw_tree *){NULL}, &error), TW_LIMIT);
    assert_contains(error.message, "1,000,000 nodes");
}

static void a_doubling_subtree_with_many_modifiers_is_refused_too(void **state) {
    tw_node node = DEF(TW_SUCCEED);
    for (int i = 0; i < 1000; i++) when(TW_WHEN, "ready", node);
    for (int level = 0; level < 15; level++) node = NODE(TW_SEQUENCER, node, node);
    assert_refused(node, TW_LIMIT, "8,000,000 modifiers");
}

static void a_tree_may_have_a_million_nodes(void **state) {
    tw_node row = DEF(TW_SEQUENCER);
    tw_node root = DEF(TW_SEQUENCER);
    tw_node leaf = DEF(TW_SUCCEED);
    for (int i = 0; i < 1000; i++) ADD(row, leaf);
    for (int i = 0; i < 999; i++) ADD(root, row);
    spawn(root);
    assert_int_equal(tw_tree_size(tw_agent_tree(agent)), TW_MAX_NODES);
    assert_tick(TW_SUCCESS, "");
    assert_refused(ADD(root, leaf), TW_LIMIT, "1,000,000 nodes");
}

static void later_edits_leave_a_compiled_tree_alone(void **state) {
    char name[] = "root";
    tw_node root = ADD(named(TW_SEQUENCER, name), plain("a", "S"));
    name[0] = 'X';
    spawn(root);
    ADD(root, plain("b", "F"));
    assert_tick(TW_SUCCESS, "a");
    assert_int_equal(status_of("root"), TW_SUCCESS);
    spawn(root);
    assert_tick(TW_FAILURE, "a b");
}

static tw_tree *compile_guard(void) {
    tw_node swing = named(TW_IDLE, "swing");
    tw_node fight = ADD(named(TW_SEQUENCER, "fight"), NODE(TW_INVERTER, swing));
    return compile(ADD(named(TW_SELECTOR, "guard"), fight, ADD(named(TW_RACE, "train"), swing)));
}

static void nodes_are_numbered_before_their_children(void **state) {
    tw_tree *tree = compile_guard();
    tw_node_info info;
    for (uint32_t node = 0; tw_tree_node(tree, node, &info); node++) {
        note("%s<%d,%u", info.label, (int)info.parent, info.end);
    }
    assert_diary("guard<-1,6 fight<0,4 Inverter<1,4 swing<2,4 train<0,6 swing<4,6");
}

static void a_path_skips_unnamed_ancestors_and_is_cut_to_fit(void **state) {
    tw_tree *tree = compile_guard();
    for (size_t size = 1; size <= 20; size++) {
        char path[24];
        memset(path, '#', sizeof path);
        assert_int_equal(tw_tree_path(tree, 3, path, size), 17);
        assert_int_equal(strlen(path), size <= 17 ? size - 1 : 17);
        assert_memory_equal(path, "guard/fight/swing", strlen(path));
        assert_int_equal(path[size], '#');
    }
    assert_int_equal(tw_tree_path(tree, 3, NULL, 0), 17);
}

static void a_name_that_finds_no_one_node_lists_the_candidates(void **state) {
    tw_tree *tree = compile_guard();
    uint32_t node = 0;
    assert_ok(tw_tree_find(tree, "train/swing", &node, NULL));
    assert_int_equal(node, 5);
    assert_int_equal(tw_tree_find(tree, "swing", &node, &error), TW_AMBIGUOUS);
    assert_contains(error.message, "guard/fight/swing, guard/train/swing");
    assert_int_equal(tw_tree_find(tree, "ight", &node, &error), TW_NOT_FOUND);
    assert_contains(error.message, "guard/fight");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_wrong_shape_is_refused_by_name),
        STAGED(a_cycle_is_refused),
        STAGED(a_def_that_lacks_something_is_refused),
        STAGED(a_number_out_of_range_is_refused),
        STAGED(a_syntax_error_has_its_column),
        STAGED(a_wrong_state_is_refused_with_the_right_ones),
        STAGED(the_first_failure_is_the_one_kept),
        STAGED(a_tree_may_be_256_deep),
        STAGED(a_shared_subtree_counts_at_its_deepest_place),
        STAGED(a_doubling_subtree_is_refused_before_it_is_expanded),
        STAGED(a_doubling_subtree_with_many_modifiers_is_refused_too),
        STAGED(a_tree_may_have_a_million_nodes),
        STAGED(later_edits_leave_a_compiled_tree_alone),
        STAGED(nodes_are_numbered_before_their_children),
        STAGED(a_path_skips_unnamed_ancestors_and_is_cut_to_fit),
        STAGED(a_name_that_finds_no_one_node_lists_the_candidates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
