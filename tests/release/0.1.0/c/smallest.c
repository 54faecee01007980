/* A guard that patrols until it is hurt, and then flees. */
#include <stdio.h>
#include <tickwood.h>

static tw_status say(tw_call *call, void *words) {
    printf("%s %s\n", (const char *)call->actor, (const char *)words);
    return TW_RUNNING;
}

int main(void) {
    tw_builder *builder = NULL;
    if (tw_builder_create(NULL, &builder) != TW_OK) return 1;
    tw_node guard = tw_make(builder, TW_REACTIVE_SELECTOR, "guard");
    tw_node flee = tw_leaf(builder, TW_ACTION, "flee", say, "flees");
    tw_add(builder, guard, tw_modify(builder, flee, TW_WHILE, tw_expression("hp < 25")));
    tw_add(builder, guard, tw_leaf(builder, TW_ACTION, "patrol", say, "patrols"));

    tw_tree *tree = NULL;
    tw_error error = {.message = "out of memory"};
    tw_result result = tw_compile(builder, guard, &tree, &error);
    tw_builder_destroy(builder);

    tw_agent *agent = NULL;
    tw_agent_def def = tw_agent_def_default();
    def.actor = "Ada";
    if (result == TW_OK) result = tw_agent_create(tree, &def, &agent);
    tw_tree_release(tree);

    for (int hp = 60; hp > 0 && result == TW_OK; hp -= 20) {
        result = tw_board_set(tw_agent_board(agent), tw_key_of("hp"), tw_integer(hp), &error);
        if (result == TW_OK) result = tw_agent_tick(agent, 1.0 / 60, NULL, &error);
    }
    if (result != TW_OK) fprintf(stderr, "%s\n", error.message);
    tw_agent_destroy(agent, NULL);
    return result != TW_OK;
}
