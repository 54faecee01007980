/* Expressions: a subset of Lua 5.4, compiled once and evaluated without allocating. */
#ifndef TWI_EXPR_H
#define TWI_EXPR_H

#include "base/base.h"

/* Immutable once compiled. */
typedef struct twi_expr twi_expr;

/* Gives the value of the expression's key number `key`. */
typedef tw_value (*twi_read_fn)(void *context, uint32_t key);

/* The orders of a key's value against a constant. */
enum { TWI_BELOW = 1, TWI_EQUAL = 2, TWI_ABOVE = 4 };

/* An expression that only compares its one key with a number that a double holds exactly. */
typedef struct twi_comparison {
    double constant;
    uint8_t accepts; /* the orders for which it is true; 0 if the expression is anything else */
} twi_comparison;

/* Fails with TW_INVALID or TW_LIMIT, whose message and `column` give the place, or TW_NO_MEMORY. */
tw_result twi_expr_compile(const tw_host *host, const char *source, size_t length, twi_expr **expr,
                           tw_error *error);
/* The same, for a PickBest's score, in which `item` is no key. */
tw_result twi_expr_compile_score(const tw_host *host, const char *source, size_t length,
                                 twi_expr **expr, tw_error *error);
void twi_expr_destroy(twi_expr *expr);

const char *twi_expr_source(const twi_expr *expr);

/* The distinct keys that it may read, in the order written. They last as long as it does. */
uint32_t twi_expr_key_count(const twi_expr *expr);
twi_string *twi_expr_key(const twi_expr *expr, uint32_t key);

twi_comparison twi_expr_comparison(const twi_expr *expr);

/* Its sites: the parts whose values come from neither a key nor the expression itself. */
uint32_t twi_expr_site_count(const twi_expr *expr);
tw_site *twi_expr_site(twi_expr *expr, uint32_t site);

/* Reports TW_INVALID at a site's column, as a syntax error is reported. Returns TW_INVALID. */
tw_result twi_expr_refuse_site(const twi_expr *expr, uint32_t site, const char *advice,
                               tw_error *error);

/* For an expression with no sites. A string in `result` is borrowed from the expression or from
 * `read`. On a fault it returns false, with a TW_INVALID that names the key or operator and the
 * remedy. */
bool twi_expr_evaluate(const twi_expr *expr, twi_read_fn read, void *context, tw_value *result,
                       tw_error *error);

/* Where any expression finds its values. Each function may run the game's code, and returns false
 * to abandon the evaluation. */
typedef struct twi_asker {
    bool (*key)(struct twi_asker *asker, uint32_t key, tw_value *value);
    /* The object of a field, index, length or method is never nil or a boolean. */
    bool (*site)(struct twi_asker *asker, const tw_site *site, const tw_value *operands,
                 uint32_t count, tw_value *value);
} twi_asker;

/* As twi_expr_evaluate, for any expression. The game's code may overwrite a key whose string is
 * still in use, so counted strings are retained meanwhile, and the caller gives `result` to
 * twi_expr_let_go. If the asker abandons it, `error` is left as it was. */
bool twi_expr_ask(const twi_expr *expr, twi_asker *asker, tw_value *result, tw_error *error);

static inline tw_value twi_expr_keep(tw_value value) {
    if (value.type == TW_STRING && value.counted) twi_string_retain(twi_string_of(value.as.string));
    return value;
}

static inline void twi_expr_let_go(tw_value value) {
    if (value.type == TW_STRING && value.counted)
        twi_string_release(twi_string_of(value.as.string));
}

#endif
