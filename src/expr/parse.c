/* Compiles an expression in one pass, by precedence climbing. */
#include "expr/numbers.h"
#include "expr/scan.h"

enum { PARSE_BUCKETS = 256, PARSE_UNARY_PRECEDENCE = 6 };

typedef struct expr_parser {
    twi_scanner scanner;
    twi_expr *expr;
    tw_result failure; /* what a false return means */
    uint32_t depth;
    uint32_t buckets[PARSE_BUCKETS]; /* the first key with each hash, from 1 */
} expr_parser;

static bool parse_above(expr_parser *parser, int limit);

static bool parse_no_memory(expr_parser *parser) {
    parser->failure = twi_no_memory(parser->scanner.error);
    return false;
}

static bool parse_expected(expr_parser *parser, const char *wanted) {
    twi_scanner *scanner = &parser->scanner;
    if (scanner->token == TWI_TOKEN_END) {
        return twi_syntax_error(scanner, scanner->start, "expected %s, but the expression ends",
                                wanted);
    }
    uint32_t length = scanner->end - scanner->start;
    if (length > 40) {
        return twi_syntax_error(scanner, scanner->start, "expected %s here", wanted);
    }
    return twi_syntax_error(scanner, scanner->start, "expected %s before '%.*s'", wanted,
                            (int)length, scanner->text + scanner->start);
}

static bool parse_emit(expr_parser *parser, twi_op op, uint32_t offset) {
    twi_expr *expr = parser->expr;
    if (!twi_reserve(expr->host, &expr->code, &expr->code_capacity, expr->code_count + 1,
                     sizeof *expr->code)) {
        return parse_no_memory(parser);
    }
    expr->code[expr->code_count++] = (twi_instruction){.op = (uint8_t)op, .column = offset + 1};
    return true;
}

static twi_instruction *parse_last(expr_parser *parser) {
    return &parser->expr->code[parser->expr->code_count - 1];
}

static bool parse_constant(expr_parser *parser) {
    tw_value value = parser->scanner.constant;
    if (!parse_emit(parser, TWI_OP_LOAD, parser->scanner.start)) return false;
    if (!twi_hold(parser->expr->host, (tw_owner){0}, &value)) return parse_no_memory(parser);
    parse_last(parser)->source = TWI_FROM_CONSTANT;
    parse_last(parser)->constant = value;
    return twi_scan(&parser->scanner);
}

static bool parse_key(expr_parser *parser, tw_key key, uint32_t offset) {
    twi_expr *expr = parser->expr;
    uint32_t *bucket = &parser->buckets[key.hash % PARSE_BUCKETS];
    uint32_t number = *bucket;
    while (number && !twi_string_is(expr->keys[number - 1].string, key)) {
        number = expr->keys[number - 1].next;
    }
    if (!number) {
        bool room = twi_reserve(expr->host, &expr->keys, &expr->key_capacity, expr->key_count + 1,
                                sizeof *expr->keys);
        twi_string *string = room ? twi_string_create(expr->host, key.name, key.length) : NULL;
        if (!string) return parse_no_memory(parser);
        expr->keys[expr->key_count++] = (twi_expr_name){string, *bucket};
        number = *bucket = expr->key_count;
    }
    if (!parse_emit(parser, TWI_OP_LOAD, offset)) return false;
    parse_last(parser)->source = TWI_FROM_KEY;
    parse_last(parser)->index = number - 1;
    return true;
}

/* Compiles the right side of `op`, and then `op`. */
static bool parse_binary(expr_parser *parser, twi_op op, uint32_t offset, int limit) {
    twi_expr *expr = parser->expr;
    bool jumps = op == TWI_OP_AND || op == TWI_OP_OR;
    uint32_t first = expr->code_count;
    if (!parse_emit(parser, jumps ? op : TWI_OP_PUSH, offset)) return false;
    if (!parse_above(parser, limit)) return false;
    if (jumps) {
        expr->code[first].index = expr->code_count;
        return true;
    }
    if (expr->code_count > first + 2) return parse_emit(parser, op, offset);
    /* The right side is a single load, which the operator can do itself, without the stack. */
    expr->code[first] = expr->code[--expr->code_count];
    expr->code[first].op = (uint8_t)op;
    expr->code[first].column = offset + 1;
    return true;
}

static bool parse_close(expr_parser *parser) {
    if (parser->scanner.token != TWI_TOKEN_CLOSE) return parse_expected(parser, "')'");
    return twi_scan(&parser->scanner);
}

static bool parse_call(expr_parser *parser, tw_key name, uint32_t offset) {
    static const twi_op functions[] = {TWI_OP_ABS,   TWI_OP_MIN,  TWI_OP_MAX,
                                       TWI_OP_FLOOR, TWI_OP_CEIL, TWI_OP_SQRT};
    twi_scanner *scanner = &parser->scanner;
    twi_op op = TWI_OP_LOAD;
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        const char *text = twi_op_text(functions[i]);
        if (strlen(text) == name.length && !memcmp(text, name.name, name.length)) op = functions[i];
    }
    if (op == TWI_OP_LOAD) {
        return twi_syntax_error(scanner, offset,
                                "unknown function '%.*s'; use abs, min, max, floor, ceil or sqrt",
                                (int)(name.length < 60 ? name.length : 60), name.name);
    }
    if (!twi_scan(scanner) || !parse_above(parser, 0)) return false;
    bool many = op == TWI_OP_MIN || op == TWI_OP_MAX;
    while (scanner->token == TWI_TOKEN_COMMA) {
        if (!many) {
            return twi_syntax_error(scanner, scanner->start, "%s takes one argument",
                                    twi_op_text(op));
        }
        if (!twi_scan(scanner) || !parse_binary(parser, op, offset, 0)) return false;
    }
    return (many || parse_emit(parser, op, offset)) && parse_close(parser);
}

static bool parse_unary(expr_parser *parser, twi_op op) {
    uint32_t offset = parser->scanner.start;
    uint32_t first = parser->expr->code_count;
    if (!twi_scan(&parser->scanner) || !parse_above(parser, PARSE_UNARY_PRECEDENCE)) return false;
    twi_instruction *last = parse_last(parser);
    /* A negative numeral becomes one constant, so that `x < -1` is as quick as `x < 1`. */
    if (op == TWI_OP_NEGATE && parser->expr->code_count == first + 1 &&
        twi_numeric(last->constant)) {
        last->constant = twi_unary_arithmetic(op, last->constant);
        return true;
    }
    return parse_emit(parser, op, offset);
}

static bool parse_operand(expr_parser *parser) {
    twi_scanner *scanner = &parser->scanner;
    switch (scanner->token) {
    case TWI_TOKEN_CONSTANT: return parse_constant(parser);
    case TWI_TOKEN_OPEN: return twi_scan(scanner) && parse_above(parser, 0) && parse_close(parser);
    case TWI_TOKEN_NAME: {
        uint32_t offset = scanner->start;
        tw_key name = tw_key_of_bytes(scanner->text + offset, scanner->end - offset);
        if (!twi_scan(scanner)) return false;
        if (scanner->token == TWI_TOKEN_OPEN) return parse_call(parser, name, offset);
        return parse_key(parser, name, offset);
    }
    case TWI_TOKEN_OPERATOR:
        if (scanner->op == TWI_OP_SUBTRACT) return parse_unary(parser, TWI_OP_NEGATE);
        if (scanner->op == TWI_OP_NOT) return parse_unary(parser, TWI_OP_NOT);
        break;
    default: break;
    }
    return parse_expected(parser, "a key or a value");
}

/* How tightly an operator binds between two values; 0 if it cannot stand there. */
static int parse_precedence(twi_op op) {
    switch (op) {
    case TWI_OP_NOT: return 0;
    case TWI_OP_OR: return 1;
    case TWI_OP_AND: return 2;
    case TWI_OP_ADD:
    case TWI_OP_SUBTRACT: return 4;
    case TWI_OP_POWER: return PARSE_UNARY_PRECEDENCE + 1;
    default: return twi_op_accepts(op) ? 3 : 5;
    }
}

/* Compiles an operand, and every following operator that binds more tightly than `limit`. */
static bool parse_above(expr_parser *parser, int limit) {
    twi_scanner *scanner = &parser->scanner;
    if (parser->depth++ > TW_MAX_DEPTH) {
        twi_syntax_error(scanner, scanner->start,
                         "nested more than %d deep; store a part of it with Compute", TW_MAX_DEPTH);
        parser->failure = TW_LIMIT;
        return false;
    }
    if (!parse_operand(parser)) return false;
    while (scanner->token == TWI_TOKEN_OPERATOR && parse_precedence(scanner->op) > limit) {
        twi_op op = scanner->op;
        uint32_t offset = scanner->start;
        /* Only `^` groups to the right. */
        int right_limit = parse_precedence(op) - (op == TWI_OP_POWER);
        if (!twi_scan(scanner) || !parse_binary(parser, op, offset, right_limit)) return false;
    }
    parser->depth--;
    return true;
}

static bool parse_whole(expr_parser *parser) {
    twi_scanner *scanner = &parser->scanner;
    if (!twi_scan(scanner) || !parse_above(parser, 0)) return false;
    if (scanner->token == TWI_TOKEN_CLOSE) {
        return twi_syntax_error(scanner, scanner->start, "this ')' has no '('");
    }
    return scanner->token == TWI_TOKEN_END || parse_expected(parser, "an operator");
}

/* Notes the shapes that have a quicker way to run. */
static void parse_classify(twi_expr *expr) {
    if (expr->code_count != 2 || expr->key_count != 1) return;
    const twi_instruction *left = &expr->code[0];
    const twi_instruction *right = &expr->code[1];
    expr->key_with_constant = right->source == TWI_FROM_CONSTANT;

    tw_value constant = expr->key_with_constant ? right->constant : left->constant;
    if (!twi_numeric(constant)) return;
    double number = twi_widened(constant);
    if (twi_order_numbers(constant, twi_real(number)) != TWI_EQUAL) return;
    unsigned accepts = twi_op_accepts(right->op);
    if (!expr->key_with_constant) accepts = twi_mirrored(accepts);
    expr->comparison = (twi_comparison){number, (uint8_t)accepts};
}

tw_result twi_expr_compile(const tw_host *host, const char *source, size_t length, twi_expr **expr,
                           tw_error *error) {
    *expr = NULL;
    if (!source) return twi_fail(error, TW_INVALID, "the expression is NULL; give its text");
    if (length >= INT32_MAX) return twi_fail(error, TW_LIMIT, "the expression is 2 GiB or longer");
    host = twi_host(host);
    twi_expr *made = twi_alloc(host, sizeof *made);
    if (!made) return twi_no_memory(error);
    made->host = host;
    made->source = twi_string_create(host, source, length);

    expr_parser parser = {.expr = made, .failure = TW_INVALID};
    parser.scanner = (twi_scanner){.text = made->source ? made->source->bytes : NULL,
                                   .length = (uint32_t)length,
                                   .scratch = twi_alloc(host, length + TWI_SCAN_SLACK),
                                   .error = error};
    bool parsed =
        made->source && parser.scanner.scratch ? parse_whole(&parser) : parse_no_memory(&parser);
    twi_free(host, parser.scanner.scratch, length + TWI_SCAN_SLACK);
    if (!parsed) {
        twi_expr_destroy(made);
        if (error) error->code = parser.failure;
        return parser.failure;
    }
    parse_classify(made);
    *expr = made;
    return TW_OK;
}
