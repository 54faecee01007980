/* Checks a node's def and its operands, and copies them into a pool. */
#include "tree/spec.h"

#include <math.h>

struct twi_kept {
    struct twi_kept *next;
    twi_string *string;
    twi_expr *expr;
};

twi_pool *twi_pool_create(const tw_host *host) {
    static const tw_game no_game = {0};
    twi_pool *pool = twi_alloc(host, sizeof *pool);
    if (!pool) return NULL;
    pool->game = &no_game;
    pool->arena.host = host;
    atomic_init(&pool->references, 1);
    return pool;
}

twi_pool *twi_pool_retain(twi_pool *pool) {
    atomic_fetch_add_explicit(&pool->references, 1, memory_order_relaxed);
    return pool;
}

void twi_pool_release(twi_pool *pool) {
    if (!pool || atomic_fetch_sub(&pool->references, 1) != 1) return;
    for (struct twi_kept *kept = pool->kept; kept; kept = kept->next) {
        twi_string_release(kept->string);
        if (kept->expr) twi_expr_destroy(kept->expr);
    }
    twi_arena_free(&pool->arena);
    twi_free(pool->arena.host, pool, sizeof *pool);
}

static struct twi_kept *add_kept(twi_pool *pool) {
    struct twi_kept *kept = twi_arena_take(&pool->arena, 1, sizeof *kept);
    if (!kept) return NULL;
    kept->next = pool->kept;
    pool->kept = kept;
    return kept;
}

twi_string *twi_pool_string(twi_pool *pool, const char *bytes, size_t length) {
    struct twi_kept *kept = add_kept(pool);
    if (!kept) return NULL;
    kept->string = twi_string_create(pool->arena.host, bytes, length);
    return kept->string;
}

/* Copies NULL as NULL, and returns false if out of memory. */
static bool copy_key(twi_pool *pool, const char *text, twi_string **key) {
    *key = text ? twi_pool_string(pool, text, strlen(text)) : NULL;
    return *key || !text;
}

bool twi_pool_text(twi_pool *pool, const char *text, const char **copy) {
    if (!text) return true;
    size_t size = strlen(text) + 1;
    char *room = twi_arena_take(&pool->arena, size, 1);
    *copy = room ? memcpy(room, text, size) : NULL;
    return room != NULL;
}

bool twi_number_suits(twi_role role, double number) {
    switch (role) {
    case TWI_SECONDS: return number >= 0;
    case TWI_COUNT:
    case TWI_QUORUM: return number >= 0 && floor(number) == number;
    case TWI_PROBABILITY: return number >= 0 && number <= 1;
    case TWI_BONUS:
    case TWI_WEIGHT: return number >= 0 && isfinite(number);
    case TWI_PRIORITY: return !isnan(number);
    default: return false;
    }
}

const char *twi_role_wants(twi_role role) {
    static const char *const wants[] = {
        [TWI_UNUSED] = "no operand",
        [TWI_SECONDS] = "seconds, 0 or more",
        [TWI_COUNT] = "a whole number, 0 or more",
        [TWI_QUORUM] = "a whole number of children",
        [TWI_PROBABILITY] = "a chance from 0 to 1",
        [TWI_WEIGHT] = "a finite weight, 0 or more",
        [TWI_BONUS] = "a finite number, 0 or more",
        [TWI_PRIORITY] = "a number for its priority",
        [TWI_TEST] = "a test: an expression, a function or an event",
        [TWI_FORMULA] = "an expression",
        [TWI_EVENT] = "an event's name",
        [TWI_VALUE] = "an expression, or a function from tw_given",
        [TWI_SCORE] = "a score: an expression, or a function from tw_given",
    };
    return wants[role];
}

static bool form_suits(tw_operand operand, twi_role role) {
    bool numeric = role >= TWI_SECONDS && role <= TWI_PRIORITY;
    switch (operand.type) {
    case TW_OPERAND_CONSTANT: return numeric;
    case TW_OPERAND_RANGE: return role == TWI_SECONDS;
    case TW_OPERAND_ALL: return role == TWI_QUORUM;
    case TW_OPERAND_EXPRESSION: return operand.text && role != TWI_UNUSED && role != TWI_EVENT;
    case TW_OPERAND_NUMBER_FN: return operand.number && numeric;
    case TW_OPERAND_TEST_FN: return operand.test && role == TWI_TEST;
    case TW_OPERAND_EVENT: return operand.text && (role == TWI_TEST || role == TWI_EVENT);
    case TW_OPERAND_VALUE_FN: return operand.value && (role == TWI_VALUE || role == TWI_SCORE);
    default: return false;
    }
}

static tw_result check_operand(tw_operand operand, twi_role role, tw_error *error) {
    if (!form_suits(operand, role)) {
        return twi_fail(error, TW_INVALID, "needs %s", twi_role_wants(role));
    }
    if (operand.type == TW_OPERAND_CONSTANT && !twi_number_suits(role, operand.min)) {
        return twi_fail(error, TW_INVALID, "needs %s, not %g", twi_role_wants(role), operand.min);
    }
    if (operand.type == TW_OPERAND_RANGE &&
        !(operand.min >= 0 && operand.min <= operand.max && isfinite(operand.max))) {
        return twi_fail(error, TW_INVALID,
                        "needs a finite range of seconds with 0 <= min <= max, not %g to %g",
                        operand.min, operand.max);
    }
    return TW_OK;
}

static tw_result compile_term(twi_pool *pool, twi_term *term, const char *source, tw_error *error) {
    struct twi_kept *kept = add_kept(pool);
    if (!kept) return twi_no_memory(error);
    tw_result result = (term->role == TWI_SCORE ? twi_expr_compile_score : twi_expr_compile)(
        pool->arena.host, source, strlen(source), &term->expr, error);
    if (result != TW_OK) return result;
    kept->expr = term->expr;
    term->asks = twi_expr_site_count(term->expr) > 0;
    return twi_resolve_sites(term->expr, term->game, error);
}

tw_result twi_term_create(twi_pool *pool, tw_operand operand, twi_role role, const twi_term **term,
                          tw_error *error) {
    tw_result result = check_operand(operand, role, error);
    if (result != TW_OK) return result;
    twi_term *made = twi_arena_take(&pool->arena, 1, sizeof *made);
    if (!made) return twi_no_memory(error);
    *made = (twi_term){.type = operand.type,
                       .role = role,
                       .asks = operand.type == TW_OPERAND_VALUE_FN,
                       .game = pool->game,
                       .min = operand.min,
                       .max = operand.max,
                       .number = operand.number,
                       .test = operand.test,
                       .value = operand.value,
                       .data = operand.data};
    if (operand.type == TW_OPERAND_EXPRESSION) {
        result = compile_term(pool, made, operand.text, error);
        if (result != TW_OK) return result;
    } else if (operand.type == TW_OPERAND_EVENT) {
        if (!copy_key(pool, operand.text, &made->event) ||
            !copy_key(pool, operand.key, &made->key)) {
            return twi_no_memory(error);
        }
    }
    *term = made;
    return TW_OK;
}

static tw_result copy_mappings(twi_pool *pool, const tw_node_def *def, twi_spec *spec,
                               tw_error *error) {
    if ((unsigned)def->unmapped > TW_UNMAPPED_SHARE) {
        return twi_fail(error, TW_INVALID, "needs a tw_unmapped constant for `unmapped`");
    }
    twi_mapping *mappings = twi_arena_take(&pool->arena, def->mapping_count, sizeof *mappings);
    if (!mappings) return twi_no_memory(error);
    for (uint32_t i = 0; i < def->mapping_count; i++) {
        if (!def->mappings || !def->mappings[i].inner || !def->mappings[i].outer) {
            return twi_fail(error, TW_INVALID, "needs an inner and an outer key in mapping %u", i);
        }
        if (!copy_key(pool, def->mappings[i].inner, &mappings[i].inner) ||
            !copy_key(pool, def->mappings[i].outer, &mappings[i].outer)) {
            return twi_no_memory(error);
        }
    }
    spec->mappings = mappings;
    spec->mapping_count = def->mapping_count;
    spec->unmapped = def->unmapped;
    return TW_OK;
}

static tw_result copy_assignment(twi_pool *pool, const tw_node_def *def, twi_spec *spec,
                                 tw_error *error) {
    if (!def->key) return twi_fail(error, TW_INVALID, "needs the key to write");
    if (def->value.type > TW_OBJECT) {
        return twi_fail(error, TW_INVALID, "needs a value from tw_integer, tw_string or the like");
    }
    if (!copy_key(pool, def->key, &spec->key)) return twi_no_memory(error);
    spec->value = def->value;
    if (def->value.type != TW_STRING) return TW_OK;
    twi_string *string = twi_pool_string(pool, def->value.as.string, def->value.length);
    if (!string) return twi_no_memory(error);
    spec->value = twi_string_value(string);
    return TW_OK;
}

static tw_result copy_score(twi_pool *pool, const tw_node_def *def, twi_spec *spec,
                            tw_error *error) {
    if (spec->game->field && spec->game->length) {
        return twi_term_create(pool, def->score, TWI_SCORE, &spec->fail, error);
    }
    return twi_fail(error, TW_INVALID,
                    "reads its list through the game; give tw_builder_set_game a `field` and a "
                    "`length` hook first");
}

static tw_result copy_settings(twi_pool *pool, const tw_node_def *def, twi_spec *spec,
                               tw_error *error) {
    const twi_kind *kind = spec->row;
    if (!def->tick && (kind->needs_tick || (kind->needs_callback && !twi_is_hooked(spec)))) {
        return twi_fail(error, TW_INVALID, "needs a tick function");
    }
    tw_result result = TW_OK;
    if (def->operand.type != TW_OPERAND_NONE || (kind->operand && !kind->operand_optional)) {
        result = twi_term_create(pool, def->operand, kind->operand, &spec->operand, error);
    }
    tw_operand second = kind->second_operand == TWI_BONUS ? def->stickiness : def->fail;
    if (result == TW_OK && kind->second_operand == TWI_SCORE) {
        result = copy_score(pool, def, spec, error);
    } else if (result == TW_OK && kind->second_operand && second.type != TW_OPERAND_NONE) {
        result = twi_term_create(pool, second, kind->second_operand, &spec->fail, error);
    }
    if (result == TW_OK && kind->writes_key && (def->key || !kind->key_optional))
        result = copy_assignment(pool, def, spec, error);
    if (result == TW_OK && kind->makes_scope) result = copy_mappings(pool, def, spec, error);
    return result;
}

tw_result twi_spec_create(twi_pool *pool, const tw_node_def *def, twi_spec **spec,
                          tw_error *error) {
    const twi_kind *row = twi_kind_of(def->kind);
    if (!row) {
        return twi_fail(error, TW_INVALID, "has the unknown kind %d; use a tw_kind constant",
                        (int)def->kind);
    }
    twi_spec *made = twi_arena_take(&pool->arena, 1, sizeof *made);
    if (!made) return twi_no_memory(error);
    *made = (twi_spec){.row = row,
                       .kind = def->kind,
                       .start = def->start,
                       .resume = def->resume,
                       .tick = def->tick,
                       .stop = def->stop,
                       .data = def->data,
                       .game = pool->game,
                       .identity = def->identity,
                       .fallback = def->fallback,
                       .reactive = def->reactive,
                       .step = def->step,
                       .resume_after_failure = def->resume_after_failure,
                       .resume_after_halt = def->resume_after_halt,
                       .stop_on_failure = def->stop_on_failure,
                       .after_any = def->after_any,
                       .spread = def->spread};
    if (!twi_pool_text(pool, def->label, &made->label) ||
        !twi_pool_text(pool, def->type, &made->type)) {
        return twi_no_memory(error);
    }
    made->cells = twi_cells_for(row, twi_is_hooked(made));
    *spec = made;
    return copy_settings(pool, def, made, error);
}

static bool has_same_options(const twi_spec *spec, const tw_node_def *def) {
    return spec->fallback == def->fallback && spec->reactive == def->reactive &&
           spec->step == def->step && spec->resume_after_failure == def->resume_after_failure &&
           spec->resume_after_halt == def->resume_after_halt &&
           spec->stop_on_failure == def->stop_on_failure && spec->after_any == def->after_any &&
           spec->spread == def->spread;
}

bool twi_spec_serves(const twi_spec *spec, const twi_pool *pool, const tw_node_def *def) {
    if (spec->kind != def->kind || spec->data != def->data || spec->tick != def->tick) return false;
    bool has_settings = spec->operand || spec->fail || spec->row->writes_key ||
                        spec->row->makes_scope || def->operand.type != TW_OPERAND_NONE ||
                        def->fail.type != TW_OPERAND_NONE ||
                        def->stickiness.type != TW_OPERAND_NONE;
    return !has_settings && spec->start == def->start && spec->resume == def->resume &&
           spec->stop == def->stop && spec->identity == def->identity && spec->game == pool->game &&
           twi_same_text(spec->label, def->label) && twi_same_text(spec->type, def->type) &&
           has_same_options(spec, def);
}

const char *twi_spec_label(const twi_spec *spec) {
    return spec->label ? spec->label : spec->row->name;
}
