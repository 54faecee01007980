/* Declared keys: noting them in a description, and holding a tree to them as it is compiled. */
#include "tree/compile.h"

static bool add_draft_key(tw_builder *builder, tw_node node, const char *name, twi_draft_key key) {
    if (!name || (unsigned)key.type > TW_KEY_TABLE) {
        twi_reject_with(builder, node, "needs a name and a tw_key_type constant for each key");
        return false;
    }
    twi_draft_key *copy = twi_arena_take(&builder->arena, 1, sizeof *copy);
    key.name = copy ? twi_pool_string(builder->pool, name, strlen(name)) : NULL;
    if (!key.name) {
        twi_no_memory(&builder->error);
        return false;
    }
    twi_draft *draft = &builder->drafts[node];
    key.next = draft->keys;
    *copy = key;
    draft->keys = copy;
    draft->key_count++;
    return true;
}

tw_node tw_declare_keys(tw_builder *builder, tw_node node, const tw_declared_key *keys,
                        uint32_t count) {
    if (!twi_accepts_node(builder, node)) return TW_NO_NODE;
    builder->drafts[node].declares = true;
    for (uint32_t i = 0; i < count; i++) {
        tw_declared_key given = keys ? keys[i] : (tw_declared_key){0};
        twi_draft_key key = {.type = given.type, .declared = true};
        if (!add_draft_key(builder, node, given.name, key)) return TW_NO_NODE;
    }
    return node;
}

tw_node tw_mention_key(tw_builder *builder, tw_node node, const char *key) {
    if (!twi_accepts_node(builder, node)) return TW_NO_NODE;
    return add_draft_key(builder, node, key, (twi_draft_key){0}) ? node : TW_NO_NODE;
}

static tw_result blame_namer(const twi_compiler *self, const twi_node *node) {
    return twi_blame(self->error, TW_INVALID, node->source, twi_node_label(node));
}

static bool speaks_for_board(const twi_node *node) {
    const twi_node *above = node->parent;
    while (above && above->scope == node->scope && above->spec->row->family == TWI_DECORATOR) {
        above = above->parent;
    }
    return !above || above->scope != node->scope;
}

static tw_result bind_draft_key(const twi_compiler *self, const twi_node *node,
                                const twi_draft_key *key) {
    twi_ref ref;
    if (!twi_bind_key(self->tree, node->scope, key->name, false, &ref)) {
        return twi_no_memory(self->error);
    }
    twi_slot *slot = &self->tree->scopes[ref.scope].layout->slots[ref.slot];
    /* A key that a Scope hands on gets its type from here, but the outer board must allow it. */
    slot->declared |= key->declared && ref.scope == node->scope;
    if (key->type == TW_KEY_ANY) return TW_OK;
    if (slot->type != TW_KEY_ANY && slot->type != key->type) {
        twi_fail(self->error, TW_INVALID,
                 "declares the key '%.100s' as a %s, and it is a %s elsewhere; give it one type",
                 slot->key->bytes, twi_key_type_name(key->type), twi_key_type_name(slot->type));
        return blame_namer(self, node);
    }
    slot->type = (uint8_t)key->type;
    slot->refuses = twi_types_refused(key->type);
    return TW_OK;
}

tw_result twi_keys_enter(twi_compiler *self, const twi_draft *draft, const twi_node *node) {
    twi_layout *layout = self->tree->scopes[node->scope].layout;
    self->tree->naming = node->index + 1;
    if (draft->declares) {
        self->has_declarations = true;
        layout->declaring++;
        layout->closed |= speaks_for_board(node);
    }
    /* Without declarations, a key that only callbacks use is not worth a slot in every agent. */
    if (!self->has_declarations) return TW_OK;
    for (const twi_draft_key *key = draft->keys; key; key = key->next) {
        tw_result result = bind_draft_key(self, node, key);
        if (result != TW_OK) return result;
    }
    for (uint32_t i = 0; i < node->spec->mapping_count; i++) {
        const twi_draft_key outer = {.name = node->spec->mappings[i].outer};
        tw_result result = bind_draft_key(self, node, &outer);
        if (result != TW_OK) return result;
    }
    return TW_OK;
}

void twi_keys_leave(const twi_compiler *self, const twi_draft *draft, const twi_node *node) {
    self->tree->scopes[node->scope].layout->declaring -= draft->declares;
}

static tw_result check_layout(const twi_compiler *self, twi_layout *layout) {
    for (uint32_t at = 0; at < layout->count; at++) {
        twi_slot *slot = &layout->slots[at];
        if (slot->declared || !(layout->closed || slot->must_be_declared)) continue;
        if (slot->named_by) {
            twi_refuse_key(layout, twi_string_key(slot->key), "names", self->error);
            return blame_namer(self, &self->tree->nodes[slot->named_by - 1]);
        }
        /* It has a slot only because a Scope maps it, or falls back on it. */
        slot->refuses = (uint8_t) ~(1 << TW_NIL);
    }
    return TW_OK;
}

tw_result twi_keys_check(const twi_compiler *self) {
    for (uint32_t scope = 0; self->has_declarations && scope < self->tree->scope_count; scope++) {
        twi_layout *layout = self->tree->scopes[scope].layout;
        tw_result result = check_layout(self, layout);
        if (result != TW_OK) return result;
    }
    const tw_tree *tree = self->tree;
    for (uint32_t index = 0; self->has_declarations && index < tree->size; index++) {
        const twi_node *node = &tree->nodes[index];
        if (!node->spec->key) continue;
        twi_ref ref = node->detail->target;
        const twi_layout *layout = tree->scopes[ref.scope].layout;
        if (layout->slots[ref.slot].refuses >> node->spec->value.type & 1) {
            twi_refuse_value(layout, ref.slot, node->spec->value, self->error);
            return blame_namer(self, node);
        }
    }
    return TW_OK;
}
