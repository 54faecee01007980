/* The decorators that owe something when their child stops: Hold a release, OnHalt a clean-up. */
#include "kinds/kinds.h"

enum { HOLD_HAS_CLAIM = 2 };

static void hold_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    int64_t *has_claim = &twi_cells(run, node)[HOLD_HAS_CLAIM].integer;
    if (!*has_claim) return;
    *has_claim = 0;
    twi_hooked_stop(run, node, outcome);
}

/* It acquires in its tick and not in a `begin`, so that a claim is released even if the function
 * that made it also stopped the walk. */
static twi_answer hold_tick(twi_run *run, const twi_node *node, bool fresh) {
    if (fresh) {
        run->must_walk_again = true;
        bool acquired = twi_truth(run, node, twi_call_tick(run, node));
        twi_cells(run, node)[HOLD_HAS_CLAIM].integer = acquired;
        if (!acquired) {
            twi_cell_clear(run->call.agent, twi_cells(run, node));
            twi_note(run, TW_RECORD_REFUSED, node, 0, 0);
            /* A reload may have put it above a child that was running. */
            twi_halt_children(run, node, NULL);
            return TWI_REFUSAL;
        }
    }
    twi_answer answer = twi_visit(run, node + 1);
    /* A refusal is given no stop. */
    if (answer == TWI_REFUSAL) hold_stop(run, node, TW_OUTCOME_FAILURE);
    return answer;
}

/* It must acquire before it stands above anything for long. */
static uint8_t hold_bridge(const twi_node *node) {
    (void)node;
    return TW_RUNNING;
}

/* walk/wind_down.c runs the clean-up. Only a reload can have left one running here. */
static twi_answer on_halt_tick(twi_run *run, const twi_node *node, bool fresh) {
    if (!fresh) twi_halt_at_once(run, node[1].next, node);
    return twi_visit(run, node + 1);
}

const twi_kind twi_duty_kinds[] = {
    {TW_HOLD, "Hold", TWI_DECORATOR, hold_tick, .stop = hold_stop, .cells = "HvN",
     .needs_tick = true, .tracks_changes = true, .bridge = hold_bridge},
    {TW_ON_HALT, "OnHalt", TWI_DECORATOR, on_halt_tick, .takes_many = true, .cleans_up = true,
     .runs_several = true, .tracks_changes = true},
    {0},
};
