#include "reload/shape.h"
#include "base/random.h"

#include <stdlib.h>

uint64_t twi_hash_text(uint64_t seed, tw_key text) {
    uint64_t hash = twi_mix(seed + TWI_GOLDEN);
    for (uint32_t i = 0; i < text.length; i++) {
        hash = (hash ^ (unsigned char)text.name[i]) * UINT64_C(0x100000001b3);
    }
    return twi_mix(hash + text.length);
}

void twi_shape_attach(twi_shape *shape, uint32_t index, uint32_t parent,
                      const twi_form_names *names) {
    twi_form *form = &shape->forms[index];
    form->parent = parent;
    form->scope = TW_NO_NODE;
    if (parent != TW_NO_NODE) {
        twi_form *above = &shape->forms[parent];
        form->path = above->path;
        form->place = above->child_count++;
        form->scope = above->row->makes_scope ? parent : above->scope;
    }
    if (names->state.length) form->path = twi_hash_text(form->path, names->state);
    if (names->name.length) form->path = twi_hash_text(form->path, names->name);
    form->named = names->state.length || names->name.length;
    form->key =
        twi_hash_text(form->path + (uint64_t)form->row->kind * 2 + form->named, names->type);
    form->sort = twi_hash_text(form->row->kind, names->type);
    form->own = twi_hash_text(twi_hash_text(form->sort, names->state), names->name);
}

static tw_key key_or_empty(const char *text) { return tw_key_of(text ? text : ""); }

twi_form_names twi_names_of(const twi_node *node) {
    return (twi_form_names){key_or_empty(node->detail->state), key_or_empty(node->name),
                            key_or_empty(node->spec->type)};
}

uint8_t twi_hooks_of(const twi_spec *spec) {
    return (uint8_t)((spec->start ? TWI_HAS_START : 0) | (spec->stop ? TWI_HAS_STOP : 0) |
                     (spec->resume ? TWI_HAS_RESUME : 0));
}

static uint64_t identity_of(const twi_spec *spec) {
    if (spec->identity) return spec->identity;
    return twi_mix((uintptr_t)spec->tick) + (uintptr_t)spec->data;
}

bool twi_shape_of(twi_arena *arena, const tw_tree *tree, twi_shape *shape) {
    *shape = (twi_shape){twi_arena_take(arena, tree->size, sizeof(twi_form)), tree->size,
                         tree->cell_count};
    for (uint32_t index = 0; shape->forms && index < tree->size; index++) {
        const twi_node *node = &tree->nodes[index];
        shape->forms[index] = (twi_form){.identity = identity_of(node->spec),
                                         .gates = node->detail->gates,
                                         .size = node->size,
                                         .cell = node->cell,
                                         .pause_cell = node->detail->pause_cell,
                                         .gate_count = node->detail->gate_count,
                                         .row = node->spec->row,
                                         .hooks = twi_hooks_of(node->spec)};
        twi_form_names names = twi_names_of(node);
        twi_shape_attach(shape, index, node->parent ? node->parent->index : TW_NO_NODE, &names);
    }
    return shape->forms != NULL;
}

const char *twi_form_cells(const twi_form *form) { return twi_cells_for(form->row, form->hooks); }

const char *twi_child_cells(const twi_kind *row) {
    return row->child_cells ? row->child_cells : "";
}

static int compare_keyed(const void *left, const void *right) {
    const twi_keyed *a = left, *b = right;
    if (a->key != b->key) return a->key < b->key ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

static uint32_t run_of_key(twi_keyed_list list, uint32_t from, uint64_t key) {
    uint32_t end = from;
    while (end < list.count && list.items[end].key == key) end++;
    return end - from;
}

void twi_pair_by_key(twi_keyed_list left, twi_keyed_list right, bool unique, twi_pair_fn *pair,
                     void *context) {
    if (!left.count || !right.count) return;
    qsort(left.items, left.count, sizeof *left.items, compare_keyed);
    qsort(right.items, right.count, sizeof *right.items, compare_keyed);
    for (uint32_t l = 0, r = 0; l < left.count && r < right.count;) {
        uint64_t key = left.items[l].key;
        if (right.items[r].key < key) key = right.items[r].key;
        uint32_t lefts = run_of_key(left, l, key), rights = run_of_key(right, r, key);
        bool wanted = !unique || (lefts == 1 && rights == 1);
        for (uint32_t i = 0; wanted && i < lefts && i < rights; i++) {
            pair(context, left.items[l + i].index, right.items[r + i].index);
        }
        l += lefts;
        r += rights;
    }
}
