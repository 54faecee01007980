/* Works out, when a tree is compiled, how the walk gets through its chains. */
#include "shortcuts/chain.h"

/* Fills in a node's route, and its children's `moves_on`. */
static void choose_route(twi_node *node) {
    const twi_kind *row = node->spec->row;
    twi_route route = row->route ? row->route(node) : TWI_ROUTE_GENERAL;
    bool chain = route >= TWI_ROUTE_REACTIVE;
    bool unusual = node->detail->gate_count || (chain && node->size == 1);
    node->route = (uint8_t)(unusual ? TWI_ROUTE_GENERAL : route);
    node->resumes = route == TWI_ROUTE_RESUMING;
    if (!chain) return;

    uint32_t moves_on = 1U << TW_SUCCESS;
    if (row->selects) moves_on = 1U << TWI_REFUSAL | node->spec->fallback << TW_FAILURE;
    for (twi_node *child = node + 1; child < node->next; child += child->size) {
        if (child->next < node->next) child->moves_on = moves_on;
    }
}

/* Completes a jump that arrives at `node`, unless no plain leaf is the first thing there. */
static void descend_to_leaf(const twi_node *node, twi_jump *jump) {
    bool guarded = false;
    for (; node->route >= TWI_ROUTE_REACTIVE; node++) {
        /* If one further in is open, so is this one. */
        if (node->resumes && !guarded) jump->enters = node->index;
        guarded |= node->resumes;
    }
    if (node->route == TWI_ROUTE_LEAF) jump->to = node;
}

static twi_jump find_jump(const twi_node *leaf, tw_status answer, const twi_node *nowhere) {
    twi_jump jump = {nowhere, leaf->index, leaf->index, TW_NO_NODE};
    if (leaf->kind == TW_DO && answer != TW_SUCCESS) return jump;
    const twi_node *last = leaf;
    if (!(leaf->moves_on >> answer & 1) && leaf->parent &&
        leaf->parent->route >= TWI_ROUTE_REACTIVE) {
        last = leaf->parent;
    }
    jump.closes = last->index;
    if (last->moves_on >> answer & 1) descend_to_leaf(last->next, &jump);
    if (jump.to == nowhere) return jump;
    const twi_node *entered = leaf + (jump.enters - leaf->index);
    jump.needs_closed = entered == leaf ? jump.to->index : entered->index + entered->size;
    return jump;
}

static void link_chains(tw_tree *tree) {
    const twi_node *root = tree->nodes;
    for (twi_node *node = tree->nodes; node < root->next; node++) choose_route(node);
    for (twi_node *node = tree->nodes; node < root->next; node++) {
        const twi_node *parent = node->parent;
        node->chained =
            parent && parent->route >= TWI_ROUTE_REACTIVE && (parent == root || parent->chained);
        if (node->route != TWI_ROUTE_LEAF) continue;
        node->jumps[0] = find_jump(node, TW_SUCCESS, root->next);
        node->jumps[1] = find_jump(node, TW_FAILURE, root->next);
    }
    tree->end = root->next;
    twi_jump entry = {.enters = TW_NO_NODE};
    if (root->route >= TWI_ROUTE_REACTIVE) descend_to_leaf(root, &entry);
    tree->entry = entry.enters == TW_NO_NODE ? entry.to : NULL;
}

tw_result tw_compile(tw_builder *builder, tw_node root, tw_tree **tree, tw_error *error) {
    tw_result result = twi_compile(builder, root, tree, error);
    if (result == TW_OK) link_chains(*tree);
    return result;
}
