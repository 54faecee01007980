/* Giving a board another layout. Its slots lie in its own block while they fit, and else in a
 * room apart. An agent's state follows its own board's slots, and moves with them. */
#include "agent/agent.h"

struct twi_room {
    size_t size; /* of `words`, in bytes */
    uint64_t words[];
};

static size_t slots_size_of(const twi_layout *layout) {
    return layout ? twi_slots_size(layout) : 0;
}

twi_room *twi_room_create(const tw_host *host, const twi_layout *layout, size_t tail) {
    size_t size = slots_size_of(layout) + tail;
    twi_room *room = twi_alloc(host, sizeof *room + size);
    if (room) room->size = size;
    return room;
}

void twi_room_free(const tw_host *host, twi_room *room) {
    if (room) twi_free(host, room, sizeof *room + room->size);
}

void *twi_room_tail(twi_room *room, const twi_layout *layout) {
    return (char *)room->words + slots_size_of(layout);
}

twi_room *twi_board_room(const tw_board *board) {
    if (!(board->flags & TWI_BOARD_APART)) return NULL;
    char *words = (char *)twi_slots_end(board) - slots_size_of(board->layout);
    return (twi_room *)(void *)(words - offsetof(twi_room, words));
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

void twi_board_move(tw_board *board, twi_layout *layout, twi_room *room) {
    const tw_board before = *board;
    board->layout = layout ? twi_layout_retain(layout) : NULL;
    place_slots(board, room->words);
    sift_entries(board);
    for (uint32_t slot = 0; before.layout && slot < before.layout->count; slot++) {
        tw_value value = twi_slot_value(&before, slot);
        if (value.type != TW_NIL) twi_board_put(board, before.layout->slots[slot].key, value);
    }
    twi_room_free(board->host, twi_board_room(&before));
    twi_layout_release(before.layout);

    bool in_agent = board->flags & TWI_BOARD_IN_AGENT;
    void *home = in_agent ? (void *)(twi_agent_around(board) + 1) : (void *)(board + 1);
    board->flags |= TWI_BOARD_APART;
    if (room->size > board->block_size - (in_agent ? sizeof(tw_agent) : sizeof *board)) return;
    place_slots(board, memcpy(home, room->words, room->size));
    board->flags &= ~TWI_BOARD_APART;
    twi_room_free(board->host, room);
}
