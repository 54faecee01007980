/* StateMachine. Its one cell is the current state. */
#include "kinds/kinds.h"

static void enter_state(twi_run *run, const twi_node *node, uint32_t state, double transition) {
    twi_cells(run, node)->integer = state;
    if (run->call.agent->unusual & TWI_TRACING) {
        twi_note(run, TW_RECORD_TRANSITION, node,
                 twi_outline_number_of(run->call.agent, node + state), transition);
    }
    run->must_walk_again = true;
}

static void take_transition(twi_run *run, const twi_node *node, int64_t current) {
    for (uint32_t i = 0; i < node->detail->transition_count; i++) {
        const twi_transition *transition = &node->detail->transitions[i];
        if (transition->from && transition->from != current) continue;
        bool holds = twi_test(run, node, transition->test);
        if (twi_stopping(run)) return;
        if (!holds) continue;
        if (transition->from || transition->to != current) {
            twi_halt(run, node + current, node);
            enter_state(run, node, transition->to, i);
            if (run->call.agent->unusual & TWI_CUT_SHORT) twi_mark_goes_on(run, node);
        }
        return;
    }
}

static twi_answer machine_tick(twi_run *run, const twi_node *node, bool fresh) {
    int64_t *current = &twi_cells(run, node)->integer;
    if (fresh || !*current) *current = 1;
    /* After a wind-down, the state that it chose gets the tick that it had to wait for. */
    if (!twi_replaying(run) && !(run->state[node->index] & TWI_GOES_ON))
        take_transition(run, node, *current);

    const twi_node *state = node + *current;
    twi_answer answer = twi_visit(run, state);
    if (!twi_finished(answer) || state->detail->final) return answer;
    uint32_t next = answer == TW_SUCCESS ? state->detail->on_success : state->detail->on_failure;
    if (next) enter_state(run, node, next, -1);
    return twi_go_on_later(run);
}

const twi_kind twi_machine_kinds[] = {
    {TW_STATE_MACHINE, "StateMachine", TWI_COMPOSITE, machine_tick, .cells = "C",
     .takes_states = true, .tracks_changes = true},
    {0},
};
