/* A chain is a Sequencer, a Selector or one of their reactive forms, and they are most of most
 * trees. Where a plain leaf's answer leads through chains to another plain leaf, the way is worked
 * out when the tree is compiled, and the walk jumps. */
#ifndef TWI_CHAIN_H
#define TWI_CHAIN_H

#include "run/run.h"

/* Fills in the route of a node whose children have been compiled, and their `moves_on`. */
void twi_chain_prepare(twi_node *node);

/* Fills in the jumps of a whole tree. */
void twi_chain_link(tw_tree *tree);

/* Where a sprint may go. */
typedef struct twi_track {
    const twi_node *end; /* it stays before this node */
    uint32_t clear;      /* no composite that ends at or before this node is open */
} twi_track;

/* Records a plain leaf's answer and moves on, if it has a jump that holds. */
TWI_INLINE bool twi_take_jump(const tw_agent *agent, uint8_t *state, const twi_node **node,
                              twi_track track, tw_status answer) {
    const twi_node *leaf = *node;
    const twi_jump *jump = &leaf->jumps[answer - TW_SUCCESS];
    if (TWI_UNLIKELY(agent->alert)) return false;
    if (TWI_UNLIKELY(jump->reach > track.clear) &&
        (jump->to >= track.end || (state[jump->closes] | state[jump->enters]) & TWI_OPEN)) {
        return false;
    }
    uint8_t *closed = &state[jump->closes];
    *node = jump->to;
    state[leaf->index] = *closed = (uint8_t)answer;
    return true;
}

TWI_INLINE const twi_node *twi_jump_along(twi_run *run, const tw_agent *agent, const twi_node *node,
                                          twi_track track, tw_status *answer) {
    uint8_t *state = run->state;
    for (;;) {
        if (TWI_UNLIKELY(!node->tick)) {
            *answer = twi_compare(agent, node->operand);
        } else {
            *answer = twi_call_tick(run, node);
            if (*answer == TW_RUNNING) return node;
            run->noise = true;
        }
        /* A branch for each answer lets the processor run ahead, which an index would not. */
        if (*answer == TW_FAILURE) {
            if (!twi_take_jump(agent, state, &node, track, TW_FAILURE)) return node;
        } else if (*answer != TW_SUCCESS ||
                   !twi_take_jump(agent, state, &node, track, TW_SUCCESS)) {
            return node;
        }
    }
}

/* Ticks plain leaves from `node` on, for as long as it can jump. Returns the last, whose raw
 * `answer` has not been recorded. There must be no alert when it begins. */
TWI_INLINE const twi_node *twi_sprint(twi_run *run, tw_agent *agent, const twi_node *node,
                                      twi_track track, tw_status *answer) {
    run->clear = track.clear;
    node = twi_jump_along(run, agent, node, track, answer);
    run->clear = 0;
    if (!TWI_UNLIKELY(agent->alert & TWI_RELAYED)) return node;
    agent->alert &= ~TWI_RELAYED;
    /* NOLINTNEXTLINE(clang-analyzer-core.*): only a callback relays, and it has set the node */
    return &agent->tree->nodes[run->call.node];
}

/* Whether a sprint ended at the action that was running already. Then no status changes. */
TWI_INLINE bool twi_still_running(const twi_run *run, const tw_agent *agent, const twi_node *node,
                                  tw_status answer) {
    return answer == TW_RUNNING && run->state[node->index] & TWI_OPEN && !agent->alert;
}

/* Goes on from the end of a sprint until `top` has an answer. The caller settles `top`. */
twi_answer twi_chain_resume(twi_run *run, const twi_node *top, const twi_node *node,
                            tw_status returned);

#endif
