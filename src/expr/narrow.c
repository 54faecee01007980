/* Arithmetic for a host whose numbers have 32 bits. It is compiled to an instruction of its own,
 * so that other hosts pay nothing for it. */
#include "expr/operate.h"

tw_value twi_narrowed(tw_value value, bool wraps) {
    if (!twi_numeric(value)) return value;
    if (value.type == TW_INTEGER) {
        int32_t low = (int32_t)(uint32_t)value.as.integer;
        if (wraps || low == value.as.integer) return twi_wrapped((uint64_t)(int64_t)low);
    }
    return twi_real((float)twi_widened(value));
}

static tw_value narrow_float(tw_value number) { return twi_real((float)twi_widened(number)); }

/* Rounding a double's result gives what floats would have, provided that each step is rounded. */
static bool narrow_arithmetic(twi_op op, tw_value a, tw_value b, tw_value *result) {
    bool whole = a.type == TW_INTEGER && b.type == TW_INTEGER;
    if (!whole || op == TWI_OP_DIVIDE || op == TWI_OP_POWER) {
        a = narrow_float(a);
        b = narrow_float(b);
    }
    bool floors = !whole && op == TWI_OP_FLOOR_DIVIDE;
    if (!twi_arithmetic(floors ? TWI_OP_DIVIDE : op, a, b, result)) return false;
    *result = twi_narrowed(*result, true);
    if (floors) *result = twi_real(floor(result->as.number));
    return true;
}

static tw_value narrow_unary(twi_op op, tw_value value) {
    if (op == TWI_OP_SQRT) value = narrow_float(value);
    return twi_narrowed(twi_unary_arithmetic(op, value), value.type == TW_INTEGER);
}

static tw_value narrow_lerp(tw_value from, tw_value to, tw_value share) {
    tw_value result = from;
    narrow_arithmetic(TWI_OP_SUBTRACT, to, from, &result);
    narrow_arithmetic(TWI_OP_MULTIPLY, result, share, &result);
    narrow_arithmetic(TWI_OP_ADD, from, result, &result);
    return result;
}

bool twi_apply_narrow(const twi_expr *expr, const twi_instruction *at, twi_traced *arguments,
                      tw_error *error) {
    twi_instruction wide = *at;
    twi_op op = (twi_op)at->constant.as.integer;
    wide.op = (uint8_t)op;
    twi_traced first = arguments[0], last = arguments[at->index - 1];
    bool numbers = twi_numeric(first.value) && twi_numeric(last.value);
    tw_value result = first.value;
    if (op <= TWI_OP_POWER) {
        if (!numbers || !narrow_arithmetic(op, first.value, last.value, &result)) {
            return twi_operator_fault(expr, &wide, first, last, error);
        }
    } else if (op < TWI_OP_EXP) {
        if (!numbers) return twi_operator_fault(expr, &wide, first, first, error);
        result = narrow_unary(op, first.value);
    } else if (!twi_apply_builtin(expr, &wide, arguments, error)) {
        return false;
    } else {
        result = op == TWI_OP_LERP ? narrow_lerp(first.value, arguments[1].value, last.value)
                                   : twi_narrowed(arguments[0].value, true);
    }
    arguments[0] = (twi_traced){result, TWI_NO_ORIGIN};
    return true;
}
