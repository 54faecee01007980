/* What the files of kinds share. Each lists its rows after its functions, and ends the list with an
 * empty one. To add a kind, append it to tw_kind, and write its functions and its row. */
#ifndef TWI_KINDS_H
#define TWI_KINDS_H

#include "walk/run.h"

extern const twi_kind twi_callback_kinds[], twi_leaf_kinds[], twi_ordered_kinds[],
    twi_ranked_kinds[], twi_parallel_kinds[], twi_pick_kinds[], twi_machine_kinds[],
    twi_decorator_kinds[], twi_timer_kinds[], twi_duty_kinds[], twi_async_kinds[],
    twi_subtree_kinds[];

/* The first two cells of these kinds are the run's state. */
enum {
    TWI_COROUTINE_UNTIL = 2,
    TWI_COROUTINE_WAITS,
    TWI_COROUTINE_PAYLOAD,
    TWI_COROUTINE_KEPT = 6
};
enum { TWI_CUSTOM_MEMORY = 2, TWI_CUSTOM_CHILDREN = 4 };

/* Why a coroutine waits: 0 if it does not. Awaiting has the event's hash in the low bits. */
#define TWI_SLEEPING INT64_C(1)
#define TWI_AWAITING (INT64_C(1) << 32)

/* A custom node's cell for a child says what came of its tick in this one. It is missed if the walk
 * had stopped before the node asked for it. */
enum { TWI_CHILD_TICKED = 1, TWI_CHILD_CUT_SHORT, TWI_CHILD_MISSED };

/* Calls the node's stop hook, and drops the state of its run. */
twi_stop_fn twi_hooked_stop;

/* Holds an event's payload in a cell, for a node that is paused. False if the tick has failed. */
bool twi_keep_payload(twi_run *run, const twi_node *node, twi_cell *cell, const twi_event *event);

/* The tick of a decorator that answers as its child does. */
twi_tick_fn twi_child_tick;

/* Ticks children from the one in `cursor` until one does not succeed. */
twi_answer twi_tick_in_sequence(twi_run *run, const twi_node *node, twi_cell *cursor);

/* Whether a selector goes on to another child after this answer. */
TWI_INLINE bool twi_falls_through(const twi_node *selector, twi_answer answer) {
    return answer == TWI_REFUSAL || (answer == TW_FAILURE && selector->spec->fallback);
}

/* For a node that has no running child, and goes on in the next tick. */
TWI_INLINE twi_answer twi_go_on_later(twi_run *run) {
    run->must_walk_again = true;
    return TW_RUNNING;
}

#endif
