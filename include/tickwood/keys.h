/* Declaring a blackboard's keys, so that a misspelt key or a wrong type is an error. */
#ifndef TICKWOOD_KEYS_H
#define TICKWOOD_KEYS_H

#include "build.h"

/* A key of any type may be unset. */
typedef enum tw_key_type {
    TW_KEY_ANY,
    TW_KEY_NUMBER,
    TW_KEY_BOOLEAN,
    TW_KEY_STRING,
    TW_KEY_TABLE /* a pointer or an object */
} tw_key_type;

typedef struct tw_declared_key {
    const char *name;
    tw_key_type type;
} tw_declared_key;

/* Declares keys of the blackboard that `node` uses, beside any that it has, and returns `node`.
 *
 * tw_compile fails if `node`, or a node below it, names a key of that board which no node declares.
 * tw_board_set on an agent's or Scope's own board fails with TW_INVALID for a value of another
 * type. If only decorators stand between `node` and the root or the Scope, it fails for any other
 * key too. What a board holds when its agent is reloaded or restored is not checked. */
TW_API tw_node tw_declare_keys(tw_builder *builder, tw_node node, const tw_declared_key *keys,
                               uint32_t count);

/* Says that the node's callbacks use this key, so that it is checked as an expression's keys are.
 * Returns `node`. */
TW_API tw_node tw_mention_key(tw_builder *builder, tw_node node, const char *key);

#endif
