/* Does the part of a restore that may fail, where no one can see it. */
#include "board/owner.h"
#include "reload/matching.h"
#include "save/image.h"
#include "save/wire.h"
#include "walk/broadcast.h"

typedef struct preparer {
    twi_image *image;
    twi_map known; /* a live tree and a saved tree's number, to their place in `matchings` */
    twi_matching **matchings;
} preparer;

static bool prepare_saved_board(const twi_image *image, twi_saved_board *saved) {
    tw_board *board = saved->live;
    /* Until the restore ends, nothing can reload an owner that is busy. */
    const tw_agent *owner = twi_board_owner(board);
    const twi_layout *layout = owner && !owner->busy ? NULL : board->layout;
    uint32_t entries = 0;
    for (; saved->held < saved->count; saved->held++) {
        twi_saved_item *item = &saved->items[saved->held];
        item->value = twi_decoded_value(image, item->value);
        if (!twi_hold(board->host, (tw_owner){.board = board}, &item->value)) return false;
        entries += twi_layout_find(layout, twi_string_key(item->name)) == TWI_NO_SLOT;
    }
    if (!twi_board_reserve(board, entries)) return false;
    saved->reserved = entries;
    return true;
}

static void drop_prepared_board(twi_saved_board *saved) {
    tw_board *board = saved->live;
    if (!board) return;
    twi_board_unreserve(board, saved->reserved);
    for (uint32_t i = 0; i < saved->held; i++) {
        twi_drop(board->host, (tw_owner){.board = board}, saved->items[i].value);
    }
    tw_board_release(board);
}

static const twi_matching *matching_for(preparer *self, const tw_tree *tree, uint32_t saved) {
    uint32_t place = twi_map_get(&self->known, tree, saved);
    if (place != TWI_UNMAPPED) return self->matchings[place];
    twi_arena *arena = &self->image->arena;
    twi_matching *matching = twi_arena_take(arena, 1, sizeof *matching);
    place = (uint32_t)self->known.count;
    if (!matching || !twi_match_nodes(arena, &self->image->trees[saved].shape, tree, matching) ||
        !twi_map_add(&self->known, tree, saved, place)) {
        return NULL;
    }
    return self->matchings[place] = matching;
}

static bool fill_inner_scopes(const twi_image *image, const twi_matching *matching,
                              const twi_saved_state *saved, const twi_inner *inner) {
    const twi_saved_board *scope = saved->scopes;
    for (uint32_t node = 0; node < matching->old->size; node++) {
        if (!matching->old->forms[node].row->makes_scope) continue;
        uint32_t to = matching->links[node].to;
        for (uint32_t i = 0; to != TW_NO_NODE && i < scope->count; i++) {
            tw_board *board = inner->boards[inner->tree->nodes[to].detail->inner_scope];
            tw_value value = twi_decoded_value(image, scope->items[i].value);
            if (tw_board_set(board, twi_string_key(scope->items[i].name), value, NULL))
                return false;
        }
        scope++;
    }
    return true;
}

static bool move_and_hold(preparer *self, const twi_saved_agent *agent,
                          const twi_saved_state *saved, const twi_matching *matching,
                          uint8_t *state);

/* NULL if out of memory. */
static twi_inner *prepare_inner(preparer *self, const twi_saved_agent *agent,
                                const twi_saved_state *saved) {
    tw_tree *tree = self->image->trees[saved->tree].stand_in;
    const twi_matching *matching = matching_for(self, tree, saved->tree);
    if (!matching || !twi_agent_extend(agent->live)) return NULL;
    twi_inner *inner = twi_inner_create(agent->live, tree, tw_nil(), agent->live->board);
    if (!inner) return NULL;
    inner->stand_in = inner->may_be_old = true;
    twi_inner_measure(inner);
    if (move_and_hold(self, agent, saved, matching, inner->state) &&
        fill_inner_scopes(self->image, matching, saved, inner)) {
        return inner;
    }
    twi_inner_free(agent->live, inner);
    return NULL;
}

/* After a failure the values that are left become nil, so that all in the state are held. */
static bool move_and_hold(preparer *self, const twi_saved_agent *agent,
                          const twi_saved_state *saved, const twi_matching *matching,
                          uint8_t *state) {
    const tw_tree *tree = matching->tree;
    twi_move_statuses(matching, saved->bytes, state);
    twi_move_cells(matching, saved->bytes, state, agent->now.flicks);
    bool held = true;
    for (uint32_t index = 0; tree->holds_values && index < tree->size; index++) {
        const char *signature = tree->nodes[index].spec->cells;
        twi_cell *cells = twi_cells_at(state, tree->nodes[index].cell);
        for (size_t i = 0; signature[i]; i++) {
            if (signature[i] == TWI_CELL_INNER && cells[i].pointer) {
                cells[i].pointer = held ? prepare_inner(self, agent, cells[i].pointer) : NULL;
                held = cells[i].pointer != NULL;
            }
            if (!twi_is_value_cell(signature[i])) continue;
            tw_value value = twi_decoded_value(self->image, twi_cell_value(&cells[i]));
            memset(&cells[i], 0, 2 * sizeof *cells);
            held = held && twi_cell_store(agent->live, &cells[i], value) == TW_OK;
        }
    }
    return held;
}

static bool prepare_saved_scopes(const twi_image *image, const twi_matching *matching,
                                 twi_saved_agent *saved) {
    twi_saved_board *scope = saved->state.scopes;
    for (uint32_t node = 0;
         image->trees[saved->state.tree].scope_count && node < matching->old->size; node++) {
        if (!matching->old->forms[node].row->makes_scope) continue;
        uint32_t to = matching->links[node].to;
        if (to != TW_NO_NODE) {
            scope->live =
                twi_scope_board(saved->live, matching->tree->nodes[to].detail->inner_scope);
            tw_board_retain(scope->live);
            if (!prepare_saved_board(image, scope)) return false;
        }
        scope++;
    }
    return true;
}

static bool prepare_saved_agent(preparer *self, twi_saved_agent *saved) {
    twi_image *image = self->image;
    tw_agent *agent = saved->live;
    const tw_tree *tree = agent->tree;
    const twi_matching *matching = matching_for(self, tree, saved->state.tree);
    void *memory = twi_arena_take(&image->arena, twi_state_size(tree->cell_count, tree->size), 1);
    if (!matching || !memory) return false;
    saved->prepared = twi_state_in(memory, tree->cell_count);
    if (!move_and_hold(self, saved, &saved->state, matching, saved->prepared) ||
        !prepare_saved_scopes(image, matching, saved))
        return false;
    bool has_turns = saved->flags & (TWI_SAVED_DUE | TWI_SAVED_OWED | TWI_SAVED_CHOSEN);
    if ((has_turns || saved->untaken_count) && !twi_agent_extend(agent)) return false;
    for (uint32_t i = 0; i < saved->event_count; i++) {
        const twi_saved_item *event = &saved->events[i];
        if (!twi_agent_extend(agent) ||
            !twi_events_add(agent, &saved->queue, twi_string_key(event->name),
                            twi_decoded_value(image, event->value))) {
            return false;
        }
        saved->queue.items[i].stage = event->stage;
        saved->queue.items[i].broadcasts_before = event->broadcasts_before;
    }
    return true;
}

bool twi_image_prepare(twi_image *image) {
    preparer self = {image, {.host = image->arena.host}, NULL};
    self.matchings = twi_arena_take(&image->arena, (size_t)image->agent_count + image->tree_count,
                                    sizeof(twi_matching *));
    bool ready = self.matchings != NULL;
    for (uint32_t i = 0; ready && i < image->board_count; i++) {
        ready = prepare_saved_board(image, &image->boards[i]);
    }
    for (uint32_t i = 0; ready && i < image->agent_count; i++) {
        ready = prepare_saved_agent(&self, &image->agents[i]);
    }
    twi_map_free(&self.known);
    return ready;
}

void twi_image_drop_prepared(twi_image *image) {
    for (uint32_t i = 0; i < image->agent_count; i++) {
        twi_saved_agent *saved = &image->agents[i];
        if (!saved->live) continue;
        if (saved->prepared) twi_state_clear(saved->live, saved->live->tree, saved->prepared);
        twi_events_free(saved->live, &saved->queue);
        for (uint32_t scope = 0; scope < image->trees[saved->state.tree].scope_count; scope++) {
            drop_prepared_board(&saved->state.scopes[scope]);
        }
    }
    for (uint32_t i = 0; i < image->board_count; i++) drop_prepared_board(&image->boards[i]);
    for (uint32_t i = 0; image->broadcasts && i < image->event_count; i++) {
        twi_broadcast_release(image->broadcasts[i]);
    }
}
