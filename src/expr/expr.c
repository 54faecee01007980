/* What can be asked of a compiled expression, and its end. */
#include "expr/scan.h"

void twi_expr_destroy(twi_expr *expr) {
    if (!expr) return;
    const tw_host *host = expr->host;
    for (uint32_t i = 0; i < expr->code_count; i++) {
        twi_drop(host, (tw_owner){0}, expr->code[i].constant);
    }
    for (uint32_t i = 0; i < expr->key_count; i++) twi_string_release(expr->keys[i].string);
    for (uint32_t i = 0; i < expr->site_count; i++) {
        const tw_site *site = &expr->sites[i].shown;
        if (site->text) twi_string_release(twi_string_of(site->text));
        if (site->name) twi_string_release(twi_string_of(site->name));
    }
    twi_string_release(expr->source);
    twi_free(host, expr->sites, expr->site_capacity * sizeof *expr->sites);
    twi_free(host, expr->code, expr->code_capacity * sizeof *expr->code);
    twi_free(host, expr->keys, expr->key_capacity * sizeof *expr->keys);
    twi_free(host, expr, sizeof *expr);
}

const char *twi_expr_source(const twi_expr *expr) { return expr->source->bytes; }

uint32_t twi_expr_key_count(const twi_expr *expr) { return expr->key_count; }

twi_string *twi_expr_key(const twi_expr *expr, uint32_t key) { return expr->keys[key].string; }

twi_comparison twi_expr_comparison(const twi_expr *expr) { return expr->comparison; }

uint32_t twi_expr_site_count(const twi_expr *expr) { return expr->site_count; }

tw_site *twi_expr_site(twi_expr *expr, uint32_t site) { return &expr->sites[site].shown; }

tw_result twi_expr_refuse_site(const twi_expr *expr, uint32_t site, const char *advice,
                               tw_error *error) {
    twi_scanner quoted = {
        .text = expr->source->bytes, .length = expr->source->length, .error = error};
    twi_syntax_error(&quoted, expr->sites[site].column - 1, "%s", advice);
    return TW_INVALID;
}

tw_result tw_expression_check(const tw_host *host, const char *source, size_t length,
                              tw_error *error) {
    twi_expr *expr = NULL;
    tw_result result = twi_expr_compile(host, source, length, &expr, error);
    twi_expr_destroy(expr);
    return result;
}
