/* Moves one agent's node state over to a new tree, by a matching. A node that runs on may have new
 * ancestors, which are then bridged: set running, on their way to it. */
#include "reload/matching.h"

/* Marks a status byte while the running leaves are being traced up to the root. */
enum { HOLDS_RUNNING_LEAF = TWI_GOES_ON };

/* A number for a child is a result in a Parallel, or an OnOffSelector's two flags. */
enum { MOST_FOR_A_CHILD = 3 };

/* The status with which a node that has not started can stand above a running child. One that is
 * not open begins on its next tick, which suits the kinds that then tick every child. */
static uint8_t bridge_status(const twi_node *node) {
    const twi_kind *row = node->spec->row;
    if (row->bridge) return row->bridge(node);
    return row->begin ? TW_RUNNING : TW_RUNNING | TWI_OPEN;
}

static uint8_t kept_status(const twi_link *link, const twi_node *node, uint8_t before) {
    if (!twi_is_running(before)) return before;
    uint8_t byte = node->detail->pause_cell || before & TWI_MARKS ? TW_RUNNING : TW_WAITING;
    if (twi_has_started(before)) byte = before & TWI_OPEN ? link->if_open : link->if_restored;
    return byte ? byte | (before & TWI_LEAVING) : TW_WAITING;
}

static bool keeps_children(const twi_node *node, uint8_t byte) {
    if (byte & TWI_OPEN || (byte & TWI_RESTORED && node->spec->resume)) return true;
    if (byte & TWI_LEAVING) return true;
    return twi_is_running(byte) && bridge_status(node) == TW_RUNNING;
}

/* Of several children that would run on, the one to keep is the first with work under way. */
static uint32_t chosen_child(const twi_node *node, const uint8_t *state) {
    uint32_t chosen = 0;
    TWI_EACH_CHILD(child, node) {
        if (state[child->index] & TWI_LEAVING) continue;
        if (state[child->index] & HOLDS_RUNNING_LEAF) return child->index;
        if (!chosen && twi_is_running(state[child->index])) chosen = child->index;
    }
    return chosen;
}

static void prune_children(const twi_node *node, uint8_t *state) {
    bool keeps = keeps_children(node, state[node->index]);
    bool any_number = node->spec->row->runs_several;
    uint32_t chosen = chosen_child(node, state);
    TWI_EACH_CHILD(child, node) {
        bool kept =
            keeps && (any_number || child->index == chosen || state[child->index] & TWI_LEAVING);
        if (!kept && twi_is_running(state[child->index])) state[child->index] = TW_WAITING;
    }
}

static uint8_t old_status(const twi_matching *matching, const uint8_t *old, uint32_t index) {
    return matching->sources[index] == TW_NO_NODE ? TW_WAITING : old[matching->sources[index]];
}

static uint8_t decision_of(const twi_matching *matching, const uint8_t *old, uint32_t index) {
    uint8_t before = old_status(matching, old, index);
    return twi_is_running(before) ? before & TWI_DECISION : 0;
}

void twi_move_statuses(const twi_matching *matching, const uint8_t *old, uint8_t *state) {
    const tw_tree *tree = matching->tree;
    for (uint32_t index = 0; index < tree->size; index++) {
        uint32_t source = matching->sources[index];
        state[index] = source == TW_NO_NODE ? TW_WAITING
                                            : kept_status(&matching->links[source],
                                                          &tree->nodes[index], old[source]);
    }
    for (uint32_t index = tree->size; --index;) {
        if (!twi_is_running(state[index])) continue;
        const twi_node *node = &tree->nodes[index];
        if (node->size == 1) state[index] |= HOLDS_RUNNING_LEAF;
        uint8_t *above = &state[node->parent->index];
        uint8_t bridge = twi_has_started(*above) ? TW_WAITING : bridge_status(node->parent);
        /* A new parent leaves with its children, unless one of them has more to do. */
        bool leaves = state[index] & TWI_LEAVING && !(decision_of(matching, old, index)) &&
                      (!twi_is_running(*above) || *above & TWI_LEAVING);
        bool is_new = !twi_is_running(old_status(matching, old, node->parent->index));
        uint8_t leaving = is_new ? (leaves ? TWI_LEAVING : 0) : *above & TWI_LEAVING;
        if (bridge) *above = bridge | leaving | (*above & HOLDS_RUNNING_LEAF);
        if (is_new && !leaves) *above &= ~TWI_LEAVING;
        if (twi_is_running(*above)) *above |= state[index] & HOLDS_RUNNING_LEAF;
    }
    for (uint32_t index = 0; index < tree->size; index++) {
        state[index] &= ~HOLDS_RUNNING_LEAF;
        if (tree->nodes[index].size > 1) prune_children(&tree->nodes[index], state);
        if (twi_is_running(state[index])) state[index] |= decision_of(matching, old, index);
    }
}

/* One new node and its source. */
typedef struct node_move {
    const twi_matching *matching;
    uint8_t *old, *state;
    const twi_node *node;
    uint32_t source;
    twi_cell *cells;
} node_move;

static void limit_cell(twi_cell *cell, int64_t low, int64_t high) {
    if (cell->integer < low) cell->integer = low;
    if (cell->integer > high) cell->integer = high;
}

static void move_gates(const node_move *self, const twi_form *form) {
    const twi_detail *detail = self->node->detail;
    bool same_gates = form->gate_count == detail->gate_count;
    for (uint32_t i = 0, held = 0; i < detail->gate_count; i++) {
        same_gates = same_gates && form->gates[i].type == detail->gates[i].type;
        if (!detail->gates[i].cell) continue;
        while (held < form->gate_count && !form->gates[held].cell) held++;
        if (held == form->gate_count) continue;
        memcpy(twi_cells_at(self->state, detail->gates[i].cell),
               twi_cells_at(self->old, form->gates[held++].cell),
               strlen(TWI_HELD_CELLS) * sizeof(twi_cell));
    }
    if (!same_gates || !detail->pause_cell) return;
    int64_t passed = twi_cells_at(self->old, form->pause_cell)->integer;
    if (passed >= 0 && passed <= detail->gate_count)
        twi_cells_at(self->state, detail->pause_cell)->integer = passed;
}

/* Whether the run itself goes on, and not only what outlasts runs. */
static bool run_goes_on(const node_move *self) {
    uint8_t byte = self->state[self->node->index];
    if (self->source == TW_NO_NODE || !twi_has_started(self->old[self->source])) return false;
    return byte & TWI_OPEN || (byte & TWI_RESTORED && self->node->spec->resume);
}

static void move_own_cells(const node_move *self, const twi_form *form) {
    const char *signature = self->node->spec->cells;
    if (!*twi_form_cells(form)) return;
    twi_cell *from = twi_cells_at(self->old, form->cell);
    for (size_t i = 0; signature[i]; i++) {
        if (twi_is_value_cell(signature[i])) {
            if (signature[i] == TWI_CELL_MEMORY || run_goes_on(self)) {
                memcpy(&self->cells[i], &from[i], 2 * sizeof *from);
                memset(&from[i], 0, 2 * sizeof *from);
            }
            i++;
        } else if (signature[i] == TWI_CELL_INNER) {
            self->cells[i] = from[i];
            from[i].pointer = NULL;
        } else if (signature[i] == TWI_CELL_CHILD && from[i].integer) {
            self->cells[i].integer = self->matching->links[self->source + from[i].integer].cursor;
        } else if (signature[i] != TWI_CELL_SCRATCH) {
            self->cells[i] = from[i];
            /* A save may have been tampered with. */
            if (signature[i] == TWI_CELL_NUMBER) limit_cell(&self->cells[i], 0, INT64_MAX);
            if (signature[i] == TWI_CELL_SIGNED) limit_cell(&self->cells[i], -1, INT64_MAX);
        }
    }
}

static twi_cell *cells_for_child(twi_cell *cells, const twi_kind *row, uint32_t place) {
    return cells + strlen(twi_cells_for(row, true)) + place * strlen(twi_child_cells(row));
}

static void move_child_cells(const node_move *self, const twi_form *form) {
    const twi_matching *matching = self->matching;
    const char *signature = twi_child_cells(form->row);
    if (!*signature) return;
    twi_cell *cells = twi_cells_at(self->old, form->cell);
    TWI_EACH_FORM_BELOW(child, matching->old, self->source) {
        uint32_t heir = matching->links[child].heir;
        if (heir == TW_NO_NODE) continue;
        const twi_cell *from = cells_for_child(cells, form->row, matching->old->forms[child].place);
        twi_cell *to = cells_for_child(self->cells, form->row, matching->shape.forms[heir].place);
        for (size_t i = 0; signature[i]; i++) {
            if (signature[i] != TWI_CELL_SCRATCH) to[i] = from[i];
            if (signature[i] == TWI_CELL_NUMBER) limit_cell(&to[i], 0, MOST_FOR_A_CHILD);
        }
    }
}

static void point_at_running_child(const node_move *self) {
    const char *signature = self->node->spec->cells;
    const char *cursor = strchr(signature, TWI_CELL_CHILD);
    if (!cursor) return;
    TWI_EACH_CHILD(child, self->node) {
        uint8_t byte = self->state[child->index];
        /* One that is leaving is no longer its choice, unless it has yet to report a failure. */
        if (!twi_is_running(byte) || (byte & TWI_MARKS) == TWI_LEAVING) continue;
        self->cells[cursor - signature].integer = child - self->node;
    }
}

static void move_node(const node_move *self, int64_t now) {
    const twi_kind *row = self->node->spec->row;
    uint8_t byte = self->state[self->node->index];
    twi_moved moved = {self->node, self->cells, self->state, now,
                       byte & TWI_OPEN && !run_goes_on(self)};
    if (row->fill_child_cells) row->fill_child_cells(&moved);
    if (self->source != TW_NO_NODE) {
        const twi_form *form = &self->matching->old->forms[self->source];
        move_gates(self, form);
        move_own_cells(self, form);
        /* A bridged node's old cells are those of an earlier run. */
        if (!moved.bridged || !row->fill_child_cells) move_child_cells(self, form);
    }
    if (twi_is_running(byte)) point_at_running_child(self);
    if (row->mend_cells) row->mend_cells(&moved);
}

void twi_move_cells(const twi_matching *matching, uint8_t *old, uint8_t *state, int64_t now) {
    const tw_tree *tree = matching->tree;
    for (uint32_t index = 0; tree->cell_count && index < tree->size; index++) {
        const twi_node *node = &tree->nodes[index];
        node_move self = {
            matching, old, state, node, matching->sources[index], twi_cells_at(state, node->cell)};
        move_node(&self, now);
    }
}
