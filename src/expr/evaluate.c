/* Runs a compiled expression, and explains its faults. */
#include "expr/numbers.h"

#define EXPR_NO_KEY UINT32_MAX

/* A value, and the key that it came from, which a message needs. */
typedef struct expr_operand {
    tw_value value;
    uint32_t key;
} expr_operand;

const char *twi_op_text(twi_op op) {
    static const char *const texts[] = {"+",   "-",     "*",    "/",    "//",  "%",   "^",  "<",
                                        "<=",  ">",     ">=",   "min",  "max", "==",  "~=", "-",
                                        "abs", "floor", "ceil", "sqrt", "not", "and", "or"};
    return op <= TWI_OP_OR ? texts[op] : "";
}

static void expr_describe(const twi_expr *expr, expr_operand operand, tw_error *error) {
    const char *article = operand.value.type > TW_STRING ? "an " : "a ";
    twi_append(error, "%s%s", operand.value.type == TW_NIL ? "" : article,
               twi_type_name(operand.value));
    if (operand.key != EXPR_NO_KEY) {
        twi_append(error, " (key '%.60s')", expr->keys[operand.key].string->bytes);
    }
}

/* Says why `at` refused its operands. An operator with one is given it twice. Returns false. */
TWI_NOINLINE static bool expr_fault(const twi_expr *expr, const twi_instruction *at, expr_operand a,
                                    expr_operand b, tw_error *error) {
    if (!error) return false;
    const char *op = twi_op_text(at->op);
    bool ordering = at->op >= TWI_OP_LESS && at->op <= TWI_OP_MAX;
    expr_operand unset = a.value.type == TW_NIL && a.key != EXPR_NO_KEY ? a : b;
    twi_fail(error, TW_INVALID, "in \"%.100s%s\": ", expr->source->bytes,
             expr->source->length > 100 ? "..." : "");
    error->column = at->column;

    if (unset.value.type == TW_NIL && unset.key != EXPR_NO_KEY) {
        const char *name = expr->keys[unset.key].string->bytes;
        twi_append(error,
                   "key '%.60s' is not set, and '%s' needs its value; set it on the blackboard, "
                   "or write (%.60s or 0)",
                   name, op, name);
    } else if (ordering) {
        twi_append(error, "'%s' cannot compare ", op);
        expr_describe(expr, a, error);
        twi_append(error, " with ");
        expr_describe(expr, b, error);
        bool chained = a.value.type == TW_BOOLEAN && a.key == EXPR_NO_KEY;
        twi_append(error, "; %s",
                   chained ? "for a < b < c, write a < b and b < c"
                           : "give it two numbers or two strings");
    } else if (twi_numeric(a.value) && twi_numeric(b.value)) {
        twi_append(error, "'%s' divides an integer by zero", op);
        if (b.key != EXPR_NO_KEY) {
            twi_append(error, " (key '%.60s')", expr->keys[b.key].string->bytes);
        }
        twi_append(error, "; test the divisor first");
    } else {
        twi_append(error, "'%s' cannot do arithmetic on ", op);
        expr_describe(expr, twi_numeric(a.value) ? b : a, error);
        twi_append(error, "; give it a number");
    }
    return false;
}

static unsigned expr_order_strings(tw_value a, tw_value b) {
    int order = memcmp(a.as.string, b.as.string, a.length < b.length ? a.length : b.length);
    return order ? twi_order_integers(order, 0) : twi_order_integers(a.length, b.length);
}

TWI_INLINE tw_value expr_boolean(bool boolean) {
    tw_value value = {.type = TW_BOOLEAN, .as.integer = 0};
    value.as.boolean = boolean;
    return value;
}

/* Applies an operator to two values. False if it cannot take them. */
TWI_INLINE bool expr_apply(twi_op op, tw_value a, tw_value b, tw_value *result) {
    bool numbers = twi_numeric(a) && twi_numeric(b);
    if (op <= TWI_OP_POWER) return numbers && twi_arithmetic(op, a, b, result);

    unsigned order = 0;
    if (numbers) {
        order = twi_order_numbers(a, b);
    } else if (op >= TWI_OP_EQUAL) {
        order = twi_same(a, b) ? TWI_EQUAL : 0;
    } else if (a.type == TW_STRING && b.type == TW_STRING) {
        order = expr_order_strings(a, b);
    } else {
        return false;
    }
    switch (op) {
    case TWI_OP_MIN: *result = order == TWI_ABOVE ? b : a; break;
    case TWI_OP_MAX: *result = order == TWI_BELOW ? b : a; break;
    case TWI_OP_UNEQUAL: *result = expr_boolean(order != TWI_EQUAL); break;
    default: *result = expr_boolean(order & twi_op_accepts(op)); break;
    }
    return true;
}

TWI_INLINE expr_operand expr_fetch(const twi_instruction *at, twi_read_fn read, void *context) {
    if (at->source == TWI_FROM_KEY) return (expr_operand){read(context, at->index), at->index};
    return (expr_operand){at->constant, EXPR_NO_KEY};
}

/* Apart from its caller, so that the commonest expressions do not pay for this frame. */
TWI_NOINLINE static bool expr_run(const twi_expr *expr, twi_read_fn read, void *context,
                                  tw_value *result, tw_error *error) {
    /* The compiler goes one level deeper for each push, which bounds the stack. */
    expr_operand stack[TW_MAX_DEPTH + 1];
    size_t depth = 0;
    expr_operand top = expr_fetch(expr->code, read, context);

    for (uint32_t next = 1; next < expr->code_count;) {
        const twi_instruction *at = &expr->code[next++];
        twi_op op = at->op;
        if (op <= TWI_OP_UNEQUAL) {
            bool stacked = at->source == TWI_FROM_STACK;
            // NOLINTNEXTLINE(clang-analyzer-core.*): the compiler puts a push before each pop.
            expr_operand a = stacked ? stack[--depth] : top;
            expr_operand b = stacked ? top : expr_fetch(at, read, context);
            if (!expr_apply(op, a.value, b.value, &top.value)) {
                return expr_fault(expr, at, a, b, error);
            }
            top.key = EXPR_NO_KEY;
        } else if (op == TWI_OP_LOAD) {
            top = expr_fetch(at, read, context);
        } else if (op == TWI_OP_AND || op == TWI_OP_OR) {
            if (twi_truthy(top.value) == (op == TWI_OP_OR)) next = at->index;
        } else if (op == TWI_OP_PUSH) {
            stack[depth++] = top;
        } else if (op == TWI_OP_NOT) {
            top = (expr_operand){expr_boolean(!twi_truthy(top.value)), EXPR_NO_KEY};
        } else if (twi_numeric(top.value)) {
            top = (expr_operand){twi_unary_arithmetic(op, top.value), EXPR_NO_KEY};
        } else {
            return expr_fault(expr, at, top, top, error);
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
    if (expr_apply(at->op, value, at->constant, result)) return true;
    return expr_fault(expr, at, (expr_operand){value, 0}, (expr_operand){at->constant, EXPR_NO_KEY},
                      error);
}
