/* A quick load makes the world's agents those of the save: the game spawns the ones that are
 * missing, and the others go. */
#include "save/image.h"
#include "world/world.h"

static tw_result refuse_spawn(const twi_image *image, uint32_t index, const char *cause,
                              tw_error *error) {
    twi_fail(error, TW_INVALID, "%s", "cannot spawn ");
    twi_append_saved_agent(error, image, index);
    twi_append(error, " of the save: %s", cause);
    return TW_INVALID;
}

/* `users` has, by saved board, a live agent that stands for one that used it. */
static tw_result spawn_missing_agent(twi_image *image, tw_world *world, uint32_t index,
                                     tw_agent **users, tw_error *error) {
    twi_saved_agent *saved = &image->agents[index];
    tw_missing_agent missing = {.name = saved->name ? saved->name->bytes : NULL, .index = index};
    if (saved->board == image->board) {
        missing.board = world->board;
    } else if (users[saved->board]) {
        missing.sharer = users[saved->board];
        missing.board = missing.sharer->board;
    }
    uint32_t newest = world->member_count;
    tw_error cause;
    twi_fail(&cause, TW_INVALID, "%s", "the game refused");
    tw_agent *agent = image->quick->spawn(image->quick->data, world, &missing, &cause);
    cause.message[sizeof cause.message - 1] = '\0';
    if (!agent) return refuse_spawn(image, index, cause.message, error);
    if (agent->world != world || agent->member < newest) {
        return refuse_spawn(image, index, "give an agent that was just spawned in this world",
                            error);
    }
    agent->busy = saved->spawned = true;
    saved->live = users[saved->board] = agent;
    return TW_OK;
}

tw_result twi_spawn_missing(twi_image *image, tw_world *world, tw_error *error) {
    tw_agent **users = twi_arena_take(&image->arena, image->board_count, sizeof(tw_agent *));
    if (!users) return twi_no_memory(error);
    for (uint32_t i = 0; i < image->agent_count; i++) {
        if (image->agents[i].live) users[image->agents[i].board] = image->agents[i].live;
    }
    tw_result result = TW_OK;
    for (uint32_t i = 0; result == TW_OK && i < image->agent_count; i++) {
        if (!image->agents[i].live) result = spawn_missing_agent(image, world, i, users, error);
    }
    return result;
}

void twi_take_saved_order(tw_world *world, const twi_image *image) {
    for (uint32_t i = 0; i < world->member_count; i++) twi_unmark(world, i);
    if (world->awake) memset(world->awake, 0, world->awake_capacity * sizeof *world->awake);
    world->alarm_count = 0;
    /* A log is found by its agent's place. */
    for (uint32_t i = 0; i < image->agent_count; i++) twi_log_end(image->agents[i].live);
    world->member_count = image->agent_count;
    for (uint32_t i = 0; i < image->agent_count; i++) {
        tw_agent *agent = image->agents[i].live;
        agent->member = i;
        world->members[i] = (twi_member){agent, world->now.flicks, world->now.fraction, 0};
        if (tw_monitor_active(world)) twi_log_begin(agent);
    }
}
