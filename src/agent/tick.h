/* One tick of one agent, for a world's loop as well as for tw_agent_tick. */
#ifndef TWI_TICK_H
#define TWI_TICK_H

#include "run/run.h"

/* Makes the agent busy. The caller has set the run's dt and step. */
TWI_INLINE void twi_run_begin(twi_run *run, tw_agent *agent) {
    run->call.agent = agent;
    run->call.actor = agent->actor;
    run->call.board = agent->board;
    agent->busy = true;
}

/* Sets what stays the same from one agent to the next. The error is filled only when needed. */
TWI_INLINE void twi_run_init(twi_run *run, double dt, int64_t step) {
    run->call.dt = dt;
    run->step = step;
    run->custom = NULL;
    run->catching = false;
}

tw_status twi_walk(twi_run *run);

/* Finishes a tick that went straight to a leaf, which has now ended or caused a stop. */
tw_status twi_replay(twi_run *run, tw_status answer);

/* The clock has been advanced, and the agent is neither busy nor paused. After TW_ERROR, the
 * run's error says why. If TWI_DESTROY is then set, the caller discards the agent. */
TWI_INLINE tw_status twi_tick(twi_run *run, tw_agent *agent) {
    bool steady = agent->mode >= TWI_AT_LEAF && !twi_reached(agent->now, agent->wake);
    if (steady && agent->mode == TWI_ASLEEP) return TW_RUNNING;
    twi_run_begin(run, agent);
    if (!steady) return twi_walk(run);

    const twi_node *leaf = &agent->tree->nodes[agent->leaf];
    if (TWI_UNLIKELY(leaf->scope)) run->call.board = twi_scope_board(agent, leaf->scope);
    tw_status answer = twi_call_tick(run, leaf);
    if (TWI_UNLIKELY(answer != TW_RUNNING || agent->alert)) return twi_replay(run, answer);
    agent->busy = false;
    return TW_RUNNING;
}

#endif
