/* Reads a compiled tree back in the terms that it was built in. */
#include "tree/tree.h"

static const char *bytes_or_null(const twi_string *string) { return string ? string->bytes : NULL; }

static tw_operand operand_of_term(const twi_term *term) {
    if (!term) return (tw_operand){.type = TW_OPERAND_NONE};
    return (tw_operand){.type = term->type,
                        .min = term->min,
                        .max = term->max,
                        .text =
                            term->expr ? twi_expr_source(term->expr) : bytes_or_null(term->event),
                        .key = bytes_or_null(term->key),
                        .number = term->number,
                        .test = term->test,
                        .data = term->data,
                        .value = term->value};
}

static tw_operand operand_as_built(const twi_operand *operand) {
    return operand_of_term(operand ? operand->term : NULL);
}

bool tw_tree_def(const tw_tree *tree, uint32_t node, tw_node_def *def) {
    if (node >= tree->size) return false;
    const twi_spec *spec = tree->nodes[node].spec;
    *def = (tw_node_def){.kind = spec->kind,
                         .name = tree->nodes[node].name,
                         .label = spec->label,
                         .type = spec->type,
                         .start = spec->start,
                         .tick = spec->tick,
                         .stop = spec->stop,
                         .resume = spec->resume,
                         .data = spec->data,
                         .identity = spec->identity,
                         .operand = operand_of_term(spec->operand),
                         .fail = operand_of_term(spec->fail),
                         .key = bytes_or_null(spec->key),
                         .value = spec->value,
                         .mapping_count = spec->mapping_count,
                         .unmapped = spec->unmapped,
                         .fallback = spec->fallback,
                         .reactive = spec->reactive,
                         .step = spec->step,
                         .resume_after_failure = spec->resume_after_failure,
                         .resume_after_halt = spec->resume_after_halt,
                         .stop_on_failure = spec->stop_on_failure,
                         .after_any = spec->after_any,
                         .spread = spec->spread};
    if (spec->row->second_operand == TWI_BONUS) {
        def->stickiness = def->fail;
        def->fail = operand_of_term(NULL);
    }
    return true;
}

bool tw_tree_mapping(const tw_tree *tree, uint32_t node, uint32_t index, tw_mapping *mapping) {
    if (node >= tree->size || index >= tree->nodes[node].spec->mapping_count) return false;
    const twi_mapping *found = &tree->nodes[node].spec->mappings[index];
    *mapping = (tw_mapping){found->inner->bytes, found->outer->bytes};
    return true;
}

/* Which child of its parent a node is, if the parent keeps a list of them. */
static uint32_t place_among_siblings(const twi_node *child) {
    const twi_detail *family = child->parent->detail;
    uint32_t offset = child->index - child->parent->index, low = 0, high = family->child_count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (family->children[middle] < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A Weight or Priority is kept by the selector that reads it, which may be above decorators. */
static bool find_own_rank(const twi_node *node, tw_modifier_info *info) {
    const twi_node *child = node;
    while (child->parent && child->parent->spec->row->ranks_by == TWI_UNUSED) child = child->parent;
    if (!child->parent) return false;
    const twi_rank *rank = &child->parent->detail->ranks[place_among_siblings(child)];
    if (rank->owner != node || !rank->operand) return false;
    bool drawn = child->parent->spec->row->ranks_by == TWI_WEIGHT;
    *info = (tw_modifier_info){.modifier = drawn ? TW_WEIGHT : TW_PRIORITY,
                               .operand = operand_as_built(rank->operand)};
    return true;
}

bool tw_tree_modifier(const tw_tree *tree, uint32_t node, uint32_t index, tw_modifier_info *info) {
    if (node >= tree->size) return false;
    const twi_node *owner = &tree->nodes[node];
    /* A Decorator's last gate is its own operand. */
    uint32_t gates = owner->detail->gate_count - owner->spec->row->operand_guards;
    if (index == gates && owner->detail->uninterruptible) {
        *info = (tw_modifier_info){.modifier = TW_UNINTERRUPTIBLE};
        return true;
    }
    if (index >= gates) {
        return index == gates + owner->detail->uninterruptible && find_own_rank(owner, info);
    }
    const twi_gate *gate = &owner->detail->gates[index];
    *info = (tw_modifier_info){gate->type, operand_as_built(gate->operand),
                               operand_as_built(gate->seconds)};
    return true;
}

static uint32_t state_at_offset(uint32_t machine, uint32_t offset) {
    return offset ? machine + offset : TW_NO_NODE;
}

bool tw_tree_transition(const tw_tree *tree, uint32_t machine, uint32_t index,
                        tw_transition_info *info) {
    if (machine >= tree->size || index >= tree->nodes[machine].detail->transition_count) {
        return false;
    }
    const twi_transition *rule = &tree->nodes[machine].detail->transitions[index];
    *info = (tw_transition_info){state_at_offset(machine, rule->from),
                                 state_at_offset(machine, rule->to), operand_as_built(rule->test)};
    return true;
}

bool tw_tree_state(const tw_tree *tree, uint32_t node, tw_state_info *info) {
    if (node >= tree->size || !tree->nodes[node].detail->state) return false;
    const twi_detail *detail = tree->nodes[node].detail;
    uint32_t machine = tree->nodes[node].parent->index;
    *info = (tw_state_info){detail->final, state_at_offset(machine, detail->on_success),
                            state_at_offset(machine, detail->on_failure)};
    return true;
}

const char *tw_modifier_name(tw_modifier modifier) {
    switch (modifier) {
    case TW_WHEN: return "When";
    case TW_CHANCE: return "Chance";
    case TW_WHILE: return "While";
    case TW_PAUSE_WHILE: return "PauseWhile";
    case TW_WEIGHT: return "Weight";
    case TW_PRIORITY: return "Priority";
    case TW_UNINTERRUPTIBLE: return "Uninterruptible";
    }
    return NULL;
}
