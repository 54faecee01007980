/* The kinds whose work is the user's code: actions, conditions, coroutines and custom nodes. */
#include "nodes/kinds.h"

static tw_start_fn starting_hook(const twi_run *run, const twi_node *node) {
    bool restored = run->state[node->index] & TWI_RESTORED;
    return restored && node->spec->resume ? node->spec->resume : node->spec->start;
}

bool twi_hooked_begin(twi_run *run, const twi_node *node) {
    if (node->kind == TW_COROUTINE || starting_hook(run, node)) twi_preempt(run, node);
    return true;
}

/* False if the hook stopped the walk. */
static bool call_start(twi_run *run, const twi_node *node) {
    tw_start_fn hook = starting_hook(run, node);
    if (!hook) return true;
    run->call.node = node->index;
    hook(&run->call, node->data);
    return !twi_stopping(run);
}

void twi_hooked_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    const twi_spec *spec = node->spec;
    if (spec->stop) {
        /* A halt comes from elsewhere in the tree, perhaps from inside another callback. */
        tw_call outer = run->call;
        run->call.node = node->index;
        run->call.board = twi_scope_board(outer.agent, node->scope);
        spec->stop(&run->call, node->data, outcome);
        run->call = outer;
    }
    if (*twi_cells_of(spec)) twi_cell_clear(run->call.agent, twi_cells(run, node));
}

twi_answer twi_interpret(twi_run *run, const twi_node *node, tw_status returned) {
    if (node->kind == TW_DO) return TW_SUCCESS;
    if (node->kind == TW_CONDITION) return twi_truth(run, node, returned) ? TW_SUCCESS : TW_FAILURE;
    if (returned >= TW_RUNNING && returned <= TW_FAILURE) return returned;
    return twi_fault_answer(run, node, returned);
}

static twi_answer call_leaf(twi_run *run, const twi_node *node) {
    tw_status answer = twi_replaying(run) ? run->replayed : twi_call_tick(run, node);
    run->call.agent->alert &= ~TWI_REPLAYING;
    if (answer == TW_RUNNING) {
        run->leaf = node;
    } else {
        run->noise = true;
    }
    return twi_interpret(run, node, answer);
}

twi_answer twi_action_tick(twi_run *run, const twi_node *node, bool fresh) {
    if (fresh && !call_start(run, node)) return twi_unwind(run);
    return node->tick ? call_leaf(run, node) : TW_RUNNING;
}

/* Do and Condition. */
twi_answer twi_instant_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    run->noise = true;
    return twi_interpret(run, node, twi_call_tick(run, node));
}

static bool wait_is_over(twi_run *run, const twi_node *node) {
    const twi_cell *cells = twi_cells(run, node);
    int64_t reason = cells[TWI_COROUTINE_WAITS].integer;
    if (reason == TWI_SLEEPING) return twi_due(run, cells[TWI_COROUTINE_UNTIL].integer);
    const twi_agent_extra *extra = run->call.agent->extra;
    for (uint32_t i = 0; extra && i < extra->visible.count; i++) {
        if ((TWI_AWAITING | extra->visible.items[i].hash) == reason) return true;
    }
    return reason == 0;
}

twi_answer twi_coroutine_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_cell *cells = twi_cells(run, node);
    int64_t *reason = &cells[TWI_COROUTINE_WAITS].integer;
    if (twi_replaying(run)) return call_leaf(run, node);
    if (fresh && !call_start(run, node)) return twi_unwind(run);
    if (fresh || wait_is_over(run, node)) {
        const twi_node *other_leaf = run->leaf;
        *reason = 0;
        twi_answer answer = call_leaf(run, node);
        if (answer != TW_RUNNING || !*reason) return answer;
        run->leaf = other_leaf;
    }
    if (*reason == TWI_SLEEPING) {
        int64_t until = cells[TWI_COROUTINE_UNTIL].integer;
        /* Even a sleep that is over lasts until the next tick. */
        if (twi_due(run, until)) run->noise = true;
        twi_note_wait(run, TW_RECORD_TIMER, node, until);
    }
    return TW_RUNNING;
}

twi_answer twi_custom_tick(twi_run *run, const twi_node *node, bool fresh) {
    run->noise = true;
    if (fresh && !call_start(run, node)) return twi_unwind(run);
    twi_cell *ticked = twi_cells(run, node) + TWI_CUSTOM_CHILDREN;
    memset(ticked, 0, node->detail->child_count * sizeof *ticked);

    const twi_node *outer = run->custom;
    run->custom = node;
    tw_status answer = twi_call_tick(run, node);
    run->custom = outer;

    /* A node without children that has finished keeps its outcome, as any leaf does. */
    bool answered = node->size == 1 && answer != TW_WAITING;
    if (twi_stopping(run) && !answered) return twi_unwind(run);
    if (twi_finished(answer)) twi_halt_children(run, node, NULL);
    return twi_interpret(run, node, answer);
}
