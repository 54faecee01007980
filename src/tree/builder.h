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

typedef struct twi_draft {
    const twi_spec *spec;
    twi_parts parts[TWI_PART_TYPES];
} twi_draft;

struct tw_builder {
    twi_pool *pool;
    twi_arena arena; /* for the parts */
    twi_draft *drafts;
    uint32_t count, capacity;
    tw_error error;
};

/* Puts the node's label before the message in `error`, which may be NULL. Returns its code. */
tw_result twi_blame(tw_error *error, tw_result code, tw_node node, const char *label);

/* Checks the shape under `root` without expanding it, and counts the nodes that it will make. */
tw_result twi_measure(const tw_builder *builder, tw_node root, uint32_t *size, tw_error *error);

#endif
