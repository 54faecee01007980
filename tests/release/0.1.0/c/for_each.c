/* A decorator of one's own: ForEach runs its child once for each item of a list. */
#include <stdio.h>
#include <tickwood.h>

typedef struct item_list {
    const char *key;          /* where the child finds its item */
    const char *const *items; /* ends with NULL */
} item_list;

/* The place in the list is the run's state, so each agent has its own. */
static tw_status for_each_tick(tw_call *call, void *data) {
    const item_list *list = data;
    int64_t at = (int64_t)tw_to_number(tw_state(call), 0);
    if (!list->items[at]) return TW_SUCCESS;

    tw_error error;
    if (tw_board_set(call->board, tw_key_of(list->key), tw_string(list->items[at]), &error)) {
        return tw_raise(call, error.message);
    }
    tw_status status = tw_tick_child(call, 0);
    if (status != TW_SUCCESS) return status;

    /* No node is ticked twice in a tick, so the next item waits for the next one. */
    tw_set_state(call, tw_integer(at + 1));
    return list->items[at + 1] ? TW_RUNNING : TW_SUCCESS;
}

static tw_node for_each(tw_builder *builder, item_list *list, tw_node child) {
    tw_node_def def = tw_node_def_default(TW_CUSTOM);
    def.type = def.label = "ForEach";
    def.tick = for_each_tick;
    def.data = list;
    return tw_add(builder, tw_define(builder, &def), child);
}

static const char *post_of(const tw_call *call) {
    return tw_board_get(call->board, tw_key_of("post")).as.string;
}

static void walk_start(tw_call *call, void *data) {
    (void)data;
    printf("set off for the %s\n", post_of(call));
    tw_set_state(call, tw_float(tw_agent_time(call->agent) + 1));
}

static tw_status walk_tick(tw_call *call, void *data) {
    (void)data;
    return tw_agent_time(call->agent) < tw_state(call).as.number ? TW_RUNNING : TW_SUCCESS;
}

static void walk_stop(tw_call *call, void *data, tw_outcome outcome) {
    (void)data;
    printf("walk to the %s: %s\n", post_of(call), tw_outcome_name(outcome));
}

static tw_result build_patrol(item_list *route, tw_tree **tree, tw_error *error) {
    tw_builder *builder = NULL;
    tw_result result = tw_builder_create(NULL, &builder);
    if (result != TW_OK) return result;
    tw_node_def walk = tw_node_def_default(TW_ACTION);
    walk.name = "walk";
    walk.start = walk_start;
    walk.tick = walk_tick;
    walk.stop = walk_stop;
    result = tw_compile(builder, for_each(builder, route, tw_define(builder, &walk)), tree, error);
    tw_builder_destroy(builder);
    return result;
}

int main(void) {
    static const char *const posts[] = {"gate", "tower", "well", NULL};
    item_list route = {"post", posts};
    tw_tree *tree = NULL;
    tw_agent *agent = NULL;
    tw_error error = {.message = "out of memory"};
    tw_result result = build_patrol(&route, &tree, &error);
    if (result == TW_OK) result = tw_agent_create(tree, NULL, &agent);
    tw_tree_release(tree);

    tw_status status = TW_RUNNING;
    for (int turn = 1; result == TW_OK && status == TW_RUNNING; turn++) {
        result = tw_agent_tick(agent, 1, &status, &error);
        /* The engine halts the child and drops the state; ForEach needs no code for that. */
        if (turn == 3 && result == TW_OK) result = tw_agent_halt(agent, &error);
    }
    printf("patrol: %s\n", result == TW_OK ? tw_status_name(status) : error.message);
    tw_agent_destroy(agent, NULL);
    return result != TW_OK;
}
