/* For bindings to a language that is costly to enter. Where one leaf's answer leads straight to
 * the next leaf, the first one's callback may run a relay of them, and tell the engine afterwards.
 * A host whose leaves are C functions has no use for this. */
#ifndef TICKWOOD_RELAY_H
#define TICKWOOD_RELAY_H

#include "call.h"

typedef struct tw_handover {
    uint32_t node;  /* the next leaf, or TW_NO_NODE if the engine has work to do first */
    uint32_t reach; /* it holds in a call whose tw_relay_reach is at least this; never 0 */
} tw_handover;

/* Where a leaf's TW_SUCCESS or TW_FAILURE leads. */
TW_API tw_handover tw_relay_handover(const tw_tree *tree, uint32_t node, tw_status answer);

/* How far the leaf that is being ticked may hand over; 0 if not at all. */
TW_API uint32_t tw_relay_reach(const tw_call *call);

/* Records the answers of the leaves that have handed over, and moves `call->node` to the leaf
 * whose answer the callback will return. `answers` is a 1 bit and then a bit for each, 1 for
 * success, the latest being the lowest. False if it had to stop at a handover that does not hold.
 *
 * Call it before anything reads the agent's statuses or asks something of it, and after that hand
 * over no more. */
TW_API bool tw_relay_record(tw_call *call, uint32_t answers);

#endif
