#include "walk/look.h"

enum { LONGEST_OBJECT_NAME = 64 };

/* Comes before each of the game's hooks. */
TWI_INLINE bool look_open(twi_look *look) {
    if (look->open) return true;
    tw_call *call = &look->run->call;
    call->node = look->node->index;
    if (look->game->begin) look->begun = look->game->begin(call, look->game->data);
    look->open = true;
    return !twi_stopping(look->run);
}

bool twi_look_pin(twi_look *look, tw_value value) {
    if (value.type == TW_OBJECT && look->game->pin && look_open(look)) {
        look->game->pin(&look->run->call, look->game->data, value);
    }
    return !twi_stopping(look->run);
}

TWI_INLINE bool look_is_traced(const twi_look *look) {
    return TWI_UNLIKELY(look->run->call.agent->unusual & TWI_TRACING) && !look->untraced;
}

bool twi_look_note(twi_look *look, tw_record record) {
    const tw_game *game = look->game;
    char name[LONGEST_OBJECT_NAME] = "";
    if (look_is_traced(look) && record.value.type >= TW_POINTER && game->describe &&
        look_open(look)) {
        game->describe(&look->run->call, game->data, record.value, name, sizeof name);
        name[sizeof name - 1] = '\0';
    }
    record.node = look->node->index;
    record.object_name = name[0] ? name : NULL;
    /* The hook may have stopped the trace. */
    if (look_is_traced(look)) twi_trace_value(look->run->call.agent, record);
    return !twi_stopping(look->run);
}

TWI_NOINLINE static bool look_note_read(twi_look *look, tw_record_type type, const char *text,
                                        tw_value value) {
    const char *source = twi_expr_source(look->expr);
    return twi_look_note(
        look, (tw_record){.type = type, .key = text, .value = value, .expression = source});
}

static bool look_key(twi_asker *asker, uint32_t key, tw_value *value) {
    twi_look *look = (twi_look *)asker;
    const tw_call *call = &look->run->call;
    const twi_string *name = twi_expr_key(look->expr, key);
    *value = look->refs ? twi_read(call->agent, look->refs[key])
                        : tw_board_get(call->board, twi_string_key(name));
    if (TWI_UNLIKELY(look->run->recalling) && look->game->recall) {
        if (!look_open(look)) return false;
        look->game->recall(&look->run->call, look->game->data, value);
    }
    /* The game's code may clear the key while the expression still has its object. */
    if (value->type == TW_OBJECT && !twi_look_pin(look, *value)) return false;
    return !look_is_traced(look) || look_note_read(look, TW_RECORD_READ, name->bytes, *value);
}

TWI_INLINE bool look_ask(twi_look *look, const tw_site *site, const tw_value *operands,
                         uint32_t count, tw_value *value) {
    const tw_game *game = look->game;
    tw_call *call = &look->run->call;
    /* The engine cannot hear a change in the game, so it must ask again on the next tick. */
    look->run->must_walk_again = true;
    if (!look_open(look)) return false;
    switch (site->type) {
    case TW_PART_FIELD:
        *value = game->field(call, game->data, site, operands[0],
                             twi_string_value(twi_string_of(site->name)));
        break;
    case TW_PART_INDEX:
        *value = game->field(call, game->data, site, operands[0], operands[1]);
        break;
    case TW_PART_LENGTH: *value = game->length(call, game->data, site, operands[0]); break;
    default: *value = game->call(call, game->data, site, operands, count); break;
    }
    return !twi_stopping(look->run);
}

bool twi_look_ask(twi_look *look, const tw_site *site, const tw_value *operands, uint32_t count,
                  tw_value *value) {
    return look_ask(look, site, operands, count, value);
}

TWI_NOINLINE static bool look_find_actor(twi_look *look) {
    tw_call *call = &look->run->call;
    if (!look->game->actor) {
        look->actor = call->actor ? tw_pointer(call->actor) : tw_nil();
    } else if (look_open(look)) {
        look->actor = look->game->actor(call, look->game->data);
    }
    return !twi_stopping(look->run);
}

static bool look_site(twi_asker *asker, const tw_site *site, const tw_value *operands,
                      uint32_t count, tw_value *value) {
    twi_look *look = (twi_look *)asker;
    if (site->type == TW_PART_ACTOR) {
        /* Anything but an address might not outlast the game's next call. */
        if (look->actor.type < TW_POINTER && !look_find_actor(look)) return false;
        *value = look->actor;
        return true;
    }
    if (site->type == TW_PART_ITEM) {
        *value = look->item;
        return true;
    }
    if (site->type == TW_PART_LENGTH && operands[0].type == TW_STRING) {
        *value = tw_integer(operands[0].length);
    } else if (!look_ask(look, site, operands, count, value)) {
        return false;
    }
    return !look_is_traced(look) || look_note_read(look, TW_RECORD_PART, site->text, *value);
}

twi_look twi_look_start(twi_run *run, const twi_node *node, const tw_game *game) {
    return (twi_look){.asker = {look_key, look_site}, .run = run, .node = node, .game = game};
}

bool twi_look_at_loose(twi_look *look, const twi_expr *expr, tw_error *error) {
    look->expr = expr;
    error->code = TW_OK;
    return !twi_stopping(look->run) && twi_expr_ask(expr, &look->asker, &look->value, error);
}

static bool look_call(twi_look *look, const twi_term *term) {
    look->run->must_walk_again = true;
    if (!look_open(look)) return false;
    tw_value value = term->value(&look->run->call, term->data, look->item);
    if (twi_stopping(look->run)) return false;
    look->value = twi_expr_keep(value);
    return true;
}

bool twi_look_at(twi_look *look, const twi_operand *operand) {
    if (!operand->term->expr) return look_call(look, operand->term);
    tw_error error;
    look->refs = operand->refs;
    if (twi_look_at_loose(look, operand->term->expr, &error)) return true;
    if (error.code != TW_OK) twi_fault_expression(look->run, look->node, operand, &error);
    return false;
}

void twi_look_tidy(twi_look *look, tw_value kept) {
    if (!look->open || !look->game->end) return;
    look->game->end(&look->run->call, look->game->data, look->begun, kept);
}

void twi_look_end(twi_look *look) {
    twi_expr_let_go(look->value);
    twi_look_tidy(look, (tw_value){.type = TW_NIL});
}
