/* The kinds whose work is the user's code: actions, conditions, coroutines and custom nodes. */
#include "kinds/kinds.h"

static tw_start_fn starting_hook(const twi_run *run, const twi_node *node) {
    bool restored = run->state[node->index] & TWI_RESTORED;
    return restored && node->spec->resume ? node->spec->resume : node->spec->start;
}

static bool hooked_begin(twi_run *run, const twi_node *node) {
    if (node->kind == TW_COROUTINE || starting_hook(run, node)) twi_preempt(run, node);
    return true;
}

/* False if the hook stopped the walk. */
static bool call_start(twi_run *run, const twi_node *node) {
    tw_start_fn hook = starting_hook(run, node);
    if (!hook) return true;
    run->call.node = node->index;
    if (twi_ask_guide(run, TWI_ASK_START, node, NULL, 0) == TW_WAITING)
        hook(&run->call, node->data);
    return !twi_stopping(run);
}

void twi_hooked_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    const twi_spec *spec = node->spec;
    if (spec->stop) {
        /* A halt comes from elsewhere in the tree, perhaps from inside another callback. */
        tw_call outer = run->call;
        run->call.node = node->index;
        run->call.board = twi_walked_board(outer.agent, node->scope);
        if (twi_ask_guide(run, TWI_ASK_STOP, node, NULL, outcome) == TW_WAITING) {
            spec->stop(&run->call, node->data, outcome);
        }
        run->call = outer;
    }
    if (*spec->cells) twi_cell_clear(run->call.agent, twi_cells(run, node));
}

static twi_answer call_leaf(twi_run *run, const twi_node *node) {
    tw_status answer = twi_replaying(run) ? run->replayed : twi_call_tick(run, node);
    run->call.agent->unusual &= ~TWI_REPLAYING;
    if (answer == TW_RUNNING) {
        run->leaf = node;
    } else {
        run->must_walk_again = true;
    }
    return twi_interpret(run, node, answer);
}

static twi_answer action_tick(twi_run *run, const twi_node *node, bool fresh) {
    if (fresh && !call_start(run, node)) return twi_unwind(run);
    return node->tick ? call_leaf(run, node) : TW_RUNNING;
}

/* Do and Condition. */
static twi_answer instant_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    run->must_walk_again = true;
    return twi_interpret(run, node, twi_call_tick(run, node));
}

static const twi_event *awaited_event(const twi_run *run, int64_t reason) {
    const twi_agent_extra *extra = run->call.agent->extra;
    for (uint32_t i = 0; extra && i < extra->visible.count; i++) {
        const twi_event *event = &extra->visible.items[i];
        if ((TWI_AWAITING | event->hash) == reason && event->stage != TWI_EVENT_OLD) return event;
    }
    return NULL;
}

static bool wait_is_over(twi_run *run, const twi_node *node) {
    const twi_cell *cells = twi_cells(run, node);
    int64_t reason = cells[TWI_COROUTINE_WAITS].integer;
    if (reason == TWI_SLEEPING) return twi_due(run, cells[TWI_COROUTINE_UNTIL].integer);
    return reason == 0 || cells[TWI_COROUTINE_KEPT].integer || awaited_event(run, reason);
}

/* An event that comes during a pause is kept for tw_await. */
static void keep_awaited(twi_run *run, const twi_node *node) {
    twi_cell *cells = twi_cells(run, node);
    int64_t reason = cells[TWI_COROUTINE_WAITS].integer;
    const twi_event *event = cells[TWI_COROUTINE_KEPT].integer ? NULL : awaited_event(run, reason);
    if (event && twi_keep_payload(run, node, &cells[TWI_COROUTINE_PAYLOAD], event)) {
        cells[TWI_COROUTINE_KEPT].integer = reason;
    }
}

static void coroutine_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    twi_hooked_stop(run, node, outcome);
    twi_cells(run, node)[TWI_COROUTINE_KEPT].integer = 0;
    twi_cell_clear(run->call.agent, twi_cells(run, node) + TWI_COROUTINE_PAYLOAD);
}

static twi_answer coroutine_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_cell *cells = twi_cells(run, node);
    int64_t *reason = &cells[TWI_COROUTINE_WAITS].integer;
    if (twi_replaying(run)) return call_leaf(run, node);
    if (fresh && !call_start(run, node)) return twi_unwind(run);
    if (fresh || wait_is_over(run, node)) {
        const twi_node *other_leaf = run->leaf;
        *reason = 0;
        if (fresh) cells[TWI_COROUTINE_KEPT].integer = 0;
        twi_answer answer = call_leaf(run, node);
        if (answer != TW_RUNNING || !*reason) return answer;
        run->leaf = other_leaf;
    }
    if (*reason == TWI_SLEEPING) {
        int64_t until = cells[TWI_COROUTINE_UNTIL].integer;
        /* Even a sleep that is over lasts until the next tick. */
        if (twi_due(run, until)) run->must_walk_again = true;
        twi_note_wait(run, TW_RECORD_TIMER, node, until);
    }
    return TW_RUNNING;
}

/* For a walk that is stopping. A node without children keeps its outcome, as any leaf does. So does
 * one that halted a child which winds down, if it got all the answers that it asked for. */
static bool answer_stands(const twi_run *run, const twi_node *node, tw_status answer) {
    if (answer == TW_WAITING) return false;
    if (node->size == 1) return true;
    if ((run->call.agent->unusual & TWI_STOPPING) != TWI_CUT_SHORT) return false;
    const twi_cell *ticked = twi_cells(run, node) + TWI_CUSTOM_CHILDREN;
    for (uint32_t i = 0; i < node->detail->child_count; i++) {
        if (ticked[i].integer && ticked[i].integer != TWI_CHILD_TICKED) return false;
    }
    return true;
}

static bool custom_had_turn(const twi_run *run, const twi_node *node, uint32_t place) {
    int64_t ticked = twi_cells(run, node)[TWI_CUSTOM_CHILDREN + place].integer;
    return ticked && ticked != TWI_CHILD_MISSED;
}

static bool coroutine_rests(const twi_cell *cells) {
    return cells[TWI_COROUTINE_WAITS].integer == TWI_SLEEPING &&
           cells[TWI_COROUTINE_UNTIL].integer != TWI_NEVER;
}

static twi_answer custom_tick(twi_run *run, const twi_node *node, bool fresh) {
    run->must_walk_again = true;
    if (fresh && !call_start(run, node)) return twi_unwind(run);
    twi_cell *ticked = twi_cells(run, node) + TWI_CUSTOM_CHILDREN;
    memset(ticked, 0, node->detail->child_count * sizeof *ticked);

    const twi_node *outer = run->custom;
    run->custom = node;
    tw_status answer = twi_call_tick(run, node);
    run->custom = outer;

    if (twi_stopping(run) && !answer_stands(run, node, answer)) {
        if (run->call.agent->unusual & TWI_CUT_SHORT) twi_mark_goes_on(run, node);
        return twi_unwind(run);
    }
    if (twi_finished(answer)) twi_halt_children(run, node, NULL);
    /* Only the wind-down of this very tick may take them for had_turn. */
    if (node->lingers && !(run->call.agent->unusual & TWI_CUT_SHORT)) {
        memset(ticked, 0, node->detail->child_count * sizeof *ticked);
    }
    return twi_interpret(run, node, answer);
}

static twi_route leaf_route(const twi_node *node) {
    return twi_is_hooked(node->spec) ? TWI_ROUTE_GENERAL : TWI_ROUTE_LEAF;
}

static twi_route instant_route(const twi_node *node) {
    (void)node;
    return TWI_ROUTE_LEAF;
}

/* With several children, its new run might never come to the one that is running. */
static uint8_t custom_bridge(const twi_node *node) {
    return node->detail->child_count > 1 ? TW_WAITING : TW_RUNNING;
}

const twi_kind twi_callback_kinds[] = {
    {TW_ACTION, "Action", TWI_LEAF, action_tick, hooked_begin, twi_hooked_stop, .cells = "Vv",
     .needs_callback = true, .route = leaf_route, .tracks_changes = true},
    {TW_DO, "Do", TWI_LEAF, instant_tick, .needs_tick = true, .ends_at_once = true,
     .route = instant_route, .tracks_changes = true},
    {TW_CONDITION, "Condition", TWI_LEAF, instant_tick, .needs_tick = true, .ends_at_once = true,
     .route = instant_route, .tracks_changes = true},
    {TW_COROUTINE, "Coroutine", TWI_LEAF, coroutine_tick, hooked_begin, coroutine_stop,
     .cells = "VvTNVvN", .stand_by = keep_awaited, .needs_tick = true, .runs_old_code = true,
     .rests = coroutine_rests, .tracks_changes = true},
    {TW_CUSTOM, "Custom", TWI_COMPOSITE, custom_tick, hooked_begin, twi_hooked_stop,
     .cells = "VvMv", .child_cells = "S", .needs_tick = true, .passes_rank_up = true,
     .runs_several = true, .numbers_children = true, .resumes_unhooked = true,
     .bridge = custom_bridge, .had_turn = custom_had_turn, .tracks_changes = true},
    {0},
};
