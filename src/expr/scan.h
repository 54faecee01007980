/* Splits an expression into tokens. */
#ifndef TWI_SCAN_H
#define TWI_SCAN_H

#include "expr/code.h"

typedef enum twi_token {
    TWI_TOKEN_END,
    TWI_TOKEN_CONSTANT,
    TWI_TOKEN_NAME,
    TWI_TOKEN_OPERATOR,
    TWI_TOKEN_OPEN,
    TWI_TOKEN_CLOSE,
    TWI_TOKEN_COMMA,
    TWI_TOKEN_DOT,
    TWI_TOKEN_COLON,
    TWI_TOKEN_OPEN_INDEX,
    TWI_TOKEN_CLOSE_INDEX,
    TWI_TOKEN_LENGTH
} twi_token;

typedef struct twi_scanner {
    const char *text; /* followed by a zero byte, so a look one ahead is always safe */
    uint32_t length;
    char *scratch; /* length + TWI_SCAN_SLACK bytes */
    tw_error *error;

    twi_token token;
    uint32_t start, end; /* of the token, in `text` */
    uint32_t passed;     /* the end of the token before it */
    twi_op op;           /* of an operator; a minus is TWI_OP_SUBTRACT */
    tw_value constant;   /* a string is in `scratch`, until the next token */
} twi_scanner;

/* Room for the exponent that is added to a numeral. */
#define TWI_SCAN_SLACK 32

/* Moves to the next token, or reports why there is none. */
bool twi_scan(twi_scanner *scanner);

/* Reports TW_INVALID at a byte of the text, quoting its surroundings. Returns false. */
bool twi_syntax_error(twi_scanner *scanner, uint32_t offset, const char *format, ...)
    TWI_PRINTF(3, 4);

/* Each reads the literal at `scanner->start`. */
bool twi_scan_number(twi_scanner *scanner);
bool twi_scan_string(twi_scanner *scanner);

/* The ctype functions would follow the locale. */
static inline bool twi_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool twi_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline bool twi_is_word(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || twi_is_digit(c);
}

#endif
