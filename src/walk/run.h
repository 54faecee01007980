/* The walk of a tree, and what it offers to the kinds of node. */
#ifndef TWI_RUN_H
#define TWI_RUN_H

#include "walk/guide.h"
#include "walk/inner.h"
#include "walk/monitor.h"
#include "walk/trace.h"

#include <math.h>

#define TWI_REFUSAL ((twi_answer)TW_FAILURE | TWI_REFUSED)

/* Lives on the stack for one tick or halt. */
struct twi_run {
    tw_call call; /* first, so that a callback's argument leads back to the run */
    uint8_t *state;
    /* While this is false, the next tick would only repeat this one: it has called nothing but
     * `leaf`, and has drawn, written, finished and halted nothing that matters. */
    bool must_walk_again;
    tw_status replayed;
    const twi_node *leaf;   /* the one whose function answered running */
    const twi_node *custom; /* the innermost custom node whose tick is being called */
    int64_t step;           /* how far this tick moved the clock */
    uint32_t closed_up_to;  /* of the jumps under way, or 0: see twi_jump_limits */
    uint16_t catching;  /* this and the next are truths, so wide that one store clears all three */
    uint16_t recalling; /* the binding has begun the expression that is being worked out */
    twi_guide *guide;   /* with TWI_GUIDED */
    bool ineligible;    /* a Priority's function has said so */
    tw_error error;     /* set with TWI_FAILED */
};

TWI_INLINE bool twi_stopping(const twi_run *run) { return run->call.agent->unusual & TWI_STOPPING; }
TWI_INLINE bool twi_replaying(const twi_run *run) {
    return run->call.agent->unusual & TWI_REPLAYING;
}

/* What a node answers when the walk is stopping. */
TWI_INLINE twi_answer twi_unwind(const twi_run *run) {
    return run->call.agent->unusual & TWI_FAILED ? TW_ERROR : TW_WAITING;
}

TWI_INLINE bool twi_failed(twi_answer answer) { return (answer & TWI_STATUS) == TW_FAILURE; }

TWI_INLINE bool twi_finished(twi_answer answer) {
    return answer == TW_SUCCESS || twi_failed(answer);
}

TWI_INLINE bool twi_running(const twi_run *run, const twi_node *node) {
    return twi_is_running(run->state[node->index]);
}

TWI_INLINE twi_cell *twi_cells(const twi_run *run, const twi_node *node) {
    return twi_cells_at(run->state, node->cell);
}

/* The child that a cursor cell points at; the first while it points at none. */
TWI_INLINE const twi_node *twi_child_at(const twi_node *node, const twi_cell *cursor) {
    return node + (cursor->integer ? cursor->integer : 1);
}

/* The guide's answer. TW_WAITING if there is no guide, or it leaves this to the walk. */
TWI_INLINE tw_status twi_ask_guide(twi_run *run, twi_question_type type, const twi_node *node,
                                   const twi_operand *operand, int64_t detail) {
    if (!TWI_UNLIKELY(run->call.agent->unusual & TWI_GUIDED)) return TW_WAITING;
    return run->guide->answer(run->guide, run, &(twi_question){type, node, operand, detail});
}

/* For the shortcuts, which are never guided. */
TWI_INLINE tw_status twi_call_tick_directly(twi_run *run, const twi_node *node) {
    run->call.node = node->index;
    return node->tick(&run->call, node->data);
}

TWI_INLINE tw_status twi_call_tick(twi_run *run, const twi_node *node) {
    run->call.node = node->index;
    tw_status guided = twi_ask_guide(run, TWI_ASK_TICK, node, NULL, 0);
    return guided != TW_WAITING ? guided : node->tick(&run->call, node->data);
}

/* Whether a deadline has come. If not, the agent will wake for it. */
TWI_INLINE bool twi_due(twi_run *run, int64_t deadline) {
    tw_agent *agent = run->call.agent;
    tw_status guided = twi_ask_guide(run, TWI_ASK_DUE, NULL, NULL, deadline);
    if (guided != TW_WAITING) return guided == TW_SUCCESS;
    if (twi_reached(agent->now, deadline)) return true;
    if (deadline < agent->wake) agent->wake = deadline;
    return false;
}

TWI_INLINE void twi_note(const twi_run *run, tw_record_type type, const twi_node *node,
                         uint32_t detail, double number) {
    if (TWI_UNLIKELY(run->call.agent->unusual & TWI_TRACING)) {
        twi_trace_note(run->call.agent, type, node->index, detail, number);
    }
}

static inline void twi_note_cause(const twi_run *run, tw_record_type type, const twi_node *node,
                                  const twi_node *cause) {
    if (!(run->call.agent->unusual & TWI_TRACING)) return;
    twi_note(run, type, node, twi_outline_number_of(run->call.agent, cause), 0);
}

static inline void twi_note_wait(const twi_run *run, tw_record_type type, const twi_node *node,
                                 int64_t deadline) {
    twi_note(run, type, node, 0, (double)(deadline - run->call.agent->now) / TWI_FLICKS);
}

/* visit.c */

/* Ticks a node, with its gates, and does its bookkeeping. */
twi_answer twi_visit(twi_run *run, const twi_node *node);

/* The same without its gates, for a node that runs on although it has been halted. */
twi_answer twi_visit_ungated(twi_run *run, const twi_node *node);

/* The bookkeeping after a node's tick. `before` was its status byte. */
twi_answer twi_settle(twi_run *run, const twi_node *node, twi_answer answer, uint8_t before);

/* The same, for a node that has no stop and has not been refused, and whose byte is untouched. */
TWI_INLINE twi_answer twi_settle_quickly(twi_run *run, const twi_node *node, twi_answer answer) {
    uint8_t *byte = &run->state[node->index];
    if (TWI_UNLIKELY(run->call.agent->unusual)) return twi_settle(run, node, answer, *byte);
    if (answer == TW_RUNNING) {
        twi_log_running(run->call.agent, node, *byte);
        *byte = TW_RUNNING | TWI_OPEN;
    } else {
        run->must_walk_again |= twi_running(run, node);
        *byte = (uint8_t)answer;
    }
    return answer;
}

/* Halts a node if it is running, from the leaves upward. `cause` is NULL for the host. If the
 * tree is the cause, the halt may take time: then the node runs on, and the walk is cut short. */
void twi_halt(twi_run *run, const twi_node *node, const twi_node *cause);
void twi_halt_at_once(twi_run *run, const twi_node *node, const twi_node *cause);
/* A saved run that can resume was owed a stop when it was saved, and is owed it still. Calls its
 * resume hook, or returns false if it has none. */
bool twi_resume_to_stop(twi_run *run, const twi_node *node);
/* Halts at once what runs in a node's inner tree. */
void twi_halt_inner(twi_run *run, const twi_node *node, const twi_node *cause);
/* Halts a running node and none of its children, for a reload. */
void twi_halt_alone(twi_run *run, const twi_node *node);
/* `spared` may be NULL. */
void twi_halt_children(twi_run *run, const twi_node *node, const twi_node *spared);

/* Marks a running node as where a walk that was cut short goes on, unless it has a mark. */
void twi_mark_goes_on(twi_run *run, const twi_node *node);

/* Before a node runs set-up code: halts the branches that the selectors above it are leaving. */
void twi_preempt(twi_run *run, const twi_node *node);

/* `child` has given a reactive composite its answer, so the one that ran before is halted. */
TWI_INLINE void twi_take_over(twi_run *run, const twi_node *node, const twi_node *child,
                              twi_answer answer) {
    /* A child that a reload cut short may only have been probing. The reload keeps one of them. */
    if (answer != TW_WAITING ||
        (twi_running(run, child) && !(run->call.agent->unusual & TWI_RELOAD))) {
        twi_halt_children(run, node, child);
        if (TWI_UNLIKELY(run->call.agent->unusual & TWI_CUT_SHORT)) twi_mark_goes_on(run, child);
    }
}

/* gates.c */

/* TW_SUCCESS lets the node be ticked; anything else is the answer in its place. */
tw_status twi_pass_gates(twi_run *run, const twi_node *node);

/* operands.c. Once the walk is stopping these call nothing, and their results mean nothing. */

/* The short way to work out an operand that has a comparison: TW_SUCCESS or TW_FAILURE, or
 * TW_WAITING if its key does not hold a plain number on the agent's own board. */
TWI_INLINE tw_status twi_compare(const tw_agent *agent, const twi_operand *operand) {
    const tw_board *board = &agent->own;
    if (TWI_UNLIKELY(agent->board != board)) return TW_WAITING;
    uint32_t slot = operand->refs[0].slot;
    uint8_t type = *twi_slot_type(board, slot);
    tw_payload value = board->slots[slot];
    if (type == TW_INTEGER && value.integer == (int32_t)value.integer) {
        value.number = (double)value.integer;
    } else if (type != TW_FLOAT || isnan(value.number)) {
        return TW_WAITING;
    }
    double constant = operand->comparison.constant;
    /* TWI_BELOW, TWI_EQUAL and TWI_ABOVE are the bits 0, 1 and 2. */
    unsigned order = (value.number >= constant) + (value.number > constant);
    return operand->comparison.accepts >> order & 1 ? TW_SUCCESS : TW_FAILURE;
}

/* The same for any test whose expression reads only keys, outside a walk. TW_WAITING for a fault.
 */
tw_status twi_try_test(tw_agent *agent, const twi_operand *operand);

bool twi_test(twi_run *run, const twi_node *node, const twi_operand *operand);
double twi_number(twi_run *run, const twi_node *node, const twi_operand *operand);
/* If the operand needs a look, a string or object in `value` is gone already. See look.h. */
bool twi_evaluate(twi_run *run, const twi_node *node, const twi_operand *operand, tw_value *value);
tw_value twi_read(const tw_agent *agent, twi_ref ref);
void twi_write(twi_run *run, const twi_node *node, twi_ref ref, tw_value value);
/* Whether the operand's event is visible; if so, stores its payload. */
bool twi_see_event(twi_run *run, const twi_node *node, const twi_operand *operand, bool latest);
double twi_draw(twi_run *run);

/* Turns what a test's function returned into success or failure, or fails the tick. */
bool twi_truth(twi_run *run, const twi_node *node, tw_status answer);

/* The answer of a leaf or custom node whose function returned `returned`. */
twi_answer twi_interpret(twi_run *run, const twi_node *node, tw_status returned);

/* fault.c */

/* Fails the tick, unless it has failed already. The message follows the node's path. */
tw_status twi_fault(twi_run *run, const twi_node *node, tw_result code, const char *format, ...)
    TWI_PRINTF(4, 5);

/* For an answer that is not running, success or failure. */
tw_status twi_fault_answer(twi_run *run, const twi_node *node, tw_status answer);

tw_result twi_refuse_busy(tw_error *error);

#endif
