/* The leaves that need no code of the user's. Wait is with the timers. */
#include "kinds/kinds.h"
#include "walk/look.h"

static twi_answer check_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    return twi_test(run, node, node->operand) ? TW_SUCCESS : TW_FAILURE;
}

static twi_answer set_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    twi_write(run, node, node->detail->target, node->spec->value);
    return TW_SUCCESS;
}

TWI_NOINLINE static twi_answer compute_by_look(twi_run *run, const twi_node *node) {
    twi_look look = twi_look_start(run, node, node->operand->term->game);
    bool known = twi_look_at(&look, node->operand) && twi_look_pin(&look, look.value);
    if (known) twi_write(run, node, node->detail->target, look.value);
    twi_look_end(&look);
    return known ? TW_SUCCESS : TW_FAILURE;
}

static twi_answer compute_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    if (TWI_UNLIKELY(twi_needs_look(run, node->operand))) return compute_by_look(run, node);
    tw_value value;
    if (!twi_evaluate(run, node, node->operand, &value)) return TW_ERROR;
    twi_write(run, node, node->detail->target, value);
    return TW_SUCCESS;
}

/* The first two cells hold the payload of an event that came during a pause. */
enum { WAIT_FOR_KEPT = 2 };

static twi_answer wait_for_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    const twi_cell *cells = twi_cells(run, node);
    if (!cells[WAIT_FOR_KEPT].integer) {
        return twi_see_event(run, node, node->operand, false) ? TW_SUCCESS : TW_RUNNING;
    }
    if (node->operand->term->key)
        twi_write(run, node, node->operand->refs[0], twi_cell_value(cells));
    return TW_SUCCESS;
}

static void wait_for_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    (void)outcome;
    twi_cell *cells = twi_cells(run, node);
    if (cells[WAIT_FOR_KEPT].integer) twi_cell_clear(run->call.agent, cells);
    cells[WAIT_FOR_KEPT].integer = 0;
}

bool twi_keep_payload(twi_run *run, const twi_node *node, twi_cell *cell, const twi_event *event) {
    tw_result result = twi_cell_store(run->call.agent, cell, event->payload);
    if (result != TW_OK) twi_fault(run, node, result, "%s", tw_result_text(result));
    return result == TW_OK;
}

static void keep_event(twi_run *run, const twi_node *node) {
    twi_cell *cells = twi_cells(run, node);
    if (cells[WAIT_FOR_KEPT].integer) return;
    tw_key name = twi_string_key(node->operand->term->event);
    const twi_event *event = twi_event_find(run->call.agent, name, false);
    cells[WAIT_FOR_KEPT].integer = event && twi_keep_payload(run, node, cells, event);
}

/* A run that a reload has ended must not leave its event to the next. */
static void forget_if_ended(const twi_moved *moved) {
    if (!(moved->state[moved->node->index] & TWI_OPEN)) moved->cells[WAIT_FOR_KEPT].integer = 0;
}

static twi_answer succeed_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)run, (void)node, (void)fresh;
    return TW_SUCCESS;
}

static twi_answer fail_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)run, (void)node, (void)fresh;
    return TW_FAILURE;
}

static twi_answer idle_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)run, (void)node, (void)fresh;
    return TW_RUNNING;
}

static twi_route check_route(const twi_node *node) {
    return node->operand->comparison.accepts && !node->tick ? TWI_ROUTE_LEAF : TWI_ROUTE_GENERAL;
}

static bool idle_rests(const twi_cell *cells) {
    (void)cells;
    return true;
}

const twi_kind twi_leaf_kinds[] = {
    {TW_CHECK, "Check", TWI_LEAF, check_tick, .operand = TWI_FORMULA, .ends_at_once = true,
     .route = check_route, .tracks_changes = true},
    {TW_SET, "Set", TWI_LEAF, set_tick, .writes_key = true, .ends_at_once = true,
     .tracks_changes = true},
    {TW_COMPUTE, "Compute", TWI_LEAF, compute_tick, .operand = TWI_FORMULA, .writes_key = true,
     .ends_at_once = true, .tracks_changes = true},
    {TW_WAIT_FOR, "WaitFor", TWI_LEAF, wait_for_tick, .stop = wait_for_stop, .cells = "HvN",
     .cells_in_version_1 = "", .stand_by = keep_event, .mend_cells = forget_if_ended,
     .operand = TWI_EVENT, .tracks_changes = true},
    {TW_RECEIVED, "Received", TWI_LEAF, check_tick, .operand = TWI_EVENT, .ends_at_once = true,
     .tracks_changes = true},
    {TW_SUCCEED, "Succeed", TWI_LEAF, succeed_tick, .ends_at_once = true, .tracks_changes = true},
    {TW_FAIL, "Fail", TWI_LEAF, fail_tick, .ends_at_once = true, .tracks_changes = true},
    {TW_IDLE, "Idle", TWI_LEAF, idle_tick, .rests = idle_rests, .tracks_changes = true},
    {0},
};
