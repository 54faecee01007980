/* Parallel and Race. */
#include "kinds/kinds.h"

/* A child's cell holds its result in this run, or TW_WAITING. A quorum of -1 stands for all, so
 * that it stays right when a reload adds or removes children. */
enum { PARALLEL_SUCCEED, PARALLEL_FAIL, PARALLEL_CHILDREN };
enum { QUORUM_ALL = -1 };

static int64_t choose_quorum(twi_run *run, const twi_node *node, const twi_operand *operand,
                             int64_t otherwise) {
    if (!operand) return otherwise;
    if (operand->term->type == TW_OPERAND_ALL) return QUORUM_ALL;
    double number = twi_number(run, node, operand);
    return number > TW_MAX_NODES ? TW_MAX_NODES : (int64_t)number;
}

static bool parallel_begin(twi_run *run, const twi_node *node) {
    twi_cell *cells = twi_cells(run, node);
    cells[PARALLEL_SUCCEED].integer =
        choose_quorum(run, node, node->operand, node->kind == TW_RACE ? 1 : QUORUM_ALL);
    cells[PARALLEL_FAIL].integer = choose_quorum(run, node, node->detail->fail, 1);
    memset(cells + PARALLEL_CHILDREN, 0, node->detail->child_count * sizeof *cells);
    return true;
}

static tw_status judge_parallel(const twi_cell *cells, int64_t count, const int64_t *tally) {
    int64_t succeed = cells[PARALLEL_SUCCEED].integer;
    int64_t fail = cells[PARALLEL_FAIL].integer;
    if (succeed == QUORUM_ALL) succeed = count;
    if (fail == QUORUM_ALL) fail = count;
    if (tally[TW_SUCCESS] >= succeed) return TW_SUCCESS;
    bool out_of_reach = count - tally[TW_FAILURE] < succeed;
    return tally[TW_FAILURE] >= fail || out_of_reach ? TW_FAILURE : TW_RUNNING;
}

static twi_answer parallel_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    uint32_t count = node->detail->child_count;
    if (!count) return TW_SUCCESS;
    twi_cell *cells = twi_cells(run, node);
    twi_cell *results = cells + PARALLEL_CHILDREN;
    int64_t tally[TWI_STATUS + 1] = {0};
    for (uint32_t at = 0; at < count; at++) tally[results[at].integer & TWI_STATUS]++;

    tw_status status = TW_RUNNING;
    uint32_t i = 0;
    for (; i < count && status == TW_RUNNING; i++) {
        if (results[i].integer != TW_WAITING) continue;
        twi_answer answer = twi_visit(run, node + node->detail->children[i]) & TWI_STATUS;
        if (answer == TW_WAITING || answer == TW_ERROR) return answer;
        if (answer != TW_RUNNING) results[i].integer = answer;
        tally[answer]++;
        status = judge_parallel(cells, count, tally);
    }
    /* After a reload, every child that is left may have finished already. */
    if (!tally[TW_WAITING]) status = judge_parallel(cells, count, tally);
    if (status != TW_RUNNING) {
        twi_halt_children(run, node, NULL);
        /* The run is decided, so the cells are free to say who has had this tick. */
        while (run->call.agent->unusual & TWI_CUT_SHORT && i--) {
            if (twi_running(run, node + node->detail->children[i])) results[i].integer = TW_RUNNING;
        }
    }
    /* The way back from a leaf would have to go through its siblings, so take no shortcut. */
    if (run->leaf) run->must_walk_again = true;
    return status;
}

static bool parallel_had_turn(const twi_run *run, const twi_node *node, uint32_t place) {
    int64_t *result = &twi_cells(run, node)[PARALLEL_CHILDREN + place].integer;
    if (*result != TW_RUNNING) return false;
    *result = TW_WAITING;
    return true;
}

static void forget_unfinished(const twi_moved *moved) {
    if (!twi_is_running(moved->state[moved->node->index])) return;
    twi_cell *result = moved->cells + PARALLEL_CHILDREN;
    TWI_EACH_CHILD(child, moved->node) {
        bool finished = result->integer == TW_SUCCESS || result->integer == TW_FAILURE;
        if (!finished || twi_is_running(moved->state[child->index])) result->integer = TW_WAITING;
        result++;
    }
}

const twi_kind twi_parallel_kinds[] = {
    {TW_PARALLEL, "Parallel", TWI_COMPOSITE, parallel_tick, parallel_begin, .cells = "II",
     .child_cells = "N", .runs_several = true, .mend_cells = forget_unfinished,
     .had_turn = parallel_had_turn, .operand = TWI_QUORUM, .second_operand = TWI_QUORUM,
     .operand_optional = true, .tracks_changes = true},
    {TW_RACE, "Race", TWI_COMPOSITE, parallel_tick, parallel_begin, .cells = "II",
     .child_cells = "N", .runs_several = true, .mend_cells = forget_unfinished,
     .had_turn = parallel_had_turn, .tracks_changes = true},
    {0},
};
