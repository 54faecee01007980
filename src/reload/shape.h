/* A shape is what reloads and saves need to know of a tree: who its nodes are, and where their
 * state lies. It comes from a tree, or from a save whose tree is long gone. */
#ifndef TWI_SHAPE_H
#define TWI_SHAPE_H

#include "walk/run.h"

enum { TWI_HAS_START = 1, TWI_HAS_STOP = 2, TWI_HAS_RESUME = 4, TWI_ALL_HOOKS = 7 };

/* One node. The members that twi_node and twi_detail also have mean the same here. */
typedef struct twi_form {
    uint64_t path;     /* a hash of the names from the root down to it */
    uint64_t key;      /* the same with its kind and type */
    uint64_t own;      /* the same without the names above it */
    uint64_t sort;     /* of its kind and type alone */
    uint64_t identity; /* of a Coroutine's code */
    const twi_kind *row;
    const twi_gate *gates;
    uint32_t parent, size, child_count, place; /* `place` is among its siblings */
    uint32_t cell, pause_cell, gate_count;
    uint32_t scope; /* the nearest Scope above it, or TW_NO_NODE */
    uint8_t hooks;
    bool named;
} twi_form;

typedef struct twi_shape {
    twi_form *forms;
    uint32_t size, cell_count;
} twi_shape;

/* A missing one has a length of 0. */
typedef struct twi_form_names {
    tw_key state, name, type;
} twi_form_names;

#define TWI_EACH_FORM_BELOW(child, shape, node)                                                    \
    for (uint32_t child = (node) + 1; (child) < (node) + (shape)->forms[node].size;                \
         (child) += (shape)->forms[child].size)

/* Hangs a form that has its kind under `parent`, which may be TW_NO_NODE. */
void twi_shape_attach(twi_shape *shape, uint32_t index, uint32_t parent,
                      const twi_form_names *names);

/* False if out of memory. The shape borrows from the tree. */
bool twi_shape_of(twi_arena *arena, const tw_tree *tree, twi_shape *shape);

twi_form_names twi_names_of(const twi_node *node);
uint8_t twi_hooks_of(const twi_spec *spec);

/* The signatures of a form's own cells, and of those that it has for each child. */
const char *twi_form_cells(const twi_form *form);
const char *twi_child_cells(const twi_kind *row);

/* Whether a save holds the state of its run. No hook would be given any other's. */
static inline bool twi_saves_state(const twi_kind *row, uint8_t hooks) {
    return hooks & TWI_HAS_RESUME || (row->resumes_unhooked && !(hooks & TWI_HAS_START));
}

/* Whether a cell with this letter is an integer that a save holds. */
static inline bool twi_saves_number(char letter) {
    return letter == TWI_CELL_NUMBER || letter == TWI_CELL_TIMER || letter == TWI_CELL_DEADLINE ||
           letter == TWI_CELL_CHILD || letter == TWI_CELL_SIGNED;
}

/* The bytes of an agent's cells and statuses, and where among them the statuses begin. */
static inline size_t twi_state_size(uint32_t cell_count, uint32_t size) {
    return cell_count * sizeof(twi_cell) + size;
}

static inline uint8_t *twi_state_in(void *memory, uint32_t cell_count) {
    return (uint8_t *)memory + cell_count * sizeof(twi_cell);
}

uint64_t twi_hash_text(uint64_t seed, tw_key text);

/* Something to be paired with another of the same key. */
typedef struct twi_keyed {
    uint64_t key;
    uint32_t index;
} twi_keyed;

typedef struct twi_keyed_list {
    twi_keyed *items;
    uint32_t count;
} twi_keyed_list;

typedef void twi_pair_fn(void *context, uint32_t left, uint32_t right);

/* Sorts both lists, and pairs those of one key in the order of their indexes. With `unique`, it
 * leaves out a key that either list has twice. */
void twi_pair_by_key(twi_keyed_list left, twi_keyed_list right, bool unique, twi_pair_fn *pair,
                     void *context);

#endif
