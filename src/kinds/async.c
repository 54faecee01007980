/* Async, which sleeps until the game answers. Each run has a ticket that no other run of the agent
 * has had, so a late answer finds no one. */
#include "kinds/async.h"
#include "kinds/kinds.h"

enum { ASYNC_VALUE = 2, ASYNC_TICKET = 4, ASYNC_ANSWER };

/* The low bits of a ticket say where its node was, which spares most searches. */
enum { PLACE_BITS = 20 };
_Static_assert(TW_MAX_NODES < 1 << PLACE_BITS, "a ticket has room for a node's number");

static bool async_begin(twi_run *run, const twi_node *node) {
    if (!twi_agent_extend(run->call.agent)) {
        twi_fault(run, node, TW_NO_MEMORY, "%s", tw_result_text(TW_NO_MEMORY));
        return false;
    }
    twi_preempt(run, node);
    return true;
}

static twi_answer async_tick(twi_run *run, const twi_node *node, bool fresh) {
    tw_agent *agent = run->call.agent;
    twi_cell *cells = twi_cells(run, node);
    if (fresh) {
        cells[ASYNC_ANSWER].integer = TW_WAITING;
        cells[ASYNC_TICKET].integer =
            ++agent->extra->tickets << PLACE_BITS | twi_outline_number(agent, node->index);
        (void)twi_call_tick(run, node);
        if (twi_stopping(run)) return twi_unwind(run);
    }
    if (cells[ASYNC_ANSWER].integer == TW_WAITING) return TW_RUNNING;
    run->must_walk_again = true;
    if (node->spec->key) {
        twi_write(run, node, node->detail->target, twi_cell_value(&cells[ASYNC_VALUE]));
    }
    return (twi_answer)cells[ASYNC_ANSWER].integer;
}

static void async_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    twi_cell *cells = twi_cells(run, node);
    cells[ASYNC_TICKET].integer = 0;
    twi_hooked_stop(run, node, outcome);
    twi_cell_clear(run->call.agent, &cells[ASYNC_VALUE]);
}

uint64_t tw_async_ticket(const tw_call *call) {
    const twi_node *node = &twi_walked_tree(call->agent)->nodes[call->node];
    if (node->kind != TW_ASYNC) return 0;
    return (uint64_t)twi_cells_at(twi_walked_state(call->agent), node->cell)[ASYNC_TICKET].integer;
}

/* The cells of the node with that number, if it is an Async that holds the ticket. */
static twi_cell *holder_at(const tw_agent *agent, uint32_t number, uint64_t ticket) {
    twi_place place = twi_locate(agent, number);
    if (!place.node || place.node->kind != TW_ASYNC) return NULL;
    twi_cell *cells = twi_cells_at(place.state, place.node->cell);
    return (uint64_t)cells[ASYNC_TICKET].integer == ticket ? cells : NULL;
}

tw_result twi_async_answer(tw_agent *agent, uint64_t ticket, bool ok, tw_value value) {
    if (!ticket) return TW_NOT_FOUND;
    twi_cell *cells = holder_at(agent, ticket & ((1 << PLACE_BITS) - 1), ticket);
    for (uint32_t number = twi_outline_size(agent); !cells && number--;) {
        cells = holder_at(agent, number, ticket);
    }
    if (!cells || cells[ASYNC_ANSWER].integer != TW_WAITING) return TW_NOT_FOUND;
    tw_result result = twi_cell_store(agent, &cells[ASYNC_VALUE], value);
    if (result == TW_OK) cells[ASYNC_ANSWER].integer = ok ? TW_SUCCESS : TW_FAILURE;
    return result;
}

const twi_kind twi_async_kinds[] = {
    {TW_ASYNC, "Async", TWI_LEAF, async_tick, async_begin, async_stop, .cells = "VvVvNN",
     .needs_tick = true, .writes_key = true, .key_optional = true, .tracks_changes = true},
    {0},
};
