/* A compiled tree: one array of nodes, each before its children. A node's first child follows it.
 * An ancestor points to a node by its offset, the difference of their numbers. */
#ifndef TWI_TREE_H
#define TWI_TREE_H

#include "board/layout.h"
#include "tree/spec.h"

/* A key, after Scopes' mappings. Scope 0 is the agent's board. */
typedef struct twi_ref {
    uint32_t scope, slot;
} twi_ref;

/* A term in one place of the tree. */
typedef struct twi_operand {
    twi_comparison comparison; /* set only if its key is on the agent's board */
    const twi_term *term;
    twi_ref refs[]; /* an expression's keys, or where an event's payload goes */
} twi_operand;

/* A When, Chance, While or PauseWhile. */
typedef struct twi_gate {
    tw_modifier type;
    uint32_t cell; /* of a Chance whose draw holds: see TWI_HELD_CELLS */
    const twi_operand *operand, *seconds;
} twi_gate;

/* A child's Weight or Priority, which may have come up through decorators from `owner`. */
typedef struct twi_rank {
    const twi_node *owner;
    const twi_operand *operand; /* NULL for the default */
} twi_rank;

typedef struct twi_transition {
    uint32_t from, to; /* offsets from the machine; `from` is 0 for any state */
    const twi_operand *test;
} twi_transition;

/* What few nodes have, or a tick seldom needs. */
typedef struct twi_detail {
    uint32_t child_count, gate_count, transition_count;
    uint32_t pause_cell; /* with a PauseWhile: the gates passed by a run that has not started */
    const twi_gate *gates;
    const uint32_t *children; /* offsets, for the kinds that have cells for each child */
    const twi_rank *ranks;
    const twi_transition *transitions;
    const twi_operand *fail;
    bool uninterruptible;
    twi_ref target;       /* of Set and Compute */
    uint32_t inner_scope; /* of a Scope */
    /* For a state of a machine: */
    uint32_t on_success, on_failure; /* offsets from the machine, or 0 to stay */
    bool final;
    const char *state;
} twi_detail;

/* The way from one plain leaf to the next. It holds only while neither composite is open. */
typedef struct twi_jump {
    const twi_node *to; /* past the tree if there is no such way */
    uint32_t closes;    /* the composite that ends with the leaf's answer, or else the leaf */
    uint32_t enters;    /* the outermost composite on the way that could resume, or else the leaf */
    uint32_t needs_closed; /* both composites end at or before this node */
} twi_jump;

struct twi_node {
    tw_tick_fn tick;
    void *data;
    twi_jump jumps[2]; /* of a plain leaf, after success and after failure */
    uint32_t index;
    uint8_t route, kind;
    bool resumes;  /* a chain that has a cell for its running child */
    uint8_t depth; /* 0 for the root; it wraps round */
    const twi_operand *operand;
    const twi_node *parent; /* NULL for the root */
    const twi_node *next;   /* past its last descendant */
    uint32_t size;
    uint32_t cell;     /* its cells begin this many before the status bytes */
    uint32_t moves_on; /* a bit for each answer that takes its parent's chain on to `next` */
    uint32_t scope;    /* of its own gates and operands */
    const twi_spec *spec;
    const twi_detail *detail;
    bool chained;     /* it has ancestors, and all are chains without gates */
    bool preempts;    /* a selector that moves to a higher branch */
    bool lingers;     /* a halt of it may take time */
    bool contested;   /* below a selector that pre-empts */
    tw_node source;   /* the builder's */
    const char *name; /* as it was defined; may be NULL */
};

typedef struct twi_scope {
    twi_layout *layout;
    uint32_t outer;
} twi_scope;

/* The beginning of a tw_plan, which shortcuts/plan.h has the rest of. */
typedef struct twi_tree_plan {
    void (*destroy)(struct twi_tree_plan *plan);
    uint32_t resting; /* how many ticks it will sit out */
} twi_tree_plan;

typedef struct twi_name_index twi_name_index;

/* Where a node of an agent's outline was compiled. */
typedef struct twi_origin {
    tw_tree *tree;
    uint32_t index;
} twi_origin;

struct tw_tree {
    twi_node *nodes;
    const twi_node *entry; /* the plain leaf that every tick begins at, or NULL */
    const twi_node *end;   /* past the last node */
    twi_tree_plan *plan;   /* or NULL; the one part that changes */
    twi_scope *scopes;
    uint32_t size, cell_count, scope_count, scope_capacity;
    uint32_t height, subtree_count;
    const uint32_t *subtrees; /* the numbers of the nodes that run inner trees */
    twi_origin *origins;      /* only in an outline, which holds the tree of each root in it */
    bool holds_values;        /* whether any cell must be dropped */
    uint32_t naming;          /* while compiling: the node whose keys are being bound, plus 1 */
    atomic_uint references;
    _Atomic(twi_name_index *) names; /* may be NULL */
    twi_arena arena;
    twi_pool *pool;
};

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is a name to declare */
#define TWI_EACH_CHILD(child, node)                                                                \
    for (const twi_node *child = (node) + 1; child < (node)->next; child = child->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* NaN if only a tick could work it out. */
double twi_constant_of(const twi_operand *operand, double otherwise);

/* As in tw_node_info. */
const char *twi_node_name(const twi_node *node);
const char *twi_node_label(const twi_node *node);

/* The nearest node above that has a name, or NULL. */
const twi_node *twi_named_ancestor(const twi_node *node);
void twi_name_index_free(tw_tree *tree);

/* compile.c. As tw_compile, but the nodes have no routes or jumps yet. */
tw_result twi_compile(tw_builder *builder, tw_node root, tw_tree **tree, tw_error *error);

/* bind.c. Each returns false if out of memory. */

/* Adds the scope that a Scope node makes, or with a NULL spec the agent's. */
bool twi_add_scope(tw_tree *tree, const twi_spec *spec, uint32_t outer);
bool twi_bind_key(tw_tree *tree, uint32_t scope, twi_string *key, bool read, twi_ref *ref);
/* A NULL term gives a NULL operand. */
bool twi_bind_term(tw_tree *tree, uint32_t scope, const twi_term *term,
                   const twi_operand **operand);

#endif
