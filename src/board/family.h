/* What a board needs once it has children, sharers or watchers. A write to it must reach those that
 * care for the key, and cost nothing for the rest. */
#ifndef TWI_FAMILY_H
#define TWI_FAMILY_H

#include "board/owner.h"

/* The watchers of one key on a board, and the same key's topics on its children. So a write finds
 * its watchers without a look at any other board. */
typedef struct twi_topic {
    tw_board *board;
    tw_watcher *watchers;
    struct twi_topic *above, *first_below;
    struct twi_topic *next, *previous; /* among those below `above` */
    struct twi_topic *next_in_bucket;
    uint32_t hash;
} twi_topic;

typedef struct twi_read_key {
    twi_string *key; /* NULL where the table is empty */
    uint32_t told;   /* its readers that were listed up to this number have been woken */
} twi_read_key;

/* The keys that the agents below a board read. It is brought up to date by the board's writes. */
typedef struct twi_read_keys {
    twi_read_key *items;
    uint32_t count, capacity;
    uint32_t noted; /* it covers the agents that were listed up to this number */
    uint32_t most;  /* past this count it is made anew, to be rid of keys that no one reads now */
} twi_read_keys;

struct twi_board_family {
    tw_board *newest;     /* of its children and its sharers' own boards, by `listed` */
    uint32_t last_listed; /* the highest `listed` that has been given below */
    twi_read_keys reads;

    twi_topic **buckets;
    uint32_t topic_count, bucket_count;
    twi_topic any_key;           /* for abandoned Scopes, and for want of memory */
    uint64_t last_serial;        /* of any watcher here or below */
    struct twi_cascade *cascade; /* on the top board, while watchers are being called */
};

static inline twi_board_family *twi_family_of(const tw_board *board) {
    return board->extra ? board->extra->family : NULL;
}

static inline tw_board *twi_top_board(tw_board *board) {
    while (board->parent) board = board->parent;
    return board;
}

/* Made on first use; NULL if out of memory. */
twi_board_family *twi_found_family(tw_board *board);

/* readers.c */

/* Puts a board that has just been given its parent on that one's list, and takes it off. */
void twi_readers_join(tw_board *board);
void twi_readers_leave(tw_board *board);

/* Wakes the agents that read `key` from this board; with NULL, all that share or inherit it. */
void twi_readers_wake(const tw_board *board, twi_string *key);

/* topics.c. The boards have families, and none is a Scope's. */

/* The key's topic, linked to those above. Without memory for one, it is `any_key`. */
twi_topic *twi_topic_open(tw_board *board, const tw_key *key);
twi_topic *twi_topic_find(const twi_board_family *family, uint32_t hash);

/* Frees a topic that has no watcher at or below it, and so on upward. */
void twi_topic_prune(twi_topic *topic);

/* Links each of a board's topics to its parent's, and unlinks them. */
void twi_topics_join(tw_board *board);
void twi_topics_leave(tw_board *board);

#endif
