/* The topics of a family of boards, by which a write finds its watchers. Nothing here can fail:
 * whatever lacks memory for a topic goes under `any_key`, and is asked to look more often. */
#include "board/family.h"

static twi_topic **bucket_of(const twi_board_family *family, uint32_t hash) {
    return &family->buckets[hash & (family->bucket_count - 1)];
}

twi_topic *twi_topic_find(const twi_board_family *family, uint32_t hash) {
    twi_topic *topic = family->topic_count ? *bucket_of(family, hash) : NULL;
    while (topic && topic->hash != hash) topic = topic->next_in_bucket;
    return topic;
}

static void put_in_bucket(twi_board_family *family, twi_topic *topic) {
    topic->next_in_bucket = *bucket_of(family, topic->hash);
    *bucket_of(family, topic->hash) = topic;
}

static void grow_buckets(const tw_host *host, twi_board_family *family) {
    twi_topic **old = family->buckets;
    uint32_t old_count = family->bucket_count, count = old_count ? old_count * 2 : 2;
    twi_topic **buckets = twi_alloc(host, count * sizeof(twi_topic *));
    if (!buckets) return;
    family->buckets = buckets;
    family->bucket_count = count;
    for (uint32_t at = 0; at < old_count; at++) {
        for (twi_topic *topic = old[at], *next; topic; topic = next) {
            next = topic->next_in_bucket;
            put_in_bucket(family, topic);
        }
    }
    twi_free(host, (void *)old, old_count * sizeof(twi_topic *));
}

static twi_topic *topic_for(tw_board *board, uint32_t hash) {
    twi_board_family *family = twi_family_of(board);
    twi_topic *topic = twi_topic_find(family, hash);
    if (topic) return topic;
    topic = twi_alloc(board->host, sizeof *topic);
    if (topic && family->topic_count == family->bucket_count) grow_buckets(board->host, family);
    if (!topic || !family->buckets) {
        twi_free(board->host, topic, sizeof *topic);
        return &family->any_key;
    }
    *topic = (twi_topic){.board = board, .hash = hash};
    put_in_bucket(family, topic);
    family->topic_count++;
    return topic;
}

static bool is_for_any_key(const twi_topic *topic) {
    return topic == &twi_family_of(topic->board)->any_key;
}

static bool is_unwatched(const twi_topic *topic) { return !topic->watchers && !topic->first_below; }

static void link_topic_upward(twi_topic *topic) {
    for (; !topic->above && topic->board->parent; topic = topic->above) {
        tw_board *parent = topic->board->parent;
        topic->above = is_for_any_key(topic) ? &twi_family_of(parent)->any_key
                                             : topic_for(parent, topic->hash);
        topic->previous = NULL;
        topic->next = topic->above->first_below;
        if (topic->next) topic->next->previous = topic;
        topic->above->first_below = topic;
    }
}

/* Returns the one that was above it, or NULL. */
static twi_topic *unlink_topic(twi_topic *topic) {
    twi_topic *above = topic->above;
    if (!above) return NULL;
    if (topic->next) topic->next->previous = topic->previous;
    *(topic->previous ? &topic->previous->next : &above->first_below) = topic->next;
    topic->above = NULL;
    return above;
}

twi_topic *twi_topic_open(tw_board *board, const tw_key *key) {
    twi_topic *topic = key ? topic_for(board, key->hash) : &twi_family_of(board)->any_key;
    link_topic_upward(topic);
    return topic;
}

static void free_topic(twi_topic *topic) {
    const tw_host *host = topic->board->host;
    twi_board_family *family = twi_family_of(topic->board);
    twi_topic **place = bucket_of(family, topic->hash);
    while (*place != topic) place = &(*place)->next_in_bucket;
    *place = topic->next_in_bucket;
    twi_free(host, topic, sizeof *topic);
    if (--family->topic_count) return;
    twi_free(host, (void *)family->buckets, family->bucket_count * sizeof(twi_topic *));
    family->buckets = NULL;
    family->bucket_count = 0;
}

void twi_topic_prune(twi_topic *topic) {
    while (topic && is_unwatched(topic)) {
        twi_topic *above = unlink_topic(topic);
        if (!is_for_any_key(topic)) free_topic(topic);
        topic = above;
    }
}

static void detach_topic(twi_topic *topic) { twi_topic_prune(unlink_topic(topic)); }

static void visit_topics(const tw_board *board, void (*visit)(twi_topic *)) {
    twi_board_family *family = twi_family_of(board);
    if (!is_unwatched(&family->any_key)) visit(&family->any_key);
    for (uint32_t at = 0; at < family->bucket_count; at++) {
        for (twi_topic *topic = family->buckets[at]; topic; topic = topic->next_in_bucket) {
            visit(topic);
        }
    }
}

void twi_topics_join(tw_board *board) { visit_topics(board, link_topic_upward); }
void twi_topics_leave(tw_board *board) { visit_topics(board, detach_topic); }
