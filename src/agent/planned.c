/* One agent's planned tick, and what is the same for a stretch of a world's. */
#include "agent/planned.h"
#include "agent/tick.h"

void tw_stretch_interrupt(tw_stretch *shown, uint32_t position) {
    twi_stretch *stretch = (twi_stretch *)shown;
    if (stretch->interrupted) return;
    tw_agent *agent = stretch->agent;
    const tw_tree *tree = agent->tree;
    memcpy(stretch->plan->tables->saved_state, twi_cells_at(agent->state, tree->cell_count),
           twi_whole_state_size(tree));
    (void)twi_plan_follow(stretch->plan, agent, position, NULL);
    stretch->interrupted = agent->busy = true;
    twi_agent_wake(agent);
}

tw_status twi_take_back(twi_run *run, const twi_stretch *stretch) {
    tw_agent *agent = stretch->agent;
    const tw_tree *tree = agent->tree;
    if (stretch->interrupted) {
        memcpy(twi_cells_at(agent->state, tree->cell_count), stretch->plan->tables->saved_state,
               twi_whole_state_size(tree));
    }
    twi_run_begin(run, agent);
    return twi_end_walk(run, twi_plan_catch_up(run, stretch->plan, &stretch->shown));
}

/* A bookmark that depends on a deadline serves one tick, as no alarm will end it. */
static void keep_bookmark(tw_agent *agent, int64_t wake) {
    agent->mode = wake == TWI_NEVER ? TWI_PLANNED : TWI_WALK;
}

static bool find_bookmark(tw_plan *plan, tw_agent *agent) {
    tw_world *world = agent->world;
    if (world) {
        twi_unmark(world, agent->member);
        world->wants_marks |= plan->covers && agent->member >= world->mark_count &&
                              !(agent->flags & TWI_INTERVAL) && twi_world_is_whole(world);
        if (world->refused == agent) {
            world->refused = NULL;
            return false;
        }
    }
    if (!twi_may_follow_plan(agent) && !(twi_list_again(agent) && twi_may_follow_plan(agent)))
        return false;
    if (agent->mode == TWI_PLANNED) return true;
    bool steady = twi_is_steady(agent);
    /* Going straight to a leaf is quicker, but a world may yet have a stretch of such agents. */
    if (steady && (!world || plan->covers)) return false;
    int64_t wake = TWI_NEVER;
    if (!twi_plan_tries(plan) || !twi_plan_enter(plan, agent, TWI_NONE, agent->now, &wake, true)) {
        return false;
    }
    keep_bookmark(agent, wake);
    return true;
}

tw_status twi_tick_by_plan(twi_run *run, tw_agent *agent) {
    tw_plan *plan = twi_plan_of(agent);
    if (!find_bookmark(plan, agent)) return twi_tick_by_walk(run, agent);
    twi_stretch stretch = {{.mark = agent->bookmark.mark}, plan, agent, false};
    twi_run_begin(run, agent);
    if (!plan->hooks->run(plan->data, &run->call, &stretch.shown, twi_plan_state(plan, agent))) {
        return twi_tick_by_walk(run, agent);
    }
    if (!stretch.shown.member || stretch.interrupted || agent->unusual) {
        return twi_take_back(run, &stretch);
    }
    if (stretch.shown.position != agent->bookmark.mark || agent->mode != TWI_PLANNED) {
        int64_t wake = TWI_NEVER;
        if (twi_plan_finish(plan, agent, stretch.shown.position, &wake, true)) {
            keep_bookmark(agent, wake);
        }
    }
    twi_plan_count_ticks(plan, 1);
    agent->busy = false;
    return agent->state[0] & TWI_STATUS;
}
