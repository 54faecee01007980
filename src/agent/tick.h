/* One tick of one agent, for a world's loop as well as for tw_agent_tick. docs/glossary.md has the
 * terms. Here is ReactiveSelector(ReactiveSequencer(Check "hp < 25", flee), patrol), with hp = 100.
 *
 * Tick 1  The mode is TWI_WALK. The walk enters at the tree's first plain leaf, the Check, whose
 *         failure jumps to `patrol`. That answers running, and twi_walk_on opens it and the root.
 *         Nothing else was called, so the mode becomes TWI_AT_LEAF.
 * Tick 2  It is steady: twi_tick calls `patrol`, and touches no other node.
 *         The game now writes hp = 10. The tree reads that key, so the mode is TWI_WALK again.
 * Tick 3  The Check's success jumps to `flee`, which answers running. It was not open, so
 *         twi_walk_on passes the answer up, and the selector halts `patrol` on the way.
 * Later   `flee` succeeds in a steady tick. twi_replay takes that answer to its ancestors without
 *         testing again what stands before it, and the next tick is a walk. */
#ifndef TWI_TICK_H
#define TWI_TICK_H

#include "agent/agent.h"
#include "shortcuts/chain.h"
#include "shortcuts/steady.h"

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
    run->closed_up_to = 0;
    run->catching = run->recalling = false;
}

/* A walk from the root, and the rest of one that began with jumps. */
tw_status twi_walk(twi_run *run);
tw_status twi_walk_on(twi_run *run, const twi_node *node, tw_status returned);

TWI_INLINE tw_status twi_jump_or_walk(twi_run *run, tw_agent *agent) {
    const tw_tree *tree = agent->tree;
    twi_open_walk(run, agent);
    if (!tree->entry || TWI_UNLIKELY(twi_walk_is_unusual(agent))) return twi_walk(run);
    tw_status answer;
    /* What is open lies on the way to the last leaf that ran, so all that ends before it is closed.
     */
    twi_jump_limits limits = {tree->end, run->state[0] & TWI_OPEN ? agent->leaf : tree->size};
    const twi_node *last = twi_jump_through_leaves(run, agent, tree->entry, limits, &answer);
    if (!twi_still_running(run, agent, last, answer)) return twi_walk_on(run, last, answer);
    twi_choose_mode(run, agent, last);
    agent->busy = false;
    return TW_RUNNING;
}

/* Finishes a tick that went straight to a leaf, which has now ended or caused a stop. */
tw_status twi_replay(twi_run *run, tw_status answer);

/* Ends a tick whose walk has the root's answer. */
tw_status twi_end_walk(twi_run *run, twi_answer answer);

TWI_INLINE tw_status twi_tick_by_walk(twi_run *run, tw_agent *agent) {
    bool steady = twi_is_steady(agent);
    if (steady && agent->mode == TWI_ASLEEP) return TW_RUNNING;
    twi_run_begin(run, agent);
    if (!steady) return twi_jump_or_walk(run, agent);

    const twi_node *leaf = &agent->tree->nodes[agent->leaf];
    if (TWI_UNLIKELY(leaf->scope)) run->call.board = twi_scope_board(agent, leaf->scope);
    tw_status answer = twi_call_tick_directly(run, leaf);
    if (TWI_UNLIKELY(answer != TW_RUNNING || agent->unusual)) return twi_replay(run, answer);
    agent->busy = false;
    return TW_RUNNING;
}

/* planned.c. It has the binding take the tick if it can. */
tw_status twi_tick_by_plan(twi_run *run, tw_agent *agent);

/* The clock has been advanced, and the agent is neither busy nor paused. After TW_ERROR, the
 * run's error says why. If TWI_DESTROY is then set, the caller discards the agent. */
TWI_INLINE tw_status twi_tick(twi_run *run, tw_agent *agent) {
    twi_tree_plan *plan = agent->tree->plan;
    if (plan && agent->mode != TWI_ASLEEP) {
        if (!plan->resting || agent->mode == TWI_PLANNED) return twi_tick_by_plan(run, agent);
        plan->resting--;
    }
    return twi_tick_by_walk(run, agent);
}

#endif
