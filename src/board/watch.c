/* Watchers. Each remembers the value that it last heard of, so it may be asked to look too often
 * and is still called only for a change. */
#include "board/board.h"

/* How often a watcher may set itself off from inside its own call. */
enum { MAX_WATCH_NESTING = 32 };

struct tw_watcher {
    const tw_host *host;
    tw_board *board;             /* NULL once it has stopped */
    tw_watcher *next, *previous; /* in the list of the board's base */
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

void tw_watcher_release(tw_watcher *watcher) {
    if (!watcher || --watcher->references) return;
    twi_string_release(watcher->key);
    twi_free(watcher->host, watcher, sizeof *watcher);
}

static void stop_watcher(tw_watcher *watcher) {
    tw_board *board = watcher->board;
    if (!board) return;
    if (watcher->next) watcher->next->previous = watcher->previous;
    *(watcher->previous ? &watcher->previous->next : &twi_board_base(board)->extra->watchers) =
        watcher->next;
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
    const twi_board_extra *extra = twi_board_base(board)->extra;
    tw_watcher *next = NULL;
    for (tw_watcher *watcher = extra ? extra->watchers : NULL; watcher; watcher = next) {
        next = watcher->next;
        if (watcher->board == board) stop_watcher(watcher);
    }
}

static uint64_t next_serial(tw_board *base) {
    const tw_board *top = base;
    while (top->parent) top = top->parent;
    uint64_t serial = top->extra->last_serial + 1;
    for (; base; base = base->parent) base->extra->last_serial = serial;
    return serial;
}

tw_result tw_board_watch(tw_board *board, tw_key key, tw_watch_fn fn, void *data,
                         tw_watcher **handle) {
    if (!fn) return TW_INVALID;
    tw_board *base = twi_board_base(board);
    tw_watcher *watcher = twi_board_extend(base) ? twi_alloc(board->host, sizeof *watcher) : NULL;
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
    watcher->next = base->extra->watchers;
    if (watcher->next) watcher->next->previous = watcher;
    base->extra->watchers = watcher;

    /* Under a Scope the key may go by any name. */
    twi_filter keys;
    memset(&keys, board == base ? 0 : 0xff, sizeof keys);
    twi_filter_add(&keys, key.hash);
    twi_board_add_interest(base, &keys);
    if (handle) {
        watcher->references++;
        *handle = watcher;
    }
    return TW_OK;
}

void twi_watchers_collect(const tw_board *board, const tw_key *key, tw_watcher **queue) {
    tw_watcher *watcher = board->extra ? board->extra->watchers : NULL;
    for (; watcher; watcher = watcher->next) {
        if (watcher->queued) continue;
        if (key && watcher->board == board && !twi_string_is(watcher->key, *key)) continue;
        watcher->queued = true;
        watcher->references++;
        watcher->next_queued = *queue;
        *queue = watcher;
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
static tw_result tell_watcher(tw_watcher *watcher, tw_board *board, tw_error *error) {
    tw_value now = tw_board_get(board, twi_string_key(watcher->key));
    if (twi_same(now, watcher->heard)) return TW_OK;
    if (watcher->nesting >= MAX_WATCH_NESTING) {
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

tw_result twi_watchers_call(tw_watcher *queue, tw_error *error) {
    tw_result first = TW_OK;
    queue = sort_by_serial(queue);
    while (queue) {
        tw_watcher *watcher = queue;
        queue = watcher->next_queued;
        watcher->queued = false;
        tw_board *board = watcher->board;
        if (board) {
            tw_error fault;
            tw_board_retain(board);
            tw_result result = tell_watcher(watcher, board, &fault);
            tw_board_release(board);
            if (result != TW_OK && first == TW_OK) {
                first =
                    twi_fail(error, result, "%.*s", (int)sizeof fault.message - 1, fault.message);
            }
        }
        tw_watcher_release(watcher);
    }
    return first;
}
