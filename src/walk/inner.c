#include "walk/inner.h"
#include "walk/run.h"

static size_t bytes_before_state(const tw_tree *tree) {
    size_t head = sizeof(twi_inner) + tree->scope_count * sizeof(tw_board *);
    return ((head + 7) & ~(size_t)7) + tree->cell_count * sizeof(twi_cell);
}

twi_inner *twi_inner_create(tw_agent *agent, tw_tree *tree, tw_value keeper, tw_board *around) {
    const tw_host *host = twi_agent_host(agent);
    twi_inner *inner = twi_alloc(host, bytes_before_state(tree) + tree->size);
    if (!inner) return NULL;
    inner->tree = tree;
    inner->state = (uint8_t *)inner + bytes_before_state(tree);
    inner->size = tree->size;
    inner->boards[0] = around;
    tw_tree_retain(tree);
    tw_board_retain(around);
    bool made = twi_hold(host, (tw_owner){.agent = agent}, &keeper);
    if (made) inner->keeper = keeper;
    for (uint32_t i = 1; made && i < tree->scope_count; i++) {
        const twi_scope *scope = &tree->scopes[i];
        inner->boards[i] =
            twi_board_create_scope(agent, inner->boards[scope->outer], scope->layout);
        made = inner->boards[i] != NULL;
    }
    if (made) return inner;
    twi_inner_free(agent, inner);
    return NULL;
}

void twi_inner_free(tw_agent *agent, twi_inner *inner) {
    if (!inner) return;
    tw_tree *tree = inner->tree;
    twi_state_clear(agent, tree, inner->state);
    for (uint32_t i = 1; i < tree->scope_count; i++) twi_scope_let_go(inner->boards[i]);
    tw_board_release(inner->boards[0]);
    twi_drop(twi_agent_host(agent), (tw_owner){.agent = agent}, inner->keeper);
    twi_free(twi_agent_host(agent), inner, bytes_before_state(tree) + tree->size);
    tw_tree_release(tree);
}

void twi_inner_measure(twi_inner *inner) {
    const tw_tree *tree = inner->tree;
    inner->size =
        inner->stand_in ? 0 : tree->size + twi_inner_sizes(tree, inner->state, tree->size);
}

void twi_inner_replace(tw_agent *agent, const twi_node *node, twi_inner *inner) {
    twi_cell *cell = twi_cells_at(twi_walked_state(agent), node->cell);
    twi_inner *old = cell->pointer;
    uint32_t removed = old ? old->size : 0;
    cell->pointer = inner;
    twi_board_list_anew(&agent->own);
    for (twi_inner *around = twi_walked_inner(agent); around; around = around->outer) {
        twi_inner_measure(around);
    }
    uint32_t first = twi_outline_number(agent, node->index) + 1, added = inner ? inner->size : 0;
    if (agent->unusual & TWI_TRACING) twi_trace_renumber(agent, first, removed, added);
    if (agent->flags & TWI_MONITORED) twi_log_renumber(agent, first, removed, added);
    twi_outline_drop(agent);
    twi_inner_free(agent, old);
    const tw_host *host = twi_agent_host(agent);
    if (host->outline_changed) host->outline_changed(host->context, agent);
}

bool twi_copy_scope(const tw_board *from, tw_board *to) {
    tw_key key;
    tw_value value;
    for (size_t cursor = 0; tw_board_next(from, &cursor, &key, &value);) {
        tw_key here = key, there = key;
        if (twi_board_resolve(from, &here) != from || twi_board_resolve(to, &there) != to) continue;
        if (tw_board_set(to, key, value, NULL) == TW_NO_MEMORY) return false;
    }
    return true;
}

/* A reload may have put the Subtree node under another Scope. */
static void hang_from(twi_inner *inner, tw_board *around) {
    for (uint32_t i = 0; i < inner->tree->scope_count; i++) {
        if (i && inner->tree->scopes[i].outer) continue;
        tw_board **link = i ? &inner->boards[i]->parent : &inner->boards[0];
        tw_board_retain(around);
        tw_board_release(*link);
        *link = around;
    }
}

void twi_walk_in(twi_run *run, twi_inner *inner) {
    tw_agent *agent = run->call.agent;
    agent->extra->inner = inner;
    agent->unusual &= ~TWI_IN_SUBTREE;
    if (inner) agent->unusual |= TWI_IN_SUBTREE;
    run->state = twi_walked_state(agent);
}

const twi_node *twi_enter_inner(twi_run *run, const twi_node *node) {
    twi_inner *inner = twi_inner_of(run->state, node);
    if (!inner) return NULL;
    tw_board *around = twi_walked_board(run->call.agent, node->scope);
    if (inner->boards[0] != around) {
        hang_from(inner, around);
        twi_board_list_anew(&run->call.agent->own);
    }
    inner->outer = twi_walked_inner(run->call.agent);
    inner->host = node;
    twi_walk_in(run, inner);
    return inner->tree->nodes;
}

void twi_leave_inner(twi_run *run) { twi_walk_in(run, run->call.agent->extra->inner->outer); }

bool twi_inner_is_running(const twi_run *run, const twi_node *node) {
    const twi_inner *inner = twi_inner_of(run->state, node);
    return inner && twi_is_running(inner->state[0]);
}
