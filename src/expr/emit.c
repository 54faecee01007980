/* Makes an expression's code, keys, sites and parts as the parser finds them. */
#include "expr/numbers.h"
#include "expr/parser.h"

/* Each link of a.b.c... holds all the text before it, so without a limit a chain is quadratic. */
enum { EMIT_LONGEST_SITE = 100 };

bool twi_parse_no_memory(twi_parser *parser) {
    parser->failure = twi_no_memory(parser->scanner.error);
    return false;
}

bool twi_parse_too_deep(twi_parser *parser) {
    parser->failure = TW_LIMIT;
    return twi_syntax_error(&parser->scanner, parser->scanner.start,
                            "nested more than %d deep; store a part of it with Compute",
                            TW_MAX_DEPTH);
}

bool twi_emit(twi_parser *parser, twi_op op, uint32_t offset) {
    twi_expr *expr = parser->expr;
    if (!twi_reserve(expr->host, &expr->code, &expr->code_capacity, expr->code_count + 1,
                     sizeof *expr->code)) {
        return twi_parse_no_memory(parser);
    }
    expr->code[expr->code_count++] = (twi_instruction){.op = (uint8_t)op, .column = offset + 1};
    if (twi_op_is_narrow(expr, op)) {
        twi_last_emitted(parser)->op = TWI_OP_NARROW;
        twi_last_emitted(parser)->constant = twi_wrapped(op);
        twi_last_emitted(parser)->index = op <= TWI_OP_POWER ? 2 : 1;
    }
    return true;
}

bool twi_emit_push(twi_parser *parser) {
    if (++parser->waiting > TWI_EXPR_STACK) return twi_parse_too_deep(parser);
    if (parser->waiting > parser->expr->stack_size) parser->expr->stack_size = parser->waiting;
    return twi_emit(parser, TWI_OP_PUSH, 0);
}

bool twi_emit_constant(twi_parser *parser, tw_value value, uint32_t offset) {
    if (parser->expr->host->narrow_numbers && twi_numeric(value)) {
        bool is_hexadecimal = (parser->scanner.text[offset + 1] | ' ') == 'x';
        value = twi_narrowed(value, is_hexadecimal);
    }
    if (!twi_emit(parser, TWI_OP_LOAD, offset)) return false;
    if (!twi_hold(parser->expr->host, (tw_owner){0}, &value)) return twi_parse_no_memory(parser);
    twi_last_emitted(parser)->source = TWI_FROM_CONSTANT;
    twi_last_emitted(parser)->constant = value;
    return true;
}

bool twi_emit_key(twi_parser *parser, tw_key key, uint32_t offset) {
    twi_expr *expr = parser->expr;
    uint32_t *bucket = &parser->buckets[key.hash % TWI_KEY_BUCKETS];
    uint32_t number = *bucket;
    while (number && !twi_string_is(expr->keys[number - 1].string, key)) {
        number = expr->keys[number - 1].next;
    }
    if (!number) {
        bool room = twi_reserve(expr->host, &expr->keys, &expr->key_capacity, expr->key_count + 1,
                                sizeof *expr->keys);
        twi_string *string = room ? twi_string_create(expr->host, key.name, key.length) : NULL;
        if (!string) return twi_parse_no_memory(parser);
        expr->keys[expr->key_count++] = (twi_expr_name){string, *bucket};
        number = *bucket = expr->key_count;
    }
    if (!twi_emit(parser, TWI_OP_LOAD, offset)) return false;
    twi_last_emitted(parser)->source = TWI_FROM_KEY;
    twi_last_emitted(parser)->index = number - 1;
    return true;
}

/* These two give the bytes of a new counted string, or NULL. */
static const char *emit_string(const tw_host *host, const char *bytes, size_t length) {
    twi_string *string = twi_string_create(host, bytes, length);
    return string ? string->bytes : NULL;
}

/* A long text keeps its end, which tells the links of one chain apart. */
static const char *emit_site_text(const twi_expr *expr, const tw_part *part) {
    const char *from = expr->source->bytes + part->start, *to = expr->source->bytes + part->end;
    if (to - from <= EMIT_LONGEST_SITE) return emit_string(expr->host, from, (size_t)(to - from));
    char cut[EMIT_LONGEST_SITE] = "...";
    from = to - (EMIT_LONGEST_SITE - 3);
    while (from < to && (*from & 0xC0) == 0x80) from++;
    memcpy(cut + 3, from, (size_t)(to - from));
    return emit_string(expr->host, cut, 3 + (size_t)(to - from));
}

static bool emit_site(twi_parser *parser, const tw_part *part) {
    twi_expr *expr = parser->expr;
    if (!twi_reserve(expr->host, &expr->sites, &expr->site_capacity, expr->site_count + 1,
                     sizeof *expr->sites)) {
        return twi_parse_no_memory(parser);
    }
    twi_site *site = &expr->sites[expr->site_count++];
    *site = (twi_site){.shown = {.type = part->type, .text = emit_site_text(expr, part)},
                       .operand_count = part->operand_count,
                       .column = part->column};
    bool named = part->value.type == TW_STRING;
    if (named)
        site->shown.name = emit_string(expr->host, part->value.as.string, part->value.length);
    if (!site->shown.text || (named && !site->shown.name)) return twi_parse_no_memory(parser);
    if (!twi_emit(parser, TWI_OP_ASK, part->column - 1)) return false;
    twi_last_emitted(parser)->index = expr->site_count - 1;
    expr->sees_game |= part->type >= TW_PART_FIELD;
    parser->may_give_object = true;
    return true;
}

bool twi_emit_part(twi_parser *parser, tw_part part) {
    part.end = parser->scanner.passed;
    bool is_site =
        part.type >= TW_PART_FIELD || part.type == TW_PART_ACTOR || part.type == TW_PART_ITEM;
    if (is_site && !emit_site(parser, &part)) return false;
    twi_syntax *syntax = parser->syntax;
    if (!syntax) return true;
    if (!twi_reserve(syntax->host, &syntax->parts, &syntax->capacity, syntax->shown.part_count + 1,
                     sizeof part) ||
        !twi_hold(syntax->host, (tw_owner){0}, &part.value)) {
        return twi_parse_no_memory(parser);
    }
    syntax->parts[syntax->shown.part_count++] = part;
    return true;
}

/* Notes the shapes that have a quicker way to run. */
static void emit_classify(twi_expr *expr) {
    if (expr->code_count != 2 || expr->key_count != 1 || expr->site_count) return;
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

static void emit_drop_parts(twi_syntax *syntax) {
    while (syntax && syntax->shown.part_count) {
        twi_drop(syntax->host, (tw_owner){0}, syntax->parts[--syntax->shown.part_count].value);
    }
}

/* Leaves the expression in `parser->expr`. */
static tw_result emit_whole(twi_parser *parser, const tw_host *host, const char *source,
                            size_t length, tw_error *error) {
    if (!source) return twi_fail(error, TW_INVALID, "the expression is NULL; give its text");
    if (length >= INT32_MAX) return twi_fail(error, TW_LIMIT, "the expression is 2 GiB or longer");
    twi_expr *made = parser->expr = twi_alloc(host, sizeof *made);
    if (!made) return twi_no_memory(error);
    made->host = host;
    made->source = twi_string_create(host, source, length);

    parser->failure = TW_INVALID;
    parser->scanner = (twi_scanner){.text = made->source ? made->source->bytes : NULL,
                                    .length = (uint32_t)length,
                                    .scratch = twi_alloc(host, length + TWI_SCAN_SLACK),
                                    .error = error};
    bool parsed =
        made->source && parser->scanner.scratch ? twi_parse(parser) : twi_parse_no_memory(parser);
    twi_free(host, parser->scanner.scratch, length + TWI_SCAN_SLACK);
    if (parsed) return TW_OK;
    twi_expr_destroy(made);
    parser->expr = NULL;
    if (error) error->code = parser->failure;
    return parser->failure;
}

static tw_result emit_expression(const tw_host *host, const char *source, size_t length,
                                 bool is_score, twi_syntax *syntax, twi_expr **expr,
                                 tw_error *error) {
    twi_parser parser = {.syntax = syntax, .has_item = is_score};
    tw_result result = emit_whole(&parser, host, source, length, error);
    /* What `actor` means depends on all the rest, so it may take a second reading. */
    if (parser.expr && parser.names_actor && parser.expr->sees_game) {
        twi_expr_destroy(parser.expr);
        emit_drop_parts(syntax);
        parser = (twi_parser){.syntax = syntax, .has_item = is_score, .has_actor = true};
        result = emit_whole(&parser, host, source, length, error);
    }
    *expr = parser.expr;
    if (!parser.expr) return result;
    emit_classify(parser.expr);
    if (syntax) {
        syntax->shown.parts = syntax->parts;
        syntax->shown.sees_game = parser.expr->sees_game;
        syntax->shown.may_give_object = parser.may_give_object;
    }
    return TW_OK;
}

tw_result twi_expr_compile(const tw_host *host, const char *source, size_t length, twi_expr **expr,
                           tw_error *error) {
    return emit_expression(twi_host(host), source, length, false, NULL, expr, error);
}

tw_result twi_expr_compile_score(const tw_host *host, const char *source, size_t length,
                                 twi_expr **expr, tw_error *error) {
    return emit_expression(twi_host(host), source, length, true, NULL, expr, error);
}

tw_result tw_expression_parse(const tw_host *host, const char *source, size_t length, bool is_score,
                              tw_syntax **syntax, tw_error *error) {
    *syntax = NULL;
    host = twi_host(host);
    twi_syntax *made = twi_alloc(host, sizeof *made);
    if (!made) return twi_no_memory(error);
    made->host = host;
    twi_expr *expr = NULL;
    tw_result result = emit_expression(host, source, length, is_score, made, &expr, error);
    twi_expr_destroy(expr);
    if (result == TW_OK) {
        *syntax = &made->shown;
    } else {
        tw_syntax_destroy(&made->shown);
    }
    return result;
}

void tw_syntax_destroy(tw_syntax *syntax) {
    if (!syntax) return;
    twi_syntax *whole = (twi_syntax *)syntax;
    emit_drop_parts(whole);
    twi_free(whole->host, whole->parts, whole->capacity * sizeof *whole->parts);
    twi_free(whole->host, whole, sizeof *whole);
}
