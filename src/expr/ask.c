/* Runs any expression, asking for the values of its keys and sites. The game's code runs in the
 * middle, so every value that waits here holds a reference to its string. */
#include "expr/operate.h"

/* The game's code may tick other agents, so the usual expression keeps its C frame small. */
enum { ASK_USUAL_STACK = 8 };

/* Here the accumulator is the top of the stack. */
typedef struct ask_machine {
    const twi_expr *expr;
    twi_asker *asker;
    tw_error *error;
    twi_traced *top;
} ask_machine;

/* Puts `result` in the place of the top `count` values. With none, it replaces the accumulator. */
TWI_INLINE void ask_replace(ask_machine *machine, uint32_t count, twi_traced result) {
    twi_expr_keep(result.value);
    for (; count > 1; count--) twi_expr_let_go((machine->top--)->value);
    twi_expr_let_go(machine->top->value);
    *machine->top = result;
}

TWI_INLINE bool ask_fetch(const ask_machine *machine, const twi_instruction *at,
                          twi_traced *fetched) {
    bool is_key = at->source == TWI_FROM_KEY;
    *fetched = (twi_traced){at->constant, is_key ? at->index : TWI_NO_ORIGIN};
    return !is_key || machine->asker->key(machine->asker, at->index, &fetched->value);
}

TWI_INLINE bool ask_site(ask_machine *machine, uint32_t number) {
    const twi_site *site = &machine->expr->sites[number];
    uint32_t count = site->operand_count;
    const twi_traced *first = machine->top + 1 - count;
    if (count && site->shown.type != TW_PART_FUNCTION && first->value.type <= TW_BOOLEAN) {
        return twi_object_fault(machine->expr, site, *first, machine->error);
    }
    tw_value operands[TW_MAX_ARGUMENTS];
    const tw_value *given = &machine->top->value;
    if (TWI_UNLIKELY(count > 1)) {
        for (uint32_t i = 0; i < count; i++) operands[i] = first[i].value;
        given = operands;
    }
    twi_traced result = {.origin = machine->expr->key_count + number};
    if (!machine->asker->site(machine->asker, &site->shown, given, count, &result.value)) {
        return false;
    }
    ask_replace(machine, count, result);
    return true;
}

TWI_INLINE bool ask_binary(ask_machine *machine, const twi_instruction *at) {
    bool stacked = at->source == TWI_FROM_STACK;
    twi_traced a = machine->top[-(int)stacked], b = *machine->top;
    if (!stacked && !ask_fetch(machine, at, &b)) return false;
    twi_traced result = {.origin = TWI_NO_ORIGIN};
    if (!twi_apply(at->op, a.value, b.value, &result.value)) {
        return twi_operator_fault(machine->expr, at, a, b, machine->error);
    }
    ask_replace(machine, 1 + stacked, result);
    return true;
}

/* Any instruction but a jump. */
TWI_INLINE bool ask_step(ask_machine *machine, const twi_instruction *at) {
    twi_traced *top = machine->top, result = {.origin = TWI_NO_ORIGIN};
    if (at->op == TWI_OP_ASK) return ask_site(machine, at->index);
    if (at->op <= TWI_OP_UNEQUAL) return ask_binary(machine, at);
    if (at->op == TWI_OP_PUSH) {
        *++machine->top = result;
        return true;
    }
    if (at->op == TWI_OP_LOAD) {
        if (!ask_fetch(machine, at, &result)) return false;
    } else if (at->op == TWI_OP_NOT) {
        result.value = twi_truth_value(!twi_truthy(top->value));
    } else if (at->op >= TWI_OP_EXP) {
        if (!twi_apply_builtin(machine->expr, at, top + 1 - at->index, machine->error))
            return false;
        machine->top -= at->index - 1;
        return true;
    } else if (twi_numeric(top->value)) {
        result.value = twi_unary_arithmetic(at->op, top->value);
    } else {
        return twi_operator_fault(machine->expr, at, *top, *top, machine->error);
    }
    ask_replace(machine, 1, result);
    return true;
}

static bool ask_run(ask_machine machine, twi_traced *stack, tw_value *result) {
    const twi_expr *expr = machine.expr;
    machine.top = stack;
    *stack = (twi_traced){.origin = TWI_NO_ORIGIN};
    for (uint32_t next = 0; next < expr->code_count;) {
        const twi_instruction *at = &expr->code[next++];
        if (at->op == TWI_OP_AND || at->op == TWI_OP_OR) {
            if (twi_truthy(machine.top->value) == (at->op == TWI_OP_OR)) next = at->index;
        } else if (!ask_step(&machine, at)) {
            for (; stack <= machine.top; stack++) twi_expr_let_go(stack->value);
            return false;
        }
    }
    *result = stack->value;
    return true;
}

TWI_NOINLINE static bool ask_deeply(ask_machine machine, tw_value *result) {
    twi_traced stack[TWI_EXPR_STACK + 1];
    return ask_run(machine, stack, result);
}

bool twi_expr_ask(const twi_expr *expr, twi_asker *asker, tw_value *result, tw_error *error) {
    ask_machine machine = {expr, asker, error, NULL};
    if (expr->stack_size > ASK_USUAL_STACK) return ask_deeply(machine, result);
    twi_traced stack[ASK_USUAL_STACK + 1];
    return ask_run(machine, stack, result);
}
