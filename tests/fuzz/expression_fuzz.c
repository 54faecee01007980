/* Any bytes either compile and run, or are refused with a message and a place. */
#include "expr/expr.h"

#include <math.h>
#include <stdlib.h>

/* A key's first letter picks its value, so that the fuzzer can reach every type. */
static tw_value read_by_name(void *expr, uint32_t key) {
    const tw_value values[] = {tw_nil(),      tw_integer(INT64_MIN), tw_integer(-1),
                               tw_integer(0), tw_float(NAN),         tw_float(0x1p63),
                               tw_string(""), tw_boolean(false),     tw_object(expr)};
    return values[(size_t)twi_expr_key(expr, key)->bytes[0] % (sizeof values / sizeof *values)];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    twi_expr *expr = NULL;
    tw_error error = {0};
    tw_value value;
    bool ran = twi_expr_compile(NULL, (const char *)data, size, &expr, &error) == TW_OK &&
               twi_expr_evaluate(expr, read_by_name, expr, &value, &error);
    if (!ran && (!error.message[0] || error.column < 1 || error.column > size + 1)) abort();
    twi_expr_destroy(expr);
    return 0;
}
