#include "walk/wind_down.h"

static uint8_t *byte_of(const twi_run *run, const twi_node *node) {
    return &run->state[node->index];
}

static bool has_failed(const twi_run *run) { return run->call.agent->unusual & TWI_FAILED; }

static bool has_running_child(const twi_run *run, const twi_node *node) {
    TWI_EACH_CHILD(child, node) {
        if (twi_running(run, child)) return true;
    }
    return node->spec->row->runs_inner && twi_inner_is_running(run, node);
}

static bool runs_to_its_end(const twi_run *run, const twi_node *node) {
    return node->detail->uninterruptible && twi_has_started(*byte_of(run, node));
}

/* Whether it is an OnHalt around a node that has started. */
static bool owes_cleanup(const twi_run *run, const twi_node *node) {
    if (!node->spec->row->cleans_up) return false;
    while (node->spec->row->cleans_up) node++;
    return twi_has_started(*byte_of(run, node));
}

static void halt_children_gently(twi_run *run, const twi_node *node, const twi_node *cause) {
    TWI_EACH_CHILD(child, node) {
        if (!(*byte_of(run, child) & TWI_LEAVING)) twi_halt_gently(run, child, cause);
        /* The second child is the clean-up, which runs on. */
        if (node->spec->row->cleans_up) return;
    }
    const twi_node *root = twi_enter_inner(run, node);
    if (!root) return;
    if (!(*byte_of(run, root) & TWI_LEAVING)) twi_halt_gently(run, root, cause);
    twi_leave_inner(run);
}

static twi_answer deferred_answer(uint8_t byte) {
    return (byte & TWI_DECISION) == TWI_DECIDED_SUCCESS ? TW_SUCCESS : TW_FAILURE;
}

/* Ends a run with `answer`. A run that is not open has no outcome to be told of. */
static twi_answer finish(twi_run *run, const twi_node *node, twi_answer answer) {
    uint8_t before = *byte_of(run, node);
    run->must_walk_again = true;
    if (before & TWI_OPEN || (before & TWI_RESTORED && twi_resume_to_stop(run, node))) {
        *byte_of(run, node) = TW_RUNNING | TWI_OPEN;
        twi_halt_children(run, node, NULL);
        return twi_settle(run, node, answer, before);
    }
    twi_halt_at_once(run, node, node);
    if (has_failed(run)) answer = TW_ERROR;
    *byte_of(run, node) = (uint8_t)answer;
    return answer;
}

void twi_halt_gently(twi_run *run, const twi_node *node, const twi_node *cause) {
    uint8_t *byte = byte_of(run, node);
    if (!twi_is_running(*byte)) return;
    if (*byte & TWI_LEAVING && !has_failed(run)) return;
    bool waits = node->lingers;
    if (waits && !runs_to_its_end(run, node)) {
        bool cleans_up = owes_cleanup(run, node);
        halt_children_gently(run, node, cause);
        waits = cleans_up || has_running_child(run, node);
    }
    if (!waits || has_failed(run)) {
        twi_halt_at_once(run, node, cause);
        return;
    }
    /* One that runs to its end may have come to it already. Any other decision is now void. */
    bool keeps_answer = runs_to_its_end(run, node) && twi_is_decided(*byte);
    *byte = (uint8_t)((keeps_answer ? *byte : *byte & ~TWI_DECISION) | TWI_LEAVING);
    run->call.agent->unusual |= TWI_CUT_SHORT | TWI_WINDING_DOWN;
    run->must_walk_again = true;
    twi_note_cause(run, TW_RECORD_LEAVING, node, cause);
}

bool twi_halt_for_guard(twi_run *run, const twi_node *node) {
    const twi_node *whole = node;
    while (whole->parent && whole->parent->spec->row->cleans_up && whole == whole->parent + 1) {
        whole = whole->parent;
    }
    if (!owes_cleanup(run, whole)) whole = node;
    twi_halt_gently(run, whole, node);
    uint8_t *byte = byte_of(run, whole);
    if (!twi_is_running(*byte)) return true;
    *byte = (uint8_t)((*byte & ~TWI_DECISION) | TWI_GOES_ON);
    return false;
}

bool twi_defer_answer(twi_run *run, const twi_node *node, twi_answer answer) {
    if (!has_running_child(run, node)) return false;
    *byte_of(run, node) =
        TW_RUNNING | TWI_OPEN | (answer == TW_SUCCESS ? TWI_DECIDED_SUCCESS : TWI_DECIDED_FAILURE);
    return true;
}

twi_answer twi_give_deferred_answer(twi_run *run, const twi_node *node) {
    twi_note(run, TW_RECORD_DECIDED, node, 0, 0);
    return finish(run, node, deferred_answer(*byte_of(run, node)));
}

/* What one node of a wind-down knows from those above it. */
typedef struct winding {
    const twi_node *cause; /* the nearest node above that stays */
    bool first;
    bool had_turn; /* the walk of this tick has ticked it already */
} winding;

static bool wind(twi_run *run, const twi_node *node, winding from);

static bool wind_children(twi_run *run, const twi_node *node, winding from) {
    const twi_kind *row = node->spec->row;
    bool any = false;
    uint32_t place = 0;
    TWI_EACH_CHILD(child, node) {
        winding below = from;
        below.had_turn |= from.first && row->had_turn && *byte_of(run, child) & TWI_LEAVING &&
                          row->had_turn(run, node, place);
        any |= wind(run, child, below);
        place++;
    }
    const twi_node *root = twi_enter_inner(run, node);
    if (!root) return any;
    any = wind(run, root, from);
    twi_leave_inner(run);
    return any;
}

/* Ticks an uninterruptible node, with no gates. Its marks are put aside meanwhile. */
static void run_on(twi_run *run, const twi_node *node) {
    uint8_t *byte = byte_of(run, node);
    uint8_t marks = *byte & TWI_MARKS;
    *byte &= ~TWI_MARKS;
    twi_visit_ungated(run, node);
    if (!twi_is_running(*byte)) return;
    if (twi_is_decided(*byte)) marks = TWI_LEAVING | (*byte & TWI_DECISION);
    *byte = (uint8_t)((*byte & ~TWI_MARKS) | marks);
}

/* `busy_below` if something inside it has had this tick for a wind-down of its own. */
static void take_leave(twi_run *run, const twi_node *node, winding from, bool busy_below) {
    uint8_t byte = *byte_of(run, node);
    const twi_kind *row = node->spec->row;
    if (runs_to_its_end(run, node)) {
        if (twi_is_decided(byte) && !(busy_below && has_running_child(run, node))) {
            finish(run, node, deferred_answer(byte));
        } else if (!busy_below && !from.had_turn) {
            run_on(run, node);
        }
    } else if (row->cleans_up && !twi_running(run, node + 1)) {
        const twi_node *cleanup = node[1].next;
        if (busy_below && twi_running(run, cleanup)) return;
        if (twi_finished(twi_visit(run, cleanup))) twi_halt_at_once(run, node, from.cause);
    } else if (!has_running_child(run, node)) {
        twi_halt_at_once(run, node, from.cause);
    }
}

/* An error ends the node as it would in a walk, unless it is a Catch. */
static void meet_error(twi_run *run, const twi_node *node, winding from) {
    if (!twi_running(run, node)) return;
    const twi_kind *row = node->spec->row;
    uint8_t *byte = byte_of(run, node);
    twi_halt_children(run, node, NULL);
    if (!row->catches || !row->catches(run, node) || has_failed(run)) {
        finish(run, node, TW_ERROR);
    } else if (*byte & TWI_LEAVING) {
        twi_halt_at_once(run, node, from.cause);
    } else {
        *byte = (uint8_t)((*byte & ~TWI_DECISION) | TWI_DECIDED_FAILURE);
    }
}

/* Whether the node, or any below it, was leaving. */
static bool wind(twi_run *run, const twi_node *node, winding from) {
    tw_agent *agent = run->call.agent;
    uint8_t *byte = byte_of(run, node);
    if (!twi_is_running(*byte) || twi_stopping(run)) return false;
    bool leaving = *byte & TWI_LEAVING;
    bool fails_after = leaving && (*byte & TWI_DECISION) == TWI_GOES_ON;
    if (!leaving || fails_after) from.cause = node;
    /* Its own guard kept the walk out of it, whatever its parent meant to do. */
    if (fails_after) from.had_turn = false;
    if (leaving && !from.first) twi_note_cause(run, TW_RECORD_LEAVING, node, from.cause);
    /* A reload may have taken away the reason why its children were running on. */
    if (leaving && !runs_to_its_end(run, node)) halt_children_gently(run, node, from.cause);
    agent->unusual &= ~TWI_CUT_SHORT;

    bool busy_below = wind_children(run, node, from);
    run->call.board = twi_walked_board(agent, node->scope);
    if (leaving && !twi_stopping(run)) take_leave(run, node, from, busy_below);
    /* What it has just halted inside itself loses no tick either. */
    if (agent->unusual & TWI_CUT_SHORT) {
        agent->unusual &= ~TWI_CUT_SHORT;
        wind_children(run, node, (winding){.cause = node, .first = true});
        run->call.board = twi_walked_board(agent, node->scope);
    }
    if (has_failed(run)) meet_error(run, node, from);
    if (fails_after && !twi_is_running(*byte) && !has_failed(run)) {
        *byte = TW_RUNNING | TWI_DECIDED_FAILURE;
    }
    return leaving || busy_below;
}

void twi_wind_down(twi_run *run, bool first) {
    tw_agent *agent = run->call.agent;
    wind(run, agent->tree->nodes, (winding){.first = first});
    run->call.board = agent->board;
    /* A steady tick goes back from its leaf by a walk, which would not suit. */
    if (run->leaf) run->must_walk_again = true;
    run->leaf = NULL;
}

static bool has_marks(twi_run *run, const twi_node *node, uint8_t marks) {
    if (!twi_running(run, node)) return false;
    if (*byte_of(run, node) & marks) return true;
    TWI_EACH_CHILD(child, node) {
        if (has_marks(run, child, marks)) return true;
    }
    const twi_node *root = twi_enter_inner(run, node);
    if (!root) return false;
    bool found = has_marks(run, root, marks);
    twi_leave_inner(run);
    return found;
}

bool twi_is_leaving(twi_run *run) {
    return has_marks(run, run->call.agent->tree->nodes, TWI_LEAVING);
}

void twi_check_wound_down(twi_run *run) {
    tw_agent *agent = run->call.agent;
    if (!has_marks(run, agent->tree->nodes, TWI_MARKS)) agent->unusual &= ~TWI_WINDING_DOWN;
}
