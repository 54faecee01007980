/* Restoring. All that can fail comes before the first halt. From then to the end the agents count
 * as busy, so that whatever a stop hook asks of them waits until they have their new state. */
#include "agent/tick.h"
#include "reload/inner_trees.h"
#include "save/image.h"
#include "walk/broadcast.h"
#include "world/world.h"

typedef struct restorer {
    twi_image image;
    tw_world *world; /* NULL when one agent is restored */
    const tw_codec *codec;
    tw_result result;
    tw_error *error;
} restorer;

/* For the errors after which the restore goes on. */
static void keep_first_error(restorer *self, const tw_error *fault) {
    if (self->result != TW_OK) return;
    self->result = fault->code;
    if (self->error) *self->error = *fault;
}

static void report_agent_error(restorer *self, uint32_t member, const tw_error *fault) {
    if (self->world) {
        twi_world_report(self->world, member, fault, &self->result, self->error);
    } else {
        keep_first_error(self, fault);
    }
}

static tw_result decode_objects(restorer *self) {
    const tw_codec *codec = self->codec;
    for (uint32_t i = 0; i < self->image.object_count; i++) {
        twi_saved_object *object = &self->image.objects[i];
        if (!codec || !codec->decode) {
            return twi_fail(self->error, TW_INVALID,
                            "the save has values that a codec encoded; restore it with that codec");
        }
        tw_error cause;
        twi_fail(&cause, TW_INVALID, "%s", "the codec refused it");
        if (!codec->decode(codec->data, object->parts, object->count, &object->decoded, &cause) ||
            object->decoded.type > TW_OBJECT) {
            return twi_fail(self->error, TW_INVALID, "cannot restore a value: %.*s",
                            (int)sizeof cause.message - 1, cause.message);
        }
    }
    return TW_OK;
}

static void halt_everything(twi_run *run) { twi_halt(run, run->call.agent->tree->nodes, NULL); }

/* Does work that calls the callbacks of a busy agent. */
static void run_for(restorer *self, tw_agent *agent, void (*work)(twi_run *run)) {
    twi_run run;
    if (agent->world) twi_world_catch_up(agent);
    twi_run_init(&run, 0, 0);
    twi_run_begin(&run, agent);
    run.state = agent->state;
    work(&run);
    if (!(agent->unusual & TWI_FAILED)) return;
    agent->unusual &= ~TWI_FAILED;
    report_agent_error(self, agent->member, &run.error);
}

static void move_in_board(twi_saved_board *saved) {
    if (!saved->live) return;
    twi_board_empty(saved->live);
    twi_board_unreserve(saved->live, saved->reserved);
    for (uint32_t i = 0; i < saved->held; i++) {
        twi_board_put(saved->live, saved->items[i].name, saved->items[i].value);
    }
    saved->held = saved->reserved = 0;
}

static void move_in_agent(const twi_image *image, twi_saved_agent *saved) {
    tw_agent *agent = saved->live;
    const tw_tree *tree = agent->tree;
    twi_agent_clear(agent);
    memcpy(twi_cells_at(agent->state, tree->cell_count),
           twi_cells_at(saved->prepared, tree->cell_count),
           twi_state_size(tree->cell_count, tree->size));
    saved->prepared = NULL;
    for (uint32_t scope = 1; scope < tree->scope_count; scope++) {
        twi_board_empty(twi_scope_board(agent, scope));
    }
    for (uint32_t scope = 0; scope < image->trees[saved->state.tree].scope_count; scope++) {
        move_in_board(&saved->state.scopes[scope]);
    }
    if (agent->extra) {
        twi_broadcasts_drop(agent);
        twi_events unwanted = agent->extra->pending;
        agent->extra->pending = saved->queue;
        saved->queue = unwanted;
    }
    agent->flags &= ~TWI_HAS_EVENTS;
    agent->flags |= saved->event_count ? TWI_HAS_EVENTS : 0;
    agent->now = saved->now.flicks;
    agent->fraction = saved->now.fraction;
    agent->random = saved->random;
    twi_log_restart(agent);
    /* What a stop hook asked for was meant for the run that is now over. */
    if (!(agent->unusual & TWI_DESTROY))
        agent->unusual &= ~(TWI_HALT | TWI_HALT_GENTLY | TWI_RESET);
    /* The request that ends the restore clears this if no node has a mark. */
    agent->unusual |= TWI_WINDING_DOWN;
    if (tree->subtree_count) twi_trace_restart(agent);
    if (agent->world) twi_world_wake(agent);
}

static tw_board *saved_parent(const twi_image *image, const twi_saved_board *saved) {
    return saved->parent == TWI_NO_BOARD ? NULL : image->boards[saved->parent].live;
}

static bool changes_parent(const twi_image *image, const twi_saved_board *saved) {
    return tw_board_parent(saved->live) != saved_parent(image, saved);
}

static bool expect_children(twi_image *image) {
    for (uint32_t i = 0; i < image->board_count; i++) {
        const twi_saved_board *saved = &image->boards[i];
        if (saved->parent == TWI_NO_BOARD || !changes_parent(image, saved)) continue;
        if (!twi_board_expect_children(saved_parent(image, saved))) return false;
    }
    return true;
}

/* All leave before any joins, so no cycle forms on the way. This fails only if a stop hook has
 * changed a parent and memory runs out, or a chain that the save does not cover grows too long. */
static void restore_parents(restorer *self) {
    const twi_image *image = &self->image;
    for (int joining = 0; joining < 2; joining++) {
        for (uint32_t i = 0; i < image->board_count; i++) {
            const twi_saved_board *saved = &image->boards[i];
            tw_error fault;
            if (changes_parent(image, saved) &&
                twi_board_adopt(saved->live, joining ? saved_parent(image, saved) : NULL, &fault)) {
                keep_first_error(self, &fault);
            }
        }
    }
}

/* They are the ones that are not busy. Their stop hooks may spawn more, which go as well. */
static void destroy_unsaved_agents(restorer *self) {
    size_t cursor = 0;
    for (tw_agent *agent; (agent = tw_world_next(self->world, &cursor)) != NULL;) {
        if (agent->busy) continue;
        run_for(self, agent, halt_everything);
        agent->busy = false;
        tw_agent_discard(agent);
    }
}

/* Returns the watchers that may have something to hear. */
static tw_watcher *move_in(restorer *self) {
    twi_image *image = &self->image;
    for (uint32_t i = 0; i < image->agent_count; i++) {
        run_for(self, image->agents[i].live, halt_everything);
    }
    if (image->quick) {
        destroy_unsaved_agents(self);
        twi_take_saved_order(self->world, image);
    }
    if (self->world) {
        twi_restore_world_turns(self->world, image);
        restore_parents(self);
    } else {
        twi_restore_agent_turns(image);
    }
    for (uint32_t i = 0; i < image->agent_count; i++) move_in_agent(image, &image->agents[i]);
    if (self->world && !twi_restore_broadcasts(image, self->world) && self->result == TW_OK) {
        self->result = twi_no_memory(self->error);
    }
    tw_watcher *queue = NULL;
    for (uint32_t i = 0; i < image->board_count; i++) move_in_board(&image->boards[i]);
    for (uint32_t i = 0; i < image->board_count; i++) {
        if (image->boards[i].parent == TWI_NO_BOARD) twi_board_stir(image->boards[i].live, &queue);
    }
    return queue;
}

/* Ends the agents' being busy, and serves what was asked of them meanwhile. */
static void release_agents(restorer *self, bool restored) {
    for (uint32_t i = 0; i < self->image.agent_count; i++) {
        tw_agent *agent = self->image.agents[i].live;
        if (!agent) continue;
        if (!restored && self->image.agents[i].spawned) {
            agent->unusual |= TWI_HALT | TWI_DESTROY;
            self->world->spawned--;
        }
        uint32_t member = agent->member;
        tw_error fault;
        agent->busy = false;
        if (!restored && !(agent->unusual & TWI_REQUESTS)) continue;
        if (twi_request(agent, 0, &fault) != TW_OK) report_agent_error(self, member, &fault);
    }
}

/* The agents that are matched are busy. `result` says whether the restore is still on. */
static tw_result finish_restore(restorer *self) {
    twi_image *image = &self->image;
    if (self->result == TW_OK && !(twi_image_prepare(image) &&
                                   (!self->world || (twi_prepare_broadcasts(image, self->world) &&
                                                     expect_children(image))))) {
        self->result = twi_no_memory(self->error);
    }
    bool restored = self->result == TW_OK;
    tw_watcher *queue = restored ? move_in(self) : NULL;
    twi_image_drop_prepared(image);
    for (uint32_t i = 0; restored && i < image->agent_count; i++) {
        tw_agent *agent = image->agents[i].live;
        if (agent->tree->subtree_count) run_for(self, agent, twi_ask_subtrees_again);
    }
    release_agents(self, restored);
    if (self->world) self->world->busy = false;
    twi_image_free(image);
    tw_error fault;
    if (twi_watchers_call(queue, &fault) != TW_OK) {
        fault.code = TW_RAISED;
        keep_first_error(self, &fault);
    }
    return self->result;
}

static tw_result open_save(restorer *self, const tw_host *host, const void *bytes, size_t size) {
    tw_result result = twi_image_read(&self->image, host, bytes, size, self->error);
    if (result == TW_OK && self->image.of_world != (self->world != NULL)) {
        const char *subject = self->image.of_world ? "a world" : "an agent";
        result = twi_fail(self->error, TW_BAD_SAVE, "this is the save of %s; restore it into %s",
                          subject, subject);
    }
    if (result != TW_OK) twi_image_free(&self->image);
    return result;
}

tw_result tw_agent_restore(tw_agent *agent, const void *bytes, size_t size, const tw_codec *codec,
                           tw_error *error) {
    if (agent->busy) return twi_refuse_busy(error);
    restorer self = {.codec = codec, .error = error};
    tw_result result = open_save(&self, twi_agent_host(agent), bytes, size);
    if (result != TW_OK) return result;
    self.image.agents->live = agent;
    self.image.boards->live = agent->board;
    tw_board_retain(agent->board);
    agent->busy = true;
    self.result = decode_objects(&self);
    return finish_restore(&self);
}

static tw_result match_and_occupy(restorer *self) {
    twi_image *image = &self->image;
    tw_result result = twi_match_agents(image, self->world, self->error);
    for (uint32_t i = 0; i < image->agent_count; i++) {
        if (image->agents[i].live) image->agents[i].live->busy = true;
    }
    return result;
}

tw_result tw_world_quick_load(tw_world *world, const void *bytes, size_t size,
                              const tw_codec *codec, const tw_spawner *spawner, tw_error *error) {
    if (twi_world_check_idle(world, error) != TW_OK) return TW_BUSY;
    restorer self = {.world = world, .codec = codec, .error = error};
    tw_result result = open_save(&self, world->host, bytes, size);
    if (result != TW_OK) return result;
    twi_world_occupy(world);
    if (spawner && spawner->spawn) {
        /* The codec may be asked for the entities that the spawner makes. */
        self.image.quick = spawner;
        result = match_and_occupy(&self);
        if (result == TW_OK) result = twi_spawn_missing(&self.image, world, error);
        if (result == TW_OK) result = decode_objects(&self);
    } else {
        /* The codec may itself spawn the entities that it is asked for. */
        result = decode_objects(&self);
        if (result == TW_OK) result = match_and_occupy(&self);
    }
    self.result = result == TW_OK ? twi_match_boards(&self.image, world, codec, error) : result;
    return finish_restore(&self);
}

tw_result tw_world_restore(tw_world *world, const void *bytes, size_t size, const tw_codec *codec,
                           tw_error *error) {
    return tw_world_quick_load(world, bytes, size, codec, NULL, error);
}
