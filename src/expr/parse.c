/* The grammar of expressions, read in one pass by precedence climbing. */
#include "expr/numbers.h"
#include "expr/parser.h"

enum { PARSE_UNARY_PRECEDENCE = 6 };

static bool parse_above(twi_parser *parser, int limit);

static bool parse_expected(twi_parser *parser, const char *wanted) {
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

static bool parse_past(twi_parser *parser, twi_token token, const char *wanted) {
    if (parser->scanner.token != token) return parse_expected(parser, wanted);
    return twi_scan(&parser->scanner);
}

/* A part that begins at the byte `start`, and whose name or sign is the current token. */
static tw_part parse_part_here(const twi_parser *parser, tw_part_type type, uint32_t start,
                               uint32_t operand_count) {
    const twi_scanner *scanner = &parser->scanner;
    tw_part part = {
        .type = type, .operand_count = operand_count, .start = start, .column = scanner->start + 1};
    if (scanner->token == TWI_TOKEN_NAME || scanner->token == TWI_TOKEN_OPERATOR) {
        part.value = tw_bytes(scanner->text + scanner->start, scanner->end - scanner->start);
    }
    return part;
}

static bool parse_is_named(const tw_part *part, const char *name) {
    return strlen(name) == part->value.length &&
           memcmp(name, part->value.as.string, part->value.length) == 0;
}

static bool parse_constant(twi_parser *parser) {
    twi_scanner *scanner = &parser->scanner;
    tw_part part = parse_part_here(parser, TW_PART_CONSTANT, scanner->start, 0);
    if (!twi_emit_constant(parser, scanner->constant, scanner->start)) return false;
    part.value = twi_last_emitted(parser)->constant;
    parser->may_give_object = false;
    return twi_scan(scanner) && twi_emit_part(parser, part);
}

/* Compiles the right side of `op`, and then `op`. */
static bool parse_binary(twi_parser *parser, twi_op op, uint32_t offset, int limit) {
    twi_expr *expr = parser->expr;
    uint32_t first = expr->code_count;
    if (op == TWI_OP_AND || op == TWI_OP_OR) {
        bool left_may_give_object = op == TWI_OP_OR && parser->may_give_object;
        if (!twi_emit(parser, op, offset) || !parse_above(parser, limit)) return false;
        expr->code[first].index = expr->code_count;
        parser->may_give_object |= left_may_give_object;
        return true;
    }
    if (!twi_emit_push(parser) || !parse_above(parser, limit)) return false;
    parser->waiting--;
    parser->may_give_object = false;
    if (expr->code_count > first + 2 || twi_last_emitted(parser)->op != TWI_OP_LOAD ||
        twi_op_is_narrow(expr, op)) {
        return twi_emit(parser, op, offset);
    }
    /* The right side is a single load, which the operator can do itself, without the stack. */
    expr->code[first] = expr->code[--expr->code_count];
    expr->code[first].op = (uint8_t)op;
    expr->code[first].column = offset + 1;
    return true;
}

/* Compiles one more operand of a part, above those that it has. */
static bool parse_further_operand(twi_parser *parser, tw_part *part) {
    return (part->operand_count++ == 0 || twi_emit_push(parser)) && parse_above(parser, 0);
}

/* Ends a part whose operands, but for the last, wait on the stack. */
static bool parse_end_part(twi_parser *parser, tw_part part) {
    if (part.operand_count) parser->waiting -= part.operand_count - 1;
    return twi_emit_part(parser, part);
}

/* The arguments of a function or method, from its '('. */
static bool parse_arguments(twi_parser *parser, tw_part part) {
    twi_scanner *scanner = &parser->scanner;
    if (!parse_past(parser, TWI_TOKEN_OPEN, "'('")) return false;
    for (bool more = scanner->token != TWI_TOKEN_CLOSE; more;) {
        if (part.operand_count == TW_MAX_ARGUMENTS) {
            parser->failure = TW_LIMIT;
            return twi_syntax_error(scanner, scanner->start,
                                    "a call takes at most %d values; pass an object that has them",
                                    TW_MAX_ARGUMENTS);
        }
        if (!parse_further_operand(parser, &part)) return false;
        more = scanner->token == TWI_TOKEN_COMMA;
        if (more && !twi_scan(scanner)) return false;
    }
    return parse_past(parser, TWI_TOKEN_CLOSE, "')'") && parse_end_part(parser, part);
}

typedef struct parse_builtin {
    twi_op op;
    uint8_t fewest, most; /* arguments; no `most` for any number */
    const char *takes;
} parse_builtin;

static const parse_builtin parse_builtins[] = {
    {TWI_OP_MIN, 1, 0, NULL},
    {TWI_OP_MAX, 1, 0, NULL},
    {TWI_OP_ABS, 1, 1, "one argument"},
    {TWI_OP_FLOOR, 1, 1, "one argument"},
    {TWI_OP_CEIL, 1, 1, "one argument"},
    {TWI_OP_SQRT, 1, 1, "one argument"},
    {TWI_OP_EXP, 1, 1, "one argument"},
    {TWI_OP_LOG, 1, 2, "a number, and perhaps a base"},
    {TWI_OP_CLAMP, 3, 3, "three arguments, as in clamp(x, low, high)"},
    {TWI_OP_LERP, 3, 3, "three arguments, as in lerp(a, b, t)"},
};

/* min and max are operators between each of their arguments and the next. */
static bool parse_extreme(twi_parser *parser, twi_op op, tw_part part) {
    twi_scanner *scanner = &parser->scanner;
    for (; scanner->token == TWI_TOKEN_COMMA; part.operand_count++) {
        if (!twi_scan(scanner) || !parse_binary(parser, op, part.start, 0)) return false;
    }
    return parse_past(parser, TWI_TOKEN_CLOSE, "')'") && twi_emit_part(parser, part);
}

static bool parse_builtin_call(twi_parser *parser, const parse_builtin *builtin, tw_part part) {
    twi_scanner *scanner = &parser->scanner;
    part.type = TW_PART_BUILTIN;
    if (!twi_scan(scanner) || !parse_further_operand(parser, &part)) return false;
    if (!builtin->most) return parse_extreme(parser, builtin->op, part);
    while (scanner->token == TWI_TOKEN_COMMA && part.operand_count < builtin->most) {
        if (!twi_scan(scanner) || !parse_further_operand(parser, &part)) return false;
    }
    if (scanner->token == TWI_TOKEN_COMMA || part.operand_count < builtin->fewest) {
        return twi_syntax_error(scanner, scanner->start, "%s takes %s", twi_op_text(builtin->op),
                                builtin->takes);
    }
    if (!twi_emit(parser, builtin->op, part.start)) return false;
    twi_last_emitted(parser)->index = part.operand_count;
    parser->may_give_object = false;
    return parse_past(parser, TWI_TOKEN_CLOSE, "')'") && parse_end_part(parser, part);
}

static bool parse_call(twi_parser *parser, tw_part part) {
    for (size_t i = 0; i < sizeof parse_builtins / sizeof *parse_builtins; i++) {
        if (!parse_is_named(&part, twi_op_text(parse_builtins[i].op))) continue;
        return parse_builtin_call(parser, &parse_builtins[i], part);
    }
    part.type = TW_PART_FUNCTION;
    return parse_arguments(parser, part);
}

static bool parse_name(twi_parser *parser) {
    twi_scanner *scanner = &parser->scanner;
    tw_part part = parse_part_here(parser, TW_PART_KEY, scanner->start, 0);
    if (!twi_scan(scanner)) return false;
    if (scanner->token == TWI_TOKEN_OPEN) return parse_call(parser, part);

    bool is_actor = parse_is_named(&part, "actor");
    parser->names_actor |= is_actor;
    parser->may_give_object = true;
    if (is_actor ? parser->has_actor : parser->has_item && parse_is_named(&part, "item")) {
        part.type = is_actor ? TW_PART_ACTOR : TW_PART_ITEM;
        part.value = tw_nil();
        return twi_emit_part(parser, part);
    }
    tw_key key = tw_key_of_bytes(part.value.as.string, part.value.length);
    return twi_emit_key(parser, key, part.start) && twi_emit_part(parser, part);
}

/* A field or a method call, from its '.' or ':'. */
static bool parse_member(twi_parser *parser, uint32_t start) {
    twi_scanner *scanner = &parser->scanner;
    bool is_method = scanner->token == TWI_TOKEN_COLON;
    uint32_t sign = scanner->start;
    if (!twi_scan(scanner)) return false;
    tw_part part = parse_part_here(parser, is_method ? TW_PART_METHOD : TW_PART_FIELD, start, 1);
    if (!parse_past(parser, TWI_TOKEN_NAME, is_method ? "a method's name" : "a field's name")) {
        return false;
    }
    if (is_method) return parse_arguments(parser, part);
    if (scanner->token != TWI_TOKEN_OPEN) return twi_emit_part(parser, part);
    return twi_syntax_error(scanner, sign,
                            "a field cannot be called; write a:b() for a method, and floor(x) for "
                            "math.floor(x), or register a function");
}

static bool parse_index(twi_parser *parser, uint32_t start) {
    tw_part part = parse_part_here(parser, TW_PART_INDEX, start, 1);
    return twi_scan(&parser->scanner) && parse_further_operand(parser, &part) &&
           parse_past(parser, TWI_TOKEN_CLOSE_INDEX, "']'") && parse_end_part(parser, part);
}

/* The fields, indexes and methods that follow what begins at the byte `start`. */
static bool parse_suffixes(twi_parser *parser, uint32_t start) {
    for (;;) {
        twi_token token = parser->scanner.token;
        if (token == TWI_TOKEN_DOT || token == TWI_TOKEN_COLON) {
            if (!parse_member(parser, start)) return false;
        } else if (token != TWI_TOKEN_OPEN_INDEX) {
            return true;
        } else if (!parse_index(parser, start)) {
            return false;
        }
    }
}

/* TWI_OP_ASK stands for `#`. */
static bool parse_unary(twi_parser *parser, twi_op op) {
    tw_part_type type = op == TWI_OP_ASK ? TW_PART_LENGTH : TW_PART_OPERATOR;
    tw_part part = parse_part_here(parser, type, parser->scanner.start, 1);
    uint32_t first = parser->expr->code_count;
    if (!twi_scan(&parser->scanner) || !parse_above(parser, PARSE_UNARY_PRECEDENCE)) return false;
    parser->may_give_object = false;
    twi_instruction *last = twi_last_emitted(parser);
    /* A negative numeral becomes one constant, so that `x < -1` is as quick as `x < 1`. */
    if (op == TWI_OP_NEGATE && parser->expr->code_count == first + 1 &&
        twi_numeric(last->constant)) {
        last->constant = twi_unary_arithmetic(op, last->constant);
    } else if (op != TWI_OP_ASK && !twi_emit(parser, op, part.start)) {
        return false;
    }
    return twi_emit_part(parser, part);
}

static bool parse_operand(twi_parser *parser) {
    twi_scanner *scanner = &parser->scanner;
    uint32_t start = scanner->start;
    switch (scanner->token) {
    case TWI_TOKEN_CONSTANT: return parse_constant(parser);
    case TWI_TOKEN_OPEN:
        return twi_scan(scanner) && parse_above(parser, 0) &&
               parse_past(parser, TWI_TOKEN_CLOSE, "')'") && parse_suffixes(parser, start);
    case TWI_TOKEN_NAME: return parse_name(parser) && parse_suffixes(parser, start);
    case TWI_TOKEN_LENGTH: return parse_unary(parser, TWI_OP_ASK);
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
static bool parse_above(twi_parser *parser, int limit) {
    twi_scanner *scanner = &parser->scanner;
    uint32_t start = scanner->start;
    if (parser->depth++ > TW_MAX_DEPTH) return twi_parse_too_deep(parser);
    if (!parse_operand(parser)) return false;
    while (scanner->token == TWI_TOKEN_OPERATOR && parse_precedence(scanner->op) > limit) {
        twi_op op = scanner->op;
        tw_part part = parse_part_here(parser, TW_PART_OPERATOR, start, 2);
        /* Only `^` groups to the right. */
        int right_limit = parse_precedence(op) - (op == TWI_OP_POWER);
        if (!twi_scan(scanner) || !parse_binary(parser, op, part.column - 1, right_limit) ||
            !twi_emit_part(parser, part)) {
            return false;
        }
    }
    parser->depth--;
    return true;
}

bool twi_parse(twi_parser *parser) {
    twi_scanner *scanner = &parser->scanner;
    if (!twi_scan(scanner) || !parse_above(parser, 0)) return false;
    if (scanner->token == TWI_TOKEN_CLOSE) {
        return twi_syntax_error(scanner, scanner->start, "this ')' has no '('");
    }
    return scanner->token == TWI_TOKEN_END || parse_expected(parser, "an operator");
}
