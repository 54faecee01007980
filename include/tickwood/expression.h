/* What an expression is made of, for tools that check, show or translate one. */
#ifndef TICKWOOD_EXPRESSION_H
#define TICKWOOD_EXPRESSION_H

#include "value.h"

/* The most arguments of a call in an expression, a method's object included. */
#define TW_MAX_ARGUMENTS 16

/* Beside each type are an example, and its operands. */
typedef enum tw_part_type {
    TW_PART_CONSTANT, /* 25 */
    TW_PART_KEY,      /* hp */
    TW_PART_ACTOR,    /* actor */
    TW_PART_ITEM,     /* item, in a PickBest's score */
    TW_PART_OPERATOR, /* a + b: two; or one, for `-` and `not` */
    TW_PART_BUILTIN,  /* min(a, b): the arguments */
    TW_PART_FIELD,    /* a.hp: the object */
    TW_PART_INDEX,    /* a[i]: the object and the index */
    TW_PART_LENGTH,   /* #a: the object */
    TW_PART_METHOD,   /* a:sees(b): the object, then the arguments */
    TW_PART_FUNCTION  /* dist(a, b): the arguments */
} tw_part_type;

typedef struct tw_part {
    tw_part_type type;
    uint32_t operand_count;
    uint32_t start, end; /* its bytes in the source, from 0 and with its operands */
    uint32_t column;     /* of its name or sign, from 1 */
    tw_value value;      /* a constant; else the name or operator as a string, if it has one */
} tw_part;

/* Read-only. Each part follows its operands, so the last is the whole expression. */
typedef struct tw_syntax {
    const tw_part *parts;
    uint32_t part_count;
    bool sees_game;       /* it has a field, index, length, method or function */
    bool may_give_object; /* false if its value is never a pointer or an object */
} tw_syntax;

/* Takes an expression apart. With `is_score`, the name `item` is a PickBest's item and no key. The
 * caller destroys the result. Fails as tw_expression_check does. */
TW_API tw_result tw_expression_parse(const tw_host *host, const char *source, size_t length,
                                     bool is_score, tw_syntax **syntax, tw_error *error);

/* NULL is allowed. */
TW_API void tw_syntax_destroy(tw_syntax *syntax);

/* A part of an expression whose value only the game knows. It lasts as long as the expression. */
typedef struct tw_site {
    tw_part_type type;
    const char *text; /* as it is written, such as "target.pos.x"; a long one is cut */
    const char *name; /* of a field, method or function; else NULL */
    uint32_t id;      /* what the game's `resolve` gave for that name; else 0 */
} tw_site;

#endif
