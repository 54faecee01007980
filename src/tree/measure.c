/* Checks a description's shape and size. A shared node is looked at once, so a subtree that
 * doubles at each level is refused before any of it is built. */
#include "tree/builder.h"

/* Modifiers, rules, mappings and keys are copied to each place too, so they need a bound. */
#define MAX_TREE_PARTS (8 * (uint64_t)TW_MAX_NODES)

typedef struct extent {
    uint64_t nodes, parts;
    uint32_t height; /* 0 until it is known */
    bool entered;
} extent;

typedef struct measurer {
    const tw_builder *builder;
    extent *extents;
    tw_error *error;
} measurer;

static uint64_t term_parts(const twi_term *term) {
    if (!term) return 0;
    return 1 + (term->expr ? twi_expr_key_count(term->expr) : 0);
}

static uint64_t own_parts(const twi_draft *draft) {
    const twi_spec *spec = draft->spec;
    uint64_t parts = term_parts(spec->operand) + term_parts(spec->fail) + spec->mapping_count;
    parts += draft->key_count;
    for (const twi_part *part = draft->parts[TWI_MODIFIERS].first; part; part = part->next) {
        parts += term_parts(part->modifier.term) + term_parts(part->modifier.seconds);
    }
    for (const twi_part *part = draft->parts[TWI_RULES].first; part; part = part->next) {
        parts += 1 + term_parts(part->rule.test);
    }
    return parts;
}

static tw_result check_draft(const measurer *self, const twi_draft *draft, uint32_t depth) {
    const twi_spec *spec = draft->spec;
    const extent *known = &self->extents[draft - self->builder->drafts];
    if (known->entered) {
        return twi_fail(self->error, TW_INVALID,
                        "is inside itself, which makes a cycle; to loop, use a Repeater");
    }
    if (depth + (known->height ? known->height : 1) > TW_MAX_DEPTH) {
        return twi_fail(self->error, TW_LIMIT, "makes the tree more than %d deep; nest it less",
                        TW_MAX_DEPTH);
    }
    if (spec->row->cleans_up && draft->parts[TWI_CHILDREN].count != 2) {
        return twi_fail(self->error, TW_INVALID, "needs a node and its clean-up; use tw_on_halt");
    }
    if (draft->parts[TWI_CHILDREN].count) return TW_OK;
    if (spec->row->family == TWI_DECORATOR) {
        return twi_fail(self->error, TW_INVALID, "has no child; Add one");
    }
    if (spec->row->takes_states) {
        return twi_fail(self->error, TW_INVALID, "has no states; give it a State");
    }
    return TW_OK;
}

static tw_result check_extent(const measurer *self, const extent *size) {
    if (size->nodes > TW_MAX_NODES) {
        return twi_fail(self->error, TW_LIMIT,
                        "has more than 1,000,000 nodes once shared subtrees are expanded; split "
                        "the tree, or repeat with a Repeater");
    }
    if (size->parts > MAX_TREE_PARTS) {
        return twi_fail(self->error, TW_LIMIT,
                        "has more than 8,000,000 modifiers, transitions and keys once shared "
                        "subtrees are expanded; split the tree");
    }
    return TW_OK;
}

static tw_result measure_draft(const measurer *self, tw_node node, uint32_t depth) {
    const twi_draft *draft = &self->builder->drafts[node];
    extent *size = &self->extents[node];
    tw_result result = check_draft(self, draft, depth);
    if (result == TW_OK && !size->height) {
        extent sum = {.nodes = 1, .parts = own_parts(draft), .height = 1};
        size->entered = true;
        for (const twi_part *part = draft->parts[TWI_CHILDREN].first; part; part = part->next) {
            result = measure_draft(self, part->child.node, depth + 1);
            if (result != TW_OK) return result;
            const extent *child = &self->extents[part->child.node];
            sum.nodes += child->nodes;
            sum.parts += child->parts;
            if (sum.height <= child->height) sum.height = child->height + 1;
        }
        *size = sum;
        result = check_extent(self, size);
    }
    if (result == TW_OK) return TW_OK;
    return twi_blame(self->error, result, node, twi_draft_label(draft));
}

tw_result twi_measure(const tw_builder *builder, tw_node root, uint32_t *size, tw_error *error) {
    size_t bytes = builder->count * sizeof(extent);
    measurer self = {builder, twi_alloc(builder->arena.host, bytes), error};
    if (!self.extents) return twi_no_memory(error);
    tw_result result = measure_draft(&self, root, 0);
    *size = (uint32_t)self.extents[root].nodes;
    twi_free(builder->arena.host, self.extents, bytes);
    return result;
}
