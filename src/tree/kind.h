/* The row of a kind: all that the engine knows of it. The rows stand in kinds/, each beside its
 * functions. A member that is left out takes its safe meaning, so a new kind names only what is
 * special about it. */
#ifndef TWI_KIND_H
#define TWI_KIND_H

#include "base/base.h"

typedef struct twi_node twi_node;
typedef struct twi_run twi_run;
typedef struct twi_spec twi_spec;

/* What an operand is for, which decides the forms and the numbers that it may take. */
typedef enum twi_role {
    TWI_UNUSED,
    TWI_SECONDS,
    TWI_COUNT,
    TWI_QUORUM,
    TWI_PROBABILITY,
    TWI_WEIGHT,
    TWI_BONUS,
    TWI_PRIORITY,
    TWI_TEST,
    TWI_FORMULA,
    TWI_EVENT,
    TWI_VALUE, /* any value, from an expression or a tw_value_fn */
    TWI_SCORE  /* the same, for each item of a list */
} twi_role;

typedef union twi_cell {
    int64_t integer;
    double number;
    void *pointer;
} twi_cell;

/* A signature has one of these letters for each cell. Pausing, resetting, saving and reloading
 * work from it, and saves depend on it. A value fills two cells, of which the second is 'v'. */
enum {
    TWI_CELL_NUMBER = 'N',   /* an integer, 0 or more */
    TWI_CELL_SIGNED = 'I',   /* an integer, -1 or more */
    TWI_CELL_FLOAT = 'F',    /* a double */
    TWI_CELL_TIMER = 'T',    /* a deadline of this run, which PauseWhile moves */
    TWI_CELL_DEADLINE = 'D', /* a deadline that outlasts runs */
    TWI_CELL_CHILD = 'C',    /* a child's offset, or 0 for none */
    TWI_CELL_SCRATCH = 'S',  /* worked out again whenever all of the node's are 0 */
    TWI_CELL_VALUE = 'V',    /* the value that hooks keep for one run */
    TWI_CELL_HELD = 'H',     /* a value of one run that a save always holds */
    TWI_CELL_INNER = 'P',    /* a pointer to a twi_inner, which it owns */
    TWI_CELL_MEMORY = 'M'    /* a value that outlasts runs */
};

static inline bool twi_is_value_cell(char letter) {
    return letter == TWI_CELL_VALUE || letter == TWI_CELL_HELD || letter == TWI_CELL_MEMORY;
}

/* The cells of a Chance whose draw holds for a time. */
#define TWI_HELD_CELLS "DNF"
enum { TWI_HELD_UNTIL, TWI_HELD_PASSED, TWI_HELD_CHANCE };

typedef enum twi_family { TWI_LEAF, TWI_DECORATOR, TWI_COMPOSITE } twi_family;

/* How shortcuts/chain.c treats a node. One with gates always goes the general way. */
typedef enum twi_route {
    TWI_ROUTE_GENERAL,
    TWI_ROUTE_LEAF,     /* a plain leaf: one function, or a Check of one key against a number */
    TWI_ROUTE_REACTIVE, /* a composite that starts at its first child */
    TWI_ROUTE_RESUMING  /* a composite that resumes at the child in its cell */
} twi_route;

/* A tw_status, with TWI_REFUSED on a failure that was a refusal to start. TW_WAITING means that
 * the walk is unwinding, and that the node has not finished. */
typedef unsigned twi_answer;

/* Prepares a run; false refuses it. If it refuses or the walk stops, the node has not started. */
typedef bool twi_begin_fn(twi_run *run, const twi_node *node);
/* `fresh` on the first tick of a run. A node that finishes has first halted its children. */
typedef twi_answer twi_tick_fn(twi_run *run, const twi_node *node, bool fresh);
typedef void twi_stop_fn(twi_run *run, const twi_node *node, tw_outcome outcome);

/* A node whose state a reload or a restore has just moved into a new tree. */
typedef struct twi_moved {
    const twi_node *node;
    twi_cell *cells;
    const uint8_t *state; /* the new status bytes of the whole tree */
    int64_t now;
    bool bridged; /* it never began, and is open only to stand above a child that runs on */
} twi_moved;

typedef struct twi_kind {
    tw_kind kind;
    const char *name;
    twi_family family;
    twi_tick_fn *tick;
    twi_begin_fn *begin;
    twi_stop_fn *stop;
    const char *cells;
    const char *child_cells;        /* for each child, after the node's own */
    const char *cells_in_version_1; /* the first of `cells`, if such a save has fewer */

    /* Building. */
    twi_role operand;
    twi_role second_operand; /* the def's `fail` or `stickiness`, both optional; or `score` */
    twi_role ranks_by;       /* TWI_WEIGHT or TWI_PRIORITY, if it reads its children's */
    bool operand_optional;
    bool operand_guards; /* the operand acts as a last While */
    bool needs_tick;     /* the def must have a tick function */
    bool needs_callback; /* or any one callback; with only a tick, it has no cells */
    bool takes_many;     /* a decorator that takes any number of children */
    bool takes_states;   /* in place of children */
    bool writes_key;     /* the def's `key` */
    bool key_optional;
    bool makes_scope;    /* from the def's mappings */
    bool passes_rank_up; /* a composite that, with one child, does as a decorator does */
    bool (*preempts)(const twi_spec *spec); /* whether it moves to a higher branch */

    /* Pauses and wind-downs. */
    bool runs_inner; /* in place of children, an inner tree */
    bool cleans_up;  /* its second child runs when the first has been halted */
    /* Called in each tick for which PauseWhile holds its run. */
    void (*stand_by)(twi_run *run, const twi_node *node);
    /* For one that may halt a child which it has ticked: whether it has, in this tick. */
    bool (*had_turn)(const twi_run *run, const twi_node *node, uint32_t place);
    /* Whether it has taken the run's error for its own, and ended it. */
    bool (*catches)(twi_run *run, const twi_node *node);

    /* Shortcuts. Unless its functions set `must_walk_again` wherever a second tick would differ
     * from the first, an agent that visits it takes none. */
    bool tracks_changes;
    twi_route (*route)(const twi_node *node);
    bool selects; /* as a chain, it goes on after a failure rather than after a success */

    /* Whether a leaf that has run for long is not stuck: it is meant to last, or is sure to end. */
    bool (*rests)(const twi_cell *cells);

    /* Reloads and restores. */
    bool ends_at_once;     /* it never runs, whatever a save says */
    bool goes_in_order;    /* if its running child is gone, it goes on with the next */
    bool runs_several;     /* more than one of its children may run */
    bool numbers_children; /* its state may be a child's place, so they must keep theirs */
    bool runs_old_code;    /* a run holds the code and the board that it started with */
    bool resumes_unhooked; /* with no start or resume hook, a saved run just goes on */
    /* The status with which it can stand above a running child without having begun, or
     * TW_WAITING. By default a kind with a `begin` does that on its next tick. */
    uint8_t (*bridge)(const twi_node *node);
    /* Fills the cells of children that may be new, before the old ones' are moved in. */
    void (*fill_child_cells)(const twi_moved *moved);
    /* Makes the cells agree with the new tree. They may come from a save that was tampered with. */
    void (*mend_cells)(const twi_moved *moved);
} twi_kind;

/* NULL if there is no such kind. kinds/kinds.c defines it. */
const twi_kind *twi_kind_of(tw_kind kind);

#endif
