/* Finds a situation's moves by walking the tree with a stand-in for an agent. Each walk is given
 * the answers that lead to one edge, and is abandoned at the next question.
 *
 * All that the situation leaves open is blurred: filled with values that no walk writes. What is no
 * longer blurred at the next question is what the edge writes. */
#include "shortcuts/plan.h"

#include <setjmp.h>

enum { BLURRED_BYTE = TWI_STATUS, MOST_MOVES_IN_SITUATION = 600, MOST_MOVES = 1 << 16 };

/* The stand-in's clock; a value near it was worked out from it. Blurred cells lie above. */
#define STAGE_NOW (INT64_C(1) << 60)
#define LONGEST_TIMER (INT64_C(1) << 58)
#define LARGEST_CONSTANT (INT64_C(1) << 59)

/* What is handed back to keep a situation's moves few. Each is tried if the one before fails. */
typedef enum thrift {
    SPARE_NOTHING,
    SPARE_JOINS,  /* a way that joins a long one, as each such join doubles the positions */
    SPARE_ENDINGS /* that, and a way on which an Action ends */
} thrift;

enum { LONG_WAY_POSITIONS = TWI_MOST_POSITIONS / 256 };

/* A test or tick that has been explored, with the state in which it was asked. */
typedef struct seen_move {
    twi_act act;
    uint32_t move;
    uint8_t *state;
} seen_move;

typedef struct rehearsal {
    twi_guide guide; /* first, so that it leads back here */
    tw_plan *plan;
    uint32_t situation, first_move, walks;
    thrift thrift;
    tw_agent agent;
    twi_agent_extra extra;
    size_t size;            /* of a state, in bytes */
    uint8_t *block, *start; /* the state, with its cells; a copy from the start of the edge */
    uint8_t *state;
    uint8_t script[TWI_LONGEST_WAY];
    uint32_t script_length, answered;
    const twi_node *visiting;
    twi_act found;
    jmp_buf *abandon; /* on the stack: Windows aligns one more strictly than LuaJIT's allocator */
    seen_move seen[MOST_MOVES_IN_SITUATION];
    uint32_t seen_count;
} rehearsal;

/* Sums of two differ from each other, and from any single one. */
static int64_t blurred_cell(uint32_t cell) {
    return (INT64_C(1) << 61) + (INT64_C(8) << cell % 32);
}

static bool is_value_letter(char letter) { return twi_is_value_cell(letter) || letter == 'v'; }

static bool is_being_visited(const rehearsal *r, const twi_node *node) {
    return r->visiting && node <= r->visiting && r->visiting < node->next;
}

/* Values are blurred only at the `start`, as a node that is being stopped has yet to drop its own.
 */
static void blur_state(rehearsal *r, bool start) {
    const tw_tree *tree = r->plan->tree;
    for (const twi_node *node = tree->nodes; node < tree->end; node++) {
        if (twi_is_running(r->state[node->index])) continue;
        r->state[node->index] = BLURRED_BYTE;
        if (is_being_visited(r, node)) continue;
        twi_cell *cells = twi_cells_at(r->state, node->cell);
        bool zeros = r->plan->tables->nodes[node->index].foresees & TWI_FORESEES_ZEROS;
        char letter;
        for (uint32_t i = 0; (letter = twi_cell_letter(node, i)) != 0; i++) {
            if (is_value_letter(letter) && !start) continue;
            cells[i].integer = zeros || is_value_letter(letter) ? 0 : blurred_cell(i);
        }
    }
}

static void begin_edge(rehearsal *r) {
    blur_state(r, false);
    memcpy(r->start, r->block, r->size);
}

static _Noreturn void end_edge(rehearsal *r, twi_act found) {
    r->found = found;
    longjmp(*r->abandon, 1);
}

static _Noreturn void hand_back(rehearsal *r) { end_edge(r, (twi_act){.type = TW_STEP_HAND_BACK}); }

static void require_foresight(rehearsal *r, const twi_node *node, unsigned what) {
    if (!(r->plan->tables->nodes[node->index].foresees & what)) hand_back(r);
}

static tw_status take_answer_from_script(rehearsal *r, twi_act act) {
    static const tw_status answers[] = {TW_FAILURE, TW_SUCCESS, TW_RUNNING};
    if (r->answered == r->script_length) end_edge(r, act);
    tw_status answer = answers[r->script[r->answered++]];
    if (r->thrift == SPARE_ENDINGS && act.answer_count == TW_MOST_ANSWERS && answer != TW_RUNNING) {
        hand_back(r);
    }
    if (r->answered == r->script_length) begin_edge(r);
    return answer;
}

static tw_status rehearse_test(rehearsal *r, const twi_question *question) {
    const twi_term *term = question->operand->term;
    /* An agent that has events follows no plan. */
    if (term->type == TW_OPERAND_EVENT) return TW_FAILURE;
    twi_act act = {.operand = question->operand, .node = question->node->index, .answer_count = 2};
    if (term->type != TW_OPERAND_EXPRESSION) {
        act.type = TW_STEP_TEST;
    } else {
        act.type = twi_expr_site_count(term->expr) ? TW_STEP_EXPRESSION : TW_STEP_ASK;
    }
    return take_answer_from_script(r, act);
}

static tw_status rehearse_deadline(rehearsal *r, int64_t deadline) {
    if (deadline == TWI_NEVER || (deadline >= STAGE_NOW && deadline - STAGE_NOW < LONGEST_TIMER)) {
        return TW_WAITING;
    }
    const twi_node *node = r->visiting;
    uint32_t count = (uint32_t)strlen(node->spec->cells);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t j = i; j < count; j++) {
            if (deadline != blurred_cell(i) + (j > i ? blurred_cell(j) : 0)) continue;
            int32_t first = -(int32_t)node->cell;
            twi_act act = {.type = TW_STEP_ASK, .node = node->index, .answer_count = 2};
            act.cells[0] = first + (int32_t)i;
            act.cells[1] = j > i ? first + (int32_t)j : 0;
            return take_answer_from_script(r, act);
        }
    }
    hand_back(r);
}

static tw_status rehearse_call(rehearsal *r, const twi_question *question) {
    const twi_node *node = question->node;
    const twi_plan_tables *tables = r->plan->tables;
    require_foresight(r, node, TWI_FORESEES_CALLS);
    twi_act act = {.node = node->index, .answer_count = 1};
    act.has_state = tables->nodes[node->index].keeps_state &&
                    twi_cell_value(twi_cells_at(r->state, node->cell)).type != TW_NIL;
    if (question->type == TWI_ASK_TICK) {
        act.type = TW_STEP_TICK;
        act.answer_count = !node->spec->row->ends_at_once ? 3 : node->kind == TW_DO ? 1 : 2;
    } else {
        act.type = question->type == TWI_ASK_START ? TW_STEP_START : TW_STEP_STOP;
        act.outcome = (uint8_t)question->detail;
    }
    if (act.has_state && node->index != tables->situations[r->situation].holder) hand_back(r);
    return take_answer_from_script(r, act);
}

/* The binding's scores lead to a ranking, which either leaves all as it is or hands the tick back.
 */
static tw_status rehearse_ranking(rehearsal *r, const twi_node *node) {
    uint8_t first = r->plan->tables->nodes[node->index].first_score;
    if (first == TW_MOST_SCORES) hand_back(r);
    for (uint32_t i = 0, count = twi_scores_taken_outside(node); i < count; i++) {
        const twi_rank *rank = &node->detail->ranks[i];
        if (!twi_score_varies(rank)) continue;
        twi_act act = {rank->operand, rank->owner->index, .type = TW_STEP_SCORE, .answer_count = 1};
        act.slot = (uint8_t)(first + i);
        take_answer_from_script(r, act);
    }
    twi_act act = {.node = node->index, .type = TW_STEP_RANK, .answer_count = 1, .slot = first};
    return take_answer_from_script(r, act);
}

static void leave_node(rehearsal *r, const twi_node *node, twi_answer answer) {
    r->visiting = node->parent;
    if (!node->parent || answer == TW_RUNNING) return;
    if (!twi_finished(answer)) hand_back(r);
    require_foresight(r, node->parent,
                      answer == TW_SUCCESS ? TWI_FORESEES_SUCCESS : TWI_FORESEES_FAILURE);
}

/* A node that a While or When refuses has not begun, so its kind does not matter yet. */
static void enter_kind(rehearsal *r, const twi_node *node, bool past_gates) {
    const twi_detail *detail = node->detail;
    bool open = r->state[node->index] & TWI_OPEN;
    bool only_tests = !open;
    for (uint32_t i = 0; i < detail->gate_count; i++) {
        only_tests &= detail->gates[i].type == TW_WHEN || detail->gates[i].type == TW_WHILE;
    }
    r->visiting = node;
    if (past_gates || !only_tests) {
        require_foresight(r, node, open ? TWI_FORESEES_RUNNING : TWI_FORESEES_STARTING);
    }
}

static bool add_change(rehearsal *r, twi_change change) {
    twi_plan_tables *tables = r->plan->tables;
    if (!twi_reserve(r->plan->tree->arena.host, &tables->changes, &tables->change_capacity,
                     (size_t)tables->change_count + 1, sizeof change)) {
        return false;
    }
    tables->changes[tables->change_count++] = change;
    return true;
}

static void rehearse_halt(rehearsal *r, const twi_question *question) {
    require_foresight(r, question->node, TWI_FORESEES_HALTING);
    twi_change halt = {(int32_t)question->node->index, false, question->detail};
    if (r->answered == r->script_length && !add_change(r, halt)) hand_back(r);
}

static tw_status answer_in_rehearsal(twi_guide *guide, twi_run *run, const twi_question *question) {
    rehearsal *r = (rehearsal *)guide;
    if (run->call.agent->unusual != TWI_GUIDED) hand_back(r);
    switch (question->type) {
    case TWI_ASK_TEST: return rehearse_test(r, question);
    case TWI_ASK_RANK: return rehearse_ranking(r, question->node);
    case TWI_ASK_DUE: return rehearse_deadline(r, question->detail);
    case TWI_ASK_TICK:
    case TWI_ASK_START:
    case TWI_ASK_STOP: return rehearse_call(r, question);
    case TWI_ASK_ENTER: enter_kind(r, question->node, question->detail); break;
    case TWI_ASK_LEAVE: leave_node(r, question->node, (twi_answer)question->detail); break;
    case TWI_ASK_HALT: rehearse_halt(r, question); break;
    default: hand_back(r);
    }
    return TW_WAITING;
}

/* Leaves the next question in `found`, and the state as it is there. */
static void walk_script(rehearsal *r) {
    tw_tree *tree = (tw_tree *)r->plan->tree;
    r->agent = (tw_agent){.now = STAGE_NOW, .unusual = TWI_GUIDED, .tree = tree};
    r->agent.own.host = tree->arena.host;
    r->agent.board = &r->agent.own;
    r->agent.state = r->state;
    r->agent.extra = &r->extra;
    r->visiting = NULL;
    r->answered = 0;
    /* The cells of gates are left as they are here. */
    for (uint32_t i = 0; i < tree->cell_count; i++) {
        twi_cells_at(r->state, i + 1)->integer = blurred_cell(0);
    }
    memset(r->state, 0, tree->size);
    blur_state(r, true);
    twi_situation_stage(r->plan, r->situation, r->state);
    memcpy(r->start, r->block, r->size);
    jmp_buf abandon;
    r->abandon = &abandon;
    if (setjmp(abandon)) {
        r->abandon = NULL;
        return;
    }

    /* With a step, a pause that moves a timer is seen to write to it. */
    twi_run run = {.call = {.agent = &r->agent}, .state = r->state, .step = 1, .guide = &r->guide};
    twi_answer answer = twi_visit(&run, tree->nodes);
    r->abandon = NULL;
    bool plain = r->agent.unusual == TWI_GUIDED && (answer == TW_RUNNING || twi_finished(answer));
    r->found = (twi_act){.type = plain ? TW_STEP_FINISH : TW_STEP_HAND_BACK};
}

static bool add_cell_change(rehearsal *r, int32_t at, char letter, int64_t value) {
    bool timed = letter == TWI_CELL_TIMER || letter == TWI_CELL_DEADLINE;
    if (timed && value >= STAGE_NOW && value - STAGE_NOW < LONGEST_TIMER) {
        return add_change(r, (twi_change){at, true, value - STAGE_NOW});
    }
    bool constant = value == INT64_MAX || (value >= -1 && value < LARGEST_CONSTANT);
    return constant && letter != TWI_CELL_FLOAT && add_change(r, (twi_change){at, false, value});
}

/* False if the edge wrote something that is not the same for every agent. */
static bool list_changes(rehearsal *r) {
    const tw_tree *tree = r->plan->tree;
    twi_cell *cells = twi_cells_at(r->state, 0);
    uint8_t *old_state = r->start + (r->state - r->block);
    twi_cell *old_cells = twi_cells_at(old_state, 0);
    for (const twi_node *node = tree->nodes; node < tree->end; node++) {
        int32_t index = (int32_t)node->index, at = -(int32_t)node->cell;
        if (r->state[index] != old_state[index] &&
            !add_change(r, (twi_change){index, false, r->state[index]})) {
            return false;
        }
        char letter;
        for (uint32_t i = 0; (letter = twi_cell_letter(node, i)) != 0; i++, at++) {
            if (twi_is_value_cell(letter) &&
                twi_cell_value(&cells[at]).type != twi_cell_value(&old_cells[at]).type) {
                return false;
            }
            if (!is_value_letter(letter) && cells[at].integer != old_cells[at].integer &&
                !add_cell_change(r, at, letter, cells[at].integer)) {
                return false;
            }
            old_cells[at] = cells[at];
        }
    }
    /* Those that still differ belong to gates. */
    for (int32_t at = -(int32_t)tree->cell_count; at < 0; at++) {
        if (cells[at].integer != old_cells[at].integer &&
            !add_cell_change(r, at, TWI_CELL_NUMBER, cells[at].integer)) {
            return false;
        }
    }
    return true;
}

/* On its way down, what the walk does next depends only on where it is and on the state. In a hook
 * it may also be carrying an answer up, so two of those are never taken for the same. */
static bool may_merge(const twi_act *act) {
    return (act->type >= TW_STEP_RANK && act->type <= TW_STEP_TICK) ||
           (act->type == TW_STEP_ASK && act->operand);
}

static uint32_t find_seen_move(const rehearsal *r) {
    for (uint32_t i = 0; i < r->seen_count; i++) {
        const seen_move *seen = &r->seen[i];
        if (seen->act.type == r->found.type && seen->act.node == r->found.node &&
            seen->act.operand == r->found.operand && !memcmp(seen->state, r->block, r->size)) {
            return seen->move;
        }
    }
    return TWI_NONE;
}

/* Adds a move for the question that was found, with no edges yet. */
static uint32_t add_move(rehearsal *r) {
    twi_plan_tables *tables = r->plan->tables;
    const tw_host *host = r->plan->tree->arena.host;
    uint32_t number = tables->move_count;
    if (number - r->first_move == MOST_MOVES_IN_SITUATION || number == MOST_MOVES ||
        !twi_reserve(host, &tables->moves, &tables->move_capacity, number + 1, sizeof(twi_move))) {
        return TWI_NONE;
    }
    twi_move move = {.step = TWI_NONE, .leads_to = TWI_NONE, .type = r->found.type};
    move.answer_count = r->found.answer_count;
    if (move.type == TW_STEP_FINISH) {
        move.leads_to = twi_situation_of(r->plan, r->state);
        move.confirms = move.leads_to == r->situation && twi_is_running(r->state[0]);
    } else if (may_merge(&r->found)) {
        uint8_t *copy = twi_alloc(host, r->size);
        if (!copy) return TWI_NONE;
        r->seen[r->seen_count++] = (seen_move){r->found, number, memcpy(copy, r->block, r->size)};
    }
    tables->moves[tables->move_count++] = move;
    return number;
}

static void hand_edge_back(rehearsal *r, twi_edge *edge) {
    r->found = (twi_act){.type = TW_STEP_HAND_BACK};
    r->plan->tables->change_count = edge->first_change = edge->end_change = edge->first_halt;
    edge->to = TWI_NONE;
}

static bool is_long_join(const rehearsal *r, uint32_t move) {
    const twi_plan_tables *tables = r->plan->tables;
    uint32_t step = tables->moves[move].step;
    return r->thrift >= SPARE_JOINS && step != TWI_NONE &&
           tables->steps[step].size > LONG_WAY_POSITIONS;
}

/* Explores all that follows the script. The edge leads to TWI_NONE if that cannot be done. */
static twi_edge explore_edge(rehearsal *r) {
    twi_plan_tables *tables = r->plan->tables;
    twi_edge edge = {.to = TWI_NONE, .first_halt = tables->change_count};
    walk_script(r);
    r->walks++;
    edge.first_change = tables->change_count;
    if (r->found.type == TW_STEP_HAND_BACK || r->script_length == TWI_LONGEST_WAY ||
        !list_changes(r)) {
        hand_edge_back(r, &edge);
    }
    edge.end_change = tables->change_count;
    if (may_merge(&r->found)) {
        blur_state(r, false);
        edge.to = find_seen_move(r);
        if (edge.to != TWI_NONE && !is_long_join(r, edge.to)) return edge;
        if (edge.to != TWI_NONE) hand_edge_back(r, &edge);
    }
    const twi_act act = r->found;
    uint32_t number = add_move(r), offset = 1;
    if (number == TWI_NONE) return edge;
    for (uint8_t answer = 0; answer < act.answer_count; answer++) {
        r->script[r->script_length++] = answer;
        twi_edge next = explore_edge(r);
        r->script_length--;
        if (next.to == TWI_NONE || tables->moves[next.to].step == TWI_NONE) return edge;
        next.offset = offset;
        offset += tables->steps[tables->moves[next.to].step].size;
        if (offset >= TWI_MOST_POSITIONS) return edge;
        tables->moves[number].edges[answer] = next;
        tables->moves[number].confirms |= tables->moves[next.to].confirms;
    }
    tables->moves[number].step = twi_plan_add_step(r->plan, &act, &tables->moves[number]);
    if (tables->moves[number].step != TWI_NONE) edge.to = number;
    return edge;
}

/* It leaves nothing behind if it fails. */
static twi_edge explore_situation(rehearsal *r) {
    twi_plan_tables *tables = r->plan->tables;
    uint32_t first_step = tables->step_count, first_situation = tables->situation_count;
    twi_edge opening = explore_edge(r);
    if (opening.to == TWI_NONE) {
        tables->move_count = r->first_move;
        tables->change_count = opening.first_halt;
        twi_plan_drop_steps(r->plan, first_step);
        twi_drop_situations(r->plan, first_situation);
    }
    for (; r->seen_count; r->seen_count--) {
        twi_free(r->plan->tree->arena.host, r->seen[r->seen_count - 1].state, r->size);
    }
    return opening;
}

uint32_t twi_rehearse(tw_plan *plan, uint32_t situation) {
    const tw_tree *tree = plan->tree;
    const tw_host *host = tree->arena.host;
    twi_plan_tables *tables = plan->tables;
    size_t size = twi_whole_state_size(tree), scopes_size = tree->scope_count * sizeof(tw_board *);
    size_t padded = (size + sizeof(twi_cell) - 1) / sizeof(twi_cell) * sizeof(twi_cell);
    size_t whole = sizeof(rehearsal) + scopes_size + 2 * padded + sizeof(twi_cell);
    rehearsal *r = twi_alloc(host, whole);
    tables->situations[situation].rehearsed = true;
    if (!r) return 0;
    r->guide.answer = answer_in_rehearsal;
    r->plan = plan;
    r->situation = situation;
    r->first_move = tables->move_count;
    r->size = size;
    r->block = (uint8_t *)(r + 1);
    r->start = r->block + padded;
    r->extra.scopes = (tw_board **)(void *)(r->start + padded);
    r->state = r->block + tree->cell_count * sizeof(twi_cell);

    twi_edge opening = explore_situation(r);
    while (opening.to == TWI_NONE && r->thrift != SPARE_ENDINGS) {
        r->thrift++;
        opening = explore_situation(r);
    }
    tables->situations[situation].opening = opening;
    uint32_t walks = r->walks;
    twi_free(host, r, whole);
    return walks;
}
