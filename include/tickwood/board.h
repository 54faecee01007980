/* Blackboards: typed values by key, with a chain of parents to fall back on. */
#ifndef TICKWOOD_BOARD_H
#define TICKWOOD_BOARD_H

#include "value.h"

typedef struct tw_watcher tw_watcher;

/* Hears of a change. It may write to any board, and cancel any watcher. To report a fault it
 * writes `error->message` and returns false; the other watchers still run. */
typedef bool (*tw_watch_fn)(void *data, tw_board *board, tw_value now, tw_value before,
                            tw_error *error);

/* Makes an empty board with one reference, the caller's. Fails with TW_NO_MEMORY. */
TW_API tw_result tw_board_create(const tw_host *host, tw_board **board);

/* Adds a reference. An agent holds one on its board, and a board holds one on its parent. */
TW_API void tw_board_retain(tw_board *board);

/* Drops a reference; the last frees the board and its watchers. NULL is allowed. */
TW_API void tw_board_release(tw_board *board);

/* The value here, else the nearest parent's, else nil. */
TW_API tw_value tw_board_get(const tw_board *board, tw_key key);

/* Writes here, never to a parent; nil uncovers the parent's value. Allocates only to copy a new
 * string, or for a new key that the board's tree does not mention. Fails with TW_NO_MEMORY. If a
 * watcher reports a fault the write stands, and the result is TW_RAISED. */
TW_API tw_result tw_board_set(tw_board *board, tw_key key, tw_value value, tw_error *error);

/* For bindings: the same write, if no watcher, trace or other board would hear of it, and there is
 * room for it; else false, with nothing changed. It calls neither `retain` nor `release`. So the
 * caller holds an object that it writes, and lets go of the one in `*displaced`, which may be NULL.
 * Without `displaced`, a write of an object or over one is refused. */
TW_API bool tw_board_swap(tw_board *board, const tw_key *key, tw_value value, void **displaced);
/* The same, and quicker, for a number. */
TW_API bool tw_board_swap_integer(tw_board *board, const tw_key *key, int64_t integer);
TW_API bool tw_board_swap_float(tw_board *board, const tw_key *key, double number);

/* For bindings: the type and the payload of what tw_board_get gives, a little sooner. */
TW_API tw_type tw_board_peek(const tw_board *board, const tw_key *key, tw_payload *payload);

/* Steps through the values held here, without those of parents, in no set order. Start with
 * `*cursor` at 0; false marks the end. A Scope's board includes its mapped keys. After a write
 * to the board, start again. */
TW_API bool tw_board_next(const tw_board *board, size_t *cursor, tw_key *key, tw_value *value);

/* The board that reads fall back on, borrowed; or NULL. */
TW_API tw_board *tw_board_parent(const tw_board *board);

/* Changes the parent; NULL removes it. Watchers hear of the values that this changes. Fails
 * with TW_INVALID for a cycle or a Scope's board, TW_LIMIT for a chain past TW_MAX_DEPTH,
 * TW_NO_MEMORY, or TW_RAISED as tw_board_set does. */
TW_API tw_result tw_board_set_parent(tw_board *board, tw_board *parent, tw_error *error);

/* Calls `fn` straight after each change to what tw_board_get gives for `key`, in the order of
 * registration. `watcher` may be NULL; if not, it gets a handle that the caller must pass to
 * tw_watcher_cancel or tw_watcher_release. Fails with TW_NO_MEMORY, or TW_INVALID without `fn`. */
TW_API tw_result tw_board_watch(tw_board *board, tw_key key, tw_watch_fn fn, void *data,
                                tw_watcher **watcher);

/* Stops the watcher, if it has not stopped with its board or agent, and frees the handle. */
TW_API void tw_watcher_cancel(tw_watcher *watcher);

/* Frees the handle and leaves the watcher running. */
TW_API void tw_watcher_release(tw_watcher *watcher);

#endif
