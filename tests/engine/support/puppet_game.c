#include "puppet_game.h"

#include "puppet.h"

#include <string.h>

/* A string that is borrowed from the board, where the next callback may overwrite it. */
static tw_value some_name(const tw_call *call) {
    tw_value note = tw_board_get(call->board, tw_key_of("note"));
    return note.type == TW_STRING ? note : tw_string("oak");
}

static tw_value puppet_field(tw_call *call, void *data, const tw_site *site, tw_value object,
                             tw_value key) {
    double number = puppet_number(call, data);
    if (!site->name) return puppet_value(&((puppet *)call->actor)->dice, "note");
    if (strcmp(site->name, "friend") == 0) return object;
    return strcmp(site->name, "name") == 0 ? some_name(call) : tw_float(number);
}

static tw_value puppet_length(tw_call *call, void *data, const tw_site *site, tw_value object) {
    return tw_integer((int64_t)puppet_number(call, data));
}

static tw_value puppet_call(tw_call *call, void *data, const tw_site *site,
                            const tw_value *arguments, uint32_t count) {
    puppet_number(call, data);
    return site->type == TW_PART_METHOD ? some_name(call) : arguments[0];
}

static void puppet_describe(tw_call *call, void *data, tw_value object, char *buffer, size_t size) {
    snprintf(buffer, size, "a puppet's thing");
}

const tw_game puppet_game = {.field = puppet_field,
                             .length = puppet_length,
                             .call = puppet_call,
                             .describe = puppet_describe};

tw_value puppet_list(tw_call *call, void *data, tw_value item) {
    return puppet_number(call, data) > 0 ? tw_pointer(call->actor) : tw_nil();
}

tw_value puppet_score(tw_call *call, void *data, tw_value item) {
    double score = puppet_number(call, data);
    puppet_note_value(call->actor, "item", item);
    return score > 0 ? tw_float(score) : tw_boolean(false);
}
