/* Resolves the keys of a tree to slots, through its Scopes. */
#include "tree/tree.h"

bool twi_add_scope(tw_tree *tree, const twi_spec *spec, uint32_t outer) {
    if (!twi_reserve(tree->arena.host, &tree->scopes, &tree->scope_capacity, tree->scope_count + 1,
                     sizeof *tree->scopes)) {
        return false;
    }
    twi_layout *layout = twi_layout_create(tree->arena.host);
    if (!layout) return false;
    tree->scopes[tree->scope_count++] = (twi_scope){layout, outer};
    if (!spec) return true;
    layout->unmapped = spec->unmapped;
    for (uint32_t i = 0; i < spec->mapping_count; i++) {
        uint32_t slot = twi_layout_add(layout, spec->mappings[i].inner);
        if (slot == TWI_NO_SLOT) return false;
        twi_string_release(layout->slots[slot].outer);
        layout->slots[slot].outer = twi_string_retain(spec->mappings[i].outer);
    }
    return true;
}

static bool bind_slot(tw_tree *tree, uint32_t scope, twi_string *key, bool read, twi_ref *ref) {
    tw_key name = twi_string_key(key);
    while (scope && twi_layout_forwards(tree->scopes[scope].layout, &name)) {
        scope = tree->scopes[scope].outer;
    }
    key = twi_string_of(name.name);
    twi_layout *layout = tree->scopes[scope].layout;
    *ref = (twi_ref){scope, twi_layout_add(layout, key)};
    if (ref->slot == TWI_NO_SLOT) return false;
    if (!read || layout->slots[ref->slot].read) return true;
    layout->slots[ref->slot].read = true;
    if (!scope) return true;

    /* The read may fall back, so a change further out must wake the agent too. */
    twi_ref unused;
    uint32_t fallback = layout->unmapped == TW_UNMAPPED_INHERIT ? tree->scopes[scope].outer : 0;
    return bind_slot(tree, fallback, key, true, &unused);
}

bool twi_bind_key(tw_tree *tree, uint32_t scope, twi_string *key, bool read, twi_ref *ref) {
    if (!bind_slot(tree, scope, key, read, ref)) return false;
    twi_layout *layout = tree->scopes[ref->scope].layout;
    twi_slot *slot = &layout->slots[ref->slot];
    if (!slot->named_by || (layout->declaring && !slot->must_be_declared)) {
        slot->named_by = tree->naming;
        slot->must_be_declared = layout->declaring > 0;
    }
    return true;
}

bool twi_bind_term(tw_tree *tree, uint32_t scope, const twi_term *term,
                   const twi_operand **operand) {
    if (!term) return true;
    uint32_t keys = term->expr ? twi_expr_key_count(term->expr) : term->key != NULL;
    twi_operand *bound = twi_arena_take(&tree->arena, 1, sizeof *bound + keys * sizeof(twi_ref));
    if (!bound) return false;
    bound->term = term;
    *operand = bound;
    if (!term->expr) return !term->key || twi_bind_key(tree, scope, term->key, false, bound->refs);
    for (uint32_t i = 0; i < keys; i++) {
        if (!twi_bind_key(tree, scope, twi_expr_key(term->expr, i), true, &bound->refs[i])) {
            return false;
        }
    }
    if (keys == 1 && bound->refs[0].scope == 0) bound->comparison = twi_expr_comparison(term->expr);
    return true;
}
