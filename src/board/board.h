/* A board keeps the keys of its layout in slots, and any others in a hash table. */
#ifndef TWI_BOARD_H
#define TWI_BOARD_H

#include "board/layout.h"

enum {
    TWI_BOARD_SHARER = 1, /* it begins the block of an agent that shares `parent`, and is unused */
    TWI_BOARD_OWNED = 2,  /* it begins the block of an agent that is alive and reads it */
    TWI_BOARD_SCOPE = 4,  /* `parent` is the board around it, and does not list it as a child */
    TWI_BOARD_APART = 8   /* its slots have outgrown its block, and lie in a twi_slot_block */
};

typedef struct twi_entry {
    twi_string *key; /* NULL where the table is empty */
    tw_value value;
} twi_entry;

typedef struct twi_board_family twi_board_family;

/* What most agents' boards do without. */
typedef struct twi_board_extra {
    twi_entry *entries;
    uint32_t entry_count, entry_capacity; /* the capacity is 0 or a power of two */
    uint32_t reserved;                    /* entries that a reload or restore will need */
    uint32_t in_use;                      /* entries that are not nil, or a few more */
    tw_watcher *watchers;
    tw_agent *scope_owner;
    twi_board_family *family; /* may be NULL */
} twi_board_extra;

struct tw_board {
    twi_layout *layout;
    tw_payload *slots; /* a slot's type is the byte that far before them */
    tw_board *parent;
    twi_board_extra *extra;
    const tw_host *host;
    uint32_t references;
    uint32_t listed; /* when it last became the newest of its parent's children */
    uint32_t block_size;
    uint32_t flags;
    tw_board *newer, *older; /* among those */
};

TWI_INLINE uint8_t *twi_slot_type(const tw_board *board, uint32_t slot) {
    return (uint8_t *)board->slots - 1 - slot;
}

TWI_INLINE tw_value twi_slot_value(const tw_board *board, uint32_t slot) {
    uint8_t type = *twi_slot_type(board, slot);
    if (type == TW_STRING) return twi_string_value(twi_string_of(board->slots[slot].string));
    return (tw_value){.type = type, .as = board->slots[slot]};
}

/* The bytes that a layout's slots need, a multiple of 8. */
size_t twi_slots_size(const twi_layout *layout);

/* Sets up a zeroed board with one reference. `layout` may be NULL; `slots` is memory for them. */
void twi_board_init(tw_board *board, const tw_host *host, twi_layout *layout, void *slots);

/* A Scope's board; NULL if out of memory. */
tw_board *twi_board_create_scope(tw_agent *owner, tw_board *outer, twi_layout *layout);

/* Made on first use; NULL if out of memory. */
twi_board_extra *twi_board_extend(tw_board *board);

/* Follows Scopes' mappings to the board that holds `key`, and renames it on the way. */
tw_board *twi_board_resolve(const tw_board *board, tw_key *key);

/* The board under all Scopes. */
tw_board *twi_board_base(const tw_board *board);
/* The name by which a key of this board is looked for once it has passed all Scopes. */
tw_key twi_board_outer_key(const tw_board *board, tw_key key);

/* As tw_board_set, for a slot of the board's layout. */
tw_result twi_board_set_slot(tw_board *board, uint32_t slot, tw_value value, tw_error *error);

/* Sets aside room for `count` keys that have no slot, whatever is written meanwhile. False if out
 * of memory. Give it back just before the keys are put. */
bool twi_board_reserve(tw_board *board, uint32_t count);
void twi_board_unreserve(tw_board *board, uint32_t count);

/* Stores a value that the board holds already under a key that has none, and tells no one. It
 * drops one that a Scope would hand on. A key without a slot uses room that was set aside. */
void twi_board_put(tw_board *board, twi_string *key, tw_value value);

/* Drops every value, and tells no one. */
void twi_board_empty(tw_board *board);

/* relayout.c */

typedef struct twi_slot_block twi_slot_block;

/* Zeroed slots for `layout`, which may be NULL, and `tail` bytes after them; or NULL. */
twi_slot_block *twi_slot_block_create(const tw_host *host, const twi_layout *layout, size_t tail);
void twi_slot_block_free(const tw_host *host, twi_slot_block *block);
void *twi_slot_block_tail(twi_slot_block *block, const twi_layout *layout);

/* The slot block that the board's slots lie in, or NULL. */
twi_slot_block *twi_board_slot_block(const tw_board *board);

static inline void *twi_slots_end(const tw_board *board) {
    return board->slots + (board->layout ? board->layout->count : 0);
}

/* Gives the board a layout and the slot block made for it, and moves its values. `header` is the
 * size of what begins the board's own block: the board, or the agent around it. */
void twi_board_relayout(tw_board *board, twi_layout *layout, twi_slot_block *block, size_t header);

/* family.c */

/* Takes the board off its parent's list, and returns the parent with the board's reference. */
tw_board *twi_board_leave_parent(tw_board *board);

/* The agent shares the board until its own is released. False if out of memory. */
bool twi_board_add_sharer(tw_board *board, tw_agent *agent);

/* Wakes the agents and calls the watchers that depend on a key which has just changed. */
tw_result twi_board_announce(tw_board *board, twi_string *key, tw_error *error);

/* Sees to it that the board can become a parent with no more memory. False if out of memory. */
bool twi_board_expect_children(tw_board *parent);

/* The two halves of tw_board_set_parent: the change, which tells no one; and waking the agents and
 * queueing the watchers that depend on any key of the board. */
tw_result twi_board_adopt(tw_board *board, tw_board *parent, tw_error *error);
void twi_board_stir(const tw_board *board, tw_watcher **queue);

/* readers.c */

/* For an agent's own board, when the agent is to hear again of the keys that it was woken for, or
 * has come to read others. */
void twi_board_list_anew(tw_board *board);

/* watch.c */

/* Adds to `queue` the watchers on or below the board that may be behind; `key` is NULL for any. */
void twi_watchers_collect(const tw_board *board, const tw_key *key, tw_watcher **queue);
/* The same after a write to a Scope's board, which only the Scopes on its base can see. */
void twi_watchers_collect_scoped(const tw_board *scope, tw_key key, tw_watcher **queue);
/* For a Scope whose keys may now go by other names outside. Adds its watchers to `queue`. */
void twi_watchers_rename(const tw_board *scope, tw_watcher **queue);
tw_result twi_watchers_call(tw_watcher *queue, tw_error *error);

/* Stops the watchers that were registered on this board. */
void twi_watchers_stop(tw_board *board);

#endif
