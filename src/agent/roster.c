#include "agent/roster.h"

void twi_add_skipped_turns(twi_member *member, twi_time turn) {
    tw_agent *agent = member->agent;
    if (agent->flags & TWI_INTERVAL || !twi_time_before(twi_last_turn(member), turn)) return;
    if (!(agent->flags & TWI_PAUSED)) {
        twi_agent_advance(agent, twi_time_since(turn, twi_last_turn(member)));
    }
    twi_set_last_turn(member, turn);
}

void twi_world_catch_up(tw_agent *agent) {
    const tw_world *world = agent->world;
    twi_add_skipped_turns(&world->members[agent->member],
                          agent->member < world->reached ? world->now : world->settled);
}

twi_time twi_world_lag(const tw_agent *agent) {
    const twi_member *member = &agent->world->members[agent->member];
    return twi_time_since(agent->world->now, (twi_time){member->last, member->last_fraction});
}

void twi_world_remove(tw_agent *agent) {
    tw_world *world = agent->world;
    twi_log_end(agent);
    twi_alarm_cancel(world, agent->member);
    twi_set_awake(world, agent->member, false);
    world->members[agent->member].agent = NULL;
    world->agent_count--;
    agent->world = NULL;
}

void twi_world_wake(tw_agent *agent) {
    if (!(agent->flags & TWI_INTERVAL)) twi_set_awake(agent->world, agent->member, true);
}

void twi_erase_mark(tw_world *world, uint32_t member) {
    world->marks[member] = 0;
    world->members[member].agent->mode = TWI_WALK;
    world->joined[member / 64] &= ~(UINT64_C(1) << member % 64);
    world->joined[(member + 1) / 64] &= ~(UINT64_C(1) << (member + 1) % 64);
}

void twi_drop_mark(tw_world *world, uint32_t member) {
    twi_erase_mark(world, member);
    const tw_plan_hooks *hooks = world->stretch_hooks;
    if (hooks && hooks->unmark) hooks->unmark(world->stretch_data, world, member);
}
