/* Parents, children and the agents that share a board, and how a change travels among them. */
#include "board/family.h"

twi_board_family *twi_found_family(tw_board *board) {
    twi_board_extra *extra = twi_board_extend(board);
    if (!extra) return NULL;
    if (!extra->family) {
        extra->family = twi_alloc(board->host, sizeof *extra->family);
        if (extra->family) extra->family->any_key.board = board;
    }
    return extra->family;
}

bool twi_board_expect_children(tw_board *parent) { return twi_found_family(parent) != NULL; }

static void join_parent(tw_board *board, tw_board *parent) {
    board->parent = parent;
    tw_board_retain(parent);
    twi_readers_join(board);
    const twi_board_family *family = twi_family_of(board);
    if (!family) return;
    twi_topics_join(board);
    for (tw_board *above = parent; above; above = above->parent) {
        uint64_t *serial = &twi_family_of(above)->last_serial;
        if (*serial < family->last_serial) *serial = family->last_serial;
    }
}

bool twi_board_add_sharer(tw_board *board, tw_agent *agent) {
    if (!twi_found_family(board)) return false;
    twi_own_board(agent)->flags |= TWI_BOARD_SHARER;
    join_parent(twi_own_board(agent), board);
    return true;
}

tw_board *twi_board_leave_parent(tw_board *board) {
    tw_board *parent = board->parent;
    if (parent && !(board->flags & TWI_BOARD_SCOPE)) {
        twi_readers_leave(board);
        if (twi_family_of(board)) twi_topics_leave(board);
    }
    board->parent = NULL;
    return parent;
}

tw_result twi_board_announce(tw_board *board, twi_string *key, tw_error *error) {
    tw_watcher *queue = NULL;
    tw_key name = twi_string_key(key);
    if (board->flags & TWI_BOARD_SCOPE) {
        twi_watchers_collect_scoped(board, name, &queue);
    } else if (board->extra->family) {
        twi_readers_wake(board, key);
        twi_watchers_collect(board, &name, &queue);
    }
    return queue ? twi_watchers_call(queue, error) : TW_OK;
}

static uint32_t family_height(const tw_board *board) {
    const twi_board_family *family = twi_family_of(board);
    uint32_t below = 0;
    for (const tw_board *child = family ? family->newest : NULL; child; child = child->older) {
        uint32_t height = child->flags & TWI_BOARD_SHARER ? 0 : family_height(child);
        if (height > below) below = height;
    }
    return below + 1;
}

static tw_result prepare_adoption(const tw_board *board, tw_board *parent, tw_error *error) {
    if (parent->flags & TWI_BOARD_SCOPE) {
        return twi_fail(error, TW_INVALID,
                        "a Scope's blackboard cannot be a parent; use the agent's blackboard");
    }
    uint32_t length = family_height(board);
    for (const tw_board *above = parent; above; above = above->parent, length++) {
        if (above != board) continue;
        return twi_fail(error, TW_INVALID,
                        "that parent would make a cycle; choose one that does not inherit from "
                        "this blackboard");
    }
    if (length > TW_MAX_DEPTH) {
        return twi_fail(error, TW_LIMIT, "a chain of blackboards may be %d long; use fewer parents",
                        TW_MAX_DEPTH);
    }
    return twi_board_expect_children(parent) ? TW_OK : twi_no_memory(error);
}

tw_result twi_board_adopt(tw_board *board, tw_board *parent, tw_error *error) {
    if (board->flags & TWI_BOARD_SCOPE) {
        return twi_fail(error, TW_INVALID,
                        "a Scope's blackboard cannot change its parent; change that of the "
                        "agent's blackboard");
    }
    if (parent == board->parent) return TW_OK;
    tw_result result = parent ? prepare_adoption(board, parent, error) : TW_OK;
    if (result != TW_OK) return result;

    tw_board *former = twi_board_leave_parent(board);
    if (parent) join_parent(board, parent);
    tw_board_release(former);
    return TW_OK;
}

void twi_board_stir(const tw_board *board, tw_watcher **queue) {
    tw_agent *owner = twi_board_owner(board);
    if (owner) twi_owner_hear_change(owner, NULL);
    twi_readers_wake(board, NULL);
    twi_watchers_collect(board, NULL, queue);
}

tw_result tw_board_set_parent(tw_board *board, tw_board *parent, tw_error *error) {
    bool changes = parent != board->parent;
    tw_result result = twi_board_adopt(board, parent, error);
    if (result != TW_OK || !changes) return result;
    tw_watcher *queue = NULL;
    twi_board_stir(board, &queue);
    return twi_watchers_call(queue, error);
}
