/* Finding a node by its name or path. */
#include "tree/tree.h"

#include <stdlib.h>

enum { MAX_CANDIDATES = 12, MOST_UNINDEXED = 32 };

/* A whole path beats the end of one, and a name beats the label of an unnamed node. */
typedef enum likeness { UNLIKE, BY_LABEL, BY_END, BY_WHOLE } likeness;

static likeness compare_path(const twi_node *node, const char *text, const char *path,
                             size_t left) {
    while (node) {
        size_t length = strlen(text);
        if (length > left || memcmp(path + left - length, text, length) != 0) break;
        left -= length;
        node = twi_named_ancestor(node);
        if (!left) return node ? BY_END : BY_WHOLE;
        if (path[--left] != '/' || !node) break;
        text = twi_node_name(node);
    }
    return UNLIKE;
}

static likeness compare_node(const twi_node *node, const char *path, size_t length) {
    likeness found = compare_path(node, twi_node_label(node), path, length);
    if (found == UNLIKE && node->detail->state) {
        found = compare_path(node, node->detail->state, path, length);
    }
    if (found == BY_WHOLE && !memchr(path, '/', length)) found = BY_END;
    return found != UNLIKE && !twi_node_name(node) ? BY_LABEL : found;
}

/* A large tree lists each node under the last step of its path and under the last two. An entry
 * has the hash above the node's number, and they are sorted. */
struct twi_name_index {
    size_t size, count;
    uint64_t entries[];
};

static const char *last_step(const char *text) {
    const char *slash = strrchr(text, '/');
    return slash ? slash + 1 : text;
}

static uint32_t hash_two_steps(const char *above, size_t length, const char *last) {
    return tw_key_of_bytes(above, (uint32_t)length).hash * 31 + tw_key_of(last).hash + 1;
}

/* Of the last two steps, if the text has two. */
static uint32_t hash_path_end(const char *text) {
    const char *last = last_step(text);
    if (last == text) return tw_key_of(text).hash;
    const char *above = last - 1;
    while (above > text && above[-1] != '/') above--;
    return hash_two_steps(above, (size_t)(last - 1 - above), last);
}

static void index_name(twi_name_index *index, const twi_node *node, const char *name) {
    const twi_node *ancestor = twi_named_ancestor(node);
    const char *last = last_step(name);
    uint64_t two = hash_path_end(name);
    if (last == name && ancestor) {
        const char *above = last_step(twi_node_name(ancestor));
        two = hash_two_steps(above, strlen(above), last);
    }
    index->entries[index->count++] = (uint64_t)tw_key_of(last).hash << 32 | node->index;
    index->entries[index->count++] = two << 32 | node->index;
}

static int compare_entries(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Made on first use, by whichever thread gets there first. Without one, all nodes are tried. */
static void make_name_index(tw_tree *tree) {
    twi_name_index *known = atomic_load(&tree->names);
    if (known || tree->size <= MOST_UNINDEXED) return;
    size_t names = tree->size;
    for (uint32_t i = 0; i < tree->size; i++) names += tree->nodes[i].detail->state != NULL;
    size_t size = sizeof *known + 2 * names * sizeof *known->entries;
    twi_name_index *index = twi_alloc(tree->arena.host, size);
    if (!index) return;
    index->size = size;
    for (const twi_node *node = tree->nodes; node < tree->nodes + tree->size; node++) {
        index_name(index, node, twi_node_label(node));
        if (node->detail->state) index_name(index, node, node->detail->state);
    }
    qsort(index->entries, index->count, sizeof *index->entries, compare_entries);
    if (!atomic_compare_exchange_strong(&tree->names, &known, index)) {
        twi_free(tree->arena.host, index, size);
    }
}

void twi_name_index_free(tw_tree *tree) {
    twi_name_index *index = atomic_load(&tree->names);
    if (index) twi_free(tree->arena.host, index, index->size);
}

/* The first node from `from` on that may match a path with this hash, or TW_NO_NODE. */
static uint32_t next_candidate(const tw_tree *tree, uint64_t hash, uint32_t from) {
    const twi_name_index *index = atomic_load(&((tw_tree *)tree)->names);
    if (!index) return from < tree->size ? from : TW_NO_NODE;
    size_t low = 0, high = index->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (index->entries[middle] < (hash << 32 | from)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    bool found = low < index->count && index->entries[low] >> 32 == hash;
    return found ? (uint32_t)index->entries[low] : TW_NO_NODE;
}

static uint32_t first_candidate(const tw_tree *tree, uint32_t hash) {
    make_name_index((tw_tree *)tree);
    return next_candidate(tree, hash, 0);
}

/* Lists the nodes that match so well, or with UNLIKE all that have a name. */
static void list_candidates(const tw_tree *tree, const char *path, likeness wanted,
                            tw_error *error) {
    uint32_t listed = 0;
    size_t length = strlen(path);
    for (uint32_t index = 0; index < tree->size && listed <= MAX_CANDIDATES; index++) {
        const twi_node *node = &tree->nodes[index];
        if (wanted == UNLIKE ? !twi_node_name(node) : compare_node(node, path, length) != wanted) {
            continue;
        }
        char text[sizeof error->message] = "...";
        if (listed < MAX_CANDIDATES) tw_tree_path(tree, index, text, sizeof text);
        twi_append(error, "%s %s", listed++ ? "," : "", text);
    }
    if (!listed) twi_append(error, " none, so give the node a Name");
}

/* For a path that ends in '#' and the number of a node that it fits, counted from 1. */
static bool find_by_number(const tw_tree *tree, const char *path, uint32_t *node) {
    const char *mark = strrchr(path, '#');
    if (!mark || mark[1] < '1' || mark[1] > '9') return false;
    char *end = NULL;
    unsigned long number = strtoul(mark + 1, &end, 10);
    if (*end || number > tree->size ||
        compare_node(&tree->nodes[number - 1], path, (size_t)(mark - path)) == UNLIKE) {
        return false;
    }
    *node = (uint32_t)number - 1;
    return true;
}

tw_result tw_tree_find(const tw_tree *tree, const char *path, uint32_t *node, tw_error *error) {
    likeness best = UNLIKE;
    size_t length = strlen(path);
    uint32_t matches = 0, found = TW_NO_NODE, hash = hash_path_end(path);
    for (uint32_t index = first_candidate(tree, hash); index != TW_NO_NODE;
         index = next_candidate(tree, hash, index + 1)) {
        likeness match = compare_node(&tree->nodes[index], path, length);
        if (match == UNLIKE || match < best) continue;
        matches = match == best ? matches + 1 : 1;
        best = match;
        found = index;
    }
    if (matches == 1 || (!matches && find_by_number(tree, path, &found))) {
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

bool tw_tree_path_is_unique(const tw_tree *tree, uint32_t node, const char *path) {
    size_t length = strlen(path);
    likeness own = node < tree->size ? compare_node(&tree->nodes[node], path, length) : UNLIKE;
    uint32_t hash = hash_path_end(path);
    for (uint32_t index = first_candidate(tree, hash); index != TW_NO_NODE;
         index = next_candidate(tree, hash, index + 1)) {
        if (index != node && compare_node(&tree->nodes[index], path, length) >= own) return false;
    }
    return own != UNLIKE;
}
