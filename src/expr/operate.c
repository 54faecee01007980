/* The built-ins that take several numbers, and the words for an expression's faults. */
#include "expr/operate.h"

const char *twi_op_text(twi_op op) {
    static const char *const texts[] = {
        "+",   "-",   "*",     "/",    "//", "%",   "^",   "<",     "<=",   ">",
        ">=",  "min", "max",   "==",   "~=", "-",   "abs", "floor", "ceil", "sqrt",
        "exp", "log", "clamp", "lerp", "",   "not", "and", "or"};
    return op <= TWI_OP_OR ? texts[op] : "";
}

/* As Lua 5.4 does, it is exact for the powers of 2 and 10. */
static double operate_logarithm(double x, double base) {
    if (base == 2) return log2(x);
    return base == 10 ? log10(x) : log(x) / log(base);
}

bool twi_apply_builtin(const twi_expr *expr, const twi_instruction *at, twi_traced *arguments,
                       tw_error *error) {
    if (at->op == TWI_OP_NARROW) return twi_apply_narrow(expr, at, arguments, error);
    for (uint32_t i = 0; i < at->index; i++) {
        if (twi_numeric(arguments[i].value)) continue;
        return twi_operator_fault(expr, at, arguments[i], arguments[i], error);
    }
    tw_value first = arguments[0].value, result = first;
    if (at->op == TWI_OP_EXP) {
        result = twi_real(exp(twi_widened(first)));
    } else if (at->op == TWI_OP_LOG) {
        double x = twi_widened(first);
        result = twi_real(at->index > 1 ? operate_logarithm(x, twi_widened(arguments[1].value))
                                        : log(x));
    } else if (at->op == TWI_OP_CLAMP) {
        twi_apply(TWI_OP_MAX, first, arguments[1].value, &result);
        twi_apply(TWI_OP_MIN, result, arguments[2].value, &result);
    } else {
        twi_arithmetic(TWI_OP_SUBTRACT, arguments[1].value, first, &result);
        twi_arithmetic(TWI_OP_MULTIPLY, result, arguments[2].value, &result);
        twi_arithmetic(TWI_OP_ADD, first, result, &result);
    }
    arguments[0] = (twi_traced){result, TWI_NO_ORIGIN};
    return true;
}

static bool operate_from_key(const twi_expr *expr, twi_traced operand) {
    return operand.origin < expr->key_count;
}

/* The key or site that gave it, as that is written; NULL if none did. */
static const char *operate_origin(const twi_expr *expr, twi_traced operand) {
    if (operand.origin == TWI_NO_ORIGIN) return NULL;
    return operate_from_key(expr, operand)
               ? expr->keys[operand.origin].string->bytes
               : expr->sites[operand.origin - expr->key_count].shown.text;
}

static void operate_append_origin(const twi_expr *expr, twi_traced operand, tw_error *error) {
    const char *origin = operate_origin(expr, operand);
    if (operate_from_key(expr, operand)) {
        twi_append(error, " (key '%.60s')", origin);
    } else if (origin) {
        twi_append(error, " (`%s`)", origin);
    }
}

static void operate_describe(const twi_expr *expr, twi_traced operand, tw_error *error) {
    const char *article = operand.value.type > TW_STRING ? "an " : "a ";
    twi_append(error, "%s%s", operand.value.type == TW_NIL ? "" : article,
               twi_type_name(operand.value));
    operate_append_origin(expr, operand, error);
}

static bool operate_is_unset(twi_traced operand) {
    return operand.value.type == TW_NIL && operand.origin != TWI_NO_ORIGIN;
}

bool twi_operator_fault(const twi_expr *expr, const twi_instruction *at, twi_traced a, twi_traced b,
                        tw_error *error) {
    if (!error) return false;
    const char *op = twi_op_text(at->op);
    bool ordering = at->op >= TWI_OP_LESS && at->op <= TWI_OP_MAX;
    twi_traced unset = operate_is_unset(a) ? a : b;
    const char *name = operate_origin(expr, unset);
    twi_fail(error, TW_INVALID, "in \"%.100s%s\": ", expr->source->bytes,
             expr->source->length > 100 ? "..." : "");
    error->column = at->column;

    if (operate_is_unset(unset) && operate_from_key(expr, unset)) {
        twi_append(error,
                   "key '%.60s' is not set, and '%s' needs its value; set it on the blackboard, "
                   "or write (%.60s or 0)",
                   name, op, name);
    } else if (operate_is_unset(unset)) {
        twi_append(error, "`%s` is not set, and '%s' needs its value; set it, or write (%s or 0)",
                   name, op, name);
    } else if (ordering) {
        twi_append(error, "'%s' cannot compare ", op);
        operate_describe(expr, a, error);
        twi_append(error, " with ");
        operate_describe(expr, b, error);
        bool chained = a.value.type == TW_BOOLEAN && a.origin == TWI_NO_ORIGIN;
        twi_append(error, "; %s",
                   chained ? "for a < b < c, write a < b and b < c"
                           : "give it two numbers or two strings");
    } else if (twi_numeric(a.value) && twi_numeric(b.value)) {
        twi_append(error, "'%s' divides an integer by zero", op);
        operate_append_origin(expr, b, error);
        twi_append(error, "; test the divisor first");
    } else {
        twi_append(error, "'%s' cannot do arithmetic on ", op);
        operate_describe(expr, twi_numeric(a.value) ? b : a, error);
        twi_append(error, "; give it a number");
    }
    return false;
}

bool twi_object_fault(const twi_expr *expr, const twi_site *site, twi_traced object,
                      tw_error *error) {
    if (!error) return false;
    const char *name = operate_origin(expr, object), *whole = site->shown.text;
    const char *truth = twi_truthy(object.value) ? "true" : "false";
    bool unset = object.value.type == TW_NIL;
    if (!name) {
        twi_fail(error, TW_INVALID, "`%s` needs an object, not %s", whole, unset ? "nil" : truth);
    } else {
        twi_fail(error, TW_INVALID, "`%.100s` is %s, in `%s`; ", name, unset ? "not set" : truth,
                 whole);
        if (strcmp(name, "actor") == 0) {
            twi_append(error, "spawn the agent with an actor");
        } else if (strcmp(name, "bb") == 0 && site->shown.type == TW_PART_FIELD) {
            twi_append(error, "a key goes by its bare name, so write %.60s", site->shown.name);
        } else if (twi_truthy(object.value)) {
            twi_append(error, "give it an object");
        } else {
            twi_append(error, "test it first, as in `%.100s and %s`", name, whole);
        }
    }
    error->column = site->column;
    return false;
}
