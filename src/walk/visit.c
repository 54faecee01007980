/* Starts, ticks, stops and halts a node of any kind. Every start gets its one stop here. */
#include "walk/run.h"

/* A saved run that can resume was owed a stop when it was saved, and is owed it still. */
TWI_NOINLINE static void halt_restored(twi_run *run, const twi_node *node) {
    const twi_spec *spec = node->spec;
    tw_agent *agent = run->call.agent;
    if (spec->resume && spec->row->stop) {
        bool had_failed = agent->unusual & TWI_FAILED;
        tw_call outer = run->call;
        run->call.node = node->index;
        run->call.board = twi_scope_board(agent, node->scope);
        spec->resume(&run->call, node->data);
        run->call = outer;
        bool raised = !had_failed && agent->unusual & TWI_FAILED;
        spec->row->stop(run, node, raised ? TW_OUTCOME_ERROR : TW_OUTCOME_HALTED);
    }
    twi_cell_clear(agent, twi_cells(run, node));
}

void twi_halt_children(twi_run *run, const twi_node *node, const twi_node *spared) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `spared` may be NULL, but no child */
    TWI_EACH_CHILD(child, node) {
        if (child != spared && twi_running(run, child)) twi_halt(run, child, node);
    }
}

TWI_INLINE void stop_halted(twi_run *run, const twi_node *node) {
    twi_ask_guide(run, TWI_ASK_HALT, node, NULL, 0);
    uint8_t before = run->state[node->index];
    run->state[node->index] = TW_WAITING;
    run->must_walk_again = true;
    const twi_kind *kind = node->spec->row;
    if (before & TWI_OPEN && kind->stop) kind->stop(run, node, TW_OUTCOME_HALTED);
    if (before & TWI_RESTORED) halt_restored(run, node);
}

TWI_NOINLINE static void halt_traced(twi_run *run, const twi_node *node, const twi_node *cause) {
    tw_agent *agent = run->call.agent;
    twi_trace_note(agent, TW_RECORD_HALT, node->index, cause ? cause->index : TW_NO_NODE, 0);
    uint32_t outer = twi_trace_lend(agent, node->index);
    stop_halted(run, node);
    twi_trace_take_back(agent, node->index, outer);
}

TWI_INLINE void halt_itself(twi_run *run, const twi_node *node, const twi_node *cause) {
    twi_ask_guide(run, TWI_ASK_HALT, node, NULL, 0);
    if (TWI_UNLIKELY(run->call.agent->unusual & TWI_TRACING)) {
        halt_traced(run, node, cause);
    } else {
        stop_halted(run, node);
    }
}

void twi_halt(twi_run *run, const twi_node *node, const twi_node *cause) {
    if (!twi_running(run, node)) return;
    TWI_EACH_CHILD(child, node) {
        if (twi_running(run, child)) twi_halt(run, child, cause);
    }
    halt_itself(run, node, cause);
}

void twi_halt_alone(twi_run *run, const twi_node *node) { halt_itself(run, node, NULL); }

void twi_preempt(twi_run *run, const twi_node *node) {
    for (; node->contested; node = node->parent) {
        const twi_node *above = node->parent;
        if (!above->preempts || !(run->state[above->index] & TWI_OPEN)) continue;
        /* Its running branch is this one, and a tick that finds it still running writes no byte. */
        if (twi_running(run, node)) continue;
        twi_halt_children(run, above, node);
        /* It has no old branch now. It is being ticked, so it will write its byte again. */
        run->state[above->index] &= ~TWI_OPEN;
    }
}

/* The node was not ticked, because of a gate or because its kind would not begin. */
static twi_answer hold_back(twi_run *run, const twi_node *node, tw_status verdict) {
    uint8_t *state = &run->state[node->index];
    if (verdict == TW_WAITING) return TW_WAITING;
    if (verdict == TW_RUNNING) {
        *state = TW_RUNNING | (*state & (TWI_OPEN | TWI_RESTORED));
        return TW_RUNNING;
    }
    twi_answer answer = twi_running(run, node) ? TW_FAILURE : TWI_REFUSAL;
    twi_halt(run, node, node);
    if (run->call.agent->unusual & TWI_FAILED) answer = TW_ERROR;
    *state = (uint8_t)answer;
    return answer;
}

twi_answer twi_settle(twi_run *run, const twi_node *node, twi_answer answer, uint8_t before) {
    const tw_agent *agent = run->call.agent;
    const twi_kind *kind = node->spec->row;
    uint8_t *state = &run->state[node->index];
    if (TWI_UNLIKELY(agent->unusual & TWI_FAILED)) {
        answer = TW_ERROR;
        twi_halt_children(run, node, NULL);
    } else if (answer <= TW_RUNNING) {
        *state = TW_RUNNING | TWI_OPEN;
        return answer;
    }
    bool was_running = twi_is_running(before);
    run->must_walk_again |= was_running;
    if (was_running || kind->family != TWI_DECORATOR) answer &= TWI_STATUS;
    *state = (uint8_t)answer;
    if (!kind->stop || answer == TWI_REFUSAL) return answer;

    kind->stop(run, node,
               answer == TW_SUCCESS   ? TW_OUTCOME_SUCCESS
               : answer == TW_FAILURE ? TW_OUTCOME_FAILURE
                                      : TW_OUTCOME_ERROR);
    if (agent->unusual & TWI_FAILED) *state = answer = TW_ERROR;
    return answer;
}

static twi_answer enter_node(twi_run *run, const twi_node *node) {
    if (node->detail->gate_count && !twi_replaying(run)) {
        tw_status verdict = twi_pass_gates(run, node);
        if (verdict != TW_SUCCESS) return hold_back(run, node, verdict);
    }
    twi_ask_guide(run, TWI_ASK_ENTER, node, NULL, true);
    const twi_kind *kind = node->spec->row;
    if (TWI_UNLIKELY(!kind->tracks_changes)) run->must_walk_again = true;
    uint8_t before = run->state[node->index];
    bool fresh = !(before & TWI_OPEN);
    if (fresh) {
        bool begun = !kind->begin || kind->begin(run, node);
        if (twi_stopping(run)) return hold_back(run, node, twi_unwind(run));
        if (!begun) return hold_back(run, node, TW_FAILURE);
        twi_note(run, TW_RECORD_START, node, 0, 0);
    }
    return twi_settle(run, node, kind->tick(run, node, fresh), before);
}

static twi_answer visit_guided(twi_run *run, const twi_node *node) {
    twi_ask_guide(run, TWI_ASK_ENTER, node, NULL, false);
    twi_answer answer = enter_node(run, node);
    twi_ask_guide(run, TWI_ASK_LEAVE, node, NULL, answer);
    return answer;
}

twi_answer twi_visit(twi_run *run, const twi_node *node) {
    tw_agent *agent = run->call.agent;
    if (!TWI_UNLIKELY(agent->unusual) || twi_replaying(run)) return enter_node(run, node);
    if (twi_stopping(run)) return twi_unwind(run);
    if (agent->unusual & TWI_GUIDED) return visit_guided(run, node);

    twi_trace_visit visit = twi_trace_enter(agent, node->index);
    twi_answer answer = enter_node(run, node);
    twi_trace_leave(agent, &visit, answer & TWI_STATUS);
    return answer;
}
