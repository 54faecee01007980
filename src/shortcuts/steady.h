/* A steady tick is one that would only repeat the last. It goes straight to the running leaf, or
 * does nothing if that leaf only waits. A walk proves the next tick steady by doing nothing that
 * sets `must_walk_again`; a write to a key that the tree reads, an event or a deadline ends that.
 */
#ifndef TWI_STEADY_H
#define TWI_STEADY_H

#include "walk/run.h"

/* The mode is tentative during the walk, so that a leaf's own write can still spoil it. */
TWI_INLINE void twi_open_walk(twi_run *run, tw_agent *agent) {
    run->state = agent->state;
    run->leaf = NULL;
    run->must_walk_again = false;
    agent->mode = TWI_TENTATIVE;
    agent->wake = TWI_NEVER;
}

/* After a walk: chooses what the next tick may leave out. */
TWI_INLINE void twi_choose_mode(const twi_run *run, tw_agent *agent, const twi_node *leaf) {
    agent->leaf = leaf ? leaf->index : 0;
    if (run->must_walk_again || agent->mode != TWI_TENTATIVE) {
        agent->mode = TWI_WALK;
    } else {
        agent->mode = leaf ? TWI_AT_LEAF : TWI_ASLEEP;
    }
}

TWI_INLINE bool twi_walk_is_unusual(const tw_agent *agent) {
    return agent->unusual | (agent->flags & (TWI_HAS_EVENTS | TWI_NO_SHORTCUTS | TWI_UNLISTED));
}

/* Before a tick reads its keys afresh: has the boards above wake it again. False if they would. */
static inline bool twi_list_again(tw_agent *agent) {
    if (!(agent->flags & TWI_UNLISTED)) return false;
    agent->flags &= ~TWI_UNLISTED;
    twi_board_list_anew(&agent->own);
    return true;
}

TWI_INLINE bool twi_is_steady(const tw_agent *agent) {
    return agent->mode >= TWI_AT_LEAF && !twi_reached(agent->now, agent->wake);
}

#endif
