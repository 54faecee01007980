/* Ticking, and the requests that wait for a busy agent's callback to return. */
#include "agent/tick.h"
#include "agent/roster.h"
#include "walk/broadcast.h"
#include "walk/wind_down.h"

static void serve_requests(twi_run *run) {
    tw_agent *agent = run->call.agent;
    /* A stop hook may make a request of its own. */
    while (agent->unusual & TWI_REQUESTS & ~TWI_DESTROY) {
        if (agent->unusual & (TWI_HALT | TWI_RESET)) {
            agent->unusual &= ~(TWI_HALT | TWI_HALT_GENTLY);
            twi_halt(run, agent->tree->nodes, NULL);
            if (agent->unusual & TWI_RESET) {
                if (agent->tree->subtree_count) twi_trace_report(agent, NULL);
                twi_agent_clear(agent);
                if (agent->tree->subtree_count) twi_trace_restart(agent);
                twi_log_restart(agent);
            }
            agent->unusual &= ~TWI_RESET;
        } else if (agent->unusual & TWI_HALT_GENTLY) {
            agent->unusual &= ~TWI_HALT_GENTLY;
            twi_halt_gently(run, agent->tree->nodes, NULL);
            agent->unusual &= ~TWI_CUT_SHORT;
        } else {
            agent->extra->reload->serve(run);
        }
    }
}

/* Ends a run that was stopped by an error or a request. */
static tw_status end_stopped(twi_run *run) {
    tw_agent *agent = run->call.agent;
    serve_requests(run);
    twi_agent_wake(agent);
    bool failed = agent->unusual & TWI_FAILED;
    agent->unusual &= ~TWI_FAILED;
    const tw_error *raised = failed && run->error.code != TW_OK ? &run->error : NULL;
    if (raised && agent->flags & TWI_MONITORED) twi_log_error(agent, raised);
    twi_trace_report(agent, raised);
    if (agent->unusual & TWI_WINDING_DOWN) twi_check_wound_down(run);
    if (failed) return TW_ERROR;
    return agent->unusual & TWI_WINDING_DOWN ? TW_RUNNING : TW_WAITING;
}

static void fail_for_memory(twi_run *run) {
    const twi_node *root = run->call.agent->tree->nodes;
    twi_fault(run, root, TW_NO_MEMORY, "%s", tw_result_text(TW_NO_MEMORY));
    twi_halt(run, root, NULL);
}

/* What winds down loses no tick, so it has its first now. */
TWI_NOINLINE static tw_status end_unfinished_walk(twi_run *run, twi_answer answer) {
    tw_agent *agent = run->call.agent;
    if (!(agent->unusual & TWI_CUT_SHORT)) return end_stopped(run);
    agent->unusual &= ~TWI_CUT_SHORT;
    agent->leaf = 0;
    twi_wind_down(run, true);
    bool was_missed = answer == TW_WAITING && !(agent->unusual & TWI_FAILED);
    if (was_missed && !twi_events_put_back(agent)) fail_for_memory(run);
    if (twi_stopping(run)) return end_stopped(run);
    twi_agent_wake(agent);
    return answer == TW_WAITING ? TW_RUNNING : answer & TWI_STATUS;
}

TWI_INLINE tw_status close_walk(twi_run *run, twi_answer answer) {
    tw_agent *agent = run->call.agent;
    run->must_walk_again |= answer != TW_RUNNING;
    twi_choose_mode(run, agent, run->leaf);
    return TWI_UNLIKELY(twi_stopping(run)) ? end_unfinished_walk(run, answer) : answer & TWI_STATUS;
}

tw_status twi_end_walk(twi_run *run, twi_answer answer) {
    tw_status status = close_walk(run, answer);
    run->call.agent->busy = false;
    return status;
}

/* False if nothing is leaving any more, and the tick is to be a walk. */
static bool go_on_winding_down(twi_run *run) {
    tw_agent *agent = run->call.agent;
    if (!twi_is_leaving(run)) return false;
    bool shown = !(agent->flags & TWI_HAS_EVENTS) || twi_events_show_new(agent);
    run->must_walk_again = agent->unusual != TWI_WINDING_DOWN || agent->flags & TWI_NO_SHORTCUTS ||
                           (agent->extra && agent->extra->visible.count);
    if (shown) {
        twi_wind_down(run, false);
    } else {
        fail_for_memory(run);
    }
    return true;
}

TWI_NOINLINE static tw_status walk_unusually(twi_run *run) {
    tw_agent *agent = run->call.agent;
    if (twi_list_again(agent) && !twi_walk_is_unusual(agent)) {
        return close_walk(run, twi_visit(run, agent->tree->nodes));
    }
    run->must_walk_again = true;
    if (agent->unusual & TWI_TRACING) twi_trace_tick(agent);
    if (agent->flags & TWI_HAS_EVENTS && !twi_broadcasts_take(agent)) {
        fail_for_memory(run);
        return close_walk(run, TW_ERROR);
    }
    tw_status status = TW_RUNNING;
    if (agent->unusual & TWI_WINDING_DOWN && go_on_winding_down(run)) {
        status = close_walk(run, TW_RUNNING);
    } else {
        if (agent->flags & TWI_HAS_EVENTS) twi_events_reveal(agent);
        status = close_walk(run, twi_visit(run, agent->tree->nodes));
        if (agent->unusual & TWI_WINDING_DOWN) twi_check_wound_down(run);
    }
    if (agent->extra) twi_events_clear(agent, &agent->extra->visible);
    if (agent->unusual & TWI_TRACING) twi_trace_report(agent, NULL);
    return status;
}

tw_status twi_walk(twi_run *run) {
    tw_agent *agent = run->call.agent;
    tw_status status = twi_walk_is_unusual(agent)
                           ? walk_unusually(run)
                           : close_walk(run, twi_visit(run, agent->tree->nodes));
    agent->busy = false;
    return status;
}

tw_status twi_walk_on(twi_run *run, const twi_node *node, tw_status returned) {
    tw_agent *agent = run->call.agent;
    const twi_node *root = agent->tree->nodes;
    twi_answer answer = twi_chain_resume(run, root, node, returned);
    tw_status status = close_walk(run, twi_settle_quickly(run, root, answer));
    agent->busy = false;
    return status;
}

tw_status twi_replay(twi_run *run, tw_status answer) {
    tw_agent *agent = run->call.agent;
    run->call.board = agent->board;
    run->state = agent->state;
    run->must_walk_again = true;
    run->leaf = NULL;
    const twi_node *leaf = &agent->tree->nodes[agent->leaf];
    if (leaf->chained && leaf->route == TWI_ROUTE_LEAF) return twi_walk_on(run, leaf, answer);
    run->replayed = answer;
    agent->unusual |= TWI_REPLAYING;
    tw_status status = close_walk(run, twi_visit(run, agent->tree->nodes));
    agent->busy = false;
    return status;
}

static tw_result conclude_run(const twi_run *run, tw_status status, tw_error *error) {
    if (run->call.agent->unusual & TWI_DESTROY) tw_agent_discard(run->call.agent);
    if (status != TW_ERROR) return TW_OK;
    if (error) *error = run->error;
    /* NOLINTNEXTLINE(clang-analyzer-core.*): whatever gives TW_ERROR has filled the error */
    return run->error.code;
}

tw_result tw_agent_tick(tw_agent *agent, double dt, tw_status *status, tw_error *error) {
    tw_status unused;
    if (!status) status = &unused;
    if (TWI_UNLIKELY(agent->world)) {
        twi_world_catch_up(agent);
        twi_world_wake(agent);
    }
    if (TWI_UNLIKELY(agent->busy || !twi_step_fits(agent->now, dt))) {
        *status = TW_ERROR;
        return agent->busy ? twi_refuse_busy(error) : twi_refuse_step(dt, error);
    }
    if (TWI_UNLIKELY(agent->flags & TWI_PAUSED)) {
        *status = agent->state[0] & TWI_STATUS;
        return TW_OK;
    }
    int64_t before = agent->now;
    twi_agent_advance(agent, twi_time_of(dt));
    twi_run run;
    twi_run_init(&run, dt, agent->now - before);
    *status = twi_tick(&run, agent);
    if (TWI_UNLIKELY(*status == TW_ERROR || *status == TW_WAITING)) {
        return conclude_run(&run, *status, error);
    }
    return TW_OK;
}

tw_result twi_request(tw_agent *agent, uint16_t request, tw_error *error) {
    agent->unusual |= request;
    if (agent->busy) return TW_OK;
    if (agent->world) twi_world_catch_up(agent);
    twi_run run;
    twi_run_init(&run, 0, 0);
    twi_run_begin(&run, agent);
    run.state = agent->state;
    run.must_walk_again = false;
    run.error.code = TW_OK;
    tw_status status = end_stopped(&run);
    agent->busy = false;
    return conclude_run(&run, status, error);
}

tw_result tw_agent_halt(tw_agent *agent, tw_error *error) {
    return twi_request(agent, TWI_HALT, error);
}

tw_result tw_agent_halt_gently(tw_agent *agent, tw_error *error) {
    return twi_request(agent, TWI_HALT_GENTLY, error);
}

tw_result tw_agent_reset(tw_agent *agent, tw_error *error) {
    return twi_request(agent, TWI_RESET, error);
}

tw_result tw_agent_destroy(tw_agent *agent, tw_error *error) {
    return agent ? twi_request(agent, TWI_HALT | TWI_DESTROY, error) : TW_OK;
}
