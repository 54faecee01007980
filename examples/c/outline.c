/* Draws a running agent's tree from C, and says what held a branch back. */
#include <stdio.h>
#include <tickwood.h>

static void print_operand(tw_operand operand) {
    switch (operand.type) {
    case TW_OPERAND_NONE: break;
    case TW_OPERAND_CONSTANT: printf("(%g)", operand.min); break;
    case TW_OPERAND_RANGE: printf("(%g to %g)", operand.min, operand.max); break;
    case TW_OPERAND_ALL: printf("(all)"); break;
    default: printf("(%s)", operand.text ? operand.text : "a function"); break;
    }
}

static const char *label_of(const tw_tree *tree, uint32_t node) {
    tw_node_info info;
    return tw_tree_node(tree, node, &info) ? info.label : "any state";
}

static void draw(const tw_agent *agent, uint32_t node, int depth) {
    const tw_tree *tree = tw_agent_tree(agent);
    tw_node_info info;
    tw_node_def def;
    if (!tw_tree_node(tree, node, &info) || !tw_tree_def(tree, node, &def)) return;
    printf("%*s%s", 2 * depth, "", tw_kind_name(info.kind));
    print_operand(def.operand);
    if (info.name) printf(" \"%s\"", info.name);

    tw_modifier_info modifier;
    for (uint32_t i = 0; tw_tree_modifier(tree, node, i, &modifier); i++) {
        printf(" :%s", tw_modifier_name(modifier.modifier));
        print_operand(modifier.operand);
    }
    printf(" [%s]\n", tw_status_name(tw_agent_status(agent, node)));

    tw_transition_info rule;
    for (uint32_t i = 0; tw_tree_transition(tree, node, i, &rule); i++) {
        printf("%*s  %s -> %s ", 2 * depth, "", label_of(tree, rule.from), label_of(tree, rule.to));
        print_operand(rule.test);
        printf("\n");
    }
    tw_node_info child;
    for (uint32_t at = node + 1; at < info.end && tw_tree_node(tree, at, &child); at = child.end) {
        draw(agent, at, depth + 1);
    }
}

static void explain(const tw_agent *agent) {
    const tw_tree *tree = tw_agent_tree(agent);
    tw_record record;
    tw_modifier_info modifier;
    for (uint64_t cursor = 0; tw_trace_next(agent, &cursor, &record);) {
        if (record.type != TW_RECORD_BLOCKED) continue;
        if (!tw_tree_modifier(tree, record.node, record.detail, &modifier)) continue;
        printf("%s was held back by %s", label_of(tree, record.node),
               tw_modifier_name(modifier.modifier));
        print_operand(modifier.operand);
        printf("\n");
    }
}

static tw_node describe_guard(tw_builder *builder) {
    tw_node moods = tw_make(builder, TW_STATE_MACHINE, "moods");
    tw_add_state(builder, moods, "calm", tw_make_with(builder, TW_WAIT, tw_range(1, 2)), false);
    tw_add_state(builder, moods, "alert", tw_make_with(builder, TW_WAIT, tw_constant(5)), false);
    tw_add_transition(builder, moods, "*", "alert", tw_event("noise", NULL));

    tw_node flee = tw_make(builder, TW_IDLE, "flee");
    tw_modify(builder, flee, TW_PRIORITY, tw_constant(2));
    tw_modify(builder, flee, TW_WHEN, tw_expression("wounded"));
    tw_node guard = tw_make(builder, TW_PRIORITY_SELECTOR, "guard");
    return tw_add(builder, tw_add(builder, guard, moods), flee);
}

int main(void) {
    tw_builder *builder = NULL;
    tw_tree *tree = NULL;
    tw_agent *agent = NULL;
    tw_result result = tw_builder_create(NULL, &builder);
    if (result == TW_OK) result = tw_compile(builder, describe_guard(builder), &tree, NULL);
    if (result == TW_OK) result = tw_agent_create(tree, NULL, &agent);
    if (result == TW_OK) result = tw_trace_start(agent, NULL);
    if (result == TW_OK) result = tw_agent_tick(agent, 0.1, NULL, NULL);
    if (result == TW_OK) {
        draw(agent, 0, 0);
        explain(agent);
    }
    tw_agent_destroy(agent, NULL);
    tw_tree_release(tree);
    tw_builder_destroy(builder);
    return result != TW_OK;
}
