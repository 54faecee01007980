/* Finds the nodes of an old shape again in a new tree. */
#include "reload/matching.h"

typedef struct matcher {
    twi_matching *matching;
    const twi_form *old, *fresh;
    twi_keyed *old_items, *fresh_items;
    uint32_t *new_places; /* by old node: where it, or else its first matched descendant, is now */
} matcher;

static bool can_pair(const matcher *self, uint32_t old, uint32_t fresh) {
    /* Equal sorts all but prove equal kinds, but the cells' safety must not rest on a hash. */
    return self->matching->links[old].to == TW_NO_NODE &&
           self->matching->sources[fresh] == TW_NO_NODE &&
           self->old[old].sort == self->fresh[fresh].sort &&
           self->old[old].row == self->fresh[fresh].row;
}

static void pair_by_kind(void *context, uint32_t old, uint32_t fresh) {
    const matcher *self = context;
    if (!can_pair(self, old, fresh)) return;
    self->matching->links[old].to = fresh;
    self->matching->sources[fresh] = old;
}

static void pair_nodes(void *context, uint32_t old, uint32_t fresh) {
    const matcher *self = context;
    if (self->old[old].key == self->fresh[fresh].key) pair_by_kind(context, old, fresh);
}

static void match_by_path(matcher *self, bool unique) {
    const twi_matching *matching = self->matching;
    twi_keyed_list old = {self->old_items, 0}, fresh = {self->fresh_items, 0};
    for (uint32_t i = 0; i < matching->old->size; i++) {
        if (!self->old[i].named || matching->links[i].to != TW_NO_NODE) continue;
        old.items[old.count++] = (twi_keyed){self->old[i].key, i};
    }
    for (uint32_t i = 0; i < matching->shape.size; i++) {
        if (!self->fresh[i].named || matching->sources[i] != TW_NO_NODE) continue;
        fresh.items[fresh.count++] = (twi_keyed){self->fresh[i].key, i};
    }
    twi_pair_by_key(old, fresh, unique, pair_nodes, self);
}

/* An unnamed branch is known by what it holds, wherever among its siblings it has gone. */
static void match_by_descendants(matcher *self) {
    const twi_matching *matching = self->matching;
    memset(self->new_places, 0xff, matching->old->size * sizeof *self->new_places);
    for (uint32_t old = matching->old->size; old--;) {
        uint32_t above = self->new_places[old];
        while (above != TW_NO_NODE && matching->links[old].to == TW_NO_NODE) {
            above = self->fresh[above].parent;
            if (above == TW_NO_NODE || matching->sources[above] != TW_NO_NODE) break;
            pair_nodes(self, old, above);
        }
        if (matching->links[old].to != TW_NO_NODE) self->new_places[old] = matching->links[old].to;
        if (old && self->new_places[old] != TW_NO_NODE) {
            self->new_places[self->old[old].parent] = self->new_places[old];
        }
    }
}

/* With `renamed`, it pairs those of which only one has a name, and else those that are alike. */
static void match_opposites(matcher *self, uint32_t old_parent, uint32_t fresh_parent,
                            bool renamed) {
    if (self->old[old_parent].child_count != self->fresh[fresh_parent].child_count) return;
    uint32_t opposite = fresh_parent + 1;
    TWI_EACH_FORM_BELOW(child, self->matching->old, old_parent) {
        const twi_form *old = &self->old[child], *fresh = &self->fresh[opposite];
        if (renamed ? old->named != fresh->named : old->own == fresh->own) {
            pair_by_kind(self, child, opposite);
        }
        opposite += fresh->size;
    }
}

static void match_children(matcher *self, uint32_t old_parent, uint32_t fresh_parent) {
    const twi_matching *matching = self->matching;
    match_opposites(self, old_parent, fresh_parent, false);
    twi_keyed_list old = {self->old_items, 0}, fresh = {self->fresh_items, 0};
    TWI_EACH_FORM_BELOW(child, matching->old, old_parent) {
        if (matching->links[child].to != TW_NO_NODE) continue;
        old.items[old.count++] = (twi_keyed){self->old[child].own, child};
    }
    TWI_EACH_FORM_BELOW(child, &matching->shape, fresh_parent) {
        if (matching->sources[child] != TW_NO_NODE) continue;
        fresh.items[fresh.count++] = (twi_keyed){self->fresh[child].own, child};
    }
    twi_pair_by_key(old, fresh, false, pair_by_kind, self);
}

static void match_by_position(matcher *self, bool renamed) {
    for (uint32_t old = 0; old < self->matching->old->size; old++) {
        uint32_t fresh = self->matching->links[old].to;
        if (fresh == TW_NO_NODE) continue;
        match_children(self, old, fresh);
        if (renamed) match_opposites(self, old, fresh, true);
    }
}

/* The last resort. Two names in one place are two nodes, unless they are the titles of a tree. */
static void match_renamed(matcher *self) {
    if (self->old->size > 1 || self->old->named != self->fresh->named) pair_by_kind(self, 0, 0);
    match_by_position(self, true);
}

/* Where a child is gone, an ordered composite goes on after the last earlier one that is left. */
static void link_children(const matcher *self, uint32_t old_parent) {
    const twi_matching *matching = self->matching;
    uint32_t parent = matching->links[old_parent].to, following = 0;
    TWI_EACH_FORM_BELOW(child, matching->old, old_parent) {
        uint32_t heir = self->new_places[child];
        while (heir != TW_NO_NODE && self->fresh[heir].parent != parent) {
            heir = self->fresh[heir].parent;
        }
        matching->links[child].heir = heir;
        matching->links[child].cursor = heir == TW_NO_NODE ? following : heir - parent;
        if (heir == TW_NO_NODE || !self->fresh[parent].row->goes_in_order) continue;
        following = heir - parent + self->fresh[heir].size;
        if (following == self->fresh[parent].size) following = 0;
    }
}

/* A custom node's state may well be the number of a child. */
static bool children_stand_still(const matcher *self, uint32_t old) {
    const twi_matching *matching = self->matching;
    TWI_EACH_FORM_BELOW(child, matching->old, old) {
        uint32_t heir = matching->links[child].heir;
        if (heir != TW_NO_NODE && self->fresh[heir].place != self->old[child].place) return false;
    }
    return self->fresh[matching->links[old].to].child_count >= self->old[old].child_count;
}

static bool can_go_on(const matcher *self, const twi_form *old, const twi_form *fresh) {
    bool owed_a_stop = old->hooks & ~fresh->hooks & TWI_HAS_STOP;
    bool needs_a_start = fresh->hooks & ~old->hooks & TWI_HAS_START;
    if (owed_a_stop || needs_a_start) return false;
    if (!old->row->runs_old_code) return true;
    /* Its body holds the board that it was started with. */
    bool same_board =
        old->scope == TW_NO_NODE
            ? fresh->scope == TW_NO_NODE
            : fresh->scope != TW_NO_NODE && self->matching->sources[fresh->scope] == old->scope;
    return same_board && old->identity == fresh->identity;
}

static uint8_t status_if_restored(const twi_form *old, const twi_form *fresh) {
    bool starts = fresh->hooks & (TWI_HAS_START | TWI_HAS_RESUME);
    if (*twi_form_cells(fresh) != TWI_CELL_VALUE || (fresh->row->resumes_unhooked && !starts)) {
        return TW_RUNNING | TWI_OPEN;
    }
    bool nothing_to_resume =
        fresh->hooks & TWI_HAS_RESUME && !twi_saves_state(old->row, old->hooks);
    return nothing_to_resume ? TW_WAITING : TW_RUNNING | TWI_RESTORED;
}

static void decide_fate(const matcher *self, uint32_t index) {
    twi_link *link = &self->matching->links[index];
    const twi_form *old = &self->old[index], *fresh = &self->fresh[link->to];
    if (old->row->ends_at_once) return;
    if (old->row->numbers_children && !children_stand_still(self, index)) return;
    link->if_open = can_go_on(self, old, fresh) ? TW_RUNNING | TWI_OPEN : TW_WAITING;
    link->if_restored = status_if_restored(old, fresh);
}

bool twi_match_nodes(twi_arena *arena, const twi_shape *old, const tw_tree *tree,
                     twi_matching *matching) {
    *matching = (twi_matching){.old = old, .tree = tree};
    if (!twi_shape_of(arena, tree, &matching->shape)) return false;
    matcher self = {.matching = matching, .old = old->forms, .fresh = matching->shape.forms};
    matching->links = twi_arena_take(arena, old->size, sizeof *matching->links);
    matching->sources = twi_arena_take(arena, tree->size, sizeof *matching->sources);
    self.new_places = twi_arena_take(arena, old->size, sizeof *self.new_places);
    self.old_items = twi_arena_take(arena, old->size, sizeof *self.old_items);
    self.fresh_items = twi_arena_take(arena, tree->size, sizeof *self.fresh_items);
    if (!matching->links || !matching->sources || !self.new_places || !self.old_items ||
        !self.fresh_items) {
        return false;
    }
    memset(matching->sources, 0xff, tree->size * sizeof *matching->sources);
    for (uint32_t i = 0; i < old->size; i++) {
        matching->links[i] = (twi_link){.to = TW_NO_NODE, .heir = TW_NO_NODE};
    }

    /* A path that several nodes have goes by position first, and only then by order. */
    pair_nodes(&self, 0, 0);
    for (int round = 0; round < 2; round++) {
        match_by_path(&self, round == 0);
        match_by_descendants(&self);
        match_by_position(&self, false);
    }
    match_renamed(&self);
    /* This leaves the new places up to date. */
    match_by_descendants(&self);
    for (uint32_t i = 0; i < old->size; i++) {
        if (matching->links[i].to == TW_NO_NODE) continue;
        link_children(&self, i);
        decide_fate(&self, i);
    }
    return true;
}
