/* What can be asked of a compiled expression, and its end. */
#include "expr/code.h"

void twi_expr_destroy(twi_expr *expr) {
    if (!expr) return;
    const tw_host *host = expr->host;
    for (uint32_t i = 0; i < expr->code_count; i++) {
        twi_drop(host, (tw_owner){0}, expr->code[i].constant);
    }
    for (uint32_t i = 0; i < expr->key_count; i++) twi_string_release(expr->keys[i].string);
    twi_string_release(expr->source);
    twi_free(host, expr->code, expr->code_capacity * sizeof *expr->code);
    twi_free(host, expr->keys, expr->key_capacity * sizeof *expr->keys);
    twi_free(host, expr, sizeof *expr);
}

const char *twi_expr_source(const twi_expr *expr) { return expr->source->bytes; }

uint32_t twi_expr_key_count(const twi_expr *expr) { return expr->key_count; }

twi_string *twi_expr_key(const twi_expr *expr, uint32_t key) { return expr->keys[key].string; }

twi_comparison twi_expr_comparison(const twi_expr *expr) { return expr->comparison; }

tw_result tw_expression_check(const tw_host *host, const char *source, size_t length,
                              tw_error *error) {
    twi_expr *expr = NULL;
    tw_result result = twi_expr_compile(host, source, length, &expr, error);
    twi_expr_destroy(expr);
    return result;
}
