/* Names and operators, and advice for what other languages would allow. */
#include "expr/scan.h"

#include <stdarg.h>
#include <stdio.h>

bool twi_syntax_error(twi_scanner *scanner, uint32_t offset, const char *format, ...) {
    if (!scanner->error) return false;
    char advice[240];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(advice, sizeof advice, format, arguments);
    va_end(arguments);

    /* The quotation is cut between characters of UTF-8. */
    const char *text = scanner->text;
    uint32_t from = offset > 60 ? offset - 60 : 0;
    uint32_t to = scanner->length - offset > 60 ? offset + 60 : scanner->length;
    while (from < offset && (text[from] & 0xC0) == 0x80) from++;
    while (to > offset && (text[to] & 0xC0) == 0x80) to--;
    twi_fail(scanner->error, TW_INVALID, "column %lu of \"%s%.*s%s\": %s", offset + 1UL,
             from ? "..." : "", (int)(to - from), text + from, to < scanner->length ? "..." : "",
             advice);
    scanner->error->column = offset + 1;
    return false;
}

static bool scan_word_is(const twi_scanner *scanner, const char *word) {
    size_t length = scanner->end - scanner->start;
    return strlen(word) == length && memcmp(scanner->text + scanner->start, word, length) == 0;
}

static bool scan_word(twi_scanner *scanner) {
    static const char *const reserved[] = {"break",    "do",   "else",  "elseif", "end",   "for",
                                           "function", "goto", "if",    "in",     "local", "repeat",
                                           "return",   "then", "until", "while"};
    while (twi_is_word(scanner->text[scanner->end])) scanner->end++;

    for (twi_op op = TWI_OP_NOT; op <= TWI_OP_OR; op++) {
        if (!scan_word_is(scanner, twi_op_text(op))) continue;
        scanner->token = TWI_TOKEN_OPERATOR;
        scanner->op = op;
        return true;
    }
    for (size_t i = 0; i < sizeof reserved / sizeof *reserved; i++) {
        if (!scan_word_is(scanner, reserved[i])) continue;
        return twi_syntax_error(scanner, scanner->start,
                                "'%s' is a Lua keyword, so it cannot be a key; write a single "
                                "expression, such as: ready and 1 or 2",
                                reserved[i]);
    }
    scanner->token = TWI_TOKEN_CONSTANT;
    if (scan_word_is(scanner, "nil")) {
        scanner->constant = tw_nil();
    } else if (scan_word_is(scanner, "true") || scan_word_is(scanner, "false")) {
        scanner->constant = tw_boolean(scan_word_is(scanner, "true"));
    } else {
        scanner->token = TWI_TOKEN_NAME;
    }
    return true;
}

/* A sign is either a token or, with advice, a known mistake. Longer ones come first. */
typedef struct scan_sign {
    char text[4];
    twi_token token;
    twi_op op;
    const char *advice;
} scan_sign;

static const scan_sign scan_signs[] = {
    {"===", .advice = "write '=='"},
    {"!==", .advice = "write '~='"},
    {"!=", .advice = "write '~='"},
    {"<>", .advice = "write '~='"},
    {"=<", .advice = "write '<='"},
    {"=>", .advice = "write '>='"},
    {"&&", .advice = "write 'and'"},
    {"||", .advice = "write 'or'"},
    {"**", .advice = "write '^'"},
    {"--", .advice = "it would begin a comment in Lua; for two minus signs, write '- -'"},
    {"..", .advice = "join strings in a function"},
    {"<<", .advice = "do bitwise work in a function"},
    {">>", .advice = "do bitwise work in a function"},
    {"[[", .advice = "put a string in quotes"},
    {"==", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_EQUAL},
    {"~=", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_UNEQUAL},
    {"<=", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_LESS_EQUAL},
    {">=", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_GREATER_EQUAL},
    {"//", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_FLOOR_DIVIDE},
    {"<", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_LESS},
    {">", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_GREATER},
    {"+", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_ADD},
    {"-", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_SUBTRACT},
    {"*", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_MULTIPLY},
    {"/", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_DIVIDE},
    {"%", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_MODULO},
    {"^", .token = TWI_TOKEN_OPERATOR, .op = TWI_OP_POWER},
    {"(", .token = TWI_TOKEN_OPEN},
    {")", .token = TWI_TOKEN_CLOSE},
    {",", .token = TWI_TOKEN_COMMA},
    {".", .token = TWI_TOKEN_DOT},
    {":", .token = TWI_TOKEN_COLON},
    {"[", .token = TWI_TOKEN_OPEN_INDEX},
    {"]", .token = TWI_TOKEN_CLOSE_INDEX},
    {"#", .token = TWI_TOKEN_LENGTH},
    {"=", .advice = "write '==' to compare, or use Set or Compute to store"},
    {"!", .advice = "write 'not'"},
    {"&", .advice = "write 'and', or do bitwise work in a function"},
    {"|", .advice = "write 'or', or do bitwise work in a function"},
    {"~", .advice = "write 'not' or '~=', or do bitwise work in a function"},
    {"?", .advice = "write: test and this or that"},
    {"{", .advice = "write a key by its bare name, and make tables in a function"},
};

static bool scan_punctuation(twi_scanner *scanner) {
    const char *at = scanner->text + scanner->start;
    for (size_t i = 0; i < sizeof scan_signs / sizeof *scan_signs; i++) {
        const scan_sign *sign = &scan_signs[i];
        size_t length = strlen(sign->text);
        if (strncmp(at, sign->text, length) != 0) continue;
        if (sign->advice) {
            return twi_syntax_error(scanner, scanner->start, "expressions have no '%s'; %s",
                                    sign->text, sign->advice);
        }
        scanner->token = sign->token;
        scanner->op = sign->op;
        scanner->end += (uint32_t)length;
        return true;
    }
    const char *advice = "a key is made of ASCII letters, digits and '_'";
    if (*at > ' ' && *at <= '~') {
        return twi_syntax_error(scanner, scanner->start, "unexpected '%c'; %s", *at, advice);
    }
    return twi_syntax_error(scanner, scanner->start, "unexpected byte %d; %s", (unsigned char)*at,
                            advice);
}

bool twi_scan(twi_scanner *scanner) {
    scanner->passed = scanner->end;
    while (twi_is_space(scanner->text[scanner->end])) scanner->end++;
    scanner->start = scanner->end;
    if (scanner->start == scanner->length) {
        scanner->token = TWI_TOKEN_END;
        return true;
    }
    const char *at = scanner->text + scanner->start;
    scanner->token = TWI_TOKEN_CONSTANT;
    if (twi_is_digit(at[*at == '.'])) return twi_scan_number(scanner);
    if (*at == '"' || *at == '\'') return twi_scan_string(scanner);
    return twi_is_word(*at) ? scan_word(scanner) : scan_punctuation(scanner);
}
