/* The compiled form of an expression: flat code for a machine with one accumulator. */
#ifndef TWI_CODE_H
#define TWI_CODE_H

#include "expr/expr.h"

typedef enum twi_op {
    /* These take two values. */
    TWI_OP_ADD,
    TWI_OP_SUBTRACT,
    TWI_OP_MULTIPLY,
    TWI_OP_DIVIDE,
    TWI_OP_FLOOR_DIVIDE,
    TWI_OP_MODULO,
    TWI_OP_POWER,
    TWI_OP_LESS,
    TWI_OP_LESS_EQUAL,
    TWI_OP_GREATER,
    TWI_OP_GREATER_EQUAL,
    TWI_OP_MIN,
    TWI_OP_MAX,
    TWI_OP_EQUAL,
    TWI_OP_UNEQUAL,
    /* These take one number. */
    TWI_OP_NEGATE,
    TWI_OP_ABS,
    TWI_OP_FLOOR,
    TWI_OP_CEIL,
    TWI_OP_SQRT,
    /* These take `index` numbers, the last of them from the accumulator. */
    TWI_OP_EXP,
    TWI_OP_LOG,
    TWI_OP_CLAMP,
    TWI_OP_LERP,
    TWI_OP_NARROW, /* the operation that is its constant, in 32 bits */
    /* These cannot fail. */
    TWI_OP_NOT,
    TWI_OP_AND,
    TWI_OP_OR,
    TWI_OP_LOAD,
    TWI_OP_PUSH,
    /* Asks for the value of the site `index`. Its last operand, if any, is in the accumulator. */
    TWI_OP_ASK
} twi_op;

/* Where a load, or an operator with two values, finds the one that is not in the accumulator. The
 * stack gives the left value; a key or a constant gives the right. */
typedef enum twi_source { TWI_FROM_STACK, TWI_FROM_KEY, TWI_FROM_CONSTANT } twi_source;

typedef struct twi_instruction {
    uint8_t op;      /* a twi_op */
    uint8_t source;  /* a twi_source */
    uint32_t index;  /* a key's or site's number, a count, or where `and` and `or` jump to */
    uint32_t column; /* for messages */
    tw_value constant;
} twi_instruction;

typedef struct twi_expr_name {
    twi_string *string;
    uint32_t next; /* while compiling, the next key in its bucket, from 1 */
} twi_expr_name;

typedef struct twi_site {
    tw_site shown; /* its strings are counted ones */
    uint32_t operand_count, column;
} twi_site;

/* The most values that wait on the stack at once. */
enum { TWI_EXPR_STACK = TW_MAX_DEPTH + 1 };

struct twi_expr {
    twi_instruction *code; /* begins with a load, unless it has sites */
    uint32_t code_count, code_capacity;
    bool key_with_constant; /* the whole is `key op constant` */
    twi_comparison comparison;
    twi_expr_name *keys;
    uint32_t key_count, key_capacity;
    twi_site *sites;
    uint32_t site_count, site_capacity;
    uint32_t stack_size;
    bool sees_game;
    twi_string *source;
    const tw_host *host;
};

/* narrow.c. A number in 32 bits. An integer that does not fit wraps, or else becomes a float. */
tw_value twi_narrowed(tw_value value, bool wraps);

/* Whether the expression does `op` through TWI_OP_NARROW. */
static inline bool twi_op_is_narrow(const twi_expr *expr, twi_op op) {
    bool reckons = op <= TWI_OP_POWER || (op >= TWI_OP_NEGATE && op <= TWI_OP_LERP);
    return reckons && expr->host->narrow_numbers;
}

/* As it is written: "+", "<=", "abs". */
const char *twi_op_text(twi_op op);

/* The orders that make an operator true; 0 unless it is a comparison. */
static inline uint8_t twi_op_accepts(twi_op op) {
    switch (op) {
    case TWI_OP_LESS: return TWI_BELOW;
    case TWI_OP_LESS_EQUAL: return TWI_BELOW | TWI_EQUAL;
    case TWI_OP_GREATER: return TWI_ABOVE;
    case TWI_OP_GREATER_EQUAL: return TWI_ABOVE | TWI_EQUAL;
    case TWI_OP_EQUAL: return TWI_EQUAL;
    case TWI_OP_UNEQUAL: return TWI_BELOW | TWI_ABOVE;
    default: return 0;
    }
}

#endif
