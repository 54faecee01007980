/* Watchers. Each remembers the value that it last heard of, so it may be asked to look too often
 * and is still called only for a change. */
#include "board/family.h"

/* How often a watcher may set itself off from inside its own call. */
enum { MAX_WATCH_NESTING = 32 };

/* A long ring of watchers meets the host's limit on nesting before any of them meets its own. So
 * there is also a limit on the writes that come so deep in one cascade. */
enum { DEEP_WRITE = 16, MAX_DEEP_WRITES = 1000 };

typedef enum watcher_list { OF_BOARD, OF_TOPIC } watcher_list;

typedef struct watcher_link {
    tw_watcher *next, *previous;
} watcher_link;

struct tw_watcher {
    const tw_host *host;
    tw_board *board; /* NULL once it has stopped */
    twi_topic *topic;
    watcher_link links[2]; /* by watcher_list */
    tw_watcher *next_queued;
    tw_watch_fn fn;
    void *data;
    twi_string *key;
    tw_value heard;
    uint64_t serial;     /* the order of registration within a family of boards */
    uint32_t references; /* from the list, the handle and queues */
    uint16_t nesting;
    bool queued;
};

/* All the calls of watchers that follow from one write. Were the limit on nesting all, watchers
 * that set each other off would each reach it anew at every level of the others. So the first to
 * run away breaks the cascade, and from then on any that fails or sets off another is left out of
 * it. */
typedef struct twi_cascade {
    tw_watcher *left_out; /* they count as queued meanwhile */
    uint32_t depth, writes, deep_writes;
    bool broken;
} twi_cascade;

static void link_watcher(tw_watcher **first, tw_watcher *watcher, watcher_list list) {
    watcher->links[list] = (watcher_link){.next = *first};
    if (*first) (*first)->links[list].previous = watcher;
    *first = watcher;
}

static void unlink_watcher(tw_watcher **first, const tw_watcher *watcher, watcher_list list) {
    watcher_link link = watcher->links[list];
    if (link.next) link.next->links[list].previous = link.previous;
    *(link.previous ? &link.previous->links[list].next : first) = link.next;
}

void tw_watcher_release(tw_watcher *watcher) {
    if (!watcher || --watcher->references) return;
    twi_string_release(watcher->key);
    twi_free(watcher->host, watcher, sizeof *watcher);
}

static void stop_watcher(tw_watcher *watcher) {
    tw_board *board = watcher->board;
    if (!board) return;
    unlink_watcher(&board->extra->watchers, watcher, OF_BOARD);
    unlink_watcher(&watcher->topic->watchers, watcher, OF_TOPIC);
    twi_topic_prune(watcher->topic);
    watcher->board = NULL;
    twi_drop(watcher->host, (tw_owner){.board = board}, watcher->heard);
    tw_watcher_release(watcher);
}

void tw_watcher_cancel(tw_watcher *watcher) {
    if (!watcher) return;
    stop_watcher(watcher);
    tw_watcher_release(watcher); /* NOLINT(clang-analyzer-unix.Malloc): the handle's reference */
}

void twi_watchers_stop(tw_board *board) {
    tw_watcher *watcher = board->extra ? board->extra->watchers : NULL;
    for (tw_watcher *next; watcher; watcher = next) {
        next = watcher->links[OF_BOARD].next;
        stop_watcher(watcher);
    }
}

static uint64_t next_serial(tw_board *base) {
    uint64_t serial = twi_family_of(twi_top_board(base))->last_serial + 1;
    for (; base; base = base->parent) twi_family_of(base)->last_serial = serial;
    return serial;
}

/* The board that has the topics of this one's watchers. For a Scope it is the agent's own, so that
 * agents which share a board do not look at each other's Scopes. */
static tw_board *topics_board(const tw_board *board) {
    tw_agent *owner = board->flags & TWI_BOARD_SCOPE ? twi_board_owner(board) : NULL;
    return owner ? twi_own_board(owner) : twi_board_base(board);
}

/* A Scope that its agent has let go of is not told when those around it map their keys anew. */
static twi_topic *open_topic_of(const tw_watcher *watcher) {
    const tw_board *board = watcher->board;
    tw_key key = twi_board_outer_key(board, twi_string_key(watcher->key));
    bool abandoned = board->flags & TWI_BOARD_SCOPE && !twi_board_owner(board);
    return twi_topic_open(topics_board(board), abandoned ? NULL : &key);
}

tw_result tw_board_watch(tw_board *board, tw_key key, tw_watch_fn fn, void *data,
                         tw_watcher **handle) {
    if (!fn) return TW_INVALID;
    tw_board *base = topics_board(board);
    tw_watcher *watcher = twi_found_family(base) && twi_board_extend(board)
                              ? twi_alloc(board->host, sizeof *watcher)
                              : NULL;
    if (!watcher) return TW_NO_MEMORY;
    *watcher = (tw_watcher){.host = board->host, .fn = fn, .data = data, .references = 1};
    watcher->key = twi_string_create(board->host, key.name, key.length);
    watcher->heard = tw_board_get(board, key);
    if (!watcher->key || !twi_hold(board->host, (tw_owner){.board = board}, &watcher->heard)) {
        tw_watcher_release(watcher);
        return TW_NO_MEMORY;
    }
    watcher->board = board;
    watcher->serial = next_serial(base);
    watcher->topic = open_topic_of(watcher);
    link_watcher(&watcher->topic->watchers, watcher, OF_TOPIC);
    link_watcher(&board->extra->watchers, watcher, OF_BOARD);
    if (handle) {
        watcher->references++;
        *handle = watcher;
    }
    return TW_OK;
}

static void enqueue_watcher(tw_watcher *watcher, tw_watcher **queue) {
    if (watcher->queued) return;
    watcher->queued = true;
    watcher->references++;
    watcher->next_queued = *queue;
    *queue = watcher;
}

static void collect_own(const twi_topic *topic, tw_watcher **queue) {
    for (tw_watcher *each = topic->watchers; each; each = each->links[OF_TOPIC].next) {
        enqueue_watcher(each, queue);
    }
}

static void collect_topic(const twi_topic *topic, tw_watcher **queue) {
    collect_own(topic, queue);
    for (topic = topic->first_below; topic; topic = topic->next) collect_topic(topic, queue);
}

void twi_watchers_collect(const tw_board *board, const tw_key *key, tw_watcher **queue) {
    const twi_board_family *family = twi_family_of(board);
    if (!family) return;
    collect_topic(&family->any_key, queue);
    const twi_topic *topic = key ? twi_topic_find(family, key->hash) : NULL;
    if (topic) collect_topic(topic, queue);
    for (uint32_t at = 0; !key && at < family->bucket_count; at++) {
        for (topic = family->buckets[at]; topic; topic = topic->next_in_bucket) {
            collect_topic(topic, queue);
        }
    }
}

void twi_watchers_collect_scoped(const tw_board *scope, tw_key key, tw_watcher **queue) {
    const twi_board_family *family = twi_family_of(twi_board_base(scope));
    if (family) collect_own(&family->any_key, queue);
    family = twi_family_of(topics_board(scope));
    if (!family) return;
    collect_own(&family->any_key, queue);
    const twi_topic *topic = twi_topic_find(family, twi_board_outer_key(scope, key).hash);
    if (topic) collect_own(topic, queue);
}

void twi_watchers_rename(const tw_board *scope, tw_watcher **queue) {
    for (tw_watcher *each = scope->extra->watchers; each; each = each->links[OF_BOARD].next) {
        twi_topic *former = each->topic;
        each->topic = open_topic_of(each);
        unlink_watcher(&former->watchers, each, OF_TOPIC);
        link_watcher(&each->topic->watchers, each, OF_TOPIC);
        twi_topic_prune(former);
        enqueue_watcher(each, queue);
    }
}

static tw_watcher *sort_by_serial(tw_watcher *queue) {
    if (!queue || !queue->next_queued) return queue;
    tw_watcher *halves[2] = {NULL, NULL};
    for (unsigned side = 0; queue; side ^= 1) {
        tw_watcher *watcher = queue;
        queue = watcher->next_queued;
        watcher->next_queued = halves[side];
        halves[side] = watcher;
    }
    halves[0] = sort_by_serial(halves[0]);
    halves[1] = sort_by_serial(halves[1]);
    tw_watcher **tail = &queue;
    while (halves[0] && halves[1]) {
        tw_watcher **earlier = &halves[halves[1]->serial < halves[0]->serial];
        *tail = *earlier;
        tail = &(*earlier)->next_queued;
        *earlier = *tail;
    }
    *tail = halves[0] ? halves[0] : halves[1];
    return queue;
}

/* The caller keeps `board` alive. */
static tw_result tell_watcher(twi_cascade *cascade, tw_watcher *watcher, tw_board *board,
                              tw_error *error) {
    tw_value now = tw_board_get(board, twi_string_key(watcher->key));
    if (twi_same(now, watcher->heard)) return TW_OK;
    if (!cascade->broken && cascade->deep_writes > MAX_DEEP_WRITES) {
        cascade->broken = true;
        return twi_fail(error, TW_RAISED,
                        "a watcher of '%s' is one of many that keep setting each other off; make "
                        "one of them stop writing",
                        watcher->key->bytes);
    }
    if (watcher->nesting >= (cascade->broken ? 1 : MAX_WATCH_NESTING)) {
        cascade->broken = true;
        return twi_fail(error, TW_RAISED,
                        "a watcher of '%s' has set itself off %d times over; make it stop "
                        "writing that key",
                        watcher->key->bytes, MAX_WATCH_NESTING);
    }
    /* One hold is for the watcher's memory; the other outlasts whatever the call writes. */
    tw_owner owner = {.board = board};
    if (!twi_hold(watcher->host, owner, &now)) return twi_no_memory(error);
    tw_result result = TW_OK;
    if (twi_hold(watcher->host, owner, &now)) {
        tw_value before = now;
        if (watcher->board) {
            before = watcher->heard;
            watcher->heard = now;
            twi_fail(error, TW_RAISED, "%s", "a watcher failed");
            watcher->nesting++;
            if (!watcher->fn(watcher->data, board, now, before, error)) result = TW_RAISED;
            watcher->nesting--;
        }
        twi_drop(watcher->host, owner, before);
    } else {
        result = twi_no_memory(error);
    }
    twi_drop(watcher->host, owner, now);
    return result;
}

static tw_result call_in_order(twi_cascade *cascade, tw_watcher *queue, tw_error *error) {
    tw_result first = TW_OK;
    cascade->writes++;
    cascade->deep_writes += ++cascade->depth > DEEP_WRITE;
    queue = sort_by_serial(queue);
    while (queue) {
        tw_watcher *watcher = queue;
        queue = watcher->next_queued;
        watcher->queued = false;
        tw_board *board = watcher->board;
        tw_result result = TW_OK;
        tw_error fault;
        uint32_t writes = cascade->writes;
        if (board) {
            tw_board_retain(board);
            result = tell_watcher(cascade, watcher, board, &fault);
            tw_board_release(board);
        }
        if (result != TW_OK && first == TW_OK) {
            first = twi_fail(error, result, "%.*s", (int)sizeof fault.message - 1, fault.message);
        }
        if (cascade->broken && (result != TW_OK || cascade->writes != writes)) {
            enqueue_watcher(watcher, &cascade->left_out);
        }
        tw_watcher_release(watcher);
    }
    cascade->depth--;
    return first;
}

tw_result twi_watchers_call(tw_watcher *queue, tw_error *error) {
    const tw_watcher *live = queue;
    while (live && !live->board) live = live->next_queued;
    twi_cascade cascade = {0};
    if (!live) return call_in_order(&cascade, queue, error);
    tw_board *top = twi_top_board(live->board);
    twi_board_family *family = twi_family_of(top);
    if (family->cascade) return call_in_order(family->cascade, queue, error);

    tw_board_retain(top);
    family->cascade = &cascade;
    tw_result result = call_in_order(&cascade, queue, error);
    family->cascade = NULL;
    for (tw_watcher *watcher = cascade.left_out, *next; watcher; watcher = next) {
        next = watcher->next_queued;
        watcher->queued = false;
        tw_watcher_release(watcher);
    }
    tw_board_release(top);
    return result;
}
