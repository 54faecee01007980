/* The modifiers that decide whether a node is ticked. They act as wrappers would, the first
 * written being the outermost. */
#include "walk/run.h"

static bool pass_chance(twi_run *run, const twi_node *node, const twi_gate *gate, double *chance) {
    twi_cell *held = gate->seconds ? twi_cells_at(run->state, gate->cell) : NULL;
    if (held && !twi_due(run, held[TWI_HELD_UNTIL].integer)) {
        *chance = held[TWI_HELD_CHANCE].number;
        return held[TWI_HELD_PASSED].integer;
    }
    *chance = twi_number(run, node, gate->operand);
    double seconds = held ? twi_number(run, node, gate->seconds) : 0;
    if (twi_stopping(run)) return false;
    bool passed = twi_draw(run) < *chance;
    if (held) {
        held[TWI_HELD_UNTIL].integer = twi_deadline(run->call.agent->now, twi_duration(seconds));
        held[TWI_HELD_PASSED].integer = passed;
        held[TWI_HELD_CHANCE].number = *chance;
    }
    return passed;
}

static void hold_still(twi_run *run, const twi_node *node) {
    if (!twi_running(run, node)) return;
    const char *signature = node->spec->cells;
    twi_cell *cells = twi_cells(run, node);
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] != TWI_CELL_TIMER) continue;
        cells[i].integer = twi_deadline(cells[i].integer, run->step);
    }
    const twi_kind *row = node->spec->row;
    if (row->stand_by && run->state[node->index] & TWI_OPEN) row->stand_by(run, node);
    TWI_EACH_CHILD(child, node) hold_still(run, child);
    const twi_node *root = twi_enter_inner(run, node);
    if (!root) return;
    hold_still(run, root);
    twi_leave_inner(run);
}

/* How many gates an earlier tick of this run has passed. Their When and Chance are settled. */
static uint32_t settled_gates(const twi_run *run, const twi_node *node) {
    const twi_detail *detail = node->detail;
    if (run->state[node->index] & (TWI_OPEN | TWI_RESTORED | TWI_GOES_ON))
        return detail->gate_count;
    if (!detail->pause_cell || !twi_running(run, node)) return 0;
    return (uint32_t)twi_cells_at(run->state, detail->pause_cell)->integer;
}

tw_status twi_pass_gates(twi_run *run, const twi_node *node) {
    const twi_detail *detail = node->detail;
    uint32_t settled = settled_gates(run, node);
    for (uint32_t i = 0; i < detail->gate_count; i++) {
        const twi_gate *gate = &detail->gates[i];
        if (i < settled && (gate->type == TW_WHEN || gate->type == TW_CHANCE)) continue;
        double chance = 0;
        bool holds = gate->type == TW_CHANCE ? pass_chance(run, node, gate, &chance)
                                             : twi_test(run, node, gate->operand);
        if (twi_stopping(run)) return twi_unwind(run);
        if (holds != (gate->type == TW_PAUSE_WHILE)) continue;

        twi_note(run, TW_RECORD_BLOCKED, node, i, chance);
        if (gate->type != TW_PAUSE_WHILE) return TW_FAILURE;
        twi_cells_at(run->state, detail->pause_cell)->integer = i > settled ? i : settled;
        hold_still(run, node);
        run->must_walk_again = true;
        return run->call.agent->unusual & TWI_FAILED ? TW_ERROR : TW_RUNNING;
    }
    return TW_SUCCESS;
}
