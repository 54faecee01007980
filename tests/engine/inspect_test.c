/* Reading a compiled tree back. examples/c/outline.c covers the common cases. */
#include "support/host.h"

static tw_tree *compiled(tw_builder *builder, tw_node root) {
    tw_tree *tree = NULL;
    assert_int_equal(tw_compile(builder, root, &tree, NULL), TW_OK);
    tw_builder_destroy(builder);
    return tree;
}

static tw_builder *new_builder(void) {
    tw_builder *builder = NULL;
    assert_int_equal(tw_builder_create(NULL, &builder), TW_OK);
    return builder;
}

static void a_def_comes_back_with_its_operands_and_mappings(void **state) {
    tw_builder *builder = new_builder();
    tw_node_def scope = tw_node_def_default(TW_SCOPE), cooldown = tw_node_def_default(TW_COOLDOWN);
    scope.mappings = &(tw_mapping){"foe", "target"};
    scope.mapping_count = 1;
    cooldown.operand = tw_expression("rest * 2");
    cooldown.after_any = true;
    tw_node wait = tw_make_with(builder, TW_WAIT_FOR, tw_event("bell", "note"));
    tw_node cooling = tw_add(builder, tw_define(builder, &cooldown), wait);
    tw_tree *tree = compiled(builder, tw_add(builder, tw_define(builder, &scope), cooling));

    tw_node_def def;
    tw_mapping mapping;
    assert_true(tw_tree_mapping(tree, 0, 0, &mapping));
    assert_string_equal(mapping.outer, "target");
    assert_false(tw_tree_mapping(tree, 0, 1, &mapping));
    assert_true(tw_tree_def(tree, 1, &def) && def.after_any && def.fail.type == TW_OPERAND_NONE);
    assert_string_equal(def.operand.text, "rest * 2");
    assert_true(tw_tree_def(tree, 2, &def));
    assert_string_equal(def.operand.key, "note");
    assert_false(tw_tree_def(tree, 3, &def));
    tw_tree_release(tree);
}

static void a_weight_is_found_below_a_decorator_whose_test_is_no_modifier(void **state) {
    tw_builder *builder = new_builder();
    tw_node root = tw_make(builder, TW_RANDOM_SELECTOR, NULL);
    for (int i = 0; i < 5; i++) {
        tw_node leaf =
            tw_modify(builder, tw_make(builder, TW_IDLE, NULL), TW_WEIGHT, tw_constant(i));
        tw_chance_held(builder, leaf, tw_constant(0.5), tw_constant(3));
        tw_node guard = tw_make_with(builder, TW_DECORATOR, tw_expression("ready"));
        tw_add(builder, root, tw_add(builder, guard, leaf));
    }
    tw_tree *tree = compiled(builder, root);

    tw_modifier_info info;
    for (uint32_t i = 0; i < 5; i++) {
        uint32_t guard = 1 + 2 * i, leaf = guard + 1;
        assert_false(tw_tree_modifier(tree, guard, 0, &info));
        assert_true(tw_tree_modifier(tree, leaf, 0, &info) && info.modifier == TW_CHANCE);
        assert_true(info.seconds.min == 3);
        assert_true(tw_tree_modifier(tree, leaf, 1, &info) && info.modifier == TW_WEIGHT);
        assert_true(info.operand.min == i);
        assert_false(tw_tree_modifier(tree, leaf, 2, &info));
    }
    tw_tree_release(tree);
}

static void a_state_tells_where_its_ends_lead(void **state) {
    tw_builder *builder = new_builder();
    tw_node machine = tw_make(builder, TW_STATE_MACHINE, NULL);
    tw_add_state(builder, machine, "work", tw_make(builder, TW_SUCCEED, NULL), false);
    tw_add_state(builder, machine, "done", tw_make(builder, TW_SUCCEED, NULL), true);
    tw_tree *tree = compiled(builder, tw_on_success(builder, machine, "work", "done"));

    tw_state_info info;
    assert_false(tw_tree_state(tree, 0, &info));
    assert_true(tw_tree_state(tree, 1, &info) && !info.final);
    assert_true(info.on_success == 2 && info.on_failure == TW_NO_NODE);
    assert_true(tw_tree_state(tree, 2, &info) && info.final);
    assert_false(tw_tree_transition(tree, 0, 0, &(tw_transition_info){0}));
    tw_tree_release(tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_def_comes_back_with_its_operands_and_mappings),
        cmocka_unit_test(a_weight_is_found_below_a_decorator_whose_test_is_no_modifier),
        cmocka_unit_test(a_state_tells_where_its_ends_lead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
