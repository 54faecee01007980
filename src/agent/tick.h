/* One tick of one agent, for a world's loop as well as for tw_agent_tick. */
#ifndef TWI_TICK_H
#define TWI_TICK_H

#include "nodes/chain.h"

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
    run->clear = 0;
    run->catching = false;
}

/* A walk from the root, and the rest of one that began with a sprint. */
tw_status twi_walk(twi_run *run);
tw_status twi_walk_on(twi_run *run, const twi_node *node, tw_status returned);

TWI_INLINE void twi_open_walk(twi_run *run, tw_agent *agent) {
    run->state = agent->state;
    run->leaf = NULL;
    run->noise = false;
    agent->mode = TWI_TENTATIVE;
    agent->wake = TWI_NEVER;
}

/* After a walk: chooses what the next tick may leave out. */
TWI_INLINE void twi_choose_mode(const twi_run *run, tw_agent *agent, const twi_node *leaf) {
    agent->leaf = leaf ? leaf->index : 0;
    if (run->noise || agent->mode != TWI_TENTATIVE) {
        agent->mode = TWI_WALK;
    } else {
        agent->mode = leaf ? TWI_AT_LEAF : TWI_ASLEEP;
    }
}

TWI_INLINE bool twi_walk_is_unusual(const tw_agent *agent) {
    return agent->alert | (agent->flags & (TWI_HAS_EVENTS | TWI_NO_SHORTCUTS));
}

TWI_INLINE tw_status twi_sprint_or_walk(twi_run *run, tw_agent *agent) {
    const tw_tree *tree = agent->tree;
    twi_open_walk(run, agent);
    if (!tree->entry || TWI_UNLIKELY(twi_walk_is_unusual(agent))) return twi_walk(run);
    tw_status answer;
    twi_track track = {tree->end, run->state[0] & TWI_OPEN ? agent->leaf : tree->size};
    const twi_node *last = twi_sprint(run, agent, tree->entry, track, &answer);
    if (!twi_still_running(run, agent, last, answer)) return twi_walk_on(run, last, answer);
    twi_choose_mode(run, agent, last);
    agent->busy = false;
    return TW_RUNNING;
}

/* Finishes a tick that went straight to a leaf, which has now ended or caused a stop. */
tw_status twi_replay(twi_run *run, tw_status answer);

/* The clock has been advanced, and the agent is neither busy nor paused. After TW_ERROR, the
 * run's error says why. If TWI_DESTROY is then set, the caller discards the agent. */
TWI_INLINE tw_status twi_tick(twi_run *run, tw_agent *agent) {
    bool steady = agent->mode >= TWI_AT_LEAF && !twi_reached(agent->now, agent->wake);
    if (steady && agent->mode == TWI_ASLEEP) return TW_RUNNING;
    twi_run_begin(run, agent);
    if (!steady) return twi_sprint_or_walk(run, agent);

    const twi_node *leaf = &agent->tree->nodes[agent->leaf];
    if (TWI_UNLIKELY(leaf->scope)) run->call.board = twi_scope_board(agent, leaf->scope);
    tw_status answer = twi_call_tick(run, leaf);
    if (TWI_UNLIKELY(answer != TW_RUNNING || agent->alert)) return twi_replay(run, answer);
    agent->busy = false;
    return TW_RUNNING;
}

#endif
