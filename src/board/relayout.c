/* Giving a board another layout. Its slots lie in its own block while they fit, and else in a
 * slot block of their own. An agent's state follows its own board's slots, and moves with them. */
#include "board/board.h"

struct twi_slot_block {
    size_t size; /* of `words`, in bytes */
    uint64_t words[];
};

static size_t slots_size_of(const twi_layout *layout) {
    return layout ? twi_slots_size(layout) : 0;
}

twi_slot_block *twi_slot_block_create(const tw_host *host, const twi_layout *layout, size_t tail) {
    size_t size = slots_size_of(layout) + tail;
    twi_slot_block *block = twi_alloc(host, sizeof *block + size);
    if (block) block->size = size;
    return block;
}

void twi_slot_block_free(const tw_host *host, twi_slot_block *block) {
    if (block) twi_free(host, block, sizeof *block + block->size);
}

void *twi_slot_block_tail(twi_slot_block *block, const twi_layout *layout) {
    return (char *)block->words + slots_size_of(layout);
}

twi_slot_block *twi_board_slot_block(const tw_board *board) {
    if (!(board->flags & TWI_BOARD_APART)) return NULL;
    char *words = (char *)twi_slots_end(board) - slots_size_of(board->layout);
    return (twi_slot_block *)(void *)(words - offsetof(twi_slot_block, words));
}

static void place_slots(tw_board *board, void *words) {
    size_t count = board->layout ? board->layout->count : 0;
    board->slots = (tw_payload *)words + slots_size_of(board->layout) / sizeof(tw_payload) - count;
}

/* Takes from the hash table what now has a slot, or is hidden by a Scope's new mapping. */
static void sift_entries(tw_board *board) {
    for (uint32_t at = 0; board->extra && at < board->extra->entry_capacity; at++) {
        twi_entry *entry = &board->extra->entries[at];
        if (entry->value.type == TW_NIL) continue;
        tw_key key = twi_string_key(entry->key);
        bool hidden = board->flags & TWI_BOARD_SCOPE && twi_layout_forwards(board->layout, &key);
        if (!hidden && twi_layout_find(board->layout, key) == TWI_NO_SLOT) continue;
        tw_value value = entry->value;
        entry->value = tw_nil();
        twi_board_put(board, entry->key, value);
    }
}

void twi_board_relayout(tw_board *board, twi_layout *layout, twi_slot_block *block, size_t header) {
    const tw_board before = *board;
    board->layout = layout ? twi_layout_retain(layout) : NULL;
    place_slots(board, block->words);
    sift_entries(board);
    for (uint32_t slot = 0; before.layout && slot < before.layout->count; slot++) {
        tw_value value = twi_slot_value(&before, slot);
        if (value.type != TW_NIL) twi_board_put(board, before.layout->slots[slot].key, value);
    }
    twi_slot_block_free(board->host, twi_board_slot_block(&before));
    twi_layout_release(before.layout);

    board->flags |= TWI_BOARD_APART;
    if (block->size > board->block_size - header) return;
    place_slots(board, memcpy((char *)board + header, block->words, block->size));
    board->flags &= ~TWI_BOARD_APART;
    twi_slot_block_free(board->host, block);
}
