/* The compiler of expressions: parse.c knows the grammar, and emit.c what is made of it. Each
 * function returns false on a failure, which it has reported. */
#ifndef TWI_PARSER_H
#define TWI_PARSER_H

#include "expr/scan.h"

enum { TWI_KEY_BUCKETS = 256 };

/* A tw_syntax, and what it takes to grow and free one. */
typedef struct twi_syntax {
    tw_syntax shown;
    tw_part *parts;
    uint32_t capacity;
    const tw_host *host;
} twi_syntax;

typedef struct twi_parser {
    twi_scanner scanner;
    twi_expr *expr;
    twi_syntax *syntax; /* NULL unless the parts are wanted */
    tw_result failure;  /* what a false return means */
    uint32_t depth;
    uint32_t waiting; /* the values on the stack, where the code ends so far */
    bool has_actor;   /* `actor` is the actor, and no key */
    bool has_item;
    bool names_actor;
    bool may_give_object;              /* of the part that was last read */
    uint32_t buckets[TWI_KEY_BUCKETS]; /* the first key with each hash, from 1 */
} twi_parser;

/* Reads all of the scanner's text. */
bool twi_parse(twi_parser *parser);

bool twi_parse_no_memory(twi_parser *parser);
bool twi_parse_too_deep(twi_parser *parser);

/* `offset` is the byte of the source that a message points at. */
bool twi_emit(twi_parser *parser, twi_op op, uint32_t offset);
bool twi_emit_push(twi_parser *parser);
bool twi_emit_constant(twi_parser *parser, tw_value value, uint32_t offset);
bool twi_emit_key(twi_parser *parser, tw_key key, uint32_t offset);

/* Notes a part that ends with the token just passed, and sets its `end`. If it is a site, this
 * also emits the instruction that asks for it. */
bool twi_emit_part(twi_parser *parser, tw_part part);

static inline twi_instruction *twi_last_emitted(const twi_parser *parser) {
    return &parser->expr->code[parser->expr->code_count - 1];
}

#endif
