/* A compiled tree. It never changes, so any thread may use it. Its nodes are numbered from 0,
 * the root, each before its children; a shared node has a number for each place it stands in. */
#ifndef TICKWOOD_TREE_H
#define TICKWOOD_TREE_H

#include "build.h"

/* Its strings last as long as the tree. */
typedef struct tw_node_info {
    tw_kind kind;
    const char *name;  /* its own, else that of the state it is, else NULL */
    const char *label; /* the name, else the def's label, else the kind's name */
    const char *state; /* the state of a machine that it is, or NULL */
    uint32_t parent;   /* TW_NO_NODE for the root */
    uint32_t end;      /* one past its last descendant */
    uint32_t child_count;
    tw_tick_fn tick; /* as its def gave them */
    void *data;
    tw_node source; /* the builder's node */
} tw_node_info;

/* Adds a reference. Each agent holds one. */
TW_API void tw_tree_retain(tw_tree *tree);

/* Drops a reference; the last frees the tree. NULL is allowed. */
TW_API void tw_tree_release(tw_tree *tree);

/* The number of nodes. */
TW_API uint32_t tw_tree_size(const tw_tree *tree);

/* Describes a node; false if there is no such node. */
TW_API bool tw_tree_node(const tw_tree *tree, uint32_t node, tw_node_info *info);

/* Writes the names from the root down to the node, such as "guard/fight/swing", leaving out
 * unnamed ancestors. As snprintf, it cuts the text to fit and returns the full length. */
TW_API size_t tw_tree_path(const tw_tree *tree, uint32_t node, char *buffer, size_t size);

/* Finds a node by its name or the end of its path. Fails with TW_NOT_FOUND or TW_AMBIGUOUS, and
 * a message that lists the candidates. */
TW_API tw_result tw_tree_find(const tw_tree *tree, const char *path, uint32_t *node,
                              tw_error *error);

/* For a node of an agent's outline: the tree that it was compiled in, which is borrowed. For a node
 * of any other tree, that tree. NULL if there is no such node. */
TW_API const tw_tree *tw_tree_origin(const tw_tree *tree, uint32_t node);

/* Static text, such as "ReactiveSelector"; NULL if there is no such kind. */
TW_API const char *tw_kind_name(tw_kind kind);

/* Whether tw_tree_find would find this node by this path. If two nodes have one path, it finds
 * each by that path followed by '#' and the node's number plus 1, as in "patrol/Wait#4". */
TW_API bool tw_tree_path_is_unique(const tw_tree *tree, uint32_t node, const char *path);

#endif
