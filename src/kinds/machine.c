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

/* Whether the test is for an event that has come since a wind-down began. */
static bool has_news(const twi_run *run, const twi_operand *test) {
    if (test->term->type != TW_OPERAND_EVENT) return false;
    const twi_event *latest =
        twi_event_find(run->call.agent, twi_string_key(test->term->event), true);
    return latest && latest->stage != TWI_EVENT_RENEWED;
}

/* After a wind-down, the state that it chose gets the tick that it had to wait for. Other tests can
 * wait for the next, but an event that came meanwhile would be gone by then. */
static void take_transition(twi_run *run, const twi_node *node, int64_t current, bool goes_on) {
    for (uint32_t i = 0; i < node->detail->transition_count; i++) {
        const twi_transition *transition = &node->detail->transitions[i];
        if (transition->from && transition->from != current) continue;
        if (goes_on && !has_news(run, transition->test)) continue;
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
    if (!twi_replaying(run)) {
        take_transition(run, node, *current, run->state[node->index] & TWI_GOES_ON);
    }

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
