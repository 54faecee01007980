/* The hash table for the keys that have no slot, and a board's holds on its values. */
#ifndef TWI_ENTRIES_H
#define TWI_ENTRIES_H

#include "board/board.h"

/* The key's entry, or the empty one where it would go. The table is never full. */
TWI_INLINE twi_entry *twi_probe_entries(twi_entry *entries, uint32_t capacity, tw_key key) {
    uint32_t at = key.hash & (capacity - 1);
    while (entries[at].key && !twi_string_is(entries[at].key, key)) at = (at + 1) & (capacity - 1);
    return &entries[at];
}

TWI_INLINE twi_entry *twi_find_entry(const tw_board *board, tw_key key) {
    const twi_board_extra *extra = board->extra;
    if (!extra || !extra->entry_count) return NULL;
    twi_entry *entry = twi_probe_entries(extra->entries, extra->entry_capacity, key);
    return entry->key ? entry : NULL;
}

/* Whether the table is so much larger than what it holds that it should give memory back. */
static inline bool twi_is_mostly_unused(const twi_board_extra *extra) {
    enum { SMALL_TABLE = 256 };
    return extra->entry_capacity > SMALL_TABLE &&
           extra->in_use + extra->reserved < extra->entry_capacity / 16;
}

TWI_INLINE void twi_store_in_entry(twi_board_extra *extra, twi_entry *entry, tw_value value) {
    extra->in_use += entry->value.type == TW_NIL;
    extra->in_use -= value.type == TW_NIL && extra->in_use;
    entry->value = value;
}

static inline bool twi_hold_value(tw_board *board, tw_value *value) {
    return value->type < TW_STRING || twi_hold(board->host, (tw_owner){.board = board}, value);
}

static inline void twi_drop_value(tw_board *board, tw_value value) {
    twi_drop(board->host, (tw_owner){.board = board}, value);
}

#endif
