/* The memory of an agent's state, and the values that its cells hold. */
#include "walk/inner.h"

_Static_assert(sizeof(tw_value) <= 2 * sizeof(twi_cell), "a value fills two cells");

twi_agent_extra *twi_agent_extend(tw_agent *agent) {
    if (!agent->extra) agent->extra = twi_alloc(twi_agent_host(agent), sizeof *agent->extra);
    return agent->extra;
}

void twi_agent_shrink(tw_agent *agent) {
    const twi_agent_extra *extra = agent->extra;
    if (!extra || extra->name || extra->scopes || extra->trace || extra->reload ||
        agent->flags & (TWI_INTERVAL | TWI_PAUSED) || extra->turns.chosen || extra->tickets ||
        agent->tree->subtree_count || extra->untaken || extra->pending.items ||
        extra->visible.items) {
        return;
    }
    twi_free(twi_agent_host(agent), agent->extra, sizeof *extra);
    agent->extra = NULL;
}

tw_value twi_cell_value(const twi_cell *cell) {
    tw_value value;
    memcpy(&value, cell, sizeof value);
    return value;
}

tw_result twi_cell_store(tw_agent *agent, twi_cell *cell, tw_value value) {
    if (value.type > TW_OBJECT) return TW_INVALID;
    tw_owner owner = {.agent = agent};
    if (!twi_hold(twi_agent_host(agent), owner, &value)) return TW_NO_MEMORY;
    tw_value before = twi_cell_value(cell);
    memcpy(cell, &value, sizeof value);
    twi_drop(twi_agent_host(agent), owner, before);
    return TW_OK;
}

void twi_cell_clear(tw_agent *agent, twi_cell *cell) {
    (void)twi_cell_store(agent, cell, tw_nil());
}

void twi_scope_let_go(tw_board *scope) {
    if (!scope) return;
    scope->extra->scope_owner = NULL;
    twi_watchers_stop(scope);
    tw_board_release(scope);
}

void twi_state_clear(tw_agent *agent, const tw_tree *tree, uint8_t *state) {
    for (uint32_t index = 0; tree->holds_values && index < tree->size; index++) {
        const twi_node *node = &tree->nodes[index];
        const char *signature = node->spec->cells;
        twi_cell *cells = twi_cells_at(state, node->cell);
        for (size_t i = 0; signature[i]; i++) {
            if (twi_is_value_cell(signature[i])) twi_cell_clear(agent, &cells[i]);
            if (signature[i] == TWI_CELL_INNER) twi_inner_free(agent, cells[i].pointer);
        }
    }
    memset(twi_cells_at(state, tree->cell_count), 0,
           tree->cell_count * sizeof(twi_cell) + tree->size);
}

void twi_agent_clear(tw_agent *agent) {
    agent->leaf = 0;
    twi_outline_drop(agent);
    twi_state_clear(agent, agent->tree, agent->state);
}
