/* The nodes that keep time. A timer is a deadline on the agent's clock, so it needs no ticks. */
#include "kinds/kinds.h"

static int64_t evaluate_duration(twi_run *run, const twi_node *node) {
    return twi_duration(twi_number(run, node, node->operand));
}

static bool timer_begin(twi_run *run, const twi_node *node) {
    bool had_to = run->must_walk_again;
    int64_t now = run->call.agent->now;
    int64_t deadline = twi_deadline(now, evaluate_duration(run, node));
    twi_cells(run, node)->integer = deadline;
    /* A node that now waits is not begun again by the next tick, whatever it drew or called. */
    if (node->kind != TW_TIMEOUT && !twi_reached(now, deadline)) run->must_walk_again = had_to;
    return true;
}

/* Wait, and Delay, which is a Wait with a child. */
static twi_answer wait_tick(twi_run *run, const twi_node *node, bool fresh) {
    int64_t deadline = twi_cells(run, node)->integer;
    bool has_child = node->size > 1;
    if ((has_child && twi_running(run, node + 1)) || twi_due(run, deadline)) {
        return has_child ? twi_child_tick(run, node, fresh) : TW_SUCCESS;
    }
    twi_note_wait(run, TW_RECORD_TIMER, node, deadline);
    return TW_RUNNING;
}

static bool wait_rests(const twi_cell *cells) { return cells->integer != TWI_NEVER; }

static twi_answer timeout_tick(twi_run *run, const twi_node *node, bool fresh) {
    if (twi_due(run, twi_cells(run, node)->integer)) {
        run->must_walk_again = true;
        if (!fresh) {
            twi_note(run, TW_RECORD_TIMED_OUT, node, 0, 0);
            twi_halt_children(run, node, NULL);
            return TW_FAILURE;
        }
    }
    return twi_child_tick(run, node, fresh);
}

enum { COOLDOWN_UNTIL, COOLDOWN_DURATION };

static bool cooldown_begin(twi_run *run, const twi_node *node) {
    twi_cell *cells = twi_cells(run, node);
    if (!twi_due(run, cells[COOLDOWN_UNTIL].integer)) {
        twi_note_wait(run, TW_RECORD_COOLING, node, cells[COOLDOWN_UNTIL].integer);
        return false;
    }
    cells[COOLDOWN_DURATION].integer = evaluate_duration(run, node);
    return true;
}

static void cooldown_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    bool counts = node->spec->after_any && outcome != TW_OUTCOME_ERROR;
    if (!counts && outcome != TW_OUTCOME_SUCCESS) return;
    twi_cell *cells = twi_cells(run, node);
    cells[COOLDOWN_UNTIL].integer =
        twi_deadline(run->call.agent->now, cells[COOLDOWN_DURATION].integer);
    run->must_walk_again = true;
}

enum { SERVICE_DURATION, SERVICE_CALLED, SERVICE_LAST_CALL };

/* Until a spread service is first called, SERVICE_CALLED holds this plus the time that it drew. */
#define SERVICE_SPREADING (INT64_C(1) << 60)

static bool service_begin(twi_run *run, const twi_node *node) {
    twi_cells(run, node)[SERVICE_DURATION].integer = evaluate_duration(run, node);
    return true;
}

static int64_t next_call(twi_run *run, const twi_node *node, twi_cell *cells) {
    int64_t *called = &cells[SERVICE_CALLED].integer;
    if (!*called) {
        if (!node->spec->spread) return 0;
        double period = (double)cells[SERVICE_DURATION].integer;
        *called = SERVICE_SPREADING + (int64_t)(twi_draw(run) * fmin(period, 0x1p62));
        cells[SERVICE_LAST_CALL].integer = run->call.agent->now;
    }
    int64_t gap =
        *called < SERVICE_SPREADING ? cells[SERVICE_DURATION].integer : *called - SERVICE_SPREADING;
    return twi_deadline(cells[SERVICE_LAST_CALL].integer, gap);
}

static twi_answer service_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_cell *cells = twi_cells(run, node);
    int64_t now = run->call.agent->now;
    if (twi_due(run, next_call(run, node, cells))) {
        double dt = run->call.dt;
        if (cells[SERVICE_CALLED].integer) {
            run->call.dt = (double)(now - cells[SERVICE_LAST_CALL].integer) / TWI_FLICKS;
        }
        cells[SERVICE_CALLED].integer = 1;
        cells[SERVICE_LAST_CALL].integer = now;
        run->must_walk_again = true;
        (void)twi_call_tick(run, node);
        run->call.dt = dt;
    }
    return twi_child_tick(run, node, fresh);
}

static void keep_last_call_past(const twi_moved *moved) {
    int64_t *last = &moved->cells[SERVICE_LAST_CALL].integer;
    if (*last > moved->now) *last = moved->now;
}

const twi_kind twi_timer_kinds[] = {
    {TW_WAIT, "Wait", TWI_LEAF, wait_tick, timer_begin, .rests = wait_rests, .cells = "T",
     .operand = TWI_SECONDS, .tracks_changes = true},
    {TW_TIMEOUT, "Timeout", TWI_DECORATOR, timeout_tick, timer_begin, .cells = "T",
     .operand = TWI_SECONDS, .tracks_changes = true},
    {TW_DELAY, "Delay", TWI_DECORATOR, wait_tick, timer_begin, .cells = "T", .operand = TWI_SECONDS,
     .tracks_changes = true},
    {TW_COOLDOWN, "Cooldown", TWI_DECORATOR, twi_child_tick, cooldown_begin, cooldown_stop,
     .cells = "DN", .operand = TWI_SECONDS, .tracks_changes = true},
    {TW_SERVICE, "Service", TWI_DECORATOR, service_tick, service_begin, .cells = "NNN",
     .operand = TWI_SECONDS, .needs_tick = true, .mend_cells = keep_last_call_past,
     .tracks_changes = true},
    {0},
};
