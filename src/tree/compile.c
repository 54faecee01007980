/* Expands a checked description into a flat tree, and lays out an agent's state. */
#include "tree/compile.h"

/* Returns where the cells of `signature` and `extra` more begin. */
static uint32_t take_cells(tw_tree *tree, const char *signature, size_t extra) {
    for (const char *letter = signature; *letter; letter++) {
        tree->holds_values |= twi_is_value_cell(*letter) || *letter == TWI_CELL_INNER;
    }
    tree->cell_count += (uint32_t)(strlen(signature) + extra);
    return tree->cell_count;
}

static bool compile_gates(tw_tree *tree, const twi_draft *draft, const twi_node *node,
                          twi_detail *detail) {
    const twi_parts *modifiers = &draft->parts[TWI_MODIFIERS];
    bool guard = node->spec->row->operand_guards;
    twi_gate *gates = twi_arena_take(&tree->arena, modifiers->count + guard, sizeof *gates);
    if (!gates) return false;
    detail->gates = gates;
    for (const twi_part *part = modifiers->first; part; part = part->next) {
        detail->uninterruptible |= part->modifier.type == TW_UNINTERRUPTIBLE;
        if (part->modifier.type > TW_PAUSE_WHILE) continue;
        twi_gate *gate = &gates[detail->gate_count++];
        gate->type = part->modifier.type;
        if (!twi_bind_term(tree, node->scope, part->modifier.term, &gate->operand) ||
            !twi_bind_term(tree, node->scope, part->modifier.seconds, &gate->seconds)) {
            return false;
        }
        if (gate->seconds) gate->cell = take_cells(tree, TWI_HELD_CELLS, 0);
        if (gate->type == TW_PAUSE_WHILE && !detail->pause_cell) {
            detail->pause_cell = take_cells(tree, "N", 0);
        }
    }
    if (guard) gates[detail->gate_count++] = (twi_gate){TW_WHILE, 0, node->operand, NULL};
    return true;
}

/* The outermost node that has the modifier decides, and on it the last one written. */
static bool compile_rank(const twi_compiler *self, const twi_node *child, tw_modifier modifier,
                         twi_rank *rank) {
    for (const twi_node *owner = child;; owner++) {
        const twi_term *term = NULL;
        const twi_draft *draft = &self->builder->drafts[owner->source];
        for (const twi_part *part = draft->parts[TWI_MODIFIERS].first; part; part = part->next) {
            if (part->modifier.type == modifier) term = part->modifier.term;
        }
        rank->owner = owner;
        self->tree->naming = owner->index + 1;
        if (term) return twi_bind_term(self->tree, owner->scope, term, &rank->operand);
        const twi_kind *row = owner->spec->row;
        bool wraps = row->family == TWI_DECORATOR || row->passes_rank_up;
        if (!row->cleans_up && (!wraps || owner->detail->child_count != 1)) return true;
    }
}

static bool index_children(const twi_compiler *self, const twi_node *node, twi_detail *detail) {
    twi_arena *arena = &self->tree->arena;
    bool drawn = node->spec->row->ranks_by == TWI_WEIGHT;
    bool ranked = node->spec->row->ranks_by != TWI_UNUSED;
    uint32_t *offsets = twi_arena_take(arena, detail->child_count, sizeof *offsets);
    twi_rank *ranks = twi_arena_take(arena, ranked ? detail->child_count : 0, sizeof *ranks);
    if (!offsets || !ranks) return false;
    detail->children = offsets;
    detail->ranks = ranks;
    TWI_EACH_CHILD(child, node) {
        *offsets++ = child->index - node->index;
        if (ranked && !compile_rank(self, child, drawn ? TW_WEIGHT : TW_PRIORITY, ranks++)) {
            return false;
        }
    }
    return true;
}

static bool compile_operands(tw_tree *tree, twi_node *node, twi_detail *detail) {
    const twi_spec *spec = node->spec;
    if (!twi_bind_term(tree, node->scope, spec->operand, &node->operand) ||
        !twi_bind_term(tree, node->scope, spec->fail, &detail->fail)) {
        return false;
    }
    if (spec->key) return twi_bind_key(tree, node->scope, spec->key, false, &detail->target);
    if (!spec->row->makes_scope) return true;
    detail->inner_scope = tree->scope_count;
    return twi_add_scope(tree, spec, node->scope);
}

static bool needs_detail(const twi_draft *draft, const twi_part *place) {
    return draft->spec->row->family != TWI_LEAF || draft->spec->key ||
           draft->parts[TWI_MODIFIERS].count || place->child.state;
}

static tw_result expand_node(twi_compiler *self, const twi_part *place, const twi_node *parent) {
    static const twi_detail no_detail = {0};
    tw_tree *tree = self->tree;
    const twi_draft *draft = &self->builder->drafts[place->child.node];
    const twi_spec *spec = draft->spec;
    const twi_parts *children = &draft->parts[TWI_CHILDREN];

    twi_node *node = &tree->nodes[self->next];
    *node = (twi_node){.tick = spec->tick,
                       .data = spec->data,
                       .index = self->next++,
                       .kind = (uint8_t)spec->kind,
                       .depth = (uint8_t)self->depth,
                       .spec = spec,
                       .source = place->child.node,
                       .name = draft->name,
                       .detail = &no_detail,
                       .parent = parent,
                       .preempts = spec->row->preempts && spec->row->preempts(spec)};
    if (parent) {
        node->scope = parent->spec->row->makes_scope ? parent->detail->inner_scope : parent->scope;
        node->contested = parent->contested || parent->preempts;
    }
    const char *child_cells = spec->row->child_cells;
    node->cell =
        take_cells(tree, spec->cells, child_cells ? strlen(child_cells) * children->count : 0);

    twi_detail unused = {0};
    twi_detail *detail = &unused;
    if (needs_detail(draft, place)) {
        detail = twi_arena_take(&tree->arena, 1, sizeof *detail);
        if (!detail) return twi_no_memory(self->error);
        node->detail = detail;
    }
    detail->child_count = children->count;
    detail->state = place->child.state ? place->child.state->bytes : NULL;
    detail->final = place->child.final;
    tw_result result = twi_keys_enter(self, draft, node);
    if (result != TW_OK) return result;
    if (!compile_operands(tree, node, detail) || !compile_gates(tree, draft, node, detail)) {
        return twi_no_memory(self->error);
    }

    bool is_cleaned_up = parent && parent->spec->row->cleans_up && node == parent + 1;
    node->lingers = detail->uninterruptible || spec->row->runs_inner || is_cleaned_up;
    tree->subtree_count += spec->row->runs_inner;
    if (++self->depth > tree->height) tree->height = self->depth;
    for (const twi_part *child = children->first; child; child = child->next) {
        const twi_node *expanded = &tree->nodes[self->next];
        result = expand_node(self, child, node);
        if (result != TW_OK) return result;
        node->lingers |= expanded->lingers;
    }
    self->depth--;
    node->size = self->next - node->index;
    node->next = node + node->size;
    if (child_cells && !index_children(self, node, detail)) return twi_no_memory(self->error);
    tree->naming = node->index + 1;
    if (spec->row->takes_states) result = twi_compile_machine(self, node, detail);
    twi_keys_leave(self, draft, node);
    return result;
}

/* An inner tree may read any key, so every write must reach the agent. */
static bool list_subtrees(tw_tree *tree) {
    uint32_t *numbers = twi_arena_take(&tree->arena, tree->subtree_count, sizeof *numbers);
    tree->subtrees = numbers;
    for (uint32_t index = 0; numbers && index < tree->size; index++) {
        if (tree->nodes[index].spec->row->runs_inner) *numbers++ = index;
    }
    return numbers != NULL;
}

static tw_result fill_tree(tw_builder *builder, tw_node root, tw_tree *tree, tw_error *error) {
    tree->nodes = twi_arena_take(&tree->arena, tree->size, sizeof *tree->nodes);
    if (!tree->nodes || !twi_add_scope(tree, NULL, 0)) return twi_no_memory(error);
    twi_compiler self = {.builder = builder, .tree = tree, .error = error};
    tw_result result = expand_node(&self, &(twi_part){.child.node = root}, NULL);
    if (result == TW_OK && tree->subtree_count && !list_subtrees(tree)) return twi_no_memory(error);
    return result == TW_OK ? twi_keys_check(&self) : result;
}

tw_result twi_compile(tw_builder *builder, tw_node root, tw_tree **tree, tw_error *error) {
    *tree = NULL;
    if (builder->error.code != TW_OK) {
        if (error) *error = builder->error;
        return builder->error.code;
    }
    if (root >= builder->count) {
        return twi_fail(error, TW_INVALID, "%u is not a node of this builder; give it the root",
                        root);
    }
    uint32_t size = 0;
    tw_result result = twi_measure(builder, root, &size, error);
    if (result != TW_OK) return result;

    tw_tree *made = twi_alloc(builder->arena.host, sizeof *made);
    if (!made) return twi_no_memory(error);
    made->size = size;
    made->arena.host = builder->arena.host;
    made->pool = twi_pool_retain(builder->pool);
    atomic_init(&made->references, 1);
    result = fill_tree(builder, root, made, error);
    if (result == TW_OK) {
        *tree = made;
    } else {
        tw_tree_release(made);
    }
    return result;
}
