/* Carries one agent's node state over to a new tree, by a plan. A node that runs on may have new
 * ancestors, which are then bridged: set running, on their way to it. */
#include "save/plan.h"

#include <math.h>

/* Marks a status byte while the running leaves are being traced up to the root. */
enum { HOLDS_RUNNING_LEAF = 128 };

/* A number for a child is a result in a Parallel, or an OnOffSelector's two flags. */
enum { MOST_FOR_A_CHILD = 3 };

static bool is_ranked(tw_kind kind) {
    return kind == TW_PRIORITY_SELECTOR || kind == TW_RANDOM_SELECTOR ||
           kind == TW_RANDOM_SEQUENCER;
}

static bool counts_runs(tw_kind kind) { return kind == TW_REPEATER || kind == TW_RETRY; }

static bool has_quorum(tw_kind kind) { return kind == TW_PARALLEL || kind == TW_RACE; }

/* NaN if only a tick could work it out. */
static double constant_of(const twi_operand *operand, double otherwise) {
    if (!operand) return otherwise;
    return operand->term->type == TW_OPERAND_CONSTANT ? operand->term->min : NAN;
}

/* The status with which a node that has not started can stand above a running child. One that is
 * not open begins on its next tick, which suits the kinds that then tick every child. */
static uint8_t bridge_status(const twi_node *node) {
    if (counts_runs(node->kind)) {
        return constant_of(node->operand, 1) >= 1 ? TW_RUNNING | TWI_OPEN : TW_WAITING;
    }
    if (node->kind == TW_CUSTOM && node->detail->child_count > 1) return TW_WAITING;
    return twi_kinds[node->kind].begin && !is_ranked(node->kind) ? TW_RUNNING
                                                                 : TW_RUNNING | TWI_OPEN;
}

static uint8_t kept_status(const twi_link *link, const twi_node *node, uint8_t before) {
    if (!twi_is_running(before)) return before;
    if (before & TWI_OPEN) return link->if_open;
    if (before & TWI_RESTORED) return link->if_restored;
    return node->detail->pause_cell ? TW_RUNNING : TW_WAITING;
}

static bool carries_children(const twi_node *node, uint8_t byte) {
    if (byte & TWI_OPEN || (byte & TWI_RESTORED && node->spec->resume)) return true;
    return twi_is_running(byte) && bridge_status(node) == TW_RUNNING;
}

/* Of several children that would run on, the one to keep is the first with work under way. */
static uint32_t chosen_child(const twi_node *node, const uint8_t *state) {
    uint32_t chosen = 0;
    TWI_EACH_CHILD(child, node) {
        if (state[child->index] & HOLDS_RUNNING_LEAF) return child->index;
        if (!chosen && twi_is_running(state[child->index])) chosen = child->index;
    }
    return chosen;
}

static void prune_children(const twi_node *node, uint8_t *state) {
    bool carries = carries_children(node, state[node->index]);
    bool any_number = has_quorum(node->kind) || node->kind == TW_CUSTOM;
    uint32_t chosen = chosen_child(node, state);
    TWI_EACH_CHILD(child, node) {
        bool kept = carries && (any_number || child->index == chosen);
        if (!kept && twi_is_running(state[child->index])) state[child->index] = TW_WAITING;
    }
}

void twi_carry_statuses(const twi_plan *plan, const uint8_t *old, uint8_t *state) {
    const tw_tree *tree = plan->tree;
    for (uint32_t index = 0; index < tree->size; index++) {
        uint32_t source = plan->sources[index];
        state[index] = source == TW_NO_NODE
                           ? TW_WAITING
                           : kept_status(&plan->links[source], &tree->nodes[index], old[source]);
    }
    for (uint32_t index = tree->size; --index;) {
        if (!twi_is_running(state[index])) continue;
        const twi_node *node = &tree->nodes[index];
        if (node->size == 1) state[index] |= HOLDS_RUNNING_LEAF;
        uint8_t *above = &state[node->parent->index];
        uint8_t bridge = twi_has_started(*above) ? TW_WAITING : bridge_status(node->parent);
        if (bridge) *above = bridge | (*above & HOLDS_RUNNING_LEAF);
        if (twi_is_running(*above)) *above |= state[index] & HOLDS_RUNNING_LEAF;
    }
    for (uint32_t index = 0; index < tree->size; index++) {
        state[index] &= ~HOLDS_RUNNING_LEAF;
        if (tree->nodes[index].size > 1) prune_children(&tree->nodes[index], state);
    }
}

/* One new node and its source. */
typedef struct carrying {
    const twi_plan *plan;
    uint8_t *old, *state;
    const twi_node *node;
    uint32_t source;
    twi_cell *cells;
} carrying;

static void limit_cell(twi_cell *cell, int64_t low, int64_t high) {
    if (cell->integer < low) cell->integer = low;
    if (cell->integer > high) cell->integer = high;
}

static void carry_gates(const carrying *self, const twi_form *form) {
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
static bool run_goes_on(const carrying *self) {
    uint8_t byte = self->state[self->node->index];
    if (self->source == TW_NO_NODE || !twi_has_started(self->old[self->source])) return false;
    return byte & TWI_OPEN || (byte & TWI_RESTORED && self->node->spec->resume);
}

static void carry_own_cells(const carrying *self, const twi_form *form) {
    const char *signature = twi_cells_of(self->node->spec);
    if (!*twi_form_cells(form)) return;
    twi_cell *from = twi_cells_at(self->old, form->cell);
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] == TWI_CELL_VALUE) {
            if (i > 0 || run_goes_on(self)) {
                memcpy(&self->cells[i], &from[i], 2 * sizeof *from);
                memset(&from[i], 0, 2 * sizeof *from);
            }
            i++;
        } else if (signature[i] == TWI_CELL_CHILD && from[i].integer) {
            self->cells[i].integer = self->plan->links[self->source + from[i].integer].cursor;
        } else if (signature[i] != TWI_CELL_SCRATCH) {
            self->cells[i] = from[i];
        }
    }
}

static twi_cell *cells_for_child(twi_cell *cells, tw_kind kind, uint32_t place) {
    return cells + strlen(twi_kinds[kind].cells) + place * strlen(twi_child_cells(kind));
}

/* A child that joins a run has its priority, if that is a constant, and otherwise comes last. One
 * whose weight may be 0 sits the run out. */
static void score_newcomers(const carrying *self) {
    const twi_node *node = self->node;
    bool drawn = node->kind != TW_PRIORITY_SELECTOR;
    for (uint32_t place = 0; place < node->detail->child_count; place++) {
        double rank = constant_of(node->detail->ranks[place].operand, drawn);
        double score = drawn || isnan(rank) ? -INFINITY : rank;
        cells_for_child(self->cells, node->kind, place)->number =
            drawn && !(rank > 0) ? NAN : score;
    }
}

static void carry_child_cells(const carrying *self, const twi_form *form) {
    const twi_plan *plan = self->plan;
    const char *signature = twi_child_cells(form->kind);
    if (!*signature) return;
    twi_cell *cells = twi_cells_at(self->old, form->cell);
    TWI_EACH_FORM_BELOW(child, plan->old, self->source) {
        uint32_t heir = plan->links[child].heir;
        if (heir == TW_NO_NODE) continue;
        const twi_cell *from = cells_for_child(cells, form->kind, plan->old->forms[child].place);
        twi_cell *to = cells_for_child(self->cells, form->kind, plan->shape.forms[heir].place);
        for (size_t i = 0; signature[i]; i++) {
            if (signature[i] != TWI_CELL_SCRATCH) to[i] = from[i];
            if (signature[i] == TWI_CELL_NUMBER) limit_cell(&to[i], 0, MOST_FOR_A_CHILD);
        }
    }
}

/* Makes the cells of a running node agree with the statuses of its children. */
static void point_at_running_children(const carrying *self) {
    const twi_node *node = self->node;
    const char *signature = twi_cells_of(node->spec);
    const char *cursor = strchr(signature, TWI_CELL_CHILD);
    uint32_t place = 0;
    TWI_EACH_CHILD(child, node) {
        bool running = twi_is_running(self->state[child->index]);
        if (running && cursor) self->cells[cursor - signature].integer = child - node;
        if (is_ranked(node->kind) && self->cells->integer == child - node) {
            cells_for_child(self->cells, node->kind, place)->number = NAN;
        } else if (has_quorum(node->kind)) {
            twi_cell *result = cells_for_child(self->cells, node->kind, place);
            bool finished = result->integer == TW_SUCCESS || result->integer == TW_FAILURE;
            if (running || !finished) result->integer = TW_WAITING;
        }
        place++;
    }
}

/* Keeps the numbers of a save that was tampered with where the kinds can reckon with them. */
static void limit_numbers(const carrying *self, int64_t now) {
    tw_kind kind = self->node->kind;
    const char *signature = twi_cells_of(self->node->spec);
    for (size_t i = 0; signature[i]; i++) {
        if (signature[i] != TWI_CELL_NUMBER) continue;
        limit_cell(&self->cells[i], has_quorum(kind) ? -1 : 0, INT64_MAX);
    }
    if (kind == TW_LIMITER) limit_cell(self->cells, 0, INT64_MAX / 2);
    if (kind == TW_SERVICE) limit_cell(&self->cells[TWI_SERVICE_LAST_CALL], 0, now);
}

static void carry_node(const carrying *self, int64_t now) {
    const twi_node *node = self->node;
    uint8_t byte = self->state[node->index];
    bool bridged = byte & TWI_OPEN && !run_goes_on(self);
    if (is_ranked(node->kind)) score_newcomers(self);
    if (self->source != TW_NO_NODE) {
        const twi_form *form = &self->plan->old->forms[self->source];
        carry_gates(self, form);
        carry_own_cells(self, form);
        if (!bridged || !is_ranked(node->kind)) carry_child_cells(self, form);
        limit_numbers(self, now);
    }
    if (bridged && counts_runs(node->kind)) {
        double count = constant_of(node->operand, INFINITY);
        self->cells->integer = count < 0x1p62 ? (int64_t)count : INT64_MAX;
    }
    if (twi_is_running(byte)) point_at_running_children(self);
}

void twi_carry_cells(const twi_plan *plan, uint8_t *old, uint8_t *state, int64_t now) {
    const tw_tree *tree = plan->tree;
    for (uint32_t index = 0; tree->cell_count && index < tree->size; index++) {
        const twi_node *node = &tree->nodes[index];
        carrying self = {
            plan, old, state, node, plan->sources[index], twi_cells_at(state, node->cell)};
        carry_node(&self, now);
    }
}
