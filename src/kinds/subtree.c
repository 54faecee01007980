/* Subtree, which runs a tree that is chosen when it starts. */
#include "kinds/subtree.h"
#include "kinds/kinds.h"
#include "walk/look.h"

typedef struct twi_choice {
    const twi_node *node;
    tw_value wanted;
    twi_inner *present, *chosen;
} twi_choice;

static twi_choice *choice_of(const tw_call *call) {
    return call->agent->extra ? call->agent->extra->choice : NULL;
}

tw_value tw_subtree_wanted(const tw_call *call) {
    return choice_of(call) ? choice_of(call)->wanted : tw_nil();
}

tw_result tw_choose_subtree(tw_call *call, tw_tree *tree, tw_value keeper) {
    twi_choice *choice = choice_of(call);
    if (!choice || !tree || tree->origins || keeper.type > TW_OBJECT) return TW_INVALID;
    if (choice->chosen != choice->present) twi_inner_free(call->agent, choice->chosen);
    choice->chosen = choice->present;
    if (choice->chosen && choice->chosen->tree == tree) return TW_OK;
    tw_board *around = twi_walked_board(call->agent, choice->node->scope);
    choice->chosen = twi_inner_create(call->agent, tree, keeper, around);
    return choice->chosen ? TW_OK : TW_NO_MEMORY;
}

static uint32_t depth_of(const tw_agent *agent, const twi_node *node) {
    uint32_t depth = 0;
    for (const twi_inner *inner = twi_walked_inner(agent);; inner = inner->outer) {
        for (; node; node = node->parent) depth++;
        if (!inner) return depth;
        node = inner->host;
    }
}

static void check_limits(twi_run *run, const twi_node *node, const twi_inner *chosen) {
    const tw_agent *agent = run->call.agent;
    const twi_inner *present = twi_inner_of(run->state, node);
    if (depth_of(agent, node) + chosen->tree->height > TW_MAX_DEPTH) {
        twi_fault(run, node, TW_LIMIT,
                  "subtrees are nested more than %d nodes deep; look for one that runs itself",
                  TW_MAX_DEPTH);
    } else if (chosen != present &&
               twi_outline_size(agent) - (present ? present->size : 0) + chosen->size >
                   TW_MAX_NODES) {
        twi_fault(run, node, TW_LIMIT,
                  "the tree has more than 1,000,000 nodes with its subtrees; choose smaller ones");
    }
}

static void choose(twi_run *run, twi_choice *choice) {
    const twi_node *node = choice->node;
    twi_agent_extra *extra = twi_agent_extend(run->call.agent);
    tw_result result = extra ? TW_OK : TW_NO_MEMORY;
    if (extra) {
        extra->choice = choice;
        if (node->tick) {
            (void)twi_call_tick(run, node);
        } else if (choice->wanted.type == TW_POINTER) {
            result = tw_choose_subtree(&run->call, choice->wanted.as.pointer, tw_nil());
        } else {
            twi_fault(run, node, TW_INVALID, "needs a tw_pointer to a tree, and got a %s",
                      twi_type_name(choice->wanted));
        }
        extra->choice = NULL;
    }
    if (result != TW_OK) twi_fault(run, node, result, "%s", tw_result_text(result));
    if (choice->chosen) check_limits(run, node, choice->chosen);
}

twi_inner *twi_subtree_ask(twi_run *run, const twi_node *node) {
    twi_choice choice = {.node = node, .present = twi_inner_of(run->state, node)};
    twi_look look = twi_look_start(run, node, node->operand->term->game);
    if (twi_look_at(&look, node->operand) && twi_truthy(look.value) &&
        twi_look_pin(&look, look.value)) {
        run->must_walk_again = true;
        choice.wanted = look.value;
        choose(run, &choice);
    }
    twi_look_end(&look);
    if (!(run->call.agent->unusual & TWI_FAILED)) return choice.chosen;
    if (choice.chosen != choice.present) twi_inner_free(run->call.agent, choice.chosen);
    return NULL;
}

/* Whether a state that is laid out for one tree would mean the same in the other. */
static bool same_shape(const tw_tree *a, const tw_tree *b) {
    if (a->size != b->size || a->cell_count != b->cell_count) return false;
    for (const twi_node *x = a->nodes, *y = b->nodes; x < a->nodes->next; x++, y++) {
        if (x->kind != y->kind || x->size != y->size || x->cell != y->cell ||
            strcmp(x->spec->cells, y->spec->cells) != 0 ||
            x->detail->pause_cell != y->detail->pause_cell ||
            !twi_same_text(twi_node_name(x), twi_node_name(y)) ||
            !twi_same_text(x->spec->type, y->spec->type)) {
            return false;
        }
    }
    return true;
}

/* A reload or restore cannot ask a Subtree that is at rest. So its cooldowns and memories wait for
 * its next start, and go on if that chooses what looks like the same tree. */
static void inherit(twi_run *run, const twi_node *node, twi_inner *old, twi_inner *inner) {
    const tw_tree *tree = inner->tree;
    if (!old->may_be_old || twi_is_running(old->state[0]) || !same_shape(old->tree, tree)) return;
    size_t cells = tree->cell_count * sizeof(twi_cell);
    memcpy(inner->state - cells, old->state - cells, cells + tree->size);
    memset(old->state - cells, 0, cells + tree->size);
    twi_inner_measure(inner);
    for (uint32_t i = 1; i < tree->scope_count; i++) {
        if (twi_copy_scope(old->boards[i], inner->boards[i])) continue;
        twi_fault(run, node, TW_NO_MEMORY, "%s", tw_result_text(TW_NO_MEMORY));
    }
}

static bool subtree_begin(twi_run *run, const twi_node *node) {
    twi_inner *chosen = twi_subtree_ask(run, node);
    twi_inner *present = twi_inner_of(run->state, node);
    if (!chosen) {
        if (!twi_stopping(run)) twi_note(run, TW_RECORD_REFUSED, node, 0, 0);
        return false;
    }
    if (chosen != present) {
        if (present) inherit(run, node, present, chosen);
        twi_inner_replace(run->call.agent, node, chosen);
    }
    chosen->may_be_old = false;
    return true;
}

static twi_answer subtree_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    const twi_node *other_leaf = run->leaf;
    const twi_node *root = twi_enter_inner(run, node);
    if (!root) return TW_FAILURE;
    twi_answer answer = twi_visit(run, root);
    twi_leave_inner(run);
    /* A steady tick finds its leaf by a number in the agent's own tree. */
    if (run->leaf != other_leaf) run->must_walk_again = true;
    run->leaf = other_leaf;
    return answer;
}

static void subtree_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    (void)outcome;
    twi_halt_inner(run, node, node);
}

const twi_kind twi_subtree_kinds[] = {
    {TW_SUBTREE, "Subtree", TWI_LEAF, subtree_tick, subtree_begin, subtree_stop, .cells = "P",
     .operand = TWI_VALUE, .runs_inner = true, .tracks_changes = true},
    {0},
};
