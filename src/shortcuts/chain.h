/* A chain is a Sequencer, a Selector or one of their reactive forms, and they are most of most
 * trees. Where a plain leaf's answer leads through chains to another plain leaf, the way is worked
 * out when the tree is compiled, and the walk jumps.
 *
 * In ReactiveSelector(ReactiveSequencer(hurt, flee), ReactiveSequencer(near, fight)), the failure
 * of `hurt` jumps to `near`, and writes two status bytes: its own, and that of the sequencer which
 * it closes. Had that sequencer been open, `flee` would be owed a halt, so then the jump does not
 * hold and the walk goes the long way. */
#ifndef TWI_CHAIN_H
#define TWI_CHAIN_H

#include "walk/run.h"

/* How far jumps may go. Looking at status bytes would cost more than the jump, so the usual case is
 * decided by one comparison with `closed_up_to`. */
typedef struct twi_jump_limits {
    const twi_node *end;   /* it stays before this node */
    uint32_t closed_up_to; /* no composite that ends at or before this node is open */
} twi_jump_limits;

/* Records a plain leaf's answer and moves on, if it has a jump that holds. */
TWI_INLINE bool twi_take_jump(const tw_agent *agent, uint8_t *state, const twi_node **node,
                              twi_jump_limits limits, tw_status answer) {
    const twi_node *leaf = *node;
    const twi_jump *jump = &leaf->jumps[answer - TW_SUCCESS];
    if (TWI_UNLIKELY(twi_callback_stirred(agent))) return false;
    if (TWI_UNLIKELY(jump->needs_closed > limits.closed_up_to) &&
        (jump->to >= limits.end || (state[jump->closes] | state[jump->enters]) & TWI_OPEN)) {
        return false;
    }
    uint8_t *closed = &state[jump->closes];
    *node = jump->to;
    state[leaf->index] = *closed = (uint8_t)answer;
    return true;
}

TWI_INLINE const twi_node *twi_jump_along(twi_run *run, const tw_agent *agent, const twi_node *node,
                                          twi_jump_limits limits, tw_status *answer) {
    uint8_t *state = run->state;
    for (;;) {
        if (TWI_UNLIKELY(!node->tick)) {
            *answer = twi_compare(agent, node->operand);
        } else {
            *answer = twi_call_tick_directly(run, node);
            if (*answer == TW_RUNNING) return node;
            run->must_walk_again = true;
        }
        /* A branch for each answer lets the processor run ahead, which an index would not. */
        if (*answer == TW_FAILURE) {
            if (!twi_take_jump(agent, state, &node, limits, TW_FAILURE)) return node;
        } else if (*answer != TW_SUCCESS ||
                   !twi_take_jump(agent, state, &node, limits, TW_SUCCESS)) {
            return node;
        }
    }
}

/* relay.c. The leaf that a callback has jumped on to; `node` if it has not. */
const twi_node *twi_end_relay(twi_run *run, const twi_node *node);

/* Ticks plain leaves from `node` on, for as long as it can jump. Returns the last, whose raw
 * `answer` has not been recorded. There must be nothing unusual when it begins. */
TWI_INLINE const twi_node *twi_jump_through_leaves(twi_run *run, tw_agent *agent,
                                                   const twi_node *node, twi_jump_limits limits,
                                                   tw_status *answer) {
    run->closed_up_to = limits.closed_up_to;
    node = twi_jump_along(run, agent, node, limits, answer);
    run->closed_up_to = 0;
    return TWI_UNLIKELY(twi_callback_stirred(agent)) ? twi_end_relay(run, node) : node;
}

/* Whether the jumps ended at the action that was running already. Then no status changes. */
TWI_INLINE bool twi_still_running(const twi_run *run, const tw_agent *agent, const twi_node *node,
                                  tw_status answer) {
    return answer == TW_RUNNING && run->state[node->index] & TWI_OPEN &&
           !twi_callback_stirred(agent);
}

/* Goes on from the last jump until `top` has an answer. The caller settles `top`. */
twi_answer twi_chain_resume(twi_run *run, const twi_node *top, const twi_node *node,
                            tw_status returned);

/* The tick of a chain. */
twi_tick_fn twi_chain_tick;

#endif
