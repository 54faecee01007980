/* A description while it can still be edited. */
#ifndef TWI_BUILDER_H
#define TWI_BUILDER_H

#include "tree/spec.h"

typedef enum twi_part_type { TWI_CHILDREN, TWI_MODIFIERS, TWI_RULES, TWI_PART_TYPES } twi_part_type;

/* A child, a modifier, or a state machine's rule. */
typedef struct twi_part {
    struct twi_part *next;
    union {
        struct {
            tw_node node;
            bool final;
            twi_string *state;
        } child;
        struct {
            tw_modifier type;
            const twi_term *term, *seconds;
        } modifier;
        struct {
            twi_string *from, *to; /* `from` is NULL for any state */
            const twi_term *test;
            tw_status on; /* where there is no test */
        } rule;
    };
} twi_part;

typedef struct twi_parts {
    twi_part *first, *last;
    uint32_t count;
} twi_parts;

/* A key that a node declares, or only mentions. */
typedef struct twi_draft_key {
    const struct twi_draft_key *next;
    twi_string *name;
    tw_key_type type;
    bool declared;
} twi_draft_key;

typedef struct twi_draft {
    const twi_spec *spec;
    const char *name; /* may be NULL */
    twi_parts parts[TWI_PART_TYPES];
    const twi_draft_key *keys;
    uint32_t key_count;
    bool declares; /* even if it is that there are no keys */
} twi_draft;

enum { TWI_RECENT_SPECS = 64 };

struct tw_builder {
    twi_pool *pool;
    twi_arena arena; /* for the parts */
    twi_draft *drafts;
    uint32_t count, capacity;
    const twi_spec *recent[TWI_RECENT_SPECS]; /* by a hash of their kinds and data */
    tw_error error;
};

static inline const char *twi_draft_label(const twi_draft *draft) {
    return draft->name ? draft->name : twi_spec_label(draft->spec);
}

/* Whether the builder can go on with this node. */
bool twi_accepts_node(tw_builder *builder, tw_node node);

/* Fails the builder, and returns TW_NO_NODE. */
tw_node twi_reject_with(tw_builder *builder, tw_node node, const char *reason);

/* Puts the node's label before the message in `error`, which may be NULL. Returns its code. */
tw_result twi_blame(tw_error *error, tw_result code, tw_node node, const char *label);

/* Checks the shape under `root` without expanding it, and counts the nodes that it will make. */
tw_result twi_measure(const tw_builder *builder, tw_node root, uint32_t *size, tw_error *error);

#endif
