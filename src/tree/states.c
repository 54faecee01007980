/* Turns the names in a state machine's rules into its children. */
#include "tree/compile.h"

/* The slots of `names` are the states, in order. */
typedef struct state_table {
    const twi_compiler *compiler;
    const twi_node *machine;
    twi_layout *names;
    uint32_t *offsets;
} state_table;

static tw_result list_states(const state_table *table, const twi_parts *children) {
    const twi_node *child = table->machine + 1;
    for (const twi_part *part = children->first; part; part = part->next, child += child->size) {
        uint32_t known = table->names->count;
        uint32_t slot = twi_layout_add(table->names, part->child.state);
        if (slot == TWI_NO_SLOT) return twi_no_memory(table->compiler->error);
        if (slot < known) {
            return twi_fail(table->compiler->error, TW_INVALID,
                            "has two states named '%s'; rename one", part->child.state->bytes);
        }
        table->offsets[slot] = child->index - table->machine->index;
    }
    return TW_OK;
}

/* A NULL name stands for any state, and gives 0. */
static bool find_state(const state_table *table, const twi_string *name, uint32_t *offset) {
    *offset = 0;
    if (!name) return true;
    uint32_t slot = twi_layout_find(table->names, twi_string_key(name));
    if (slot != TWI_NO_SLOT) {
        *offset = table->offsets[slot];
        return true;
    }
    tw_error *error = table->compiler->error;
    twi_fail(error, TW_INVALID, "has no state named '%.100s'; its states are", name->bytes);
    for (uint32_t i = 0; i < table->names->count && i < 50; i++) {
        twi_append(error, "%s '%s'", i ? "," : "", table->names->slots[i].key->bytes);
    }
    return false;
}

/* The first rule for a state stands. Its detail is the tree's own, which is still being made. */
static void set_successor(const twi_node *state, tw_status on, uint32_t to) {
    twi_detail *detail = (twi_detail *)state->detail;
    uint32_t *successor = on == TW_SUCCESS ? &detail->on_success : &detail->on_failure;
    if (!*successor) *successor = to;
}

static tw_result resolve_rules(const state_table *table, const twi_parts *rules,
                               twi_detail *detail) {
    tw_tree *tree = table->compiler->tree;
    const twi_node *machine = table->machine;
    twi_transition *transitions = twi_arena_take(&tree->arena, rules->count, sizeof *transitions);
    if (!transitions) return twi_no_memory(table->compiler->error);
    detail->transitions = transitions;

    uint32_t from_any[TW_FAILURE + 1] = {0};
    for (const twi_part *part = rules->first; part; part = part->next) {
        twi_transition rule = {0};
        if (!find_state(table, part->rule.from, &rule.from) ||
            !find_state(table, part->rule.to, &rule.to)) {
            return TW_INVALID;
        }
        if (part->rule.test) {
            if (!twi_bind_term(tree, machine->scope, part->rule.test, &rule.test)) {
                return twi_no_memory(table->compiler->error);
            }
            transitions[detail->transition_count++] = rule;
        } else if (rule.from) {
            set_successor(machine + rule.from, part->rule.on, rule.to);
        } else if (!from_any[part->rule.on]) {
            from_any[part->rule.on] = rule.to;
        }
    }
    TWI_EACH_CHILD(state, machine) {
        set_successor(state, TW_SUCCESS, from_any[TW_SUCCESS]);
        set_successor(state, TW_FAILURE, from_any[TW_FAILURE]);
    }
    return TW_OK;
}

tw_result twi_compile_machine(const twi_compiler *self, const twi_node *machine,
                              twi_detail *detail) {
    const tw_host *host = self->tree->arena.host;
    const twi_draft *draft = &self->builder->drafts[machine->source];
    size_t size = detail->child_count * sizeof(uint32_t);
    state_table table = {self, machine, twi_layout_create(host), twi_alloc(host, size)};
    tw_result result = TW_NO_MEMORY;
    if (table.names && table.offsets) {
        result = list_states(&table, &draft->parts[TWI_CHILDREN]);
        if (result == TW_OK) result = resolve_rules(&table, &draft->parts[TWI_RULES], detail);
    } else {
        twi_no_memory(self->error);
    }
    twi_layout_release(table.names);
    twi_free(host, table.offsets, size);
    if (result == TW_OK) return TW_OK;
    return twi_blame(self->error, result, machine->source, twi_node_label(machine));
}
