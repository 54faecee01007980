/* A tree's life, and its nodes' names and paths. */
#include "tree/tree.h"

#include <math.h>

void tw_tree_retain(tw_tree *tree) {
    atomic_fetch_add_explicit(&tree->references, 1, memory_order_relaxed);
}

void tw_tree_release(tw_tree *tree) {
    if (!tree || atomic_fetch_sub(&tree->references, 1) != 1) return;
    const tw_host *host = tree->arena.host;
    if (tree->plan) tree->plan->destroy(tree->plan);
    for (uint32_t i = 0; i < tree->scope_count; i++) twi_layout_release(tree->scopes[i].layout);
    for (uint32_t i = 0; tree->origins && i < tree->size; i++) {
        if (!tree->origins[i].index) tw_tree_release(tree->origins[i].tree);
    }
    twi_free(host, tree->scopes, tree->scope_capacity * sizeof *tree->scopes);
    twi_name_index_free(tree);
    twi_arena_free(&tree->arena);
    twi_pool_release(tree->pool);
    twi_free(host, tree, sizeof *tree);
}

uint32_t tw_tree_size(const tw_tree *tree) { return tree->size; }

double twi_constant_of(const twi_operand *operand, double otherwise) {
    if (!operand) return otherwise;
    return operand->term->type == TW_OPERAND_CONSTANT ? operand->term->min : NAN;
}

const char *twi_node_name(const twi_node *node) {
    return node->name ? node->name : node->detail->state;
}

const char *twi_node_label(const twi_node *node) {
    const char *name = twi_node_name(node);
    return name ? name : twi_spec_label(node->spec);
}

bool tw_tree_node(const tw_tree *tree, uint32_t index, tw_node_info *info) {
    if (index >= tree->size) return false;
    const twi_node *node = &tree->nodes[index];
    *info = (tw_node_info){.kind = node->spec->kind,
                           .name = twi_node_name(node),
                           .label = twi_node_label(node),
                           .state = node->detail->state,
                           .parent = node->parent ? node->parent->index : TW_NO_NODE,
                           .end = index + node->size,
                           .child_count = node->spec->row->runs_inner ? node->size > 1
                                                                      : node->detail->child_count,
                           .tick = node->tick,
                           .data = node->data,
                           .source = node->source};
    return true;
}

const twi_node *twi_named_ancestor(const twi_node *node) {
    node = node->parent;
    while (node && !twi_node_name(node)) node = node->parent;
    return node;
}

static size_t put_text(char *buffer, size_t size, size_t at, const char *text) {
    size_t length = strlen(text);
    if (at < size) {
        size_t fits = length < size - at ? length : size - at - 1;
        memcpy(buffer + at, text, fits);
        buffer[at + fits] = '\0';
    }
    return at + length;
}

size_t tw_tree_path(const tw_tree *tree, uint32_t node, char *buffer, size_t size) {
    if (node >= tree->size) return put_text(buffer, size, 0, "");
    const twi_node *above = twi_named_ancestor(&tree->nodes[node]);
    size_t at = 0;
    if (above) at = put_text(buffer, size, tw_tree_path(tree, above->index, buffer, size), "/");
    return put_text(buffer, size, at, twi_node_label(&tree->nodes[node]));
}

const tw_tree *tw_tree_origin(const tw_tree *tree, uint32_t node) {
    if (node >= tree->size) return NULL;
    return tree->origins ? tree->origins[node].tree : tree;
}

const char *tw_kind_name(tw_kind kind) {
    const twi_kind *row = twi_kind_of(kind);
    return row ? row->name : NULL;
}
