/* One loop walks down and up through a whole nest of chains, without recursion. It does for them
 * and for plain leaves what visit.c would, and hands over to that for any other node, or if
 * anything is unusual. A reactive chain keeps no state: the child that was running is found by its
 * status, and only when another takes over. */
#include "shortcuts/chain.h"

TWI_INLINE const twi_node *first_child(uint8_t *state, const twi_node *node) {
    if (!node->resumes || !(state[node->index] & TWI_OPEN)) return node + 1;
    return twi_child_at(node, twi_cells_at(state, node->cell));
}

TWI_INLINE twi_answer settle_leaf(twi_run *run, const twi_node *node, tw_status returned) {
    uint8_t *byte = &run->state[node->index];
    if (!node->tick) {
        if (returned == TW_WAITING) return twi_visit(run, node);
        *byte = (uint8_t)returned;
        return returned;
    }
    bool acts = node->kind == TW_ACTION;
    if (acts && returned == TW_RUNNING) {
        run->leaf = node;
    } else {
        run->must_walk_again = true;
    }
    bool plain = returned == TW_SUCCESS || (returned == TW_RUNNING && acts) ||
                 (returned == TW_FAILURE && node->kind != TW_DO);
    return twi_settle_quickly(run, node, plain ? returned : twi_interpret(run, node, returned));
}

/* `node` has its answer, and had the status byte `before`. Passes the answer up, and returns the
 * node to tick next; or NULL once it is the answer of `top`. */
TWI_INLINE const twi_node *pass_up(twi_run *run, const twi_node *top, const twi_node *node,
                                   uint8_t before, twi_answer *answer) {
    while (!(node->moves_on >> *answer & 1)) {
        const twi_node *parent = node->parent;
        uint8_t parent_before = run->state[parent->index];
        if (parent->resumes) {
            twi_cells(run, parent)->integer = node->index - parent->index;
        } else if (parent_before & TWI_OPEN && !twi_is_running(before)) {
            twi_take_over(run, parent, node, *answer);
        }
        *answer &= TWI_STATUS;
        if (parent == top) return NULL;
        *answer = twi_settle_quickly(run, parent, *answer);
        node = parent;
        before = parent_before;
    }
    return node->next;
}

/* With `returned`, `node` is where the jumps ended; without, it has yet to be ticked. */
TWI_INLINE twi_answer walk_chain(twi_run *run, const twi_node *top, const twi_node *node,
                                 const tw_status *returned) {
    tw_agent *agent = run->call.agent;
    /* Nothing is open below a node that is not running. */
    twi_jump_limits limits = {top->next, twi_running(run, top) ? 0 : top->index + top->size - 1};
    twi_answer answer = TW_WAITING;
    if (returned) {
        uint8_t before = run->state[node->index];
        answer = settle_leaf(run, node, *returned);
        node = pass_up(run, top, node, before, &answer);
    }
    while (node) {
        while (node->route >= TWI_ROUTE_REACTIVE && !agent->unusual) {
            node = first_child(run->state, node);
        }
        bool can_jump = node->route == TWI_ROUTE_LEAF && !agent->unusual;
        tw_status last = TW_WAITING;
        if (can_jump) {
            node = twi_jump_through_leaves(run, agent, node, limits, &last);
            if (twi_still_running(run, agent, node, last)) {
                run->leaf = node;
                return TW_RUNNING;
            }
        }
        uint8_t before = run->state[node->index];
        answer = can_jump ? settle_leaf(run, node, last) : twi_visit(run, node);
        node = pass_up(run, top, node, before, &answer);
    }
    return answer;
}

twi_answer twi_chain_resume(twi_run *run, const twi_node *top, const twi_node *node,
                            tw_status returned) {
    return walk_chain(run, top, node, &returned);
}

twi_answer twi_chain_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    if (node->size == 1) return node->spec->row->selects ? TW_FAILURE : TW_SUCCESS;
    const twi_node *child = first_child(run->state, node);
    while (twi_replaying(run) && !twi_running(run, child)) child = child->next;
    return walk_chain(run, node, child, NULL);
}
