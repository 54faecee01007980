/* The nodes that keep time. A timer is a deadline on the agent's clock, so it needs no ticks. */
#include "nodes/kinds.h"

static int64_t evaluate_duration(twi_run *run, const twi_node *node) {
    return twi_duration(twi_number(run, node, node->operand));
}

bool twi_timer_begin(twi_run *run, const twi_node *node) {
    bool noise = run->noise;
    int64_t now = run->call.agent->now;
    int64_t deadline = twi_deadline(now, evaluate_duration(run, node));
    twi_cells(run, node)->integer = deadline;
    /* A node that now waits is not begun again by the next tick, whatever it drew or called. */
    if (node->kind != TW_TIMEOUT && !twi_reached(now, deadline)) run->noise = noise;
    return true;
}

/* Wait, and Delay, which is a Wait with a child. */
twi_answer twi_wait_tick(twi_run *run, const twi_node *node, bool fresh) {
    int64_t deadline = twi_cells(run, node)->integer;
    bool has_child = node->size > 1;
    if ((has_child && twi_running(run, node + 1)) || twi_due(run, deadline)) {
        return has_child ? twi_child_tick(run, node, fresh) : TW_SUCCESS;
    }
    twi_note_wait(run, TW_RECORD_TIMER, node, deadline);
    return TW_RUNNING;
}

twi_answer twi_timeout_tick(twi_run *run, const twi_node *node, bool fresh) {
    if (twi_due(run, twi_cells(run, node)->integer)) {
        run->noise = true;
        if (!fresh) {
            twi_note(run, TW_RECORD_TIMED_OUT, node, 0, 0);
            twi_halt_children(run, node, NULL);
            return TW_FAILURE;
        }
    }
    return twi_child_tick(run, node, fresh);
}

enum { COOLDOWN_UNTIL, COOLDOWN_DURATION };

bool twi_cooldown_begin(twi_run *run, const twi_node *node) {
    twi_cell *cells = twi_cells(run, node);
    if (!twi_due(run, cells[COOLDOWN_UNTIL].integer)) {
        twi_note_wait(run, TW_RECORD_COOLING, node, cells[COOLDOWN_UNTIL].integer);
        return false;
    }
    cells[COOLDOWN_DURATION].integer = evaluate_duration(run, node);
    return true;
}

void twi_cooldown_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    bool counts = node->spec->after_any && outcome != TW_OUTCOME_ERROR;
    if (!counts && outcome != TW_OUTCOME_SUCCESS) return;
    twi_cell *cells = twi_cells(run, node);
    cells[COOLDOWN_UNTIL].integer =
        twi_deadline(run->call.agent->now, cells[COOLDOWN_DURATION].integer);
    run->noise = true;
}

bool twi_service_begin(twi_run *run, const twi_node *node) {
    twi_cells(run, node)[TWI_SERVICE_DURATION].integer = evaluate_duration(run, node);
    return true;
}

twi_answer twi_service_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_cell *cells = twi_cells(run, node);
    int64_t now = run->call.agent->now;
    int64_t last = cells[TWI_SERVICE_LAST_CALL].integer;
    bool called = cells[TWI_SERVICE_CALLED].integer;
    if (!called || twi_due(run, twi_deadline(last, cells[TWI_SERVICE_DURATION].integer))) {
        double dt = run->call.dt;
        if (called) run->call.dt = (double)(now - last) / TWI_FLICKS;
        cells[TWI_SERVICE_CALLED].integer = 1;
        cells[TWI_SERVICE_LAST_CALL].integer = now;
        run->noise = true;
        (void)twi_call_tick(run, node);
        run->call.dt = dt;
    }
    return twi_child_tick(run, node, fresh);
}
