/* Lua 5.4's arithmetic, in which integers wrap and division rounds down. */
#ifndef TWI_NUMBERS_H
#define TWI_NUMBERS_H

#include "expr/code.h"

#include <math.h>

TWI_INLINE tw_value twi_wrapped(uint64_t bits) {
    return (tw_value){.type = TW_INTEGER, .as.integer = (int64_t)bits};
}

TWI_INLINE tw_value twi_real(double number) {
    return (tw_value){.type = TW_FLOAT, .as.number = number};
}

TWI_INLINE bool twi_numeric(tw_value value) {
    return value.type == TW_INTEGER || value.type == TW_FLOAT;
}

TWI_INLINE double twi_widened(tw_value value) {
    return value.type == TW_INTEGER ? (double)value.as.integer : value.as.number;
}

/* The order of two floats, or 0 if either is NaN. */
TWI_INLINE unsigned twi_order_floats(double a, double b) {
    return (a < b ? TWI_BELOW : 0) | (a == b ? TWI_EQUAL : 0) | (a > b ? TWI_ABOVE : 0);
}

TWI_INLINE unsigned twi_order_integers(int64_t a, int64_t b) {
    return (a < b ? TWI_BELOW : 0) | (a == b ? TWI_EQUAL : 0) | (a > b ? TWI_ABOVE : 0);
}

/* Rounding keeps order, so only a tie needs a closer look, and then `b` is whole. */
TWI_INLINE unsigned twi_order_mixed(int64_t a, double b) {
    unsigned order = twi_order_floats((double)a, b);
    if (order != TWI_EQUAL) return order;
    return b >= 0x1p63 ? TWI_BELOW : twi_order_integers(a, (int64_t)b);
}

/* Swaps below and above. */
TWI_INLINE unsigned twi_mirrored(unsigned orders) {
    return (orders & TWI_EQUAL) | (orders & TWI_BELOW ? TWI_ABOVE : 0) |
           (orders & TWI_ABOVE ? TWI_BELOW : 0);
}

TWI_INLINE unsigned twi_order_numbers(tw_value a, tw_value b) {
    if (a.type == TW_INTEGER) {
        return b.type == TW_INTEGER ? twi_order_integers(a.as.integer, b.as.integer)
                                    : twi_order_mixed(a.as.integer, b.as.number);
    }
    return b.type == TW_FLOAT ? twi_order_floats(a.as.number, b.as.number)
                              : twi_mirrored(twi_order_mixed(b.as.integer, a.as.number));
}

/* `b` is not 0. */
static inline tw_value twi_divide_integers(twi_op op, int64_t a, int64_t b) {
    /* The least integer over -1 would trap. */
    if (b == -1) return twi_wrapped(op == TWI_OP_MODULO ? 0 : 0 - (uint64_t)a);
    int64_t quotient = a / b;
    int64_t remainder = a % b;
    if (remainder != 0 && (remainder < 0) != (b < 0)) {
        quotient--;
        remainder += b;
    }
    return twi_wrapped((uint64_t)(op == TWI_OP_MODULO ? remainder : quotient));
}

static inline double twi_float_modulo(double a, double b) {
    double remainder = fmod(a, b);
    bool signs_differ = (remainder > 0 && b < 0) || (remainder < 0 && b > 0);
    return signs_differ ? remainder + b : remainder;
}

TWI_INLINE double twi_float_arithmetic(twi_op op, double a, double b) {
    switch (op) {
    case TWI_OP_ADD: return a + b;
    case TWI_OP_SUBTRACT: return a - b;
    case TWI_OP_MULTIPLY: return a * b;
    case TWI_OP_DIVIDE: return a / b;
    case TWI_OP_FLOOR_DIVIDE: return floor(a / b);
    case TWI_OP_MODULO: return twi_float_modulo(a, b);
    default: return b == 2 ? a * a : pow(a, b);
    }
}

/* Both are numbers. False for an integer division by zero. */
TWI_INLINE bool twi_arithmetic(twi_op op, tw_value a, tw_value b, tw_value *result) {
    if (a.type == TW_INTEGER && b.type == TW_INTEGER) {
        uint64_t x = (uint64_t)a.as.integer;
        uint64_t y = (uint64_t)b.as.integer;
        switch (op) {
        case TWI_OP_ADD: *result = twi_wrapped(x + y); return true;
        case TWI_OP_SUBTRACT: *result = twi_wrapped(x - y); return true;
        case TWI_OP_MULTIPLY: *result = twi_wrapped(x * y); return true;
        case TWI_OP_FLOOR_DIVIDE:
        case TWI_OP_MODULO:
            if (y == 0) return false;
            *result = twi_divide_integers(op, a.as.integer, b.as.integer);
            return true;
        default: break;
        }
    }
    *result = twi_real(twi_float_arithmetic(op, twi_widened(a), twi_widened(b)));
    return true;
}

/* Negation, abs, floor, ceil or sqrt, of a number. */
static inline tw_value twi_unary_arithmetic(twi_op op, tw_value value) {
    if (op == TWI_OP_SQRT) return twi_real(sqrt(twi_widened(value)));
    if (value.type == TW_INTEGER) {
        bool negate = op == TWI_OP_NEGATE || (op == TWI_OP_ABS && value.as.integer < 0);
        return negate ? twi_wrapped(0 - (uint64_t)value.as.integer) : value;
    }
    if (op == TWI_OP_NEGATE) return twi_real(-value.as.number);
    if (op == TWI_OP_ABS) return twi_real(fabs(value.as.number));
    double whole = op == TWI_OP_FLOOR ? floor(value.as.number) : ceil(value.as.number);
    bool fits = whole >= -0x1p63 && whole < 0x1p63;
    return fits ? twi_wrapped((uint64_t)(int64_t)whole) : twi_real(whole);
}

#endif
