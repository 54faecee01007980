#include "reload/inner_trees.h"
#include "kinds/subtree.h"

/* Unlike twi_halt, it may stop a node whose child runs on under another, and so must look below
 * such a node. */
void twi_halt_those_left(twi_run *run, const twi_matching *matching, const uint8_t *next,
                         const twi_node *node) {
    TWI_EACH_CHILD(child, node) twi_halt_those_left(run, matching, next, child);
    uint8_t before = run->state[node->index];
    if (!twi_is_running(before)) return;
    const twi_link *link = &matching->links[node->index];
    uint8_t fate = before & TWI_OPEN ? link->if_open : link->if_restored;
    if (next && (!twi_has_started(before) || (fate && twi_has_started(next[link->to])))) return;
    twi_halt_alone(run, node);
}

static bool copy_scopes(const twi_matching *matching, const twi_inner *old, twi_inner *inner) {
    for (uint32_t index = 0; index < inner->tree->size; index++) {
        const twi_node *node = &inner->tree->nodes[index];
        uint32_t source = matching->sources[index];
        if (node->spec->row->makes_scope && source != TW_NO_NODE &&
            !twi_copy_scope(old->boards[old->tree->nodes[source].detail->inner_scope],
                            inner->boards[node->detail->inner_scope])) {
            return false;
        }
    }
    return true;
}

/* False if out of memory, and then nothing has been stopped or moved. */
static bool move_inner(twi_run *run, const twi_node *node, twi_inner *old, twi_inner *inner) {
    tw_agent *agent = run->call.agent;
    twi_arena arena = {.host = twi_agent_host(agent)};
    twi_shape shape;
    twi_matching matching;
    bool ready = twi_shape_of(&arena, old->tree, &shape) &&
                 twi_match_nodes(&arena, &shape, inner->tree, &matching) &&
                 copy_scopes(&matching, old, inner);
    if (ready) {
        /* Its Scopes get new boards, and such a run would go on with the old. */
        for (uint32_t index = 0; index < shape.size; index++) {
            const twi_form *form = &shape.forms[index];
            if (form->row->runs_old_code && form->scope != TW_NO_NODE) {
                matching.links[index].if_open = TW_WAITING;
            }
        }
        twi_move_statuses(&matching, old->state, inner->state);
        twi_halt_those_left(run, &matching, inner->state, twi_enter_inner(run, node));
        twi_leave_inner(run);
        uint32_t first = twi_outline_number(agent, node->index) + 1;
        twi_kept_starts starts = {0};
        if (!old->stand_in) starts = twi_log_keep_starts(agent, old->tree, old->state, first);
        twi_move_cells(&matching, old->state, inner->state, agent->now);
        twi_inner_measure(inner);
        twi_inner_replace(agent, node, inner);
        twi_log_give_starts(agent, inner->tree, inner->state, first, starts, matching.sources);
    }
    twi_arena_free(&arena);
    return ready;
}

/* False if it cannot go on. */
static bool ask_again(twi_run *run, const twi_node *node, twi_inner *old) {
    tw_agent *agent = run->call.agent;
    if (agent->unusual & TWI_FAILED) return false;
    run->call.board = twi_walked_board(agent, node->scope);
    twi_inner *chosen = twi_subtree_ask(run, node);
    if (chosen && chosen != old && !move_inner(run, node, old, chosen)) {
        twi_inner_free(agent, chosen);
        twi_fault(run, node, TW_NO_MEMORY, "%s", tw_result_text(TW_NO_MEMORY));
        return false;
    }
    if (chosen) chosen->may_be_old = false;
    return chosen != NULL;
}

static void visit_subtrees(twi_run *run) {
    tw_agent *agent = run->call.agent;
    const tw_tree *tree = twi_walked_tree(agent);
    for (uint32_t i = 0; i < tree->subtree_count; i++) {
        const twi_node *node = &tree->nodes[tree->subtrees[i]];
        twi_inner *inner = twi_inner_of(run->state, node);
        if (inner) inner->may_be_old = true;
        if (!twi_has_started(run->state[node->index])) {
            twi_halt_inner(run, node, NULL);
        } else if (!inner || !ask_again(run, node, inner)) {
            twi_halt_at_once(run, node, NULL);
        }
        if (!twi_enter_inner(run, node)) continue;
        visit_subtrees(run);
        twi_leave_inner(run);
    }
}

void twi_ask_subtrees_again(twi_run *run) {
    run->state = run->call.agent->state;
    visit_subtrees(run);
    run->call.board = run->call.agent->board;
    /* Whatever the cause, the agent has moved; and the node's number may mean another by now. */
    if (run->call.agent->unusual & TWI_FAILED) {
        run->error.node = TW_NO_NODE;
        if (run->error.code != TW_OK) run->error.code = TW_RAISED;
    }
}
