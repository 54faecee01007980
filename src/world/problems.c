/* A world's monitor: the problems that its agents' logs show, and who is in which leaf. */
#include "walk/monitor.h"
#include "world/world.h"

#include <stdlib.h>

enum { KINDS = TW_PROBLEM_DITHERING + 1 };

tw_monitor_def tw_monitor_def_default(void) {
    return (tw_monitor_def){.stuck = 30, .window = 5, .flips = 6};
}

bool tw_monitor_active(const tw_world *world) { return world->monitor.limits.flips > 0; }

void tw_monitor_stop(tw_world *world) {
    if (!tw_monitor_active(world)) return;
    size_t cursor = 0;
    for (tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) twi_log_end(agent);
    twi_monitor_free(&world->monitor);
}

tw_result tw_monitor_start(tw_world *world, const tw_monitor_def *def) {
    const tw_monitor_def defaults = tw_monitor_def_default();
    if (!def) def = &defaults;
    if (!(def->stuck > 0 && def->window > 0) || def->flips < 2 || def->flips > TW_MOST_FLIPS) {
        return TW_INVALID;
    }
    tw_monitor_stop(world);
    world->monitor.host = world->host;
    world->monitor.limits =
        (twi_monitor_limits){twi_duration(def->stuck), twi_duration(def->window), def->flips};
    size_t cursor = 0;
    for (tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) {
        twi_world_catch_up(agent);
        if (twi_log_begin(agent)) continue;
        tw_monitor_stop(world);
        return TW_NO_MEMORY;
    }
    return TW_OK;
}

static uint8_t status_byte_of(const tw_agent *agent, uint32_t node) {
    if (!agent->tree->subtree_count) return node < agent->tree->size ? agent->state[node] : 0;
    twi_place place = twi_locate(agent, node);
    return place.node ? place.state[place.node->index] : 0;
}

static double seconds_of(int64_t flicks) { return (double)flicks / TWI_FLICKS; }

static bool find_error(tw_agent *agent, tw_problem *problem) {
    const twi_trouble *trouble = twi_log_of(agent)->nodes[problem->node].trouble;
    if (!trouble || !trouble->errors) return false;
    problem->count = trouble->errors;
    problem->seconds = seconds_of(agent->now - trouble->last_error);
    problem->message = trouble->message ? trouble->message->bytes : "";
    return true;
}

static bool find_stuck(tw_agent *agent, tw_problem *problem) {
    int64_t started = twi_log_started(agent, problem->node);
    if (!twi_reached(agent->now, twi_deadline(started, twi_monitor_of(agent)->limits.stuck)) ||
        tw_agent_next_running(agent, problem->node) != problem->node) {
        return false;
    }
    twi_place place = twi_locate(agent, problem->node);
    const twi_kind *kind = place.node->spec->row;
    if (kind->rests && kind->rests(twi_cells_at(place.state, place.node->cell))) return false;
    problem->count = 1;
    problem->seconds = seconds_of(agent->now - started);
    return true;
}

/* The halts in the node's streak, if it is dithering; else 0. */
static uint32_t dithers(const tw_agent *agent, uint32_t node) {
    const twi_log *log = twi_log_of(agent);
    const twi_trouble *trouble = log->nodes[node].trouble;
    bool holds = trouble && trouble->dithered && trouble->last_halt == log->nodes[node].halted &&
                 agent->now - trouble->last_halt <= twi_monitor_of(agent)->limits.window &&
                 twi_streak_lasts(log->streaks[node], status_byte_of(agent, node));
    return holds ? trouble->halts : 0;
}

static bool find_dithering(tw_agent *agent, tw_problem *problem) {
    uint32_t node = problem->node, halts = dithers(agent, node);
    const tw_tree *outline = halts ? tw_agent_outline(agent) : NULL;
    if (!outline) return false;
    for (uint32_t below = node + 1; below < node + outline->nodes[node].size; below++) {
        if (dithers(agent, below) >= halts) return false;
    }
    const twi_trouble *trouble = twi_log_of(agent)->nodes[node].trouble;
    problem->count = halts;
    problem->seconds = seconds_of(trouble->last_halt - trouble->first_halt);
    return true;
}

bool tw_agent_next_problem(tw_agent *agent, uint32_t *cursor, tw_problem *problem) {
    static bool (*const finders[KINDS])(tw_agent *, tw_problem *) = {find_error, find_stuck,
                                                                     find_dithering};
    if (!(agent->flags & TWI_MONITORED)) return false;
    twi_world_catch_up(agent);
    twi_count_halts(twi_monitor_of(agent));
    const twi_log *log = twi_log_of(agent);
    for (uint32_t node = *cursor / KINDS, kind = *cursor % KINDS; node < log->size; node++) {
        bool is_quiet = !log->nodes[node].trouble && !twi_has_started(status_byte_of(agent, node));
        for (; !is_quiet && kind < KINDS; kind++) {
            *problem = (tw_problem){.agent = agent, .kind = (tw_problem_kind)kind, .node = node};
            if (!finders[kind](agent, problem)) continue;
            *cursor = node * KINDS + kind + 1;
            return true;
        }
        kind = 0;
    }
    return false;
}

static int worst_first(const void *left, const void *right) {
    const tw_problem *a = left, *b = right;
    if (a->kind != b->kind) return a->kind < b->kind ? -1 : 1;
    if (a->kind == TW_PROBLEM_STUCK && a->seconds != b->seconds) {
        return a->seconds > b->seconds ? -1 : 1;
    }
    if (a->count != b->count) return a->count > b->count ? -1 : 1;
    if (a->agent != b->agent) return a->agent->member < b->agent->member ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

/* Puts a problem in its place among the sorted ones, unless it is milder than all of them. */
static void displace_mildest(tw_problem *problems, size_t count, const tw_problem *problem) {
    size_t at = count;
    while (at > 0 && worst_first(problem, &problems[at - 1]) < 0) at--;
    if (at == count) return;
    memmove(&problems[at + 1], &problems[at], (count - at - 1) * sizeof *problems);
    problems[at] = *problem;
}

size_t tw_world_problems(const tw_world *world, tw_problem *problems, size_t capacity) {
    size_t count = 0, member = 0;
    for (tw_agent *agent; (agent = tw_world_next(world, &member)) != NULL;) {
        tw_problem problem;
        for (uint32_t cursor = 0; tw_agent_next_problem(agent, &cursor, &problem); count++) {
            if (count < capacity) problems[count] = problem;
            if (count + 1 == capacity) qsort(problems, capacity, sizeof problem, worst_first);
            if (count >= capacity) displace_mildest(problems, capacity, &problem);
        }
    }
    if (count > 0 && count < capacity) qsort(problems, count, sizeof *problems, worst_first);
    return count;
}

double tw_agent_running_for(tw_agent *agent, uint32_t node) {
    if (!(agent->flags & TWI_MONITORED) || !twi_has_started(status_byte_of(agent, node))) {
        return -1;
    }
    twi_world_catch_up(agent);
    return seconds_of(agent->now - twi_log_started(agent, node));
}

static void count_leaf(const tw_tree *tree, const tw_tree *origin, uint32_t index,
                       uint32_t *counts) {
    if (origin == tree) counts[index]++;
    for (uint32_t node = 0; tree->origins && node < tree->size; node++) {
        counts[node] += tree->origins[node].tree == origin && tree->origins[node].index == index;
    }
}

void tw_world_census(const tw_world *world, const tw_tree *tree, uint32_t *counts) {
    memset(counts, 0, tree->size * sizeof *counts);
    size_t cursor = 0;
    for (const tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) {
        if (agent->tree == tree && !tree->subtree_count) {
            for (uint32_t node = 0; node < tree->size; node++) {
                counts[node] += twi_has_started(agent->state[node]) && tree->nodes[node].size == 1;
            }
            continue;
        }
        if (!agent->tree->subtree_count && !tree->origins) continue;
        for (uint32_t node = 0; (node = tw_agent_next_running(agent, node)) != TW_NO_NODE; node++) {
            twi_place place = twi_locate(agent, node);
            count_leaf(tree, place.inner ? place.inner->tree : agent->tree, place.node->index,
                       counts);
        }
    }
}
