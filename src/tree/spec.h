/* The parts of a description that never change. A builder and its trees share them. */
#ifndef TWI_SPEC_H
#define TWI_SPEC_H

#include "base/arena.h"
#include "expr/expr.h"
#include "tree/kind.h"

/* An operand, checked, with its expression compiled. */
typedef struct twi_term {
    tw_operand_type type;
    twi_role role;
    bool asks; /* it is a tw_value_fn, or an expression with sites */
    double min, max;
    twi_expr *expr;
    const tw_game *game;
    twi_string *event, *key;
    tw_number_fn number;
    tw_tick_fn test;
    tw_value_fn value;
    void *data;
} twi_term;

typedef struct twi_mapping {
    twi_string *inner, *outer;
} twi_mapping;

/* Nodes that differ only in their names may share one. */
struct twi_spec {
    const twi_kind *row;
    const char *cells; /* the signature of its own cells */
    tw_kind kind;
    const char *label, *type;
    tw_start_fn start, resume;
    tw_tick_fn tick;
    tw_stop_fn stop;
    void *data;
    const tw_game *game;
    uint64_t identity;
    const twi_term *operand, *fail;
    twi_string *key;
    tw_value value;
    const twi_mapping *mappings;
    uint32_t mapping_count;
    tw_unmapped unmapped;
    bool fallback, reactive, step, resume_after_failure, resume_after_halt, stop_on_failure,
        after_any, spread;
};

/* Owns specs, terms, and their strings and expressions. */
typedef struct twi_pool {
    twi_arena arena;
    atomic_uint references;
    struct twi_kept *kept;
    const tw_game *game; /* for the specs and terms to come; never NULL */
} twi_pool;

twi_pool *twi_pool_create(const tw_host *host);
twi_pool *twi_pool_retain(twi_pool *pool);
void twi_pool_release(twi_pool *pool);

/* NULL if out of memory. */
twi_string *twi_pool_string(twi_pool *pool, const char *bytes, size_t length);

/* Copies NULL as NULL. False if out of memory. */
bool twi_pool_text(twi_pool *pool, const char *text, const char **copy);

/* These check and copy. A message does not name the node; the builder adds that. */
tw_result twi_term_create(twi_pool *pool, tw_operand operand, twi_role role, const twi_term **term,
                          tw_error *error);
tw_result twi_spec_create(twi_pool *pool, const tw_node_def *def, twi_spec **spec, tw_error *error);

/* Whether `def` would give a spec like this one. Always false for one with an operand or a key. */
bool twi_spec_serves(const twi_spec *spec, const twi_pool *pool, const tw_node_def *def);

/* sites.c. Refuses an expression that needs what the game lacks, and gives its sites their ids. */
tw_result twi_resolve_sites(twi_expr *expr, const tw_game *game, tw_error *error);

/* Whether `number` suits the role; and what would, such as "a chance from 0 to 1". */
bool twi_number_suits(twi_role role, double number);
const char *twi_role_wants(twi_role role);

/* What a node with no name is shown as. */
const char *twi_spec_label(const twi_spec *spec);

static inline bool twi_is_hooked(const twi_spec *spec) {
    return spec->start || spec->stop || spec->resume;
}

/* The signature of the own cells of a node of this kind. */
static inline const char *twi_cells_for(const twi_kind *row, bool hooked) {
    return !row->cells || (row->needs_callback && !hooked) ? "" : row->cells;
}

#endif
