/* What the two evaluators share: the operators, and the messages for their faults. */
#ifndef TWI_OPERATE_H
#define TWI_OPERATE_H

#include "expr/numbers.h"

#define TWI_NO_ORIGIN UINT32_MAX

/* A value, and where it came from, which a message needs. */
typedef struct twi_traced {
    tw_value value;
    uint32_t origin; /* a key's number; a site's, after those of the keys; or TWI_NO_ORIGIN */
} twi_traced;

static inline unsigned twi_order_strings(tw_value a, tw_value b) {
    int order = memcmp(a.as.string, b.as.string, a.length < b.length ? a.length : b.length);
    return order ? twi_order_integers(order, 0) : twi_order_integers(a.length, b.length);
}

TWI_INLINE tw_value twi_truth_value(bool boolean) {
    tw_value value = {.type = TW_BOOLEAN, .as.integer = 0};
    value.as.boolean = boolean;
    return value;
}

/* Applies an operator to two values. False if it cannot take them. */
TWI_INLINE bool twi_apply(twi_op op, tw_value a, tw_value b, tw_value *result) {
    bool numbers = twi_numeric(a) && twi_numeric(b);
    if (op <= TWI_OP_POWER) return numbers && twi_arithmetic(op, a, b, result);

    unsigned order = 0;
    if (numbers) {
        order = twi_order_numbers(a, b);
    } else if (op >= TWI_OP_EQUAL) {
        order = twi_same(a, b) ? TWI_EQUAL : 0;
    } else if (a.type == TW_STRING && b.type == TW_STRING) {
        order = twi_order_strings(a, b);
    } else {
        return false;
    }
    switch (op) {
    case TWI_OP_MIN: *result = order == TWI_ABOVE ? b : a; break;
    case TWI_OP_MAX: *result = order == TWI_BELOW ? b : a; break;
    case TWI_OP_UNEQUAL: *result = twi_truth_value(order != TWI_EQUAL); break;
    default: *result = twi_truth_value(order & twi_op_accepts(op)); break;
    }
    return true;
}

/* Applies exp, log, clamp or lerp to its arguments, and leaves the result in the first. False,
 * with the error, unless all are numbers. */
bool twi_apply_builtin(const twi_expr *expr, const twi_instruction *at, twi_traced *arguments,
                       tw_error *error);

/* narrow.c. The same, for TWI_OP_NARROW. */
bool twi_apply_narrow(const twi_expr *expr, const twi_instruction *at, twi_traced *arguments,
                      tw_error *error);

/* Says why `at` refused its operands. An operator with one is given it twice. Returns false. */
bool twi_operator_fault(const twi_expr *expr, const twi_instruction *at, twi_traced a, twi_traced b,
                        tw_error *error);

/* Says that a site's object is nil or a boolean. Returns false. */
bool twi_object_fault(const twi_expr *expr, const twi_site *site, twi_traced object,
                      tw_error *error);

#endif
