/* The decorators that keep no time. A decorator's child is the node after it. */
#include "nodes/kinds.h"

twi_answer twi_child_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    return twi_visit(run, node + 1);
}

twi_answer twi_inverter_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    if (twi_failed(answer)) return TW_SUCCESS;
    return answer == TW_SUCCESS ? TW_FAILURE : answer;
}

twi_answer twi_succeeder_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    return twi_failed(answer) ? TW_SUCCESS : answer;
}

twi_answer twi_failer_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    return answer == TW_SUCCESS ? TW_FAILURE : answer;
}

enum { RUNS_LEFT, REPEATER_CURSOR };

/* No agent lives to use up the largest count, so it serves for "for ever". */
static int64_t evaluate_count(twi_run *run, const twi_node *node) {
    if (!node->operand) return INT64_MAX;
    double count = twi_number(run, node, node->operand);
    return count < 0x1p62 ? (int64_t)count : INT64_MAX;
}

bool twi_count_begin(twi_run *run, const twi_node *node) {
    twi_cells(run, node)[RUNS_LEFT].integer = evaluate_count(run, node);
    return true;
}

twi_answer twi_repeater_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_cell *cells = twi_cells(run, node);
    if (cells[RUNS_LEFT].integer <= 0 && fresh) return TW_SUCCESS;
    if (fresh) cells[REPEATER_CURSOR].integer = 0;
    twi_answer answer = twi_tick_in_sequence(run, node, &cells[REPEATER_CURSOR]);
    if (!twi_finished(answer) || (twi_failed(answer) && node->spec->stop_on_failure)) return answer;
    cells[REPEATER_CURSOR].integer = 0;
    return cells[RUNS_LEFT].integer-- > 1 ? twi_go_on_later(run) : TW_SUCCESS;
}

twi_answer twi_retry_tick(twi_run *run, const twi_node *node, bool fresh) {
    int64_t *left = &twi_cells(run, node)[RUNS_LEFT].integer;
    if (*left <= 0 && fresh) return TW_FAILURE;
    twi_answer answer = twi_child_tick(run, node, fresh);
    return twi_failed(answer) && (*left)-- > 1 ? twi_go_on_later(run) : answer;
}

twi_answer twi_until_failure_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    if (twi_failed(answer)) return TW_SUCCESS;
    return answer == TW_SUCCESS ? twi_go_on_later(run) : answer;
}

bool twi_limiter_begin(twi_run *run, const twi_node *node) {
    int64_t limit = evaluate_count(run, node);
    if (twi_cells(run, node)->integer < limit) return true;
    if (!twi_stopping(run)) twi_note(run, TW_RECORD_SPENT, node, 0, (double)limit);
    return false;
}

void twi_limiter_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    if (outcome != TW_OUTCOME_SUCCESS) return;
    twi_cells(run, node)->integer++;
    run->noise = true;
}

twi_answer twi_catch_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    if (answer != TW_ERROR) return answer;
    /* A branch that this one pre-empted may have failed in its stop, and that is not ours. */
    if (run->error.node <= node->index || run->error.node >= node->index + node->size) {
        return answer;
    }
    run->call.agent->alert &= ~TWI_FAILED;
    run->noise = true;
    if (node->tick) {
        run->catching = true;
        (void)twi_call_tick(run, node);
        run->catching = false;
    }
    return TW_FAILURE;
}

twi_answer twi_scope_tick(twi_run *run, const twi_node *node, bool fresh) {
    tw_board *outer = run->call.board;
    run->call.board = twi_scope_board(run->call.agent, node->detail->inner_scope);
    twi_answer answer = twi_child_tick(run, node, fresh);
    run->call.board = outer;
    return answer;
}
