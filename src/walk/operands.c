/* Works out tests, numbers and expressions, and reads and writes their keys. */
#include "base/near.h"
#include "base/random.h"
#include "walk/look.h"

typedef struct key_reader {
    tw_agent *agent;
    const twi_ref *refs;
} key_reader;

static tw_key key_of_ref(const tw_agent *agent, twi_ref ref) {
    return twi_string_key(twi_walked_tree(agent)->scopes[ref.scope].layout->slots[ref.slot].key);
}

/* False for a shared board that was not made for this tree. */
static bool has_slots_for(const tw_agent *agent, const tw_board *board, twi_ref ref) {
    return board->layout == twi_walked_tree(agent)->scopes[ref.scope].layout;
}

TWI_INLINE tw_value read_ref(const tw_agent *agent, twi_ref ref) {
    const tw_board *board = twi_walked_board(agent, ref.scope);
    bool in_slot = has_slots_for(agent, board, ref) && *twi_slot_type(board, ref.slot) != TW_NIL;
    return in_slot ? twi_slot_value(board, ref.slot) : tw_board_get(board, key_of_ref(agent, ref));
}

tw_value twi_read(const tw_agent *agent, twi_ref ref) { return read_ref(agent, ref); }

static tw_value read_key(void *context, uint32_t key) {
    const key_reader *reader = context;
    return read_ref(reader->agent, reader->refs[key]);
}

void twi_write(twi_run *run, const twi_node *node, twi_ref ref, tw_value value) {
    tw_agent *agent = run->call.agent;
    tw_board *board = twi_walked_board(agent, ref.scope);
    tw_error error;
    twi_ask_guide(run, TWI_ASK_OTHER, node, NULL, 0);
    run->must_walk_again = true;
    tw_result result = has_slots_for(agent, board, ref)
                           ? twi_board_set_slot(board, ref.slot, value, &error)
                           : tw_board_set(board, key_of_ref(agent, ref), value, &error);
    if (result != TW_OK) twi_fault(run, node, result, "%s", error.message);
}

/* The key that is set, here or on a parent, and is spelt most like this one; or NULL. */
static const char *key_meant(const tw_agent *agent, twi_ref ref) {
    twi_near search = {.word = key_of_ref(agent, ref)};
    const tw_board *board = twi_walked_board(agent, ref.scope);
    for (; board; board = tw_board_parent(board)) {
        tw_key key;
        tw_value value;
        for (size_t at = 0; tw_board_next(board, &at, &key, &value);) twi_near_offer(&search, key);
    }
    return search.best.name;
}

/* Whether the message names the key as the one that is not set. It quotes it in one of two ways. */
static bool blames_key(const char *message, const twi_string *key) {
    const char *end = strstr(message, " is not set");
    if (!end || (size_t)(end - message) < (size_t)key->length + 2) return false;
    const char *quote = end - key->length - 2;
    return *quote == end[-1] && memcmp(quote + 1, key->bytes, key->length) == 0;
}

TWI_NOINLINE void twi_fault_expression(twi_run *run, const twi_node *node,
                                       const twi_operand *operand, tw_error *error) {
    const twi_expr *expr = operand->term->expr;
    for (uint32_t key = 0; key < twi_expr_key_count(expr); key++) {
        if (!blames_key(error->message, twi_expr_key(expr, key))) continue;
        const char *meant = key_meant(run->call.agent, operand->refs[key]);
        if (meant) twi_append(error, "; did you mean '%s'?", meant);
    }
    twi_fault(run, node, error->code, "%s", error->message);
}

TWI_NOINLINE static bool evaluate_by_look(twi_run *run, const twi_node *node,
                                          const twi_operand *operand, tw_value *value) {
    twi_look look = twi_look_start(run, node, operand->term->game);
    bool known = twi_look_at(&look, operand);
    *value = look.value;
    twi_look_end(&look);
    return known;
}

bool twi_evaluate(twi_run *run, const twi_node *node, const twi_operand *operand, tw_value *value) {
    if (TWI_UNLIKELY(twi_needs_look(run, operand)))
        return evaluate_by_look(run, node, operand, value);
    key_reader reader = {run->call.agent, operand->refs};
    const twi_expr *expr = operand->term->expr;
    tw_error error;
    if (twi_expr_evaluate(expr, read_key, &reader, value, &error)) return true;
    twi_fault_expression(run, node, operand, &error);
    return false;
}

bool twi_see_event(twi_run *run, const twi_node *node, const twi_operand *operand, bool latest) {
    const twi_term *term = operand->term;
    const twi_event *event = twi_event_find(run->call.agent, twi_string_key(term->event), latest);
    if (event && term->key) twi_write(run, node, operand->refs[0], event->payload);
    return event != NULL;
}

bool twi_truth(twi_run *run, const twi_node *node, tw_status answer) {
    if (answer == TW_RUNNING) {
        twi_fault(run, node, TW_INVALID,
                  "a condition answered running; answer success or failure, or use an Action");
    } else if (answer != TW_SUCCESS && answer != TW_FAILURE) {
        twi_fault_answer(run, node, answer);
    }
    return answer == TW_SUCCESS;
}

twi_answer twi_interpret(twi_run *run, const twi_node *node, tw_status returned) {
    if (node->kind == TW_DO) return TW_SUCCESS;
    if (node->kind == TW_CONDITION) return twi_truth(run, node, returned) ? TW_SUCCESS : TW_FAILURE;
    if (returned >= TW_RUNNING && returned <= TW_FAILURE) return returned;
    return twi_fault_answer(run, node, returned);
}

tw_status twi_try_test(tw_agent *agent, const twi_operand *operand) {
    key_reader reader = {agent, operand->refs};
    tw_value value;
    tw_error error;
    if (!twi_expr_evaluate(operand->term->expr, read_key, &reader, &value, &error)) {
        return TW_WAITING;
    }
    return twi_truthy(value) ? TW_SUCCESS : TW_FAILURE;
}

bool twi_test(twi_run *run, const twi_node *node, const twi_operand *operand) {
    if (operand->comparison.accepts && !run->call.agent->unusual) {
        tw_status answer = twi_compare(run->call.agent, operand);
        if (answer != TW_WAITING) return answer == TW_SUCCESS;
    }
    if (twi_stopping(run)) return false;
    run->call.node = node->index;
    tw_status guided = twi_ask_guide(run, TWI_ASK_TEST, node, operand, 0);
    if (guided != TW_WAITING) return twi_truth(run, node, guided);
    const twi_term *term = operand->term;
    if (term->type == TW_OPERAND_EXPRESSION) {
        tw_value value;
        return twi_evaluate(run, node, operand, &value) && twi_truthy(value);
    }
    if (term->type == TW_OPERAND_EVENT) return twi_see_event(run, node, operand, true);
    run->must_walk_again = true;
    return twi_truth(run, node, term->test(&run->call, term->data));
}

double twi_draw(twi_run *run) {
    twi_ask_guide(run, TWI_ASK_OTHER, NULL, NULL, 0);
    run->must_walk_again = true;
    return twi_unit(twi_random_bits(&run->call.agent->random));
}

double tw_ineligible(tw_call *call) {
    ((twi_run *)call)->ineligible = true;
    return NAN;
}

static double evaluate_number(twi_run *run, const twi_node *node, const twi_operand *operand) {
    tw_value value;
    if (!twi_evaluate(run, node, operand, &value)) return 0;
    if (!twi_truthy(value) && operand->term->role == TWI_PRIORITY) return tw_ineligible(&run->call);
    if (value.type != TW_INTEGER && value.type != TW_FLOAT) {
        twi_fault(run, node, TW_INVALID, "'%.120s' gave %s%s; it needs %s",
                  twi_expr_source(operand->term->expr), value.type == TW_NIL ? "" : "a ",
                  twi_type_name(value), twi_role_wants(operand->term->role));
    }
    return tw_to_number(value, 0);
}

static double work_out_number(twi_run *run, const twi_node *node, const twi_operand *operand) {
    const twi_term *term = operand->term;
    tw_status guided = twi_ask_guide(run, TWI_ASK_NUMBER, node, operand, 0);
    run->ineligible = guided == TW_FAILURE;
    if (guided != TW_WAITING) return run->guide->number;
    if (term->type == TW_OPERAND_EXPRESSION) return evaluate_number(run, node, operand);
    run->must_walk_again = true;
    return term->number(&run->call, term->data);
}

double twi_number(twi_run *run, const twi_node *node, const twi_operand *operand) {
    const twi_term *term = operand->term;
    if (term->type == TW_OPERAND_CONSTANT) return term->min;
    if (twi_stopping(run)) return 0;
    if (term->type == TW_OPERAND_RANGE) return term->min + (term->max - term->min) * twi_draw(run);
    if (term->type == TW_OPERAND_ALL) return node->detail->child_count;
    run->call.node = node->index;
    double number = work_out_number(run, node, operand);
    if (twi_number_suits(term->role, number)) return number;
    if (run->ineligible && term->role == TWI_PRIORITY) return NAN;
    /* The sign of a NaN depends on the processor, and on the way by which it came here. */
    if (isnan(number)) number = NAN;
    twi_fault(run, node, TW_INVALID, "needs %s, not %g", twi_role_wants(term->role), number);
    return 0;
}
