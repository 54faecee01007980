/* Starts, ticks, stops and halts a node of any kind. Every start gets its one stop here. */
#include "walk/wind_down.h"

void twi_halt_children(twi_run *run, const twi_node *node, const twi_node *spared) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): `spared` may be NULL, but no child */
    TWI_EACH_CHILD(child, node) {
        if (child != spared && twi_running(run, child)) twi_halt(run, child, node);
    }
}

bool twi_resume_to_stop(twi_run *run, const twi_node *node) {
    const twi_spec *spec = node->spec;
    if (!spec->resume || !spec->row->stop) return false;
    tw_call outer = run->call;
    run->call.node = node->index;
    run->call.board = twi_walked_board(outer.agent, node->scope);
    spec->resume(&run->call, node->data);
    run->call = outer;
    return true;
}

TWI_NOINLINE static void halt_restored(twi_run *run, const twi_node *node) {
    tw_agent *agent = run->call.agent;
    bool had_failed = agent->unusual & TWI_FAILED;
    if (twi_resume_to_stop(run, node)) {
        bool raised = !had_failed && agent->unusual & TWI_FAILED;
        node->spec->row->stop(run, node, raised ? TW_OUTCOME_ERROR : TW_OUTCOME_HALTED);
    }
    twi_cell_clear(agent, twi_cells(run, node));
}

TWI_INLINE void stop_halted(twi_run *run, const twi_node *node) {
    uint8_t before = run->state[node->index];
    run->state[node->index] = TW_WAITING;
    run->must_walk_again = true;
    const twi_kind *kind = node->spec->row;
    if (before & TWI_OPEN && kind->stop) kind->stop(run, node, TW_OUTCOME_HALTED);
    if (before & TWI_RESTORED) halt_restored(run, node);
}

TWI_NOINLINE static void halt_traced(twi_run *run, const twi_node *node, const twi_node *cause) {
    tw_agent *agent = run->call.agent;
    twi_note_cause(run, TW_RECORD_HALT, node, cause);
    uint32_t outer = twi_trace_lend(agent, node->index);
    double started = twi_trace_clock(agent);
    stop_halted(run, node);
    twi_trace_take_back(agent, node->index, outer);
    twi_trace_charge(agent, node->index, started);
}

TWI_INLINE void halt_itself(twi_run *run, const twi_node *node, const twi_node *cause) {
    twi_ask_guide(run, TWI_ASK_HALT, node, NULL, cause == node);
    if (TWI_UNLIKELY(run->call.agent->flags & TWI_MONITORED)) {
        twi_log_halt(run->call.agent, node, cause == node);
    }
    if (TWI_UNLIKELY(run->call.agent->unusual & TWI_TRACING)) {
        halt_traced(run, node, cause);
    } else {
        stop_halted(run, node);
    }
}

void twi_halt_at_once(twi_run *run, const twi_node *node, const twi_node *cause) {
    if (!twi_running(run, node)) return;
    TWI_EACH_CHILD(child, node) {
        if (twi_running(run, child)) twi_halt_at_once(run, child, cause);
    }
    if (TWI_UNLIKELY(node->lingers)) twi_halt_inner(run, node, cause);
    halt_itself(run, node, cause);
}

void twi_halt(twi_run *run, const twi_node *node, const twi_node *cause) {
    if (TWI_UNLIKELY(node->lingers) && cause) {
        twi_halt_gently(run, node, cause);
    } else {
        twi_halt_at_once(run, node, cause);
    }
}

void twi_halt_inner(twi_run *run, const twi_node *node, const twi_node *cause) {
    const twi_node *root = twi_enter_inner(run, node);
    if (!root) return;
    twi_halt_at_once(run, root, cause);
    twi_leave_inner(run);
}

void twi_mark_goes_on(twi_run *run, const twi_node *node) {
    uint8_t *byte = &run->state[node->index];
    if (twi_is_running(*byte) && !(*byte & TWI_MARKS)) *byte |= TWI_GOES_ON;
}

/* Its gates have let it in, and a wind-down keeps it from going further. */
static void admit(twi_run *run, const twi_node *node) {
    if (!twi_running(run, node)) run->state[node->index] = TW_RUNNING;
    twi_mark_goes_on(run, node);
}

void twi_halt_alone(twi_run *run, const twi_node *node) {
    if (twi_running(run, node)) halt_itself(run, node, NULL);
}

static void preempt_in_walked_tree(twi_run *run, const twi_node *node) {
    for (; node->contested; node = node->parent) {
        const twi_node *above = node->parent;
        if (!above->preempts || !(run->state[above->index] & TWI_OPEN)) continue;
        /* Its running branch is this one, and a tick that finds it still running writes no byte. */
        if (twi_running(run, node)) continue;
        twi_halt_children(run, above, node);
        /* It has no old branch now. It is being ticked, so it will write its byte again. */
        run->state[above->index] &= ~TWI_OPEN;
        if (TWI_UNLIKELY(run->call.agent->unusual & TWI_CUT_SHORT)) admit(run, node);
    }
}

void twi_preempt(twi_run *run, const twi_node *node) {
    preempt_in_walked_tree(run, node);
    twi_inner *innermost = twi_walked_inner(run->call.agent);
    if (!TWI_UNLIKELY(innermost)) return;
    for (const twi_inner *inner = innermost; inner; inner = inner->outer) {
        twi_walk_in(run, inner->outer);
        preempt_in_walked_tree(run, inner->host);
    }
    twi_walk_in(run, innermost);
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
    twi_log_refused(run->call.agent, node, *state);
    if (TWI_UNLIKELY(node->lingers) && answer == TW_FAILURE) {
        if (!twi_halt_for_guard(run, node)) return TW_WAITING;
    } else {
        twi_halt_at_once(run, node, node);
    }
    if (run->call.agent->unusual & TWI_FAILED) answer = TW_ERROR;
    *state = (uint8_t)answer;
    return answer;
}

twi_answer twi_settle(twi_run *run, const twi_node *node, twi_answer answer, uint8_t before) {
    const tw_agent *agent = run->call.agent;
    const twi_kind *kind = node->spec->row;
    uint8_t *state = &run->state[node->index];
    if (TWI_UNLIKELY(agent->unusual & (TWI_FAILED | TWI_CUT_SHORT))) {
        if (agent->unusual & TWI_FAILED) {
            answer = TW_ERROR;
            twi_halt_children(run, node, NULL);
        } else if (answer <= TW_RUNNING) {
            twi_log_running(run->call.agent, node, before);
            *state = TW_RUNNING | TWI_OPEN | (twi_is_running(*state) ? *state & TWI_MARKS : 0);
            return answer;
        } else if (twi_defer_answer(run, node, answer)) {
            return TW_WAITING;
        }
    } else if (answer <= TW_RUNNING) {
        twi_log_running(run->call.agent, node, before);
        *state = TW_RUNNING | TWI_OPEN;
        return answer;
    }
    bool was_running = twi_is_running(before);
    run->must_walk_again |= was_running;
    if (was_running || (kind->family != TWI_DECORATOR && !kind->runs_inner)) answer &= TWI_STATUS;
    *state = (uint8_t)answer;
    if (!kind->stop || answer == TWI_REFUSAL) return answer;

    kind->stop(run, node,
               answer == TW_SUCCESS   ? TW_OUTCOME_SUCCESS
               : answer == TW_FAILURE ? TW_OUTCOME_FAILURE
                                      : TW_OUTCOME_ERROR);
    if (agent->unusual & TWI_FAILED) *state = answer = TW_ERROR;
    return answer;
}

TWI_INLINE twi_answer tick_node(twi_run *run, const twi_node *node) {
    twi_ask_guide(run, TWI_ASK_ENTER, node, NULL, true);
    const twi_kind *kind = node->spec->row;
    if (TWI_UNLIKELY(!kind->tracks_changes)) run->must_walk_again = true;
    uint8_t before = run->state[node->index];
    bool fresh = !(before & TWI_OPEN);
    if (fresh) {
        bool begun = !kind->begin || kind->begin(run, node);
        if (TWI_UNLIKELY(twi_stopping(run))) {
            if (run->call.agent->unusual & TWI_CUT_SHORT) admit(run, node);
            return hold_back(run, node, twi_unwind(run));
        }
        if (!begun) return hold_back(run, node, TW_FAILURE);
        twi_note(run, TW_RECORD_START, node, 0, 0);
    }
    twi_answer answer = kind->tick(run, node, fresh);
    if (answer > TW_RUNNING || run->call.agent->unusual)
        return twi_settle(run, node, answer, before);
    twi_log_running(run->call.agent, node, before);
    run->state[node->index] = TW_RUNNING | TWI_OPEN;
    return answer;
}

static twi_answer enter_node(twi_run *run, const twi_node *node) {
    if (node->detail->gate_count && !twi_replaying(run)) {
        tw_status verdict = twi_pass_gates(run, node);
        if (verdict == TW_FAILURE && !twi_running(run, node) && !run->call.agent->unusual) {
            uint8_t *state = &run->state[node->index];
            twi_log_refused(run->call.agent, node, *state);
            return *state = TWI_REFUSAL;
        }
        if (verdict != TW_SUCCESS) return hold_back(run, node, verdict);
    }
    return tick_node(run, node);
}

static twi_answer enter_marked_node(twi_run *run, const twi_node *node) {
    uint8_t byte = run->state[node->index];
    if (!twi_is_running(byte) || !(byte & TWI_DECISION)) return enter_node(run, node);
    /* The walk that was cut short had come this far. */
    twi_events_renew(run->call.agent);
    run->must_walk_again = true;
    return twi_is_decided(byte) ? twi_give_deferred_answer(run, node) : enter_node(run, node);
}

static twi_answer enter_without_gates(twi_run *run, const twi_node *node) {
    return tick_node(run, node);
}

static twi_answer visit_guided(twi_run *run, const twi_node *node) {
    twi_ask_guide(run, TWI_ASK_ENTER, node, NULL, false);
    twi_answer answer = enter_node(run, node);
    twi_ask_guide(run, TWI_ASK_LEAVE, node, NULL, answer);
    return answer;
}

static twi_answer visit_unusually(twi_run *run, const twi_node *node,
                                  twi_answer (*enter)(twi_run *, const twi_node *)) {
    tw_agent *agent = run->call.agent;
    if (twi_stopping(run)) return twi_unwind(run);
    if (agent->unusual & TWI_GUIDED) return visit_guided(run, node);
    if (!(agent->unusual & TWI_TRACING)) return enter(run, node);
    twi_trace_visit visit = twi_trace_enter(agent, node->index);
    twi_answer answer = enter(run, node);
    twi_trace_leave(agent, &visit, answer & TWI_STATUS);
    return answer;
}

twi_answer twi_visit(twi_run *run, const twi_node *node) {
    if (!TWI_UNLIKELY(run->call.agent->unusual) || twi_replaying(run)) return enter_node(run, node);
    return visit_unusually(run, node, enter_marked_node);
}

twi_answer twi_visit_ungated(twi_run *run, const twi_node *node) {
    return visit_unusually(run, node, enter_without_gates);
}
