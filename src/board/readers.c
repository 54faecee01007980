/* Waking the agents that read a key from a board which they share or inherit.
 *
 * A board lists its children from the newest to the oldest, and remembers for each key how far its
 * last write got. An agent that a write has woken needs no other until it has walked its tree
 * again, and is then listed anew. So a write looks only at the agents that were listed since that
 * key's last, and however often a key is written, a frame passes over them once. */
#include "board/family.h"

enum { SPARE_READ_KEYS = 1024, RECENT_LAYOUTS = 8 };

static tw_agent *reader_of(tw_board *child) {
    return child->flags & (TWI_BOARD_OWNED | TWI_BOARD_SHARER) ? (tw_agent *)(void *)child : NULL;
}

static void forget_read_keys(const tw_board *board) {
    twi_read_keys *reads = &twi_family_of(board)->reads;
    for (uint32_t at = 0; at < reads->capacity; at++) twi_string_release(reads->items[at].key);
    twi_free(board->host, reads->items, reads->capacity * sizeof *reads->items);
    *reads = (twi_read_keys){0};
}

static void unlink_child(tw_board *board) {
    if (board->older) board->older->newer = board->newer;
    *(board->newer ? &board->newer->older : &twi_family_of(board->parent)->newest) = board->older;
}

static void link_as_newest(tw_board *board) {
    twi_board_family *family = twi_family_of(board->parent);
    board->newer = NULL;
    board->older = family->newest;
    if (board->older) board->older->newer = board;
    family->newest = board;
}

/* For when the numbers have run out. Each key's next write then looks at everyone. */
static void restart_numbers(tw_board *board) {
    twi_board_family *family = twi_family_of(board);
    board->listed = 1;
    if (!family) return;
    family->last_listed = 1;
    forget_read_keys(board);
    for (tw_board *child = family->newest; child; child = child->older) restart_numbers(child);
}

void twi_board_list_anew(tw_board *board) {
    if (!board->parent) return;
    tw_board *top = twi_top_board(board);
    if (twi_family_of(top)->last_listed == UINT32_MAX) restart_numbers(top);
    uint32_t number = twi_family_of(top)->last_listed + 1;
    for (; board != top; board = board->parent) {
        unlink_child(board);
        link_as_newest(board);
        board->listed = twi_family_of(board->parent)->last_listed = number;
    }
}

void twi_readers_join(tw_board *board) {
    const twi_board_family *own = twi_family_of(board);
    twi_board_family *top = twi_family_of(twi_top_board(board));
    if (own && own->last_listed > top->last_listed) top->last_listed = own->last_listed;
    link_as_newest(board);
    twi_board_list_anew(board);
}

void twi_readers_leave(tw_board *board) {
    unlink_child(board);
    if (!twi_family_of(board->parent)->newest) forget_read_keys(board->parent);
}

/* The key's item, or the empty one where it would go. The table is never full. */
static twi_read_key *probe_read_keys(twi_read_key *items, uint32_t capacity, tw_key key) {
    uint32_t at = key.hash & (capacity - 1);
    while (items[at].key && !twi_string_is(items[at].key, key)) at = (at + 1) & (capacity - 1);
    return &items[at];
}

static twi_read_key *find_read_key(const twi_read_keys *reads, const twi_string *key) {
    if (!reads->count) return NULL;
    twi_read_key *item = probe_read_keys(reads->items, reads->capacity, twi_string_key(key));
    return item->key ? item : NULL;
}

static bool grow_read_keys(const tw_host *host, twi_read_keys *reads) {
    if (reads->capacity > INT32_MAX / 2 / sizeof *reads->items) return false;
    uint32_t capacity = reads->capacity ? reads->capacity * 2 : 8;
    twi_read_key *items = twi_alloc(host, capacity * sizeof *items);
    if (!items) return false;
    for (uint32_t at = 0; at < reads->capacity; at++) {
        twi_read_key item = reads->items[at];
        if (item.key) *probe_read_keys(items, capacity, twi_string_key(item.key)) = item;
    }
    twi_free(host, reads->items, reads->capacity * sizeof *items);
    reads->items = items;
    reads->capacity = capacity;
    return true;
}

/* NULL if out of memory. */
static twi_read_key *add_read_key(const tw_host *host, twi_read_keys *reads, twi_string *key) {
    twi_read_key *item = find_read_key(reads, key);
    if (item) return item;
    if (reads->count >= reads->capacity / 4 * 3 && !grow_read_keys(host, reads)) return NULL;
    item = probe_read_keys(reads->items, reads->capacity, twi_string_key(key));
    item->key = twi_string_retain(key);
    reads->count++;
    return item;
}

typedef struct key_survey {
    const tw_host *host;
    twi_read_keys *reads;
    const twi_layout *recent[RECENT_LAYOUTS]; /* a crowd has few trees */
    uint32_t layouts;
} key_survey;

static bool is_recent_layout(key_survey *self, const twi_layout *layout) {
    for (uint32_t i = 0; i < RECENT_LAYOUTS; i++) {
        if (self->recent[i] == layout) return true;
    }
    self->recent[self->layouts++ % RECENT_LAYOUTS] = layout;
    return false;
}

/* Under a Scope both names are noted, since a Scope of the inner tree may hide those around it. */
static bool note_layout(void *survey, const twi_layout *layout, const tw_board *scope) {
    key_survey *self = survey;
    if (!scope && is_recent_layout(self, layout)) return true;
    for (uint32_t slot = 0; slot < layout->count; slot++) {
        const twi_slot *place = &layout->slots[slot];
        if (!place->read) continue;
        if (!add_read_key(self->host, self->reads, place->key)) return false;
        if (!scope) continue;
        tw_key outer = twi_board_outer_key(scope, twi_string_key(place->key));
        if (!add_read_key(self->host, self->reads, twi_string_of(outer.name))) return false;
    }
    return true;
}

static bool note_new_readers(key_survey *self, const twi_board_family *family) {
    tw_board *child = family ? family->newest : NULL;
    for (; child && child->listed > self->reads->noted; child = child->older) {
        const tw_agent *agent = reader_of(child);
        if (agent && !twi_owner_each_layout(agent, note_layout, self)) return false;
        if (child->extra && !note_new_readers(self, child->extra->family)) return false;
    }
    return true;
}

/* False if out of memory. */
static bool update_read_keys(const tw_board *board, twi_board_family *family) {
    twi_read_keys *reads = &family->reads;
    if (reads->noted && reads->count > reads->most) forget_read_keys(board);
    if (reads->noted == family->last_listed) return true;
    key_survey survey = {.host = board->host, .reads = reads};
    if (!note_new_readers(&survey, family)) return false;
    if (!reads->noted) reads->most = reads->count * 2 + SPARE_READ_KEYS;
    reads->noted = family->last_listed;
    return true;
}

/* Calls nothing of the user's, so the lists stand still. */
static void wake_listed_after(const twi_board_family *family, uint32_t told, const tw_key *key) {
    tw_board *child = family ? family->newest : NULL;
    for (; child && child->listed > told; child = child->older) {
        tw_agent *agent = reader_of(child);
        if (agent) twi_owner_hear_change(agent, key);
        if (child->extra) wake_listed_after(child->extra->family, told, key);
    }
}

void twi_readers_wake(const tw_board *board, twi_string *key) {
    twi_board_family *family = twi_family_of(board);
    if (!family || !family->newest) return;
    if (!key) {
        wake_listed_after(family, 0, NULL);
        return;
    }
    twi_read_keys *reads = &family->reads;
    twi_read_key *item = NULL;
    if (update_read_keys(board, family)) {
        item = find_read_key(reads, key);
        if (!item) return;
    }
    tw_key name = twi_string_key(key);
    wake_listed_after(family, item ? item->told : 0, &name);
    if (item) item->told = family->last_listed;
}
