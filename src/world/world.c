/* A world's life and its list of members. */
#include "world/world.h"
#include "base/random.h"
#include "walk/broadcast.h"

tw_world_def tw_world_def_default(void) { return (tw_world_def){0}; }

tw_result tw_world_create(const tw_world_def *def, tw_world **world) {
    const tw_world_def defaults = tw_world_def_default();
    if (!def) def = &defaults;
    *world = NULL;
    const tw_host *host = twi_host(def->host);
    tw_world *made = twi_alloc(host, sizeof *made);
    if (!made) return TW_NO_MEMORY;
    *made = (tw_world){.host = host,
                       .seed = def->seed,
                       .board = def->board,
                       .on_error = def->on_error,
                       .data = def->data};
    if (made->board) {
        tw_board_retain(made->board);
    } else if (tw_board_create(host, &made->board) != TW_OK) {
        twi_free(host, made, sizeof *made);
        return TW_NO_MEMORY;
    }
    *world = made;
    return TW_OK;
}

void tw_world_discard(tw_world *world) {
    if (!world) return;
    twi_world_drop_marks(world);
    tw_monitor_stop(world);
    size_t cursor = 0;
    for (tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) {
        twi_world_catch_up(agent);
        agent->world = NULL;
    }
    const tw_host *host = world->host;
    twi_broadcaster_release(world->broadcaster);
    tw_board_release(world->board);
    twi_free(host, world->members, world->member_capacity * sizeof *world->members);
    twi_free(host, world->awake, world->awake_capacity * sizeof *world->awake);
    twi_free(host, world->alarms, world->alarm_capacity * sizeof *world->alarms);
    twi_free(host, world, sizeof *world);
}

tw_result twi_world_check_idle(const tw_world *world, tw_error *error) {
    bool busy = world->busy;
    size_t cursor = 0;
    for (tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) busy |= agent->busy;
    if (!busy) return TW_OK;
    return twi_fail(error, TW_BUSY,
                    "the world or one of its agents is being ticked; do this after the tick");
}

void twi_world_occupy(tw_world *world) {
    world->busy = true;
    world->before = world->now;
}

tw_result tw_world_destroy(tw_world *world, tw_error *error) {
    if (!world) return TW_OK;
    if (twi_world_check_idle(world, error) != TW_OK) return TW_BUSY;
    world->busy = world->closing = true;
    tw_result first = TW_OK;
    size_t cursor = 0;
    for (tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) {
        tw_result result = tw_agent_destroy(agent, first == TW_OK ? error : NULL);
        if (first == TW_OK) first = result;
    }
    tw_world_discard(world);
    return first;
}

static bool make_room_for_member(tw_world *world) {
    size_t count = (size_t)world->member_count + 1;
    const tw_host *host = world->host;
    return twi_reserve_tightly(host, &world->members, &world->member_capacity, count,
                               sizeof(twi_member)) &&
           twi_reserve_tightly(host, &world->alarms, &world->alarm_capacity, count,
                               sizeof(twi_alarm)) &&
           twi_reserve(host, &world->awake, &world->awake_capacity, count / 64 + 1,
                       sizeof(uint64_t));
}

tw_result tw_world_spawn(tw_world *world, tw_tree *tree, const tw_agent_def *def,
                         tw_agent **agent) {
    tw_agent_def filled = def ? *def : tw_agent_def_default();
    *agent = NULL;
    if (world->closing) return TW_BUSY;
    if (world->member_count == TWI_MOST_MEMBERS) return TW_LIMIT;
    int64_t interval = 0;
    if (!twi_interval_of(filled.interval, &interval)) return TW_INVALID;
    if (!filled.board && !filled.parent) filled.parent = world->board;
    if (!filled.seeded && !filled.seed) filled.seed = twi_mix(world->seed) + world->spawned + 1;
    if (!make_room_for_member(world)) return TW_NO_MEMORY;

    tw_agent *made = NULL;
    tw_result result = tw_agent_create(tree, &filled, &made);
    if (result != TW_OK) return result;
    made->world = world;
    made->member = world->member_count;
    if ((interval && !twi_agent_extend(made)) ||
        (tw_monitor_active(world) && !twi_log_begin(made))) {
        made->world = NULL;
        twi_agent_release(made);
        return TW_NO_MEMORY;
    }
    world->member_count++;
    world->members[made->member] = (twi_member){made, world->now.flicks, world->now.fraction, 0};
    if (interval) twi_begin_interval(made, interval, world->spawned);
    twi_world_wake(made);
    world->agent_count++;
    world->spawned++;
    *agent = made;
    return TW_OK;
}

void twi_world_report(tw_world *world, uint32_t member, const tw_error *fault, tw_result *first,
                      tw_error *error) {
    tw_agent *agent = world->members[member].agent;
    if (world->on_error && agent) {
        world->on_error(world->data, agent, fault);
    } else if (*first == TW_OK) {
        *first = fault->code;
        if (error) *error = *fault;
    }
}

void twi_world_compact(tw_world *world) {
    if (world->member_count - world->agent_count <= world->member_count / 4) return;
    uint32_t kept = 0;
    uint32_t next_turn = 0;
    for (uint32_t index = 0; index < world->member_count; index++) {
        twi_member member = world->members[index];
        if (index == world->next_turn) next_turn = kept;
        if (!member.agent) continue;
        bool awake = twi_is_awake(world, index);
        twi_set_awake(world, index, false);
        twi_set_awake(world, kept, awake);
        if (member.alarm) world->alarms[member.alarm - 1].member = kept;
        if (member.agent->flags & TWI_MONITORED) twi_log_move(member.agent, kept);
        member.agent->member = kept;
        world->members[kept++] = member;
    }
    world->member_count = kept;
    world->next_turn = next_turn;
}

static tw_result make_room_for_event(const tw_world *world) {
    size_t cursor = 0;
    for (tw_agent *agent; (agent = tw_world_next(world, &cursor)) != NULL;) {
        if (!twi_agent_extend(agent)) return TW_NO_MEMORY;
        if (twi_has_most_events(agent)) return TW_LIMIT;
    }
    return TW_OK;
}

tw_result tw_world_send(tw_world *world, tw_key event, tw_value payload) {
    if (payload.type > TW_OBJECT) return TW_INVALID;
    if (!world->broadcaster) world->broadcaster = twi_broadcaster_create(world->board);
    if (!world->broadcaster) return TW_NO_MEMORY;
    twi_broadcast *broadcast = twi_broadcast_create(world->broadcaster, event, payload);
    tw_result result = broadcast ? make_room_for_event(world) : TW_NO_MEMORY;
    if (result == TW_OK) twi_broadcast_append(broadcast);
    size_t cursor = 0;
    for (tw_agent *agent; result == TW_OK && (agent = tw_world_next(world, &cursor)) != NULL;) {
        twi_broadcast_deliver(agent, broadcast);
        twi_agent_wake(agent);
    }
    twi_broadcast_release(broadcast);
    return result;
}

tw_agent *tw_world_next(const tw_world *world, size_t *cursor) {
    while (*cursor < world->member_count) {
        tw_agent *agent = world->members[(*cursor)++].agent;
        if (agent) return agent;
    }
    return NULL;
}

void tw_world_set_paused(tw_world *world, bool paused) { world->paused = paused; }
bool tw_world_paused(const tw_world *world) { return world->paused; }
uint32_t tw_world_count(const tw_world *world) { return world->agent_count; }
uint64_t tw_world_frames(const tw_world *world) { return world->frames; }
bool tw_world_busy(const tw_world *world) { return world->busy; }
tw_board *tw_world_board(const tw_world *world) { return world->board; }
