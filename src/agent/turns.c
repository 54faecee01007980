/* When a world's member has its turns: intervals, early turns and pauses. */
#include "agent/roster.h"
#include "base/random.h"

void twi_set_turn_alarm(tw_agent *agent) {
    const twi_turns *turns = &agent->extra->turns;
    bool early = turns->early && turns->early < turns->due;
    twi_alarm_set(agent->world, agent->member, early ? turns->early : turns->due);
}

static void add_early_turn(twi_turns *turns, int64_t when) {
    if (when < 1) when = 1;
    if (!turns->early || when < turns->early) turns->early = when;
}

bool twi_interval_of(double seconds, int64_t *interval) {
    if (!(seconds >= 0) || twi_duration(seconds) == TWI_NEVER) return false;
    *interval = twi_duration(seconds);
    if (seconds > 0 && !*interval) *interval = 1;
    return true;
}

/* Steps of the golden ratio spread any number of agents evenly over the interval. */
void twi_begin_interval(tw_agent *agent, int64_t interval, uint64_t step) {
    twi_turns *turns = &agent->extra->turns;
    double phase = twi_unit(step * TWI_GOLDEN);
    agent->flags |= TWI_INTERVAL;
    turns->interval = interval;
    turns->due = twi_deadline(agent->world->now.flicks, (int64_t)(phase * (double)interval));
    twi_set_turn_alarm(agent);
}

/* An agent that is behind the world, and has no interval, has TWI_INTERVAL for its next turn alone.
 * That turn's dt makes up all the time since the last, none of which counts as slept through. */
static void await_making_up(tw_agent *agent) { twi_begin_interval(agent, 0, 0); }

void twi_change_interval(tw_agent *agent, int64_t interval) {
    tw_world *world = agent->world;
    twi_turns *turns = &agent->extra->turns;
    if (interval == turns->interval) return;
    if (!(agent->flags & TWI_INTERVAL)) {
        twi_world_catch_up(agent);
        twi_set_awake(world, agent->member, false);
    } else if (turns->changed) {
        /* Or an interval that changed in every frame could put its turn off for ever. */
        add_early_turn(turns, turns->due);
    }
    turns->changed = true;
    if (interval) {
        twi_begin_interval(agent, interval, ++world->spread);
    } else {
        await_making_up(agent);
    }
}

tw_result tw_agent_set_interval(tw_agent *agent, double seconds) {
    int64_t interval = 0;
    if (!agent->world || !twi_interval_of(seconds, &interval)) return TW_INVALID;
    if (!twi_agent_extend(agent)) return TW_NO_MEMORY;
    agent->extra->turns.chosen = true;
    twi_change_interval(agent, interval);
    return TW_OK;
}

double tw_agent_interval(const tw_agent *agent) {
    return agent->world && agent->extra ? (double)agent->extra->turns.interval / TWI_FLICKS : 0;
}

void tw_agent_wake(tw_agent *agent) {
    twi_agent_wake(agent);
    if (!agent->world || !(agent->flags & TWI_INTERVAL)) return;
    add_early_turn(&agent->extra->turns, agent->world->now.flicks);
    agent->extra->turns.woken_in = (uint16_t)agent->world->frames;
    twi_set_turn_alarm(agent);
}

void twi_end_interval_turn(tw_agent *agent) {
    tw_world *world = agent->world;
    twi_turns *turns = &agent->extra->turns;
    int64_t now = world->now.flicks;
    turns->changed = false;
    if (!turns->interval) {
        turns->early = 0;
        agent->flags &= ~TWI_INTERVAL;
        twi_set_awake(world, agent->member, true);
        return;
    }
    if (twi_reached(now, turns->early) && turns->woken_in != (uint16_t)world->frames) {
        turns->early = 0;
    }
    if (twi_reached(now, turns->due)) {
        /* One that was due as it was spawned takes its phase from its first turn, or its second
         * would come a frame early. */
        if (turns->due == world->before.flicks) turns->due = now;
        /* Turns that it was too late for are dropped, and it keeps its phase. */
        int64_t late = now + 1 - turns->due;
        turns->due = twi_deadline(now + 1, turns->interval - late % turns->interval);
    }
    twi_set_turn_alarm(agent);
    twi_set_awake(world, agent->member, false);
}

/* A member with an interval, or under a budget, may be behind the world when it is paused. That
 * time is owed to it, and goes into the dt of its first turn afterwards. */
static void pause_member(tw_agent *agent, twi_time behind) {
    if (twi_agent_extend(agent)) {
        agent->extra->turns.owed = behind.flicks;
        agent->extra->turns.owed_fraction = behind.fraction;
    } else {
        twi_agent_advance(agent, behind);
    }
}

static void resume_member(tw_agent *agent, twi_member *member) {
    twi_time owed = twi_time_owed(agent), last = twi_last_turn(member);
    if (!owed.flicks && !owed.fraction) return;
    twi_set_last_turn(member,
                      twi_time_before(last, owed) ? (twi_time){0} : twi_time_since(last, owed));
    agent->extra->turns.owed = agent->extra->turns.owed_fraction = 0;
    if (agent->flags & TWI_INTERVAL) return;
    twi_set_awake(agent->world, agent->member, false);
    await_making_up(agent);
}

void tw_agent_set_paused(tw_agent *agent, bool paused) {
    const tw_world *world = agent->world;
    if (world) twi_world_catch_up(agent);
    if (world && paused != tw_agent_paused(agent)) {
        twi_member *member = &world->members[agent->member];
        twi_time now = world->busy && agent->member >= world->reached ? world->before : world->now;
        if (twi_time_before(twi_last_turn(member), now)) {
            if (paused) pause_member(agent, twi_time_since(now, twi_last_turn(member)));
            twi_set_last_turn(member, now);
        }
        if (!paused) resume_member(agent, member);
    }
    agent->flags = (uint8_t)(paused ? agent->flags | TWI_PAUSED : agent->flags & ~TWI_PAUSED);
    if (world) twi_world_wake(agent);
}

bool tw_agent_paused(const tw_agent *agent) { return agent->flags & TWI_PAUSED; }
