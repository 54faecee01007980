/* What a callback may ask of the tick that called it. */
#include "expr/expr.h"
#include "kinds/kinds.h"
#include "walk/look.h"

static twi_run *run_of_call(const tw_call *call) { return (twi_run *)call; }

static const twi_node *node_of_call(const tw_call *call) {
    return &twi_walked_tree(call->agent)->nodes[call->node];
}

/* A tick that goes straight to a leaf does not fill the run's own pointer to the state. */
static twi_cell *cells_of_call(const tw_call *call) {
    return twi_cells_at(twi_walked_state(call->agent), node_of_call(call)->cell);
}

static tw_status refuse_call(tw_call *call, const char *message) {
    return twi_fault(run_of_call(call), node_of_call(call), TW_INVALID, "%s", message);
}

tw_status tw_raise(tw_call *call, const char *message) {
    return twi_fault(run_of_call(call), node_of_call(call), TW_RAISED, "%s",
                     message ? message : "raised an error");
}

const tw_error *tw_call_error(const tw_call *call) {
    const twi_run *run = run_of_call(call);
    return call->agent->unusual & TWI_FAILED || run->catching ? &run->error : NULL;
}

uint32_t tw_call_node(const tw_call *call) { return twi_outline_number(call->agent, call->node); }

static bool keeps_state(const tw_call *call) {
    const twi_spec *spec = node_of_call(call)->spec;
    return spec->cells[0] == TWI_CELL_VALUE || spec->kind == TW_HOLD;
}

tw_value tw_state(const tw_call *call) {
    return keeps_state(call) ? twi_cell_value(cells_of_call(call)) : tw_nil();
}

tw_result tw_set_state(tw_call *call, tw_value state) {
    return keeps_state(call) ? twi_cell_store(call->agent, cells_of_call(call), state) : TW_INVALID;
}

tw_value tw_memory(const tw_call *call) {
    if (node_of_call(call)->kind != TW_CUSTOM) return tw_nil();
    return twi_cell_value(cells_of_call(call) + TWI_CUSTOM_MEMORY);
}

tw_result tw_set_memory(tw_call *call, tw_value memory) {
    if (node_of_call(call)->kind != TW_CUSTOM) return TW_INVALID;
    return twi_cell_store(call->agent, cells_of_call(call) + TWI_CUSTOM_MEMORY, memory);
}

/* A coroutine that begins to wait is no longer a leaf to go straight to. */
static void begin_waiting(tw_call *call, int64_t reason) {
    cells_of_call(call)[TWI_COROUTINE_WAITS].integer = reason;
    if (call->agent->mode == TWI_AT_LEAF) call->agent->mode = TWI_WALK;
}

tw_status tw_sleep(tw_call *call, double seconds) {
    const twi_node *node = node_of_call(call);
    if (node->kind != TW_COROUTINE) {
        return refuse_call(call, "only a Coroutine can sleep; use one, or a Wait");
    }
    if (!twi_number_suits(TWI_SECONDS, seconds)) {
        return twi_fault(run_of_call(call), node, TW_INVALID, "Sleep needs %s, not %g",
                         twi_role_wants(TWI_SECONDS), seconds);
    }
    cells_of_call(call)[TWI_COROUTINE_UNTIL].integer =
        twi_deadline(call->agent->now, twi_duration(seconds));
    begin_waiting(call, TWI_SLEEPING);
    return TW_RUNNING;
}

tw_status tw_sleep_expression(tw_call *call, const char *source, size_t length) {
    const twi_node *node = node_of_call(call);
    twi_look look = twi_look_start(run_of_call(call), node, node->spec->game);
    twi_expr *expr = NULL;
    tw_error error;
    bool known =
        twi_expr_compile(twi_agent_host(call->agent), source, length, &expr, &error) == TW_OK &&
        twi_resolve_sites(expr, look.game, &error) == TW_OK &&
        twi_look_at_loose(&look, expr, &error);
    if (known && look.value.type != TW_INTEGER && look.value.type != TW_FLOAT) {
        known = false;
        twi_fail(&error, TW_INVALID, "'%.120s' gave no number; it needs %s", twi_expr_source(expr),
                 twi_role_wants(TWI_SECONDS));
    }
    twi_look_end(&look);
    twi_expr_destroy(expr);
    if (known) return tw_sleep(call, tw_to_number(look.value, 0));
    /* A hook has raised, or a request has cut the tick short. */
    if (error.code == TW_OK) return call->agent->unusual & TWI_FAILED ? TW_ERROR : TW_RUNNING;
    return twi_fault(run_of_call(call), node, error.code, "Sleep: %s", error.message);
}

bool tw_await(tw_call *call, tw_key event, tw_value *payload) {
    if (node_of_call(call)->kind != TW_COROUTINE) {
        refuse_call(call, "only a Coroutine can await; use one, or a WaitFor");
        return false;
    }
    twi_cell *cells = cells_of_call(call);
    if (cells[TWI_COROUTINE_KEPT].integer == (TWI_AWAITING | event.hash)) {
        cells[TWI_COROUTINE_KEPT].integer = 0;
        if (payload) *payload = twi_cell_value(&cells[TWI_COROUTINE_PAYLOAD]);
        return true;
    }
    cells[TWI_COROUTINE_KEPT].integer = 0;
    const twi_event *taken = twi_event_take(call->agent, event, tw_call_node(call));
    if (taken) {
        if (payload) *payload = taken->payload;
        return true;
    }
    begin_waiting(call, TWI_AWAITING | event.hash);
    return false;
}

bool tw_received(const tw_call *call, tw_key event, tw_value *payload) {
    const twi_event *found = twi_event_find(call->agent, event, true);
    if (found && payload) *payload = found->payload;
    return found != NULL;
}

uint32_t tw_child_count(const tw_call *call) { return node_of_call(call)->detail->child_count; }

static const twi_node *child_of_call(const tw_call *call, uint32_t child) {
    const twi_node *node = node_of_call(call);
    if (child >= node->detail->child_count) return NULL;
    if (node->detail->children) return node + node->detail->children[child];
    const twi_node *found = node + 1;
    while (child--) found += found->size;
    return found;
}

/* NULL, with the tick failed, unless a custom node's tick is asking for a child that it has. */
static const twi_node *controlled_child(tw_call *call, uint32_t child) {
    const twi_node *node = node_of_call(call);
    if (run_of_call(call)->custom != node) {
        refuse_call(call, "only a custom node's tick can tick or halt its children");
        return NULL;
    }
    if (child >= node->detail->child_count) {
        twi_fault(run_of_call(call), node, TW_INVALID, "has no such child; it has %u",
                  node->detail->child_count);
    }
    return child_of_call(call, child);
}

tw_status tw_tick_child(tw_call *call, uint32_t child) {
    const twi_node *node = node_of_call(call);
    const twi_node *target = controlled_child(call, child);
    if (!target) return TW_ERROR;
    twi_cell *ticked = cells_of_call(call) + TWI_CUSTOM_CHILDREN + child;
    if (ticked->integer) {
        return refuse_call(call, "ticked one child twice in a tick; answer running, and tick it "
                                 "again in the next");
    }
    bool is_too_late = twi_stopping(run_of_call(call));
    ticked->integer = TWI_CHILD_TICKED;
    tw_status status = twi_visit(run_of_call(call), target) & TWI_STATUS;
    if (status == TW_WAITING)
        ticked->integer = is_too_late ? TWI_CHILD_MISSED : TWI_CHILD_CUT_SHORT;
    call->node = node->index;
    return status;
}

void tw_halt_child(tw_call *call, uint32_t child) {
    const twi_node *target = controlled_child(call, child);
    if (target) twi_halt(run_of_call(call), target, node_of_call(call));
}

tw_status tw_child_status(const tw_call *call, uint32_t child) {
    const twi_node *target = child_of_call(call, child);
    return target ? twi_walked_state(call->agent)[target->index] & TWI_STATUS : TW_WAITING;
}

bool tw_child_refused(const tw_call *call, uint32_t child) {
    const twi_node *target = child_of_call(call, child);
    return target && twi_walked_state(call->agent)[target->index] == TWI_REFUSAL;
}
