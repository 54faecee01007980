/* Runs an expression of keys and constants alone. It calls no code of the game's. */
#include "expr/operate.h"

TWI_INLINE twi_traced expr_fetch(const twi_instruction *at, twi_read_fn read, void *context) {
    if (at->source == TWI_FROM_KEY) return (twi_traced){read(context, at->index), at->index};
    return (twi_traced){at->constant, TWI_NO_ORIGIN};
}

/* Apart from its caller, so that the commonest expressions do not pay for this frame. */
TWI_NOINLINE static bool expr_run(const twi_expr *expr, twi_read_fn read, void *context,
                                  tw_value *result, tw_error *error) {
    /* One more place, for a built-in's last argument. */
    twi_traced stack[TWI_EXPR_STACK + 1];
    size_t depth = 0;
    twi_traced top = expr_fetch(expr->code, read, context);

    for (uint32_t next = 1; next < expr->code_count;) {
        const twi_instruction *at = &expr->code[next++];
        twi_op op = at->op;
        if (op <= TWI_OP_UNEQUAL) {
            bool stacked = at->source == TWI_FROM_STACK;
            // NOLINTBEGIN(clang-analyzer-core.*): the compiler puts a push before each pop.
            twi_traced a = stacked ? stack[--depth] : top;
            twi_traced b = stacked ? top : expr_fetch(at, read, context);
            if (!twi_apply(op, a.value, b.value, &top.value)) {
                return twi_operator_fault(expr, at, a, b, error);
            }
            // NOLINTEND(clang-analyzer-core.*)
            top.origin = TWI_NO_ORIGIN;
        } else if (op == TWI_OP_LOAD) {
            top = expr_fetch(at, read, context);
        } else if (op == TWI_OP_AND || op == TWI_OP_OR) {
            if (twi_truthy(top.value) == (op == TWI_OP_OR)) next = at->index;
        } else if (op == TWI_OP_PUSH) {
            stack[depth++] = top;
        } else if (op == TWI_OP_NOT) {
            top = (twi_traced){twi_truth_value(!twi_truthy(top.value)), TWI_NO_ORIGIN};
        } else if (op >= TWI_OP_EXP) {
            stack[depth] = top;
            depth -= at->index - 1;
            if (!twi_apply_builtin(expr, at, &stack[depth], error)) return false;
            top = stack[depth];
        } else if (twi_numeric(top.value)) {
            top = (twi_traced){twi_unary_arithmetic(op, top.value), TWI_NO_ORIGIN};
        } else {
            return twi_operator_fault(expr, at, top, top, error);
        }
    }
    *result = top.value;
    return true;
}

bool twi_expr_evaluate(const twi_expr *expr, twi_read_fn read, void *context, tw_value *result,
                       tw_error *error) {
    if (!expr->key_with_constant) return expr_run(expr, read, context, result, error);
    const twi_instruction *at = &expr->code[1];
    tw_value value = read(context, 0);
    if (twi_apply(at->op, value, at->constant, result)) return true;
    return twi_operator_fault(expr, at, (twi_traced){value, 0},
                              (twi_traced){at->constant, TWI_NO_ORIGIN}, error);
}
