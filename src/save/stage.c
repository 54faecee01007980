/* Does the part of a restore that may fail, where no one can see it. */
#include "save/image.h"
#include "save/plan.h"

typedef struct stager {
    twi_image *image;
    twi_map known; /* a live tree and a saved tree's number, to their place in `plans` */
    twi_plan **plans;
} stager;

static tw_value decoded_value(const twi_image *image, tw_value value) {
    return value.type == TW_OBJECT ? image->objects[value.as.integer].decoded : value;
}

static bool stage_board(const twi_image *image, twi_saved_board *saved) {
    tw_board *board = saved->live;
    /* Until the restore ends, nothing can reload an owner that is busy. */
    const tw_agent *owner = twi_board_owner(board);
    const twi_layout *layout = owner && !owner->busy ? NULL : board->layout;
    uint32_t entries = 0;
    for (; saved->held < saved->count; saved->held++) {
        twi_saved_item *item = &saved->items[saved->held];
        item->value = decoded_value(image, item->value);
        if (!twi_hold(board->host, (tw_owner){.board = board}, &item->value)) return false;
        entries += twi_layout_find(layout, twi_string_key(item->name)) == TWI_NO_SLOT;
    }
    if (!twi_board_reserve(board, entries)) return false;
    saved->reserved = entries;
    return true;
}

static void unstage_board(twi_saved_board *saved) {
    tw_board *board = saved->live;
    if (!board) return;
    twi_board_unreserve(board, saved->reserved);
    for (uint32_t i = 0; i < saved->held; i++) {
        twi_drop(board->host, (tw_owner){.board = board}, saved->items[i].value);
    }
    tw_board_release(board);
}

static const twi_plan *plan_for(stager *self, const twi_saved_agent *saved) {
    const tw_tree *tree = saved->live->tree;
    uint32_t place = twi_map_get(&self->known, tree, saved->tree);
    if (place != TWI_UNMAPPED) return self->plans[place];
    twi_arena *arena = &self->image->arena;
    twi_plan *plan = twi_arena_take(arena, 1, sizeof *plan);
    place = (uint32_t)self->known.count;
    if (!plan || !twi_plan_make(arena, &self->image->trees[saved->tree].shape, tree, plan) ||
        !twi_map_add(&self->known, tree, saved->tree, place)) {
        return NULL;
    }
    return self->plans[place] = plan;
}

/* After a failure the values that are left become nil, so that all in the state are held. */
static bool hold_state(const twi_image *image, tw_agent *agent, uint8_t *state) {
    const tw_tree *tree = agent->tree;
    bool held = true;
    for (uint32_t index = 0; tree->holds_values && index < tree->size; index++) {
        const char *signature = twi_cells_of(tree->nodes[index].spec);
        twi_cell *cells = twi_cells_at(state, tree->nodes[index].cell);
        for (size_t i = 0; signature[i]; i++) {
            if (signature[i] != TWI_CELL_VALUE) continue;
            tw_value value = decoded_value(image, twi_cell_value(&cells[i]));
            memset(&cells[i], 0, 2 * sizeof *cells);
            held = held && twi_cell_store(agent, &cells[i], value) == TW_OK;
        }
    }
    return held;
}

static bool stage_scopes(const twi_image *image, const twi_plan *plan, twi_saved_agent *saved) {
    twi_saved_board *scope = saved->scopes;
    for (uint32_t node = 0; image->trees[saved->tree].scope_count && node < plan->old->size;
         node++) {
        if (plan->old->forms[node].kind != TW_SCOPE) continue;
        scope->live = tw_agent_scope(saved->live, plan->links[node].to);
        if (scope->live) {
            tw_board_retain(scope->live);
            if (!stage_board(image, scope)) return false;
        }
        scope++;
    }
    return true;
}

static bool stage_agent(stager *self, twi_saved_agent *saved) {
    twi_image *image = self->image;
    tw_agent *agent = saved->live;
    const tw_tree *tree = agent->tree;
    const twi_plan *plan = plan_for(self, saved);
    void *room = twi_arena_take(&image->arena, twi_state_size(tree->cell_count, tree->size), 1);
    if (!plan || !room) return false;
    saved->staged = twi_state_in(room, tree->cell_count);
    twi_carry_statuses(plan, saved->state, saved->staged);
    twi_carry_cells(plan, saved->state, saved->staged, saved->now.flicks);
    if (!hold_state(image, agent, saved->staged) || !stage_scopes(image, plan, saved)) return false;
    for (uint32_t i = 0; i < saved->event_count; i++) {
        const twi_saved_item *event = &saved->events[i];
        if (!twi_agent_extend(agent) ||
            !twi_events_add(agent, &saved->queue, twi_string_key(event->name),
                            decoded_value(image, event->value))) {
            return false;
        }
    }
    return true;
}

bool twi_image_stage(twi_image *image) {
    stager self = {image, {.host = image->arena.host}, NULL};
    self.plans = twi_arena_take(&image->arena, image->agent_count, sizeof(twi_plan *));
    bool ready = self.plans != NULL;
    for (uint32_t i = 0; ready && i < image->board_count; i++) {
        ready = stage_board(image, &image->boards[i]);
    }
    for (uint32_t i = 0; ready && i < image->agent_count; i++) {
        ready = stage_agent(&self, &image->agents[i]);
    }
    twi_map_free(&self.known);
    return ready;
}

void twi_image_unstage(twi_image *image) {
    for (uint32_t i = 0; i < image->agent_count; i++) {
        twi_saved_agent *saved = &image->agents[i];
        if (!saved->live) continue;
        if (saved->staged) twi_state_clear(saved->live, saved->staged);
        twi_events_free(saved->live, &saved->queue);
        for (uint32_t scope = 0; scope < image->trees[saved->tree].scope_count; scope++) {
            unstage_board(&saved->scopes[scope]);
        }
    }
    for (uint32_t i = 0; i < image->board_count; i++) unstage_board(&image->boards[i]);
}
