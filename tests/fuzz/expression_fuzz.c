/* Any bytes either compile and run, or are refused with a message and a place. */
#include "expr/expr.h"

#include <math.h>
#include <stdlib.h>

/* A name's first letter picks its value, so that the fuzzer can reach every type. */
static tw_value value_of_name(const char *name) {
    static int thing;
    const tw_value values[] = {tw_nil(),      tw_integer(INT64_MIN), tw_integer(-1),
                               tw_integer(0), tw_float(NAN),         tw_float(0x1p63),
                               tw_string(""), tw_boolean(false),     tw_object(&thing)};
    return values[(unsigned char)name[0] % (sizeof values / sizeof *values)];
}

static tw_value read_by_name(void *expr, uint32_t key) {
    return value_of_name(twi_expr_key(expr, key)->bytes);
}

typedef struct fuzzed {
    twi_asker asker;
    twi_expr *expr;
} fuzzed;

static bool ask_key(twi_asker *asker, uint32_t key, tw_value *value) {
    *value = read_by_name(((fuzzed *)asker)->expr, key);
    return true;
}

/* A call gives its last operand back, so that strings pass through it. */
static bool ask_site(twi_asker *asker, const tw_site *site, const tw_value *operands,
                     uint32_t count, tw_value *value) {
    (void)asker;
    *value = count > 1 ? operands[count - 1] : value_of_name(site->name ? site->name : site->text);
    return true;
}

/* Each part lies in the source and has its operands before it, and one is left over. */
static void check_syntax(const char *source, size_t size, bool is_score) {
    tw_syntax *syntax = NULL;
    if (tw_expression_parse(NULL, source, size, is_score, &syntax, NULL) != TW_OK) abort();
    uint32_t waiting = 0;
    for (const tw_part *part = syntax->parts; part < syntax->parts + syntax->part_count; part++) {
        if (part->operand_count > waiting || part->start >= part->column ||
            part->column > part->end || part->end > size) {
            abort();
        }
        waiting += 1 - part->operand_count;
    }
    if (waiting != 1) abort();
    tw_syntax_destroy(syntax);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzzed self = {{ask_key, ask_site}, NULL};
    tw_error error = {0};
    tw_value value = tw_nil(), plain;
    bool ran = twi_expr_compile(NULL, (const char *)data, size, &self.expr, &error) == TW_OK &&
               twi_expr_ask(self.expr, &self.asker, &value, &error);
    if (!ran && (!error.message[0] || error.column < 1 || error.column > size + 1)) abort();
    if (self.expr) check_syntax((const char *)data, size, size % 2);
    if (self.expr && !twi_expr_site_count(self.expr) &&
        twi_expr_evaluate(self.expr, read_by_name, self.expr, &plain, &error) != ran) {
        abort();
    }
    twi_expr_let_go(value);
    twi_expr_destroy(self.expr);
    return 0;
}
