/* The reads and writes that a binding tries first, as they need no code of the user's. */
#include "board/entries.h"
#include "board/family.h"

/* Whether anyone but its owner may care for what is written. */
TWI_INLINE bool has_audience(const tw_board *board) {
    if (TWI_UNLIKELY(board->flags & TWI_BOARD_SCOPE)) board = twi_board_base(board);
    return board->extra && (board->extra->family || board->extra->watchers);
}

TWI_NOINLINE static bool swap_any(tw_board *board, const tw_key *wanted, tw_value value,
                                  void **displaced) {
    tw_key key = *wanted;
    if (TWI_UNLIKELY(board->flags & TWI_BOARD_SCOPE)) board = twi_board_resolve(board, &key);
    tw_agent *owner = twi_board_owner(board);
    if (has_audience(board) || value.type > TW_OBJECT || (owner && twi_owner_is_traced(owner))) {
        return false;
    }
    /* twi_layout_find accepts NULL, but clang-tidy does not follow it this deep. */
    uint32_t slot = board->layout ? twi_layout_find(board->layout, key) : TWI_NO_SLOT;
    const twi_slot *place = slot == TWI_NO_SLOT ? NULL : &board->layout->slots[slot];
    twi_entry *entry = place ? NULL : twi_find_entry(board, key);
    if (place ? place->refuses >> value.type & 1
              : !entry || (board->layout && board->layout->closed)) {
        return false;
    }
    tw_value before = place ? twi_slot_value(board, slot) : entry->value;
    if (!displaced && (value.type == TW_OBJECT || before.type == TW_OBJECT)) return false;
    /* A table that has grown for keys which are gone is shrunk by tw_board_set. */
    if (entry && value.type == TW_NIL && twi_is_mostly_unused(board->extra)) return false;
    if (displaced) *displaced = before.type == TW_OBJECT ? before.as.pointer : NULL;
    bool numeric = value.type == TW_INTEGER || value.type == TW_FLOAT;
    if (before.type == value.type &&
        (numeric ? before.as.integer == value.as.integer : twi_same(before, value))) {
        return true;
    }
    if (value.type == TW_STRING && !twi_hold_value(board, &value)) return false;
    if (place) {
        *twi_slot_type(board, slot) = value.type;
        board->slots[slot] = value.as;
    } else {
        twi_store_in_entry(board->extra, entry, value);
    }
    if (before.type == TW_STRING) twi_drop_value(board, before);
    if (owner)
        twi_owner_hear_write(owner, place ? place->key : entry->key, value, place && place->read);
    return true;
}

/* The usual write puts a number over a number, or an object over an object. */
TWI_INLINE bool swap_alike(tw_board *board, const tw_key *key, tw_value value, void **displaced) {
    if (board->flags & TWI_BOARD_SCOPE || has_audience(board)) {
        return swap_any(board, key, value, displaced);
    }
    tw_payload *held = NULL;
    bool read = false;
    uint32_t slot = twi_layout_find(board->layout, *key);
    if (slot != TWI_NO_SLOT) {
        const twi_slot *place = &board->layout->slots[slot];
        read = place->read;
        if (*twi_slot_type(board, slot) == value.type && !(place->refuses >> value.type & 1)) {
            held = &board->slots[slot];
        }
    } else if (!board->layout || !board->layout->closed) {
        twi_entry *entry = twi_find_entry(board, *key);
        if (entry && entry->value.type == value.type) held = &entry->value.as;
    }
    if (!held) return swap_any(board, key, value, displaced);
    if (displaced) *displaced = held->pointer;
    if (displaced ? held->pointer == value.as.pointer : held->integer == value.as.integer) {
        return true;
    }
    tw_agent *owner = twi_board_owner(board);
    if (owner) return twi_owner_store(owner, held, value.as, read);
    *held = value.as;
    return true;
}

bool tw_board_swap(tw_board *board, const tw_key *key, tw_value value, void **displaced) {
    if (!displaced || value.type != TW_OBJECT) return swap_any(board, key, value, displaced);
    return swap_alike(board, key, (tw_value){.type = TW_OBJECT, .as = value.as}, displaced);
}

bool tw_board_swap_integer(tw_board *board, const tw_key *key, int64_t integer) {
    return swap_alike(board, key, (tw_value){.type = TW_INTEGER, .as.integer = integer}, NULL);
}

bool tw_board_swap_float(tw_board *board, const tw_key *key, double number) {
    return swap_alike(board, key, (tw_value){.type = TW_FLOAT, .as.number = number}, NULL);
}

TWI_NOINLINE static tw_type get_payload(const tw_board *board, const tw_key *key,
                                        tw_payload *payload) {
    tw_value value = tw_board_get(board, *key);
    *payload = value.as;
    return value.type;
}

tw_type tw_board_peek(const tw_board *board, const tw_key *key, tw_payload *payload) {
    if (board->flags & TWI_BOARD_SCOPE) return get_payload(board, key, payload);
    uint8_t type = TW_NIL;
    uint32_t slot = twi_layout_find(board->layout, *key);
    const twi_entry *entry = slot == TWI_NO_SLOT ? twi_find_entry(board, *key) : NULL;
    if (slot != TWI_NO_SLOT) {
        type = *twi_slot_type(board, slot);
        *payload = board->slots[slot];
    } else if (entry) {
        type = entry->value.type;
        *payload = entry->value.as;
    }
    return type != TW_NIL ? type : get_payload(board->parent, key, payload);
}
