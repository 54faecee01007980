/* Stretches: members in a row whose ticks a binding takes in one go. To the engine a marked member
 * is like a sleeping one: it is not touched, and its clock catches up when that is needed. */
#include "agent/planned.h"
#include "world/world.h"

/* Long enough to repay entering the binding; short enough that its members are still in cache. */
enum { LONGEST_STRETCH = 512 };

/* Fewer members in a row are quicker one at a time, and a tracing compiler gives up on a loop that
 * seldom goes round. */
enum { SHORTEST_STRETCH = 8 };

static size_t marks_size(uint32_t count) {
    return ((size_t)count / 64 + 1) * sizeof(uint64_t) + count * sizeof(uint32_t);
}

void twi_world_drop_marks(tw_world *world) {
    for (uint32_t member = 0; member < world->mark_count; member++) twi_unmark(world, member);
    twi_free(world->host, world->joined, marks_size(world->mark_count));
    world->joined = NULL;
    world->marks = NULL;
    world->mark_count = 0;
}

uint32_t tw_world_renew_marks(tw_world *world, bool anyway) {
    if (!(world->wants_marks || anyway) || world->busy) return 0;
    world->wants_marks = false;
    uint32_t count = world->member_count;
    if (world->mark_count && world->mark_count < count) count += count / 4;
    twi_world_drop_marks(world);
    world->joined = twi_alloc(world->host, marks_size(count));
    if (!world->joined) return 0;
    world->marks = (uint32_t *)(world->joined + count / 64 + 1);
    return world->mark_count = count;
}

const uint32_t *tw_world_marks(const tw_world *world) { return world->marks; }

/* What the member's clock will read in this frame's turn. */
static int64_t clock_at_turn(const tw_world *world, const twi_member *member) {
    const tw_agent *agent = member->agent;
    twi_time lag = twi_time_since(world->now, twi_last_turn(member));
    return twi_time_add((twi_time){agent->now, agent->fraction}, lag).flicks;
}

static void set_mark(tw_world *world, tw_agent *agent, uint32_t mark, int64_t now, int64_t wake) {
    world->marks[agent->member] = mark;
    agent->mode = TWI_PLANNED;
    /* One flick early, as the two clocks may have different fractions. */
    if (wake != TWI_NEVER) {
        twi_alarm_set(world, agent->member, twi_deadline(world->now.flicks, wake - now - 1));
    }
}

/* A write above spoils the marks of all who read the key. So that many writes do not each have the
 * members ahead marked anew, one that is spoilt twice in a frame takes that turn alone. */
static bool list_ahead_of_turn(tw_world *world, tw_agent *agent) {
    if (world->listed_in == world->frames && agent->member < world->listed_to) return false;
    world->listed_in = world->frames;
    world->listed_to = agent->member + 1U;
    return twi_list_again(agent);
}

static bool mark_member(tw_world *world, tw_plan *plan, tw_agent *agent) {
    if (agent == world->refused || agent->busy || agent->unusual) return false;
    if (agent->flags & ~(TWI_MONITORED | TWI_UNLISTED)) return false;
    int64_t now = clock_at_turn(world, &world->members[agent->member]), wake = TWI_NEVER;
    if (agent->mode == TWI_ASLEEP && !twi_reached(now, agent->wake)) return false;
    if (agent->flags & TWI_UNLISTED && !list_ahead_of_turn(world, agent)) return false;
    uint32_t mark =
        twi_plan_tries(plan) ? twi_plan_enter(plan, agent, TWI_NONE, now, &wake, false) : 0;
    if (!mark ||
        !plan->hooks->mark(plan->data, agent, agent->member, mark, twi_plan_state(plan, agent))) {
        world->refused = agent;
        return false;
    }
    set_mark(world, agent, mark, now, wake);
    return true;
}

static bool is_awake_with_tree(const tw_world *world, uint32_t index, const tw_tree *tree) {
    return twi_is_awake(world, index) && world->members[index].agent->tree == tree;
}

/* The first member from `index` on, and before `end`, that is not joined to the one before it. */
static uint32_t next_unjoined(const tw_world *world, uint32_t index, uint32_t end) {
    while (index < end) {
        uint64_t apart = ~world->joined[index / 64] >> index % 64;
        if (apart) {
            index += twi_lowest_bit(apart);
            break;
        }
        index = (index | 63) + 1;
    }
    return index < end ? index : end;
}

/* Whether a member lies among enough of its own tree, going by those after it or the one before. */
static bool has_company(const tw_world *world, uint32_t index, uint32_t end, const tw_plan *plan) {
    if (index && world->marks[index - 1] && world->members[index - 1].agent->tree == plan->tree) {
        return true;
    }
    uint32_t wanted = index + (plan->eager ? 2 : SHORTEST_STRETCH);
    if (wanted > end) return false;
    while (++index < wanted) {
        if (!is_awake_with_tree(world, index, plan->tree)) return false;
        if (world->marks[index]) return true;
    }
    return true;
}

/* Marks the members from `first` on for as long as it can, and returns the one after them. */
static uint32_t gather_stretch(tw_world *world, uint32_t first, uint32_t end) {
    tw_agent *agent = world->members[first].agent;
    const tw_tree *tree = agent->tree;
    tw_plan *plan = twi_plan_of(agent);
    if (!world->marks[first]) {
        if (!plan || !plan->covers || !has_company(world, first, end, plan) ||
            !mark_member(world, plan, agent))
            return first;
    }
    uint32_t index = first + 1;
    while ((index = next_unjoined(world, index, end)) < end) {
        if (!is_awake_with_tree(world, index, tree)) break;
        if (!world->marks[index] && !mark_member(world, plan, world->members[index].agent)) break;
        world->joined[index / 64] |= UINT64_C(1) << index % 64;
    }
    return index;
}

twi_stretch_end twi_run_stretch(tw_world *world, twi_run *run, uint32_t first, uint32_t count) {
    if (count > world->mark_count) count = world->mark_count;
    uint32_t end = count - first > LONGEST_STRETCH ? first + LONGEST_STRETCH : count;
    end = gather_stretch(world, first, end);
    if (end == first) return (twi_stretch_end){.next = first};

    tw_agent *agent = world->members[first].agent;
    tw_plan *plan = twi_plan_of(agent);
    twi_stretch stretch = {{.world = world, .first = first, .last = end - 1}, plan, agent, false};
    run->call.agent = agent;
    run->call.actor = agent->actor;
    world->reached = first;
    world->stretch_hooks = plan->hooks;
    world->stretch_data = plan->data;
    bool ran = plan->hooks->run(plan->data, &run->call, &stretch.shown, tw_nil());
    world->stretch_hooks = NULL;
    if (!ran) return (twi_stretch_end){.next = first};

    uint32_t member = stretch.interrupted ? stretch.agent->member : stretch.shown.member;
    twi_plan_count_ticks(plan, (member < end ? member : end) - first);
    if (member >= end) return (twi_stretch_end){.next = end};
    if (!stretch.shown.position || !world->members[member].agent) {
        return (twi_stretch_end){.next = member};
    }
    tw_stretch_reach(&stretch.shown, member);
    twi_unmark(world, member);
    return (twi_stretch_end){member + 1, true, twi_take_back(run, &stretch)};
}

tw_agent *tw_stretch_reach(tw_stretch *shown, uint32_t member) {
    twi_stretch *stretch = (twi_stretch *)shown;
    tw_world *world = shown->world;
    if (world && !stretch->interrupted && member - shown->first <= shown->last - shown->first &&
        world->members[member].agent) {
        world->reached = member;
        twi_add_skipped_turns(&world->members[member], world->now);
        stretch->agent = world->members[member].agent;
    }
    return stretch->agent;
}

int32_t tw_stretch_ask(tw_stretch *shown, uint32_t member, uint32_t step) {
    const twi_stretch *stretch = (twi_stretch *)shown;
    if (stretch->interrupted) return -1;
    const twi_act *act = &stretch->plan->tables->steps[step].act;
    const tw_world *world = shown->world;
    tw_agent *agent = world ? world->members[member].agent : stretch->agent;
    if (act->type == TW_STEP_RANK) {
        if (world) twi_add_skipped_turns(&world->members[member], world->now);
        return twi_plan_ranks_the_same(stretch->plan, act, agent) ? TW_ANSWER_NO : -1;
    }
    int64_t wake = TWI_NEVER, now = agent->now;
    if (world && !act->operand) now = clock_at_turn(world, &world->members[member]);
    return twi_plan_answer(act, agent, now, &wake);
}

int32_t tw_stretch_finish(tw_stretch *shown, uint32_t member, uint32_t position) {
    const twi_stretch *stretch = (twi_stretch *)shown;
    tw_world *world = shown->world;
    tw_agent *agent = world->members[member].agent;
    if (stretch->interrupted || agent->unusual) return -1;
    twi_add_skipped_turns(&world->members[member], world->now);
    int64_t wake = TWI_NEVER;
    uint32_t mark = twi_plan_finish(stretch->plan, agent, position, &wake, false);
    if (mark) {
        set_mark(world, agent, mark, agent->now, wake);
    } else {
        twi_erase_mark(world, member);
    }
    return (int32_t)mark;
}
