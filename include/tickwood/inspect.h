/* What each node of a compiled tree was built with, for a host that draws or explains it. With
 * tw_tree_node, tw_agent_status and a trace, it is all that the Lua module's drawings show.
 *
 * Strings last as long as the tree. Each function gives false if there is no such thing. */
#ifndef TICKWOOD_INSPECT_H
#define TICKWOOD_INSPECT_H

#include "tree.h"

typedef struct tw_modifier_info {
    tw_modifier modifier;
    tw_operand operand;
    tw_operand seconds; /* for which a Chance's draw holds; otherwise TW_OPERAND_NONE */
} tw_modifier_info;

/* `from` and `to` are the nodes of two states. */
typedef struct tw_transition_info {
    uint32_t from; /* TW_NO_NODE for any state */
    uint32_t to;
    tw_operand test;
} tw_transition_info;

typedef struct tw_state_info {
    bool final;
    uint32_t on_success, on_failure; /* the state that follows, or TW_NO_NODE if no rule says */
} tw_state_info;

/* The def that made a node, with its operands and options. `mappings` is NULL; see below. */
TW_API bool tw_tree_def(const tw_tree *tree, uint32_t node, tw_node_def *def);

/* One of a Scope's mappings, from 0. */
TW_API bool tw_tree_mapping(const tw_tree *tree, uint32_t node, uint32_t index,
                            tw_mapping *mapping);

/* One of a node's modifiers, from 0. Those that can hold it back come first, numbered as
 * TW_RECORD_BLOCKED numbers them; then Uninterruptible; then the Weight or Priority that a
 * parent ranks it by. */
TW_API bool tw_tree_modifier(const tw_tree *tree, uint32_t node, uint32_t index,
                             tw_modifier_info *info);

/* One of a machine's transitions that have a test, numbered as TW_RECORD_TRANSITION does. */
TW_API bool tw_tree_transition(const tw_tree *tree, uint32_t machine, uint32_t index,
                               tw_transition_info *info);

/* For a child of a machine: whether it is final, and where its success and failure lead. */
TW_API bool tw_tree_state(const tw_tree *tree, uint32_t node, tw_state_info *info);

/* Static text, such as "PauseWhile"; NULL if there is no such modifier. */
TW_API const char *tw_modifier_name(tw_modifier modifier);

#endif
