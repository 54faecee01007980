/* What a layout's declared keys allow, and the words for what they do not. */
#include "base/near.h"
#include "board/layout.h"

uint8_t twi_types_refused(tw_key_type type) {
    static const uint8_t allowed[] = {
        [TW_KEY_ANY] = UINT8_MAX,
        [TW_KEY_NUMBER] = 1 << TW_INTEGER | 1 << TW_FLOAT,
        [TW_KEY_BOOLEAN] = 1 << TW_BOOLEAN,
        [TW_KEY_STRING] = 1 << TW_STRING,
        [TW_KEY_TABLE] = 1 << TW_POINTER | 1 << TW_OBJECT,
    };
    return (uint8_t) ~(allowed[type] | 1 << TW_NIL);
}

const char *twi_key_type_name(tw_key_type type) {
    static const char *const names[] = {"any", "number", "boolean", "string", "table"};
    return names[type];
}

tw_result twi_refuse_key(const twi_layout *layout, tw_key key, const char *verb, tw_error *error) {
    twi_near search = {.word = key};
    for (uint32_t slot = 0; slot < layout->count; slot++) {
        if (layout->slots[slot].declared) {
            twi_near_offer(&search, twi_string_key(layout->slots[slot].key));
        }
    }
    int shown = key.length < 100 ? (int)key.length : 100;
    twi_fail(error, TW_INVALID, "%s the key '%.*s', which is not declared; ", verb, shown,
             key.name);
    if (search.best.name) {
        twi_append(error, "did you mean '%s'?", search.best.name);
    } else {
        twi_append(error, "add it to the tree's Keys");
    }
    return TW_INVALID;
}

tw_result twi_refuse_value(const twi_layout *layout, uint32_t slot, tw_value value,
                           tw_error *error) {
    const twi_slot *place = &layout->slots[slot];
    if (place->type == TW_KEY_ANY) {
        return twi_refuse_key(layout, twi_string_key(place->key), "cannot write", error);
    }
    return twi_fail(error, TW_INVALID,
                    "cannot write a %s to the key '%.100s', which is declared as a %s; write that "
                    "or nil, or declare it as \"any\"",
                    value.type >= TW_POINTER ? "table" : twi_type_name(value), place->key->bytes,
                    twi_key_type_name(place->type));
}
