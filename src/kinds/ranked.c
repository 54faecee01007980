/* The composites that take their children from the highest score down. A priority is a score,
 * and so is a weighted draw. A child that has been tried, or is never picked, scores NaN. */
#include "kinds/kinds.h"

#include <float.h>
#include <math.h>

/* The heap is built only after a first child has been tried, which most runs never need. */
enum {
    RANKED_CURSOR,
    RANKED_PICKED,
    RANKED_HEAP_SIZE,
    RANKED_SAFE_UNTIL,
    RANKED_MIN_TIME,
    RANKED_CHILDREN
};
enum { CHILD_SCORE, CHILD_HEAP_ITEM, CELLS_PER_CHILD };

static double *score_of(twi_cell *cells, int64_t child) {
    return &cells[RANKED_CHILDREN + child * CELLS_PER_CHILD + CHILD_SCORE].number;
}

static int64_t *heap_item(twi_cell *cells, int64_t at) {
    return &cells[RANKED_CHILDREN + at * CELLS_PER_CHILD + CHILD_HEAP_ITEM].integer;
}

static double evaluate_rank(twi_run *run, const twi_rank *rank, double otherwise) {
    if (!rank->operand) return otherwise;
    tw_agent *agent = run->call.agent;
    tw_board *board = run->call.board;
    run->call.board = twi_walked_board(agent, rank->owner->scope);
    bool traced = agent->unusual & TWI_TRACING;
    uint32_t outer = TWI_UNLIKELY(traced) ? twi_trace_lend(agent, rank->owner->index) : 0;
    double number = twi_number(run, rank->owner, rank->operand);
    if (TWI_UNLIKELY(traced)) twi_trace_take_back(agent, rank->owner->index, outer);
    run->call.board = board;
    return number;
}

static void rank_children(twi_run *run, const twi_node *node, bool favours_running) {
    twi_cell *cells = twi_cells(run, node);
    const twi_detail *detail = node->detail;
    bool drawn = node->spec->row->ranks_by == TWI_WEIGHT;
    memset(cells, 0, RANKED_SAFE_UNTIL * sizeof *cells);
    int64_t favourite = -1;
    for (uint32_t i = 0; i < detail->child_count; i++) {
        double score = evaluate_rank(run, &detail->ranks[i], drawn ? 1 : 0);
        if (favours_running && !isnan(score) && twi_running(run, node + detail->children[i])) {
            if (detail->fail) score += twi_number(run, node, detail->fail);
            favourite = i;
        }
        if (twi_stopping(run)) return;
        twi_note(run, TW_RECORD_SCORE, node + detail->children[i], 0, score);
        /* Ordered by this, each comes next with a chance in line with its weight. */
        if (drawn) score = score > 0 ? log(1 - twi_draw(run)) / score : NAN;
        *score_of(cells, i) = score;
    }
    if (favourite < 0 || !node->operand || twi_due(run, cells[RANKED_SAFE_UNTIL].integer)) return;
    twi_note_wait(run, TW_RECORD_TIMER, node, cells[RANKED_SAFE_UNTIL].integer);
    for (uint32_t i = 0; i < detail->child_count; i++) {
        if (*score_of(cells, i) > DBL_MAX) *score_of(cells, i) = DBL_MAX;
    }
    *score_of(cells, favourite) = INFINITY;
}

static bool ranked_begin(twi_run *run, const twi_node *node) {
    twi_cell *cells = twi_cells(run, node);
    cells[RANKED_SAFE_UNTIL].integer = 0;
    cells[RANKED_MIN_TIME].integer =
        node->operand ? twi_duration(twi_number(run, node, node->operand)) : 0;
    rank_children(run, node, false);
    return true;
}

/* For a child that has just started: it is not outscored until `min_time` has passed. */
static void keep_safe(twi_run *run, twi_cell *cells) {
    int64_t until = twi_deadline(run->call.agent->now, cells[RANKED_MIN_TIME].integer);
    cells[RANKED_SAFE_UNTIL].integer = until;
    (void)twi_due(run, until);
}

static bool goes_before(twi_cell *cells, int64_t a, int64_t b) {
    double score_a = *score_of(cells, a);
    double score_b = *score_of(cells, b);
    return score_a > score_b || (score_a == score_b && a < b);
}

static void sink_rank(twi_cell *cells, int64_t at, int64_t child) {
    int64_t size = cells[RANKED_HEAP_SIZE].integer;
    for (int64_t below = at * 2 + 1; below < size; at = below, below = at * 2 + 1) {
        if (below + 1 < size &&
            goes_before(cells, *heap_item(cells, below + 1), *heap_item(cells, below))) {
            below++;
        }
        if (!goes_before(cells, *heap_item(cells, below), child)) break;
        *heap_item(cells, at) = *heap_item(cells, below);
    }
    *heap_item(cells, at) = child;
}

/* These give a child's place among its siblings, or -1 if none is left. */
static int64_t scan_for_best(twi_cell *cells, uint32_t count) {
    int64_t best = -1;
    for (uint32_t i = 0; i < count; i++) {
        if (!isnan(*score_of(cells, i)) && (best < 0 || goes_before(cells, i, best))) best = i;
    }
    return best;
}

static int64_t pop_best(twi_cell *cells, uint32_t count) {
    int64_t *size = &cells[RANKED_HEAP_SIZE].integer;
    if (!*size) {
        for (uint32_t i = 0; i < count; i++) {
            if (!isnan(*score_of(cells, i))) *heap_item(cells, (*size)++) = i;
        }
        for (int64_t at = *size / 2 - 1; at >= 0; at--) sink_rank(cells, at, *heap_item(cells, at));
    }
    if (!*size) return -1;
    int64_t best = *heap_item(cells, 0);
    --*size;
    sink_rank(cells, 0, *heap_item(cells, *size));
    return best;
}

/* The child to tick now, or NULL. */
static const twi_node *current_child(const twi_node *node, twi_cell *cells) {
    if (!cells[RANKED_CURSOR].integer) {
        uint32_t count = node->detail->child_count;
        int64_t best =
            cells[RANKED_PICKED].integer ? pop_best(cells, count) : scan_for_best(cells, count);
        if (best < 0) return NULL;
        *score_of(cells, best) = NAN;
        cells[RANKED_PICKED].integer = 1;
        cells[RANKED_CURSOR].integer = node->detail->children[best];
    }
    return node + cells[RANKED_CURSOR].integer;
}

bool twi_running_child_ranks_first(twi_run *run, const twi_node *node) {
    rank_children(run, node, true);
    const twi_node *child = twi_stopping(run) ? NULL : current_child(node, twi_cells(run, node));
    return child && twi_running(run, child);
}

static twi_answer ranked_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_cell *cells = twi_cells(run, node);
    bool sequences = node->kind == TW_RANDOM_SEQUENCER;
    bool reacts = !fresh && node->preempts;
    if (reacts && !twi_replaying(run) &&
        twi_ask_guide(run, TWI_ASK_RANK, node, NULL, 0) == TW_WAITING) {
        rank_children(run, node, true);
        if (twi_stopping(run)) return twi_unwind(run);
    }
    for (const twi_node *child; (child = current_child(node, cells)) != NULL;) {
        bool was_running = twi_running(run, child);
        twi_answer answer = twi_visit(run, child);
        if (sequences ? answer != TW_SUCCESS : !twi_falls_through(node, answer)) {
            if (node->operand && !was_running) keep_safe(run, cells);
            /* The next tick is the first to work out the stickiness. */
            if (node->detail->fail && !was_running) run->must_walk_again = true;
            if (reacts && !was_running) twi_take_over(run, node, child, answer);
            return answer;
        }
        cells[RANKED_CURSOR].integer = 0;
    }
    /* The child that was running may have become ineligible. */
    if (reacts) twi_halt_children(run, node, NULL);
    return sequences ? TW_SUCCESS : TW_FAILURE;
}

static bool preempts_if_reactive(const twi_spec *spec) { return spec->reactive; }

/* Beginning would rank the children anew, and so might pass over the one that is running. */
static uint8_t ranked_bridge(const twi_node *node) {
    (void)node;
    return TW_RUNNING | TWI_OPEN;
}

/* A child that joins a run has its priority, if that is a constant, and otherwise comes last. One
 * whose weight may be 0 sits the run out. */
static void score_newcomers(const twi_moved *moved) {
    const twi_node *node = moved->node;
    bool drawn = node->spec->row->ranks_by == TWI_WEIGHT;
    for (uint32_t place = 0; place < node->detail->child_count; place++) {
        double rank = twi_constant_of(node->detail->ranks[place].operand, drawn);
        double score = drawn || isnan(rank) ? -INFINITY : rank;
        *score_of(moved->cells, place) = drawn && !(rank > 0) ? NAN : score;
    }
}

static void mark_current_as_tried(const twi_moved *moved) {
    const twi_detail *detail = moved->node->detail;
    if (!moved->node->operand && moved->cells[RANKED_MIN_TIME].integer) {
        moved->cells[RANKED_SAFE_UNTIL].integer = moved->cells[RANKED_MIN_TIME].integer = 0;
    }
    if (!twi_is_running(moved->state[moved->node->index])) return;
    for (uint32_t place = 0; place < detail->child_count; place++) {
        if (detail->children[place] != moved->cells[RANKED_CURSOR].integer) continue;
        *score_of(moved->cells, place) = NAN;
    }
}

const twi_kind twi_ranked_kinds[] = {
    {TW_PRIORITY_SELECTOR, "PrioritySelector", TWI_COMPOSITE, ranked_tick, ranked_begin,
     .cells = "CSSTN", .cells_in_version_1 = "CSS", .child_cells = "FS", .ranks_by = TWI_PRIORITY,
     .bridge = ranked_bridge, .fill_child_cells = score_newcomers,
     .mend_cells = mark_current_as_tried, .preempts = preempts_if_reactive, .operand = TWI_SECONDS,
     .operand_optional = true, .second_operand = TWI_BONUS, .tracks_changes = true},
    {TW_RANDOM_SELECTOR, "RandomSelector", TWI_COMPOSITE, ranked_tick, ranked_begin,
     .cells = "CSSTN", .cells_in_version_1 = "CSS", .child_cells = "FS", .ranks_by = TWI_WEIGHT,
     .bridge = ranked_bridge, .fill_child_cells = score_newcomers,
     .mend_cells = mark_current_as_tried, .tracks_changes = true},
    {TW_RANDOM_SEQUENCER, "RandomSequencer", TWI_COMPOSITE, ranked_tick, ranked_begin,
     .cells = "CSSTN", .cells_in_version_1 = "CSS", .child_cells = "FS", .ranks_by = TWI_WEIGHT,
     .bridge = ranked_bridge, .fill_child_cells = score_newcomers,
     .mend_cells = mark_current_as_tried, .tracks_changes = true},
    {0},
};
