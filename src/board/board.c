/* A board's life, and reading and writing its values. */
#include "board/entries.h"
#include "board/family.h"

static size_t types_size(const twi_layout *layout) { return (layout->count + 7) & ~(size_t)7; }

size_t twi_slots_size(const twi_layout *layout) {
    return types_size(layout) + layout->count * sizeof(tw_payload);
}

void twi_board_init(tw_board *board, const tw_host *host, twi_layout *layout, void *slots) {
    board->host = host;
    board->references = 1;
    if (!layout) return;
    board->layout = twi_layout_retain(layout);
    board->slots = (tw_payload *)slots + types_size(layout) / sizeof(tw_payload);
}

static tw_board *allocate_board(const tw_host *host, twi_layout *layout) {
    size_t size = sizeof(tw_board) + (layout ? twi_slots_size(layout) : 0);
    tw_board *board = twi_alloc(host, size);
    if (!board) return NULL;
    twi_board_init(board, host, layout, board + 1);
    board->block_size = (uint32_t)size;
    return board;
}

tw_result tw_board_create(const tw_host *host, tw_board **board) {
    *board = allocate_board(twi_host(host), NULL);
    return *board ? TW_OK : TW_NO_MEMORY;
}

tw_board *twi_board_create_scope(tw_agent *owner, tw_board *outer, twi_layout *layout) {
    tw_board *board = allocate_board(twi_own_board(owner)->host, layout);
    if (!board || !twi_board_extend(board)) {
        tw_board_release(board);
        return NULL;
    }
    board->flags = TWI_BOARD_SCOPE;
    board->extra->scope_owner = owner;
    board->parent = outer;
    tw_board_retain(outer);
    return board;
}

twi_board_extra *twi_board_extend(tw_board *board) {
    if (!board->extra) board->extra = twi_alloc(board->host, sizeof *board->extra);
    return board->extra;
}

void tw_board_retain(tw_board *board) { board->references++; }

void twi_board_empty(tw_board *board) {
    for (uint32_t slot = 0; board->layout && slot < board->layout->count; slot++) {
        twi_drop_value(board, twi_slot_value(board, slot));
        *twi_slot_type(board, slot) = TW_NIL;
    }
    for (uint32_t at = 0; board->extra && at < board->extra->entry_capacity; at++) {
        twi_drop_value(board, board->extra->entries[at].value);
        board->extra->entries[at].value = tw_nil();
    }
    if (board->extra) board->extra->in_use = 0;
}

static void free_board(tw_board *board) {
    const tw_host *host = board->host;
    twi_board_empty(board);
    twi_slot_block_free(host, twi_board_slot_block(board));
    twi_layout_release(board->layout);
    twi_board_extra *extra = board->extra;
    if (extra) {
        for (uint32_t at = 0; at < extra->entry_capacity; at++) {
            twi_string_release(extra->entries[at].key);
        }
        twi_free(host, extra->entries, extra->entry_capacity * sizeof(twi_entry));
        twi_free(host, extra->family, sizeof *extra->family);
        twi_free(host, extra, sizeof *extra);
    }
    twi_free(host, board, board->block_size);
}

void tw_board_release(tw_board *board) {
    while (board && --board->references == 0) {
        twi_watchers_stop(board);
        tw_board *parent = twi_board_leave_parent(board);
        free_board(board);
        board = parent;
    }
}

/* Keys that were set to nil keep their entries until now, so that a flag costs no allocation. */
static bool rebuild_entries(tw_board *board) {
    twi_board_extra *extra = board->extra;
    uint32_t live = 0;
    for (uint32_t at = 0; at < extra->entry_capacity; at++) {
        live += extra->entries[at].value.type != TW_NIL;
    }
    size_t wanted = (size_t)live + extra->reserved;
    if (wanted > INT32_MAX / 8 / sizeof(twi_entry)) return false;
    uint32_t capacity = 4;
    while (capacity < wanted * 2 + 2) capacity *= 2;
    twi_entry *entries = twi_alloc(board->host, capacity * sizeof *entries);
    if (!entries) return false;
    for (uint32_t at = 0; at < extra->entry_capacity; at++) {
        twi_entry entry = extra->entries[at];
        if (entry.value.type == TW_NIL) {
            twi_string_release(entry.key);
        } else {
            *twi_probe_entries(entries, capacity, twi_string_key(entry.key)) = entry;
        }
    }
    twi_free(board->host, extra->entries, extra->entry_capacity * sizeof *entries);
    extra->entries = entries;
    extra->entry_capacity = capacity;
    extra->entry_count = extra->in_use = live;
    return true;
}

static bool has_room_for(const twi_board_extra *extra, uint32_t more) {
    return (size_t)extra->entry_count + extra->reserved + more <= extra->entry_capacity / 4 * 3;
}

bool twi_board_reserve(tw_board *board, uint32_t count) {
    if (!count) return true;
    twi_board_extra *extra = twi_board_extend(board);
    if (!extra) return false;
    extra->reserved += count;
    if (has_room_for(extra, 0) || rebuild_entries(board)) return true;
    extra->reserved -= count;
    return false;
}

void twi_board_unreserve(tw_board *board, uint32_t count) {
    if (count) board->extra->reserved -= count;
}

void twi_board_put(tw_board *board, twi_string *key, tw_value value) {
    tw_key name = twi_string_key(key);
    uint32_t slot = twi_layout_find(board->layout, name);
    if (board->flags & TWI_BOARD_SCOPE && twi_layout_forwards(board->layout, &name)) {
        twi_drop_value(board, value);
    } else if (slot != TWI_NO_SLOT) {
        *twi_slot_type(board, slot) = value.type;
        board->slots[slot] = value.as;
    } else {
        twi_entry *entry =
            twi_probe_entries(board->extra->entries, board->extra->entry_capacity, name);
        board->extra->entry_count += !entry->key;
        board->extra->in_use++;
        *entry = (twi_entry){entry->key ? entry->key : twi_string_retain(key), value};
    }
}

static twi_entry *add_entry(tw_board *board, tw_key key) {
    twi_board_extra *extra = twi_board_extend(board);
    twi_string *name = extra ? twi_string_create(board->host, key.name, key.length) : NULL;
    if (!name) return NULL;
    if (!has_room_for(extra, 1) && !rebuild_entries(board)) {
        twi_string_release(name);
        return NULL;
    }
    twi_entry *entry =
        twi_probe_entries(extra->entries, extra->entry_capacity, twi_string_key(name));
    entry->key = name;
    extra->entry_count++;
    return entry;
}

TWI_INLINE tw_value own_value(const tw_board *board, tw_key key) {
    uint32_t slot = twi_layout_find(board->layout, key);
    if (slot != TWI_NO_SLOT) return twi_slot_value(board, slot);
    const twi_entry *entry = twi_find_entry(board, key);
    return entry ? entry->value : (tw_value){.type = TW_NIL};
}

tw_board *twi_board_resolve(const tw_board *board, tw_key *key) {
    while (board->flags & TWI_BOARD_SCOPE && twi_layout_forwards(board->layout, key)) {
        board = board->parent;
    }
    return (tw_board *)board;
}

tw_board *twi_board_base(const tw_board *board) {
    while (board->flags & TWI_BOARD_SCOPE) board = board->parent;
    return (tw_board *)board;
}

tw_key twi_board_outer_key(const tw_board *board, tw_key key) {
    for (; board->flags & TWI_BOARD_SCOPE; board = board->parent) {
        bool inherits = board->layout->unmapped == TW_UNMAPPED_INHERIT;
        if (!twi_layout_forwards(board->layout, &key) && !inherits) break;
    }
    return key;
}

tw_board *tw_board_parent(const tw_board *board) {
    bool hides_outer =
        board->flags & TWI_BOARD_SCOPE && board->layout->unmapped != TW_UNMAPPED_INHERIT;
    return hides_outer ? twi_board_base(board)->parent : board->parent;
}

TWI_NOINLINE static tw_value look_further(const tw_board *board, tw_key key) {
    for (; board; board = tw_board_parent(board)) {
        board = twi_board_resolve(board, &key);
        tw_value value = own_value(board, key);
        if (value.type != TW_NIL) return value;
    }
    return tw_nil();
}

tw_value tw_board_get(const tw_board *board, tw_key key) {
    if (!board || board->flags & TWI_BOARD_SCOPE) return look_further(board, key);
    tw_value value = own_value(board, key);
    return value.type != TW_NIL ? value : look_further(board->parent, key);
}

/* Follows a change of `key` from `before` to `now`. `wakes` if the owner's tree reads the key. */
static tw_result finish_write(tw_board *board, twi_string *key, tw_value before, tw_value now,
                              bool wakes, tw_error *error) {
    tw_agent *owner = twi_board_owner(board);
    if (owner) twi_owner_hear_write(owner, key, now, wakes);
    /* The old value goes first, for a watcher may let go of the board. */
    twi_drop_value(board, before);
    return board->extra ? twi_board_announce(board, key, error) : TW_OK;
}

tw_result twi_board_set_slot(tw_board *board, uint32_t slot, tw_value value, tw_error *error) {
    if (twi_same(twi_slot_value(board, slot), value)) return TW_OK;
    if (TWI_UNLIKELY(board->layout->slots[slot].refuses >> value.type & 1)) {
        return twi_refuse_value(board->layout, slot, value, error);
    }
    if (!twi_hold_value(board, &value)) return twi_no_memory(error);
    tw_value before = twi_slot_value(board, slot);
    *twi_slot_type(board, slot) = value.type;
    board->slots[slot] = value.as;
    const twi_slot *place = &board->layout->slots[slot];
    return finish_write(board, place->key, before, value, place->read, error);
}

tw_result tw_board_set(tw_board *board, tw_key key, tw_value value, tw_error *error) {
    if (value.type > TW_OBJECT) {
        return twi_fail(error, TW_INVALID, "the value for '%.*s' has no type; make it with %s",
                        (int)key.length, key.name, "tw_integer, tw_string or the like");
    }
    board = twi_board_resolve(board, &key);
    uint32_t slot = twi_layout_find(board->layout, key);
    if (slot != TWI_NO_SLOT) return twi_board_set_slot(board, slot, value, error);

    twi_entry *entry = twi_find_entry(board, key);
    if (TWI_UNLIKELY(board->layout && board->layout->closed)) {
        /* A key that a reload or a restore has left behind may still be cleared. */
        bool clears = entry && entry->value.type != TW_NIL && value.type == TW_NIL;
        if (!clears) return twi_refuse_key(board->layout, key, "cannot write", error);
    }
    if (twi_same(entry ? entry->value : tw_nil(), value)) return TW_OK;
    if (value.type == TW_NIL && twi_is_mostly_unused(board->extra) && rebuild_entries(board)) {
        entry = twi_find_entry(board, key);
    }
    if (!twi_hold_value(board, &value)) return twi_no_memory(error);
    /* The host's retain may have run code that moved the table. */
    if (value.type == TW_OBJECT) entry = twi_find_entry(board, key);
    if (!entry) entry = add_entry(board, key);
    if (!entry) {
        twi_drop_value(board, value);
        return twi_no_memory(error);
    }
    tw_value before = entry->value;
    twi_store_in_entry(board->extra, entry, value);
    return finish_write(board, entry->key, before, value, false, error);
}

bool tw_board_next(const tw_board *board, size_t *cursor, tw_key *key, tw_value *value) {
    size_t slots = board->layout ? board->layout->count : 0;
    size_t end = slots + (board->extra ? board->extra->entry_capacity : 0);
    while (*cursor < end) {
        size_t at = (*cursor)++;
        twi_entry entry;
        if (at < slots) {
            const twi_slot *slot = &board->layout->slots[at];
            entry.key = slot->key;
            entry.value = slot->outer ? tw_board_get(board->parent, twi_string_key(slot->outer))
                                      : twi_slot_value(board, (uint32_t)at);
        } else {
            entry = board->extra->entries[at - slots];
        }
        if (entry.value.type == TW_NIL) continue;
        *key = twi_string_key(entry.key);
        *value = entry.value;
        return true;
    }
    return false;
}
