/* Lets a callback take the jumps from leaf to leaf itself. */
#include "shortcuts/chain.h"

tw_handover tw_relay_handover(const tw_tree *tree, uint32_t node, tw_status answer) {
    const tw_handover none = {TW_NO_NODE, UINT32_MAX};
    if (node >= tree->size || tree->nodes[node].route != TWI_ROUTE_LEAF) return none;
    if (answer != TW_SUCCESS && answer != TW_FAILURE) return none;
    const twi_jump *jump = &tree->nodes[node].jumps[answer - TW_SUCCESS];
    return jump->to < tree->end ? (tw_handover){jump->to->index, jump->needs_closed} : none;
}

uint32_t tw_relay_reach(const tw_call *call) { return ((const twi_run *)call)->closed_up_to; }

bool tw_relay_record(tw_call *call, uint32_t answers) {
    twi_run *run = (twi_run *)call;
    if (answers <= 1 || !run->closed_up_to) return answers == 1;
    const twi_node *leaf = &call->agent->tree->nodes[call->node];
    uint8_t *state = run->state;
    uint32_t left = twi_highest_bit(answers);
    for (; left; left--) {
        uint32_t failed = ~answers >> (left - 1) & 1;
        const twi_jump *jump = &leaf->jumps[failed];
        if (jump->needs_closed > run->closed_up_to) break;
        state[leaf->index] = state[jump->closes] = (uint8_t)(TW_SUCCESS + failed);
        leaf = jump->to;
    }
    call->node = leaf->index;
    call->agent->unusual |= TWI_RELAYED;
    run->must_walk_again = true;
    return !left;
}

const twi_node *twi_end_relay(twi_run *run, const twi_node *node) {
    tw_agent *agent = run->call.agent;
    if (!(agent->unusual & TWI_RELAYED)) return node;
    agent->unusual &= ~TWI_RELAYED;
    return &agent->tree->nodes[run->call.node];
}
