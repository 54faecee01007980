/* A tree's life, and its nodes' names and paths. */
#include "tree/tree.h"

#include <math.h>

enum { MAX_CANDIDATES = 12 };

void tw_tree_retain(tw_tree *tree) {
    atomic_fetch_add_explicit(&tree->references, 1, memory_order_relaxed);
}

void tw_tree_release(tw_tree *tree) {
    if (!tree || atomic_fetch_sub(&tree->references, 1) != 1) return;
    const tw_host *host = tree->arena.host;
    if (tree->plan) tree->plan->destroy(tree->plan);
    for (uint32_t i = 0; i < tree->scope_count; i++) twi_layout_release(tree->scopes[i].layout);
    twi_free(host, tree->scopes, tree->scope_capacity * sizeof *tree->scopes);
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
    return node->spec->name ? node->spec->name : node->detail->state;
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
                           .child_count = node->detail->child_count,
                           .tick = node->tick,
                           .data = node->data,
                           .source = node->spec->source};
    return true;
}

static const twi_node *named_ancestor(const twi_node *node) {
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
    const twi_node *above = named_ancestor(&tree->nodes[node]);
    size_t at = 0;
    if (above) at = put_text(buffer, size, tw_tree_path(tree, above->index, buffer, size), "/");
    return put_text(buffer, size, at, twi_node_label(&tree->nodes[node]));
}

/* A whole path beats the end of one, and a name beats the label of an unnamed node. */
typedef enum likeness { UNLIKE, BY_LABEL, BY_END, BY_WHOLE } likeness;

static likeness compare_path(const twi_node *node, const char *text, const char *path) {
    size_t left = strlen(path);
    while (node) {
        size_t length = strlen(text);
        if (length > left || memcmp(path + left - length, text, length) != 0) break;
        left -= length;
        node = named_ancestor(node);
        if (!left) return node ? BY_END : BY_WHOLE;
        if (path[--left] != '/' || !node) break;
        text = twi_node_name(node);
    }
    return UNLIKE;
}

static likeness compare_node(const twi_node *node, const char *path) {
    likeness found = compare_path(node, twi_node_label(node), path);
    if (found == UNLIKE && node->detail->state) {
        found = compare_path(node, node->detail->state, path);
    }
    if (found == BY_WHOLE && !strchr(path, '/')) found = BY_END;
    return found != UNLIKE && !twi_node_name(node) ? BY_LABEL : found;
}

/* Lists the nodes that match so well, or with UNLIKE all that have a name. */
static void list_candidates(const tw_tree *tree, const char *path, likeness wanted,
                            tw_error *error) {
    uint32_t listed = 0;
    for (uint32_t index = 0; index < tree->size && listed <= MAX_CANDIDATES; index++) {
        const twi_node *node = &tree->nodes[index];
        if (wanted == UNLIKE ? !twi_node_name(node) : compare_node(node, path) != wanted) {
            continue;
        }
        char text[sizeof error->message] = "...";
        if (listed < MAX_CANDIDATES) tw_tree_path(tree, index, text, sizeof text);
        twi_append(error, "%s %s", listed++ ? "," : "", text);
    }
    if (!listed) twi_append(error, " none, so give the node a Name");
}

tw_result tw_tree_find(const tw_tree *tree, const char *path, uint32_t *node, tw_error *error) {
    likeness best = UNLIKE;
    uint32_t matches = 0;
    uint32_t found = TW_NO_NODE;
    for (uint32_t index = 0; index < tree->size; index++) {
        likeness match = compare_node(&tree->nodes[index], path);
        if (match == UNLIKE || match < best) continue;
        matches = match == best ? matches + 1 : 1;
        best = match;
        found = index;
    }
    if (matches == 1) {
        *node = found;
        return TW_OK;
    }
    tw_result result =
        matches ? twi_fail(error, TW_AMBIGUOUS,
                           "'%.100s' is ambiguous; use a longer path, or rename one of:", path)
                : twi_fail(error, TW_NOT_FOUND, "no node is named '%.100s'; the names are:", path);
    list_candidates(tree, path, best, error);
    return result;
}

const char *tw_kind_name(tw_kind kind) {
    const twi_kind *row = twi_kind_of(kind);
    return row ? row->name : NULL;
}
