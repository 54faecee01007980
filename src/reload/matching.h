/* A matching says where the state of each node of an old shape goes in a new tree. It is worked out
 * once, and then serves any number of agents. */
#ifndef TWI_MATCHING_H
#define TWI_MATCHING_H

#include "reload/shape.h"

/* What becomes of one old node. */
typedef struct twi_link {
    uint32_t to;     /* the same node in the new tree, or TW_NO_NODE */
    uint32_t heir;   /* the child of its parent's `to` that it is or now lies in, or TW_NO_NODE */
    uint32_t cursor; /* what replaces it in its parent's 'C' cell */
    /* The status byte with which it goes on from a run that is open, or one that was saved. */
    uint8_t if_open, if_restored;
} twi_link;

typedef struct twi_matching {
    const twi_shape *old;
    const tw_tree *tree;
    twi_shape shape;   /* of `tree` */
    twi_link *links;   /* by old node */
    uint32_t *sources; /* by new node: the old one, or TW_NO_NODE */
} twi_matching;

/* match.c. False if out of memory. The matching borrows its arguments. */
bool twi_match_nodes(twi_arena *arena, const twi_shape *old, const tw_tree *tree,
                     twi_matching *matching);

/* move_state.c. Whatever the old state holds, the new is one that the walk can go on from. */

/* Fills the new status bytes. An old run that is not started in them must be halted. */
void twi_move_statuses(const twi_matching *matching, const uint8_t *old, uint8_t *state);

/* Then fills the new cells, which were zero. The values that it takes become nil in `old`. */
void twi_move_cells(const twi_matching *matching, uint8_t *old, uint8_t *state, int64_t now);

#endif
