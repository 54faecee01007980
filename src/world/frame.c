/* One frame of a world. */
#include "agent/tick.h"
#include "world/world.h"

typedef struct world_frame {
    twi_run run;
    twi_time previous, step; /* the world's time before this frame, and what the frame added */
    double dt;
    uint32_t count; /* members spawned during the frame lie past this */
    tw_result result;
    tw_error *error;
} world_frame;

static void report_error(tw_world *world, world_frame *frame, tw_agent *agent) {
    const tw_error *error = &frame->run.error;
    if (error->code == TW_OK) return;
    if (world->on_error) {
        world->on_error(world->data, agent, error);
    } else if (frame->result == TW_OK) {
        frame->result = error->code;
        if (frame->error) *frame->error = *error;
    }
}

/* Leaves a member out of the frames until its deadline. */
static void put_to_sleep(tw_world *world, const tw_agent *agent) {
    int64_t now = world->now.flicks;
    if (agent->flags & TWI_PAUSED || agent->wake == TWI_NEVER) {
        twi_alarm_cancel(world, agent->member);
    } else {
        /* One flick early, as the two clocks may have different fractions. */
        twi_alarm_set(world, agent->member, twi_deadline(now, agent->wake - agent->now - 1));
    }
    twi_set_awake(world, agent->member, false);
}

TWI_NOINLINE static void end_unusual_turn(tw_world *world, world_frame *frame, uint32_t index,
                                          tw_status status) {
    if (status == TW_ERROR) report_error(world, frame, world->members[index].agent);
    tw_agent *agent = world->members[index].agent;
    if (!agent || agent->busy) return;
    if (agent->unusual & TWI_DESTROY) {
        tw_agent_discard(agent);
    } else if (agent->flags & TWI_INTERVAL) {
        twi_end_interval_turn(agent);
    } else if (agent->mode == TWI_ASLEEP || agent->flags & TWI_PAUSED) {
        put_to_sleep(world, agent);
    }
}

/* The turn of a member that is busy or paused, or whose last turn was not the last frame. */
TWI_NOINLINE static tw_status take_unusual_turn(tw_world *world, world_frame *frame,
                                                twi_member *member) {
    tw_agent *agent = member->agent;
    twi_run *run = &frame->run;
    if (agent->busy) {
        twi_refuse_busy(&run->error);
        return TW_ERROR;
    }
    twi_add_skipped_turns(member, world->settled);
    twi_time step = twi_time_since(world->now, twi_last_turn(member));
    bool one_frame = !twi_time_before(twi_last_turn(member), frame->previous);
    twi_set_last_turn(member, world->now);
    if (agent->flags & TWI_PAUSED) return TW_WAITING;

    twi_agent_advance(agent, step);
    run->call.dt = one_frame ? frame->dt : twi_seconds(step);
    run->step = step.flicks;
    tw_status status = twi_tick(run, agent);
    run->call.dt = frame->dt;
    run->step = frame->step.flicks;
    return status;
}

TWI_INLINE void take_turn(tw_world *world, world_frame *frame, uint32_t index) {
    twi_member *member = &world->members[index];
    tw_agent *agent = member->agent;
    tw_status status;
    if (TWI_UNLIKELY(member->last != frame->previous.flicks ||
                     member->last_fraction != frame->previous.fraction || agent->busy ||
                     agent->flags & TWI_PAUSED)) {
        status = take_unusual_turn(world, frame, member);
    } else {
        twi_set_last_turn(member, world->now);
        twi_agent_advance(agent, frame->step);
        status = twi_tick(&frame->run, agent);
    }
    if (TWI_UNLIKELY(status == TW_ERROR || status == TW_WAITING || agent->mode == TWI_ASLEEP ||
                     agent->flags & TWI_INTERVAL)) {
        end_unusual_turn(world, frame, index, status);
    }
}

/* The first member from `index` on that is awake; `count` or more if there is none. */
TWI_INLINE uint32_t next_awake(const tw_world *world, uint32_t index, uint32_t count) {
    while (index < count) {
        uint64_t bits = world->awake[index / 64] >> index % 64;
        if (bits) return index + twi_lowest_bit(bits);
        index = (index | 63) + 1;
    }
    return index;
}

/* Returns the member whose turn is next, which is `index` if no stretch begins there. */
TWI_NOINLINE static uint32_t take_turns_in_stretch(tw_world *world, world_frame *frame,
                                                   uint32_t index) {
    twi_stretch_end end = twi_run_stretch(world, &frame->run, index, frame->count);
    if (end.walked) end_unusual_turn(world, frame, end.next - 1, end.status);
    return end.next;
}

static void tick_everyone(tw_world *world, world_frame *frame) {
    uint32_t count = frame->count;
    uint32_t markable = twi_world_is_whole(world) ? world->mark_count : 0;
    for (uint32_t index = 0; index < count; index++) {
        /* Asking about the very next one first keeps the loop from waiting on the search. */
        if (!twi_is_awake(world, index) && (index = next_awake(world, index, count)) >= count)
            break;
        world->reached = index;
        uint32_t next = index < markable ? take_turns_in_stretch(world, frame, index) : index;
        if (next == index) {
            take_turn(world, frame, index);
        } else {
            index = next - 1;
        }
    }
    world->settled = world->now;
    world->reached = world->next_turn = 0;
}

/* A sleeping agent takes its turn like any other, so that sleeping changes no one's dt. */
static void tick_within(tw_world *world, world_frame *frame, const tw_budget *budget) {
    double until = budget->max_seconds > 0 ? twi_wall_clock(world->host) + budget->max_seconds : 0;
    uint32_t ticked = 0;
    for (uint32_t looked = 0; looked < frame->count; looked++) {
        uint32_t index = world->next_turn < frame->count ? world->next_turn : 0;
        world->next_turn = index + 1;
        const tw_agent *agent = world->members[index].agent;
        if (!agent || (agent->flags & TWI_INTERVAL && !twi_is_awake(world, index))) continue;
        twi_set_awake(world, index, true);
        take_turn(world, frame, index);
        if (++ticked == budget->max_agents) break;
        if (budget->max_seconds > 0 && twi_wall_clock(world->host) >= until) break;
    }
}

tw_result tw_world_tick(tw_world *world, double dt, const tw_budget *budget, tw_error *error) {
    if (world->busy) {
        return twi_fail(error, TW_BUSY,
                        "the world is inside its own tick; tick it from the game's loop");
    }
    if (!twi_step_fits(world->now.flicks, dt)) return twi_refuse_step(dt, error);
    if (budget && !(budget->max_seconds >= 0)) {
        return twi_fail(error, TW_INVALID, "max_seconds is %g; give seconds, or 0 for no limit",
                        budget->max_seconds);
    }
    if (world->paused) return TW_OK;

    twi_world_compact(world);
    world_frame frame;
    frame.previous = world->before = world->now;
    frame.step = twi_time_of(dt);
    frame.dt = dt;
    frame.count = world->member_count;
    frame.result = TW_OK;
    frame.error = error;
    twi_run_init(&frame.run, dt, frame.step.flicks);

    world->now = twi_time_add(world->now, frame.step);
    world->frames++;
    world->busy = true;
    twi_alarms_ring(world);
    if (budget && (budget->max_agents || budget->max_seconds > 0)) {
        tick_within(world, &frame, budget);
    } else {
        tick_everyone(world, &frame);
    }
    world->busy = false;
    return frame.result;
}
