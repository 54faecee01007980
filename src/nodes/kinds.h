/* The table of node kinds. To add one, append it to tw_kind, write its functions, declare them
 * here and give it a row. Pausing, resetting, saving and reloading follow from its cells. */
#ifndef TWI_KINDS_H
#define TWI_KINDS_H

#include "run/run.h"

/* A signature has one of these letters for each cell. */
enum {
    TWI_CELL_NUMBER = 'N',   /* an integer */
    TWI_CELL_FLOAT = 'F',    /* a double */
    TWI_CELL_TIMER = 'T',    /* a deadline of this run, which PauseWhile moves */
    TWI_CELL_DEADLINE = 'D', /* a deadline that outlasts runs */
    TWI_CELL_CHILD = 'C',    /* a child's offset, or 0 for none */
    TWI_CELL_SCRATCH = 'S',  /* worked out again whenever all of the node's are 0 */
    TWI_CELL_VALUE = 'V'     /* a held tw_value, which goes on into the next cell, 'v' */
};

#define TWI_HELD_CELLS "DNF"
enum { TWI_HELD_UNTIL, TWI_HELD_PASSED, TWI_HELD_CHANCE };

/* The first two cells of these kinds are the run's state. */
enum { TWI_COROUTINE_UNTIL = 2, TWI_COROUTINE_WAITS };
enum { TWI_CUSTOM_MEMORY = 2, TWI_CUSTOM_CHILDREN = 4 };

enum { TWI_SERVICE_DURATION, TWI_SERVICE_CALLED, TWI_SERVICE_LAST_CALL };

/* Why a coroutine waits: 0 if it does not. Awaiting has the event's hash in the low bits. */
#define TWI_SLEEPING INT64_C(1)
#define TWI_AWAITING (INT64_C(1) << 32)

typedef enum twi_family { TWI_LEAF, TWI_DECORATOR, TWI_COMPOSITE } twi_family;

/* Prepares a run; false refuses it. If it refuses or the walk stops, the node has not started. */
typedef bool twi_begin_fn(twi_run *run, const twi_node *node);
/* `fresh` on the first tick of a run. A node that finishes has first halted its children. */
typedef twi_answer twi_tick_fn(twi_run *run, const twi_node *node, bool fresh);
typedef void twi_stop_fn(twi_run *run, const twi_node *node, tw_outcome outcome);

typedef struct twi_kind {
    const char *name;
    twi_family family;
    twi_tick_fn *tick;
    twi_begin_fn *begin;
    twi_stop_fn *stop;
    const char *cells;
    const char *child_cells; /* for each child, after the node's own */
    twi_role operand;
    bool operand_optional;
    bool needs_tick;
} twi_kind;

extern const twi_kind twi_kinds[TW_KIND_COUNT];

static inline bool twi_is_hooked(const twi_spec *spec) {
    return spec->start || spec->stop || spec->resume;
}

/* The signature of a node's own cells. */
const char *twi_cells_of(const twi_spec *spec);

tw_value twi_cell_value(const twi_cell *cell);
tw_result twi_cell_store(tw_agent *agent, twi_cell *cell, tw_value value);
void twi_cell_clear(tw_agent *agent, twi_cell *cell);

/* callbacks.c */
twi_begin_fn twi_hooked_begin;
twi_tick_fn twi_action_tick, twi_instant_tick, twi_coroutine_tick, twi_custom_tick;
twi_stop_fn twi_hooked_stop;
/* The answer of an Action, Do, Condition or Coroutine whose function returned `returned`. */
twi_answer twi_interpret(twi_run *run, const twi_node *node, tw_status returned);

/* leaves.c */
twi_tick_fn twi_check_tick, twi_set_tick, twi_compute_tick, twi_wait_for_tick, twi_succeed_tick,
    twi_fail_tick, twi_idle_tick;

/* ordered.c */
twi_tick_fn twi_sequencer_tick, twi_loop_tick, twi_on_off_tick;
twi_stop_fn twi_sequencer_stop;
/* Ticks children from the one in `cursor` until one does not succeed. */
twi_answer twi_tick_in_sequence(twi_run *run, const twi_node *node, twi_cell *cursor);

/* chain.c */
twi_tick_fn twi_chain_tick;

/* ranked.c */
twi_begin_fn twi_rank_children;
twi_tick_fn twi_ranked_tick;

/* parallel.c */
twi_begin_fn twi_parallel_begin;
twi_tick_fn twi_parallel_tick;

/* machine.c */
twi_tick_fn twi_machine_tick;

/* decorators.c */
twi_begin_fn twi_count_begin, twi_limiter_begin;
twi_tick_fn twi_child_tick, twi_inverter_tick, twi_succeeder_tick, twi_failer_tick,
    twi_repeater_tick, twi_retry_tick, twi_until_failure_tick, twi_catch_tick, twi_scope_tick;
twi_stop_fn twi_limiter_stop;

/* timers.c */
twi_begin_fn twi_timer_begin, twi_cooldown_begin, twi_service_begin;
twi_tick_fn twi_wait_tick, twi_timeout_tick, twi_service_tick;
twi_stop_fn twi_cooldown_stop;

static inline bool twi_chain_selects(const twi_node *node) {
    return node->kind == TW_SELECTOR || node->kind == TW_REACTIVE_SELECTOR;
}

static inline bool twi_is_plain_sequencer(const twi_spec *spec) {
    return !spec->step && !spec->resume_after_failure && !spec->resume_after_halt;
}

/* The child that a cursor cell points at; the first while it points at none. */
TWI_INLINE const twi_node *twi_child_at(const twi_node *node, const twi_cell *cursor) {
    return node + (cursor->integer ? cursor->integer : 1);
}

/* Whether a selector goes on to another child after this answer. */
TWI_INLINE bool twi_falls_through(const twi_node *selector, twi_answer answer) {
    return answer == TWI_REFUSAL || (answer == TW_FAILURE && selector->spec->fallback);
}

/* `child` has given a reactive composite its answer, so the one that ran before is halted. */
TWI_INLINE void twi_take_over(twi_run *run, const twi_node *node, const twi_node *child,
                              twi_answer answer) {
    /* A child that a reload cut short may only have been probing. The reload keeps one of them. */
    if (answer != TW_WAITING ||
        (twi_running(run, child) && !(run->call.agent->alert & TWI_RELOAD))) {
        twi_halt_children(run, node, child);
    }
}

/* For a node that has no running child, and goes on in the next tick. */
TWI_INLINE twi_answer twi_go_on_later(twi_run *run) {
    run->noise = true;
    return TW_RUNNING;
}

#endif
