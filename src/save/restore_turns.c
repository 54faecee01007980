/* The part of a restore that concerns time in a world: its clock, and its members' turns. */
#include "save/image.h"
#include "save/wire.h"
#include "world/world.h"

/* An interval that the game gives at each spawn is the game's to change, as the tree is. */
static bool takes_saved_interval(const twi_image *image, const twi_saved_agent *saved) {
    const tw_agent *agent = saved->live;
    if (!agent->extra || image->version < 2) return false;
    bool chosen = saved->flags & TWI_SAVED_CHOSEN || agent->extra->turns.chosen;
    if (!image->of_world) return chosen && saved->flags & TWI_SAVED_INTERVAL;
    return chosen || image->quick || !agent->extra->turns.interval;
}

void twi_restore_agent_turns(const twi_image *image) {
    const twi_saved_agent *saved = image->agents;
    tw_agent *agent = saved->live;
    tw_agent_set_paused(agent, saved->flags & TWI_SAVED_PAUSED);
    if (!agent->world || !takes_saved_interval(image, saved)) return;
    agent->extra->turns.chosen = saved->flags & TWI_SAVED_CHOSEN;
    twi_change_interval(agent, saved->interval);
}

/* Puts a member's last and next turns on the world's new clock. */
static void reschedule_member(tw_world *world, tw_agent *agent, twi_time lag) {
    twi_set_last_turn(&world->members[agent->member], twi_time_before(world->now, lag)
                                                          ? (twi_time){0}
                                                          : twi_time_since(world->now, lag));
    twi_set_awake(world, agent->member, !(agent->flags & TWI_INTERVAL));
    if (!(agent->flags & TWI_INTERVAL)) return;
    twi_turns *turns = &agent->extra->turns;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an agent with an interval has `extra` */
    int64_t latest = twi_deadline(world->now.flicks + 1, turns->interval);
    if (turns->due > latest) turns->due = latest;
    turns->woken_in = (uint16_t)world->frames;
    twi_set_turn_alarm(agent);
}

static int64_t as_far_ahead(int64_t when, twi_time former, twi_time now) {
    return twi_deadline(now.flicks, when > former.flicks ? when - former.flicks : 0);
}

/* Every member stays as far from its turns as it was. */
static void set_world_clock(tw_world *world, const twi_image *image) {
    twi_time former = world->now;
    for (uint32_t member = 0; member < world->member_count; member++) {
        tw_agent *agent = world->members[member].agent;
        if (!agent) continue;
        world->now = former;
        twi_world_catch_up(agent);
        twi_time lag = twi_world_lag(agent);
        if (agent->flags & TWI_INTERVAL) {
            twi_turns *turns = &agent->extra->turns;
            turns->due = as_far_ahead(turns->due, former, image->now);
            if (turns->early) {
                turns->early = twi_deadline(as_far_ahead(turns->early, former, image->now), 1);
            }
        }
        world->now = image->now;
        reschedule_member(world, agent, lag);
    }
    world->now = world->before = image->now;
    world->settled = image->settled;
}

static void restore_member_turns(tw_world *world, const twi_image *image,
                                 const twi_saved_agent *saved) {
    tw_agent *agent = saved->live;
    bool has_interval = saved->flags & TWI_SAVED_DUE;
    agent->flags &= ~TWI_PAUSED;
    agent->flags |= saved->flags & TWI_SAVED_PAUSED ? TWI_PAUSED : 0;
    if (agent->extra) {
        twi_turns *turns = &agent->extra->turns;
        if (takes_saved_interval(image, saved)) {
            turns->interval = saved->interval;
            turns->chosen = saved->flags & TWI_SAVED_CHOSEN;
            agent->flags &= ~TWI_INTERVAL;
            agent->flags |= has_interval ? TWI_INTERVAL : 0;
        }
        if (has_interval) turns->due = saved->due;
        turns->changed = saved->flags & TWI_SAVED_CHANGED;
        turns->early = agent->flags & TWI_INTERVAL ? saved->early : 0;
        turns->owed = saved->owed.flicks;
        turns->owed_fraction = saved->owed.fraction;
    }
    reschedule_member(world, agent, saved->lag);
}

void twi_restore_world_turns(tw_world *world, const twi_image *image) {
    world->frames = image->frames;
    set_world_clock(world, image);
    for (uint32_t i = 0; i < image->agent_count; i++) {
        restore_member_turns(world, image, &image->agents[i]);
    }
    bool in_mid_round = image->next_turn && image->next_turn < image->agent_count;
    world->next_turn = in_mid_round       ? image->agents[image->next_turn].live->member
                       : image->next_turn ? world->member_count
                                          : 0;
    world->seed = image->seed;
    world->spread = image->spread;
    /* Those that the save does not have must not share a seed with a later spawn. */
    world->spawned = image->spawned + (world->agent_count - image->agent_count);
}
