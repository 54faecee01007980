/* The composites that take their children in order. shortcuts/chain.c ticks the plain ones. */
#include "kinds/kinds.h"
#include "shortcuts/chain.h"

twi_answer twi_tick_in_sequence(twi_run *run, const twi_node *node, twi_cell *cursor) {
    const twi_node *end = node + node->size;
    for (const twi_node *child = twi_child_at(node, cursor); child < end;) {
        cursor->integer = child - node;
        twi_answer answer = twi_visit(run, child);
        if (answer != TW_SUCCESS) return child == node + 1 ? answer : answer & TWI_STATUS;
        child += child->size;
        if (node->spec->step && child < end) {
            cursor->integer = child - node;
            return twi_go_on_later(run);
        }
    }
    cursor->integer = 0;
    return TW_SUCCESS;
}

static bool keeps_place(const twi_spec *spec) {
    return spec->resume_after_failure || spec->resume_after_halt;
}

static bool is_plain_sequencer(const twi_spec *spec) { return !spec->step && !keeps_place(spec); }

static twi_answer sequencer_tick(twi_run *run, const twi_node *node, bool fresh) {
    if (is_plain_sequencer(node->spec)) return twi_chain_tick(run, node, fresh);
    twi_cell *cursor = twi_cells(run, node);
    if (fresh && !keeps_place(node->spec)) cursor->integer = 0;
    return twi_tick_in_sequence(run, node, cursor);
}

static void sequencer_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    const twi_spec *spec = node->spec;
    if (!keeps_place(spec)) return;
    run->must_walk_again = true;
    if (outcome == TW_OUTCOME_FAILURE && spec->resume_after_failure) return;
    if (outcome == TW_OUTCOME_HALTED && spec->resume_after_halt) return;
    twi_cells(run, node)->integer = 0;
}

static twi_answer loop_tick(twi_run *run, const twi_node *node, bool fresh) {
    if (node->size == 1) return TW_SUCCESS;
    twi_cell *cursor = twi_cells(run, node);
    if (fresh) cursor->integer = 0;
    twi_answer answer = twi_tick_in_sequence(run, node, cursor);
    return answer == TW_SUCCESS ? twi_go_on_later(run) : answer;
}

enum { ON_OFF_CURSOR, ON_OFF_CLEARED, ON_OFF_CHILDREN };
enum { CHILD_MARKED = 1, CHILD_TRIED = 2 };

static void clear_child_flag(const twi_node *node, twi_cell *flags, int64_t flag) {
    for (uint32_t i = 0; i < node->detail->child_count; i++) flags[i].integer &= ~flag;
}

/* Ticks the running child, then those that are neither marked nor tried. A refusal means that
 * none of them decided the run. */
static twi_answer try_unmarked(twi_run *run, const twi_node *node) {
    twi_cell *cells = twi_cells(run, node);
    twi_cell *flags = cells + ON_OFF_CHILDREN;
    for (uint32_t i = 0; i < node->detail->child_count; i++) {
        int64_t offset = node->detail->children[i];
        int64_t cursor = cells[ON_OFF_CURSOR].integer;
        if (cursor ? offset != cursor : flags[i].integer != 0) continue;
        cells[ON_OFF_CURSOR].integer = offset;
        twi_answer answer = twi_visit(run, node + offset);
        if (twi_running(run, node + offset) || (answer != TWI_REFUSAL && answer != TW_WAITING)) {
            flags[i].integer |= CHILD_MARKED;
        }
        if (!twi_falls_through(node, answer)) return answer;
        flags[i].integer |= CHILD_TRIED;
        cells[ON_OFF_CURSOR].integer = 0;
    }
    return TWI_REFUSAL;
}

static twi_answer on_off_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_cell *cells = twi_cells(run, node);
    if (fresh) {
        run->must_walk_again = true;
        cells[ON_OFF_CURSOR].integer = cells[ON_OFF_CLEARED].integer = 0;
        clear_child_flag(node, cells + ON_OFF_CHILDREN, CHILD_TRIED);
    }
    twi_answer answer = try_unmarked(run, node);
    if (answer != TWI_REFUSAL || cells[ON_OFF_CLEARED].integer) return answer;
    cells[ON_OFF_CLEARED].integer = 1;
    clear_child_flag(node, cells + ON_OFF_CHILDREN, CHILD_MARKED);
    return try_unmarked(run, node);
}

static twi_route sequencer_route(const twi_node *node) {
    return is_plain_sequencer(node->spec) ? TWI_ROUTE_RESUMING : TWI_ROUTE_GENERAL;
}

static twi_route resuming_route(const twi_node *node) {
    (void)node;
    return TWI_ROUTE_RESUMING;
}

static twi_route reactive_route(const twi_node *node) {
    (void)node;
    return TWI_ROUTE_REACTIVE;
}

static bool always_preempts(const twi_spec *spec) {
    (void)spec;
    return true;
}

const twi_kind twi_ordered_kinds[] = {
    {TW_SEQUENCER, "Sequencer", TWI_COMPOSITE, sequencer_tick, .stop = sequencer_stop, .cells = "C",
     .route = sequencer_route, .goes_in_order = true, .tracks_changes = true},
    {TW_SELECTOR, "Selector", TWI_COMPOSITE, twi_chain_tick, .cells = "C", .route = resuming_route,
     .selects = true, .goes_in_order = true, .tracks_changes = true},
    {TW_REACTIVE_SEQUENCER, "ReactiveSequencer", TWI_COMPOSITE, twi_chain_tick,
     .route = reactive_route, .tracks_changes = true},
    {TW_REACTIVE_SELECTOR, "ReactiveSelector", TWI_COMPOSITE, twi_chain_tick,
     .route = reactive_route, .selects = true, .preempts = always_preempts, .tracks_changes = true},
    {TW_ON_OFF_SELECTOR, "OnOffSelector", TWI_COMPOSITE, on_off_tick, .cells = "CN",
     .child_cells = "N", .tracks_changes = true},
    {TW_LOOP_SEQUENCER, "LoopSequencer", TWI_COMPOSITE, loop_tick, .cells = "C",
     .goes_in_order = true, .tracks_changes = true},
    {0},
};
