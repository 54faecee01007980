/* The decorators that keep no time. A decorator's child is the node after it. */
#include "kinds/kinds.h"

twi_answer twi_child_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    return twi_visit(run, node + 1);
}

static twi_answer inverter_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    if (twi_failed(answer)) return TW_SUCCESS;
    return answer == TW_SUCCESS ? TW_FAILURE : answer;
}

static twi_answer succeeder_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    return twi_failed(answer) ? TW_SUCCESS : answer;
}

static twi_answer failer_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    return answer == TW_SUCCESS ? TW_FAILURE : answer;
}

enum { RUNS_LEFT, REPEATER_CURSOR };

/* No agent lives to use up the largest count, so it serves for "for ever". */
static int64_t whole_count(double count) { return count < 0x1p62 ? (int64_t)count : INT64_MAX; }

static int64_t evaluate_count(twi_run *run, const twi_node *node) {
    return whole_count(node->operand ? twi_number(run, node, node->operand) : INFINITY);
}

static bool count_begin(twi_run *run, const twi_node *node) {
    twi_cells(run, node)[RUNS_LEFT].integer = evaluate_count(run, node);
    return true;
}

static twi_answer repeater_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_cell *cells = twi_cells(run, node);
    if (cells[RUNS_LEFT].integer <= 0 && fresh) return TW_SUCCESS;
    if (fresh) cells[REPEATER_CURSOR].integer = 0;
    twi_answer answer = twi_tick_in_sequence(run, node, &cells[REPEATER_CURSOR]);
    if (!twi_finished(answer) || (twi_failed(answer) && node->spec->stop_on_failure)) return answer;
    cells[REPEATER_CURSOR].integer = 0;
    return cells[RUNS_LEFT].integer-- > 1 ? twi_go_on_later(run) : TW_SUCCESS;
}

static twi_answer retry_tick(twi_run *run, const twi_node *node, bool fresh) {
    int64_t *left = &twi_cells(run, node)[RUNS_LEFT].integer;
    if (*left <= 0 && fresh) return TW_FAILURE;
    twi_answer answer = twi_child_tick(run, node, fresh);
    return twi_failed(answer) && (*left)-- > 1 ? twi_go_on_later(run) : answer;
}

static twi_answer until_failure_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    if (twi_failed(answer)) return TW_SUCCESS;
    return answer == TW_SUCCESS ? twi_go_on_later(run) : answer;
}

static bool limiter_begin(twi_run *run, const twi_node *node) {
    int64_t limit = evaluate_count(run, node);
    if (twi_cells(run, node)->integer < limit) return true;
    if (!twi_stopping(run)) twi_note(run, TW_RECORD_SPENT, node, 0, (double)limit);
    return false;
}

static void limiter_stop(twi_run *run, const twi_node *node, tw_outcome outcome) {
    if (outcome != TW_OUTCOME_SUCCESS) return;
    twi_cells(run, node)->integer++;
    run->must_walk_again = true;
}

static bool catch_error(twi_run *run, const twi_node *node) {
    tw_agent *agent = run->call.agent;
    /* A branch that this one pre-empted may have failed in its stop, and that is not ours. */
    uint32_t own = twi_outline_number(agent, node->index);
    if (run->error.node <= own || run->error.node >= own + twi_outline_extent(agent, node)) {
        return false;
    }
    agent->unusual &= ~TWI_FAILED;
    run->must_walk_again = true;
    if (node->tick) {
        run->catching = true;
        (void)twi_call_tick(run, node);
        run->catching = false;
    }
    return true;
}

static twi_answer catch_tick(twi_run *run, const twi_node *node, bool fresh) {
    twi_answer answer = twi_child_tick(run, node, fresh);
    return answer == TW_ERROR && catch_error(run, node) ? TW_FAILURE : answer;
}

static twi_answer scope_tick(twi_run *run, const twi_node *node, bool fresh) {
    tw_board *outer = run->call.board;
    run->call.board = twi_walked_board(run->call.agent, node->detail->inner_scope);
    twi_answer answer = twi_child_tick(run, node, fresh);
    run->call.board = outer;
    return answer;
}

/* A count of 0 would end the run without a look at the child that is running. */
static uint8_t count_bridge(const twi_node *node) {
    return twi_constant_of(node->operand, 1) >= 1 ? TW_RUNNING | TWI_OPEN : TW_WAITING;
}

static void count_if_bridged(const twi_moved *moved) {
    if (!moved->bridged) return;
    moved->cells[RUNS_LEFT].integer = whole_count(twi_constant_of(moved->node->operand, INFINITY));
}

static void leave_room_to_count(const twi_moved *moved) {
    if (moved->cells->integer > INT64_MAX / 2) moved->cells->integer = INT64_MAX / 2;
}

const twi_kind twi_decorator_kinds[] = {
    {TW_DECORATOR, "Decorator", TWI_DECORATOR, twi_child_tick, .operand = TWI_TEST,
     .operand_guards = true, .tracks_changes = true},
    {TW_INVERTER, "Inverter", TWI_DECORATOR, inverter_tick, .tracks_changes = true},
    {TW_ALWAYS_SUCCEEDER, "AlwaysSucceeder", TWI_DECORATOR, succeeder_tick, .tracks_changes = true},
    {TW_ALWAYS_FAILER, "AlwaysFailer", TWI_DECORATOR, failer_tick, .tracks_changes = true},
    {TW_REPEATER, "Repeater", TWI_DECORATOR, repeater_tick, count_begin, .cells = "NC",
     .takes_many = true, .goes_in_order = true, .operand = TWI_COUNT, .operand_optional = true,
     .bridge = count_bridge, .mend_cells = count_if_bridged, .tracks_changes = true},
    {TW_RETRY, "Retry", TWI_DECORATOR, retry_tick, count_begin, .cells = "N", .operand = TWI_COUNT,
     .operand_optional = true, .bridge = count_bridge, .mend_cells = count_if_bridged,
     .tracks_changes = true},
    {TW_UNTIL_FAILURE, "UntilFailure", TWI_DECORATOR, until_failure_tick, .tracks_changes = true},
    {TW_LIMITER, "Limiter", TWI_DECORATOR, twi_child_tick, limiter_begin, limiter_stop,
     .cells = "N", .operand = TWI_COUNT, .mend_cells = leave_room_to_count, .tracks_changes = true},
    {TW_CATCH, "Catch", TWI_DECORATOR, catch_tick, .catches = catch_error, .tracks_changes = true},
    {TW_SCOPE, "Scope", TWI_DECORATOR, scope_tick, .makes_scope = true, .tracks_changes = true},
    {0},
};
