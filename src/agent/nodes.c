/* What can be asked of an agent's nodes, which are numbered as in its outline. */
#include "agent/agent.h"

static uint8_t status_byte(twi_place place) {
    return place.node ? place.state[place.node->index] : 0;
}

uint32_t tw_agent_size(const tw_agent *agent) { return twi_outline_size(agent); }

tw_status tw_agent_status(const tw_agent *agent, uint32_t node) {
    return status_byte(twi_locate(agent, node)) & TWI_STATUS;
}

bool tw_agent_leaving(const tw_agent *agent, uint32_t node) {
    return status_byte(twi_locate(agent, node)) & TWI_LEAVING;
}

uint32_t tw_agent_next_running(const tw_agent *agent, uint32_t from) {
    for (twi_place place; (place = twi_locate(agent, from)).node != NULL; from++) {
        bool is_leaf = place.node->size == 1 && !place.node->spec->row->runs_inner;
        if (is_leaf && twi_has_started(status_byte(place))) return from;
    }
    return TW_NO_NODE;
}

tw_value tw_agent_claim(const tw_agent *agent, uint32_t node) {
    twi_place place = twi_locate(agent, node);
    if (!place.node || place.node->kind != TW_HOLD) return tw_nil();
    return twi_cell_value(twi_cells_at(place.state, place.node->cell));
}

tw_value tw_agent_node_state(const tw_agent *agent, uint32_t node) {
    twi_place place = twi_locate(agent, node);
    if (!twi_has_started(status_byte(place)) || place.node->spec->cells[0] != TWI_CELL_VALUE) {
        return tw_nil();
    }
    return twi_cell_value(twi_cells_at(place.state, place.node->cell));
}

tw_board *tw_agent_scope(const tw_agent *agent, uint32_t node) {
    twi_place place = twi_locate(agent, node);
    if (!place.node || !place.node->spec->row->makes_scope) return NULL;
    uint32_t scope = place.node->detail->inner_scope;
    return place.inner ? place.inner->boards[scope] : twi_scope_board(agent, scope);
}
