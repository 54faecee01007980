/* Restores a world's waiting events, as one list that its agents share. */
#include "save/image.h"
#include "walk/broadcast.h"
#include "world/world.h"

bool twi_prepare_broadcasts(twi_image *image, tw_world *world) {
    if (!image->event_count) return true;
    if (!world->broadcaster) world->broadcaster = twi_broadcaster_create(world->board);
    image->broadcasts = twi_arena_take(&image->arena, image->event_count, sizeof(twi_broadcast *));
    if (!world->broadcaster || !image->broadcasts) return false;
    for (uint32_t i = 0; i < image->event_count; i++) {
        const twi_saved_item *event = &image->events[i];
        image->broadcasts[i] = twi_broadcast_create(world->broadcaster, twi_string_key(event->name),
                                                    twi_decoded_value(image, event->value));
        if (!image->broadcasts[i]) return false;
    }
    return true;
}

/* An agent that the save does not have, such as one that a stop hook spawned, must let go of the
 * list before the saved events join it. */
static bool detach_others(const tw_world *world) {
    bool kept = true;
    size_t cursor = 0;
    for (tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) {
        if (!agent->extra || twi_broadcasts_take(agent)) continue;
        twi_broadcasts_drop(agent);
        kept = false;
    }
    return kept;
}

bool twi_restore_broadcasts(const twi_image *image, const tw_world *world) {
    if (!image->event_count) return true;
    bool kept = detach_others(world);
    for (uint32_t i = 0; i < image->event_count; i++) twi_broadcast_append(image->broadcasts[i]);
    for (uint32_t i = 0; i < image->agent_count; i++) {
        const twi_saved_agent *saved = &image->agents[i];
        if (!saved->untaken_count) continue;
        twi_broadcast_deliver(saved->live,
                              image->broadcasts[image->event_count - saved->untaken_count]);
        saved->live->extra->untaken_count = saved->untaken_count;
    }
    return kept;
}
