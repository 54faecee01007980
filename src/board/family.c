/* Parents, children and the agents that share a board, and how a change travels among them. */
#include "board/owner.h"

void twi_board_add_interest(tw_board *board, const twi_filter *keys) {
    for (; board; board = board->parent) {
        for (size_t i = 0; i < sizeof keys->words / sizeof *keys->words; i++) {
            board->extra->interest.words[i] |= keys->words[i];
        }
    }
}

bool twi_board_add_sharer(tw_board *board, tw_agent *agent, const twi_filter *reads) {
    twi_board_extra *extra = twi_board_extend(board);
    if (!extra || !twi_reserve(board->host, (void *)&extra->sharers, &extra->sharer_capacity,
                               extra->sharer_count + 1, sizeof(tw_agent *))) {
        return false;
    }
    /* A sharer's own board has no parent, so its place is free to mean this. */
    twi_own_board(agent)->place = extra->sharer_count;
    extra->sharers[extra->sharer_count++] = agent;
    twi_board_add_interest(board, reads);
    tw_board_retain(board);
    return true;
}

void twi_board_remove_sharer(tw_board *board, tw_agent *agent) {
    tw_agent *last = board->extra->sharers[--board->extra->sharer_count];
    board->extra->sharers[twi_own_board(agent)->place] = last;
    twi_own_board(last)->place = twi_own_board(agent)->place;
    tw_board_release(board);
}

tw_board *twi_board_leave_parent(tw_board *board) {
    tw_board *parent = board->parent;
    board->parent = NULL;
    if (!parent || board->flags & TWI_BOARD_SCOPE) return parent;
    tw_board *last = parent->extra->children[--parent->extra->child_count];
    parent->extra->children[board->place] = last;
    last->place = board->place;
    return parent;
}

/* Calls nothing of the user's, so the lists stand still. `key` is NULL for every key. */
static void spread_change(const tw_board *board, const tw_key *key, tw_watcher **queue) {
    const twi_board_extra *extra = board->extra;
    if (!extra || (key && !twi_filter_has(&extra->interest, key->hash))) return;
    twi_watchers_collect(board, key, queue);
    for (uint32_t i = 0; i < extra->sharer_count; i++)
        twi_owner_hear_change(extra->sharers[i], key);
    for (uint32_t i = 0; i < extra->child_count; i++) {
        tw_agent *owner = twi_board_owner(extra->children[i]);
        if (owner) twi_owner_hear_change(owner, key);
        spread_change(extra->children[i], key, queue);
    }
}

tw_result twi_board_announce(tw_board *board, tw_key key, tw_error *error) {
    tw_watcher *queue = NULL;
    if (board->flags & TWI_BOARD_SCOPE) {
        twi_watchers_collect(twi_board_base(board), &key, &queue);
    } else {
        spread_change(board, &key, &queue);
    }
    return queue ? twi_watchers_call(queue, error) : TW_OK;
}

static uint32_t family_height(const tw_board *board) {
    uint32_t below = 0;
    for (uint32_t i = 0; board->extra && i < board->extra->child_count; i++) {
        uint32_t height = family_height(board->extra->children[i]);
        if (height > below) below = height;
    }
    return below + 1;
}

bool twi_board_expect_children(tw_board *parent, uint32_t count) {
    twi_board_extra *extra = twi_board_extend(parent);
    return extra && twi_reserve(parent->host, (void *)&extra->children, &extra->child_capacity,
                                (size_t)extra->child_count + count, sizeof(tw_board *));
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
    return twi_board_expect_children(parent, 1) ? TW_OK : twi_no_memory(error);
}

static void join_parent(tw_board *board, tw_board *parent) {
    board->parent = parent;
    board->place = parent->extra->child_count;
    parent->extra->children[parent->extra->child_count++] = board;
    tw_board_retain(parent);
    if (board->layout) twi_board_add_interest(parent, &board->layout->reads);
    if (!board->extra) return;
    twi_board_add_interest(parent, &board->extra->interest);
    for (tw_board *above = parent; above; above = above->parent) {
        uint64_t *serial = &above->extra->last_serial;
        if (*serial < board->extra->last_serial) *serial = board->extra->last_serial;
    }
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
    spread_change(board, NULL, queue);
}

tw_result tw_board_set_parent(tw_board *board, tw_board *parent, tw_error *error) {
    bool changes = parent != board->parent;
    tw_result result = twi_board_adopt(board, parent, error);
    if (result != TW_OK || !changes) return result;
    tw_watcher *queue = NULL;
    twi_board_stir(board, &queue);
    return twi_watchers_call(queue, error);
}
