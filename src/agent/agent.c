/* An agent's life, and what can be asked of it between ticks. */
#include "agent/agent.h"
#include "agent/roster.h"
#include "base/random.h"
#include "kinds/async.h"
#include "walk/broadcast.h"

tw_agent_def tw_agent_def_default(void) { return (tw_agent_def){.shortcuts = true}; }

static tw_agent *allocate_agent(tw_tree *tree, const tw_agent_def *def) {
    const tw_host *host = def->host ? def->host : tree->arena.host;
    twi_layout *layout = def->board ? NULL : tree->scopes[0].layout;
    size_t before_state = sizeof(tw_agent) + (layout ? twi_slots_size(layout) : 0) +
                          tree->cell_count * sizeof(twi_cell);
    tw_agent *agent = twi_alloc(host, before_state + tree->size);
    if (!agent) return NULL;
    twi_board_init(&agent->own, host, layout, agent + 1);
    agent->own.block_size = (uint32_t)(before_state + tree->size);
    agent->own.flags = layout ? TWI_BOARD_OWNED : 0;
    agent->board = &agent->own;
    agent->state = (uint8_t *)agent + before_state;
    agent->tree = tree;
    tw_tree_retain(tree);
    agent->actor = def->actor;
    agent->random = twi_mix(def->seed);
    agent->flags = def->shortcuts ? 0 : TWI_NO_SHORTCUTS;
    return agent;
}

static bool create_scopes(tw_agent *agent) {
    const tw_tree *tree = agent->tree;
    if (tree->scope_count == 1) return true;
    if (!twi_agent_extend(agent)) return false;
    tw_board **scopes = twi_alloc(twi_agent_host(agent), tree->scope_count * sizeof(tw_board *));
    agent->extra->scopes = scopes;
    for (uint32_t i = 1; scopes && i < tree->scope_count; i++) {
        tw_board *outer = twi_scope_board(agent, tree->scopes[i].outer);
        scopes[i] = twi_board_create_scope(agent, outer, tree->scopes[i].layout);
        if (!scopes[i]) return false;
    }
    return scopes != NULL;
}

void twi_agent_free_scopes(const tw_host *host, tw_board **scopes, uint32_t count) {
    for (uint32_t i = 1; scopes && i < count; i++) twi_scope_let_go(scopes[i]);
    twi_free(host, (void *)scopes, count * sizeof(tw_board *));
}

static tw_result equip_agent(tw_agent *agent, const tw_agent_def *def) {
    if (def->board) {
        if (!twi_board_add_sharer(def->board, agent)) return TW_NO_MEMORY;
        agent->board = def->board;
    }
    if (def->name) {
        if (!twi_agent_extend(agent)) return TW_NO_MEMORY;
        agent->extra->name = twi_string_create(twi_agent_host(agent), def->name, strlen(def->name));
        if (!agent->extra->name) return TW_NO_MEMORY;
    }
    if (!create_scopes(agent)) return TW_NO_MEMORY;
    return def->parent ? twi_board_adopt(&agent->own, def->parent, NULL) : TW_OK;
}

void twi_agent_release(tw_agent *agent) {
    agent->own.flags &= ~TWI_BOARD_OWNED;
    twi_watchers_stop(&agent->own);
    if (agent->extra) {
        if (agent->extra->reload) agent->extra->reload->cancel(agent);
        twi_agent_free_scopes(twi_agent_host(agent), agent->extra->scopes,
                              agent->tree->scope_count);
        twi_string_release(agent->extra->name);
        twi_free(twi_agent_host(agent), agent->extra, sizeof *agent->extra);
    }
    tw_tree_release(agent->tree);
    tw_board_release(&agent->own);
}

tw_result tw_agent_create(tw_tree *tree, const tw_agent_def *def, tw_agent **agent) {
    const tw_agent_def defaults = tw_agent_def_default();
    if (!def) def = &defaults;
    *agent = NULL;
    if (tree->origins) return TW_INVALID;
    if (def->board && (def->parent || def->board->flags & TWI_BOARD_SCOPE)) return TW_INVALID;
    tw_agent *made = allocate_agent(tree, def);
    if (!made) return TW_NO_MEMORY;
    tw_result result = equip_agent(made, def);
    if (result == TW_OK) {
        *agent = made;
    } else {
        twi_agent_release(made);
    }
    return result;
}

void tw_agent_discard(tw_agent *agent) {
    if (!agent) return;
    if (agent->world) twi_world_remove(agent);
    tw_trace_stop(agent);
    twi_agent_clear(agent);
    if (agent->extra) {
        twi_broadcasts_drop(agent);
        twi_events_free(agent, &agent->extra->pending);
        twi_events_free(agent, &agent->extra->visible);
    }
    const tw_host *host = twi_agent_host(agent);
    if (host->forget) host->forget(host->context, agent);
    twi_agent_release(agent);
}

void twi_agent_wake(tw_agent *agent) {
    if (agent->world && (agent->mode == TWI_ASLEEP || agent->mode == TWI_PLANNED)) {
        twi_world_wake(agent);
    }
    agent->mode = TWI_WALK;
}

tw_result tw_agent_send(tw_agent *agent, tw_key event, tw_value payload) {
    if (payload.type > TW_OBJECT) return TW_INVALID;
    twi_agent_extra *extra = twi_agent_extend(agent);
    if (extra && twi_has_most_events(agent)) return TW_LIMIT;
    if (!extra || !twi_events_add(agent, &extra->pending, event, payload)) return TW_NO_MEMORY;
    extra->pending.items[extra->pending.count - 1].broadcasts_before = extra->untaken_count;
    agent->flags |= TWI_HAS_EVENTS;
    twi_agent_wake(agent);
    return TW_OK;
}

tw_result tw_async_done(tw_agent *agent, uint64_t ticket, bool ok, tw_value value) {
    tw_result result = twi_async_answer(agent, ticket, ok, value);
    if (result == TW_OK) twi_agent_wake(agent);
    return result;
}

tw_result tw_trace_start(tw_agent *agent, const tw_trace_def *def) {
    tw_result result = twi_trace_begin(agent, def);
    if (result == TW_OK) twi_agent_wake(agent);
    return result;
}

double tw_agent_time(tw_agent *agent) {
    if (agent->world) twi_world_catch_up(agent);
    return twi_seconds((twi_time){agent->now, agent->fraction});
}

double tw_agent_random(tw_agent *agent) { return twi_unit(twi_random_bits(&agent->random)); }

int64_t tw_agent_random_between(tw_agent *agent, int64_t low, int64_t high) {
    if (high < low) return low;
    uint64_t span = (uint64_t)high - (uint64_t)low;
    uint64_t mask = span;
    for (unsigned shift = 1; shift < 64; shift *= 2) mask |= mask >> shift;
    /* Drawing again, where a remainder would favour the low numbers. */
    uint64_t drawn = twi_random_bits(&agent->random) & mask;
    while (drawn > span) drawn = twi_random_bits(&agent->random) & mask;
    return (int64_t)((uint64_t)low + drawn);
}

bool tw_agent_busy(const tw_agent *agent) { return agent->busy; }
tw_board *tw_agent_board(const tw_agent *agent) { return agent->board; }
tw_tree *tw_agent_tree(const tw_agent *agent) { return agent->tree; }
tw_world *tw_agent_world(const tw_agent *agent) { return agent->world; }
void *tw_agent_actor(const tw_agent *agent) { return agent->actor; }

const char *tw_agent_name(const tw_agent *agent) {
    return agent->extra && agent->extra->name ? agent->extra->name->bytes : NULL;
}
