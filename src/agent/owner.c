/* How an agent hears of changes on its boards. */
#include "board/owner.h"
#include "agent/agent.h"

void twi_owner_hear_write(tw_agent *agent, twi_string *key, tw_value value, bool read) {
    if (read || agent->tree->subtree_count) twi_agent_wake(agent);
    if (agent->unusual & TWI_TRACING) twi_trace_write(agent, key, value);
}

bool twi_owner_store(tw_agent *agent, tw_payload *held, tw_payload value, bool read) {
    if (agent->unusual & TWI_TRACING) return false;
    *held = value;
    if (agent->mode == TWI_WALK) return true;
    if (read || agent->tree->subtree_count) twi_agent_wake(agent);
    return true;
}

bool twi_owner_is_traced(const tw_agent *agent) { return agent->unusual & TWI_TRACING; }

/* Under a Scope a key may go by any name. */
static bool tree_reads(const tw_tree *tree, uint8_t *state, tw_key key) {
    if (twi_layout_reads(tree->scopes[0].layout, key)) return true;
    for (uint32_t i = 0; i < tree->subtree_count; i++) {
        const twi_node *node = &tree->nodes[tree->subtrees[i]];
        const twi_inner *inner = twi_inner_of(state, node);
        if (inner && (node->scope || tree_reads(inner->tree, inner->state, key))) return true;
    }
    return false;
}

static bool each_inner_layout(const tw_tree *tree, uint8_t *state, twi_layout_fn note, void *data) {
    for (uint32_t i = 0; i < tree->subtree_count; i++) {
        const twi_inner *inner = twi_inner_of(state, &tree->nodes[tree->subtrees[i]]);
        if (!inner) continue;
        const tw_board *scope = inner->boards[0]->flags & TWI_BOARD_SCOPE ? inner->boards[0] : NULL;
        if (!note(data, inner->tree->scopes[0].layout, scope) ||
            !each_inner_layout(inner->tree, inner->state, note, data)) {
            return false;
        }
    }
    return true;
}

bool twi_owner_each_layout(const tw_agent *agent, twi_layout_fn note, void *data) {
    return note(data, agent->tree->scopes[0].layout, NULL) &&
           each_inner_layout(agent->tree, agent->state, note, data);
}

void twi_owner_hear_change(tw_agent *agent, const tw_key *key) {
    if (key && !tree_reads(agent->tree, agent->state, *key)) return;
    agent->flags |= TWI_UNLISTED;
    twi_agent_wake(agent);
}
