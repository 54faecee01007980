/* An inner tree is what a Subtree node runs: another compiled tree, with a state and Scopes of its
 * own in this agent. It stays after its run, until the node chooses another.
 *
 * Inside, the walk works on the inner tree's own node numbers. To the host, an agent's nodes are
 * numbered as if each inner tree stood in its place, which is the agent's outline. */
#ifndef TWI_INNER_H
#define TWI_INNER_H

#include "walk/state.h"

/* One block: this struct, its list of boards, its cells and its status bytes. */
typedef struct twi_inner {
    tw_tree *tree;
    tw_value keeper; /* held for the host, to keep the tree's callbacks alive */
    uint8_t *state;
    uint32_t size;   /* in the outline, with the inner trees of its own */
    bool stand_in;   /* its tree was made from a save, and has no callbacks; its size is 0 */
    bool may_be_old; /* a reload or restore has come since it was chosen */
    /* While the walk is inside: */
    struct twi_inner *outer;
    const twi_node *host;
    tw_board *boards[]; /* by scope; the first is the board around the Subtree node */
} twi_inner;

static inline twi_inner *twi_inner_of(uint8_t *state, const twi_node *node) {
    if (!node->spec->row->runs_inner) return NULL;
    return twi_cells_at(state, node->cell)->pointer;
}

/* The inner tree that the walk is in, or NULL; and the tree and the boards that it works on. */
TWI_INLINE twi_inner *twi_walked_inner(const tw_agent *agent) {
    return TWI_UNLIKELY(agent->unusual & TWI_IN_SUBTREE) ? agent->extra->inner : NULL;
}

TWI_INLINE tw_tree *twi_walked_tree(const tw_agent *agent) {
    const twi_inner *inner = twi_walked_inner(agent);
    return inner ? inner->tree : agent->tree;
}

TWI_INLINE uint8_t *twi_walked_state(const tw_agent *agent) {
    const twi_inner *inner = twi_walked_inner(agent);
    return inner ? inner->state : agent->state;
}

TWI_INLINE tw_board *twi_walked_board(const tw_agent *agent, uint32_t scope) {
    const twi_inner *inner = twi_walked_inner(agent);
    return inner ? inner->boards[scope] : twi_scope_board(agent, scope);
}

/* NULL if out of memory. The agent has an `extra`. */
twi_inner *twi_inner_create(tw_agent *agent, tw_tree *tree, tw_value keeper, tw_board *around);
/* Calls no hook. NULL is allowed. */
void twi_inner_free(tw_agent *agent, twi_inner *inner);

/* Works out its size again, after its state has been moved in. */
void twi_inner_measure(twi_inner *inner);

/* Gives a node of the walked tree another inner tree, or NULL, and frees the one that it had. */
void twi_inner_replace(tw_agent *agent, const twi_node *node, twi_inner *inner);

/* Copies what one Scope's board holds to another. False if out of memory. */
bool twi_copy_scope(const tw_board *from, tw_board *to);

/* Takes the walk into a node's inner tree, and returns its root; or NULL if it has none. */
const twi_node *twi_enter_inner(twi_run *run, const twi_node *node);
void twi_leave_inner(twi_run *run);
bool twi_inner_is_running(const twi_run *run, const twi_node *node);

/* Moves the walk to an inner tree that it has entered, or with NULL to the agent's own. */
void twi_walk_in(twi_run *run, twi_inner *inner);

/* outline.c */

/* The number in the outline of a node of the walked tree, by its index there. */
uint32_t twi_outline_number(const tw_agent *agent, uint32_t index);
/* The same for a node of the walked tree or of one around it; TW_NO_NODE for NULL. */
uint32_t twi_outline_number_of(const tw_agent *agent, const twi_node *node);

/* How many nodes of the outline a node of the walked tree stands for, with all below it. */
uint32_t twi_outline_extent(const tw_agent *agent, const twi_node *node);
uint32_t twi_outline_size(const tw_agent *agent);

/* What the inner trees of the nodes before `end` add to the outline. */
uint32_t twi_inner_sizes(const tw_tree *tree, uint8_t *state, uint32_t end);

/* A node of the outline. */
typedef struct twi_place {
    const twi_node *node; /* NULL if there is no such number */
    uint8_t *state;
    const twi_inner *inner;
} twi_place;

twi_place twi_locate(const tw_agent *agent, uint32_t number);

/* Forgets the outline that was made for the host. */
void twi_outline_drop(tw_agent *agent);

#endif
