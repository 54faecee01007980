/* Moves running agents to another tree. All that can fail is prepared first. */
#include "agent/tick.h"
#include "base/map.h"
#include "reload/inner_trees.h"
#include "world/world.h"

#include <stdlib.h>

typedef struct scope_passage {
    uint32_t source;  /* the old scope whose board it keeps; 0 for none */
    uint32_t leaving; /* how many of that board's slots have no place in the new layout */
} scope_passage;

/* What the agents that go from one tree to another share. */
typedef struct passage {
    twi_arena arena;
    uint32_t references;
    tw_tree *from, *to;
    twi_shape old;
    twi_matching matching;
    scope_passage *scopes; /* by new scope */
} passage;

/* All that one agent's reload needs. `boards` has, by new scope, what each board gets. */
typedef struct twi_reload {
    twi_waiting_reload waiting; /* first, so that it leads back to this */
    passage *way;
    tw_board **scopes; /* the agent's next list; NULL where it keeps a board */
    struct {
        twi_slot_block *block;
        tw_board *reserved; /* the board that has set entries aside */
    } boards[];
} twi_reload;

static twi_reload *waiting_reload(const tw_agent *agent) {
    return agent->extra ? (twi_reload *)agent->extra->reload : NULL;
}

static void release_passage(passage *way) {
    if (!way || --way->references) return;
    tw_tree_release(way->from);
    tw_tree_release(way->to);
    twi_arena arena = way->arena;
    twi_arena_free(&arena);
}

static uint32_t count_leaving(const twi_layout *from, const twi_layout *to) {
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < from->count; slot++) {
        count += twi_layout_find(to, twi_string_key(from->slots[slot].key)) == TWI_NO_SLOT;
    }
    return count;
}

static void match_scopes(passage *way) {
    const tw_tree *from = way->from, *to = way->to;
    way->scopes[0].leaving = count_leaving(from->scopes[0].layout, to->scopes[0].layout);
    for (uint32_t index = 0; index < to->size; index++) {
        uint32_t source = way->matching.sources[index];
        if (!to->nodes[index].spec->row->makes_scope || source == TW_NO_NODE) continue;
        uint32_t old = from->nodes[source].detail->inner_scope;
        uint32_t scope = to->nodes[index].detail->inner_scope;
        way->scopes[scope] =
            (scope_passage){old, count_leaving(from->scopes[old].layout, to->scopes[scope].layout)};
    }
}

static passage *make_passage(const tw_host *host, tw_tree *from, tw_tree *to) {
    twi_arena arena = {.host = host};
    passage *way = twi_arena_take(&arena, 1, sizeof *way);
    if (!way) return NULL;
    *way = (passage){.arena = arena, .references = 1, .from = from, .to = to};
    tw_tree_retain(from);
    tw_tree_retain(to);
    way->scopes = twi_arena_take(&way->arena, to->scope_count, sizeof *way->scopes);
    if (!way->scopes || !twi_shape_of(&way->arena, from, &way->old) ||
        !twi_match_nodes(&way->arena, &way->old, to, &way->matching)) {
        release_passage(way);
        return NULL;
    }
    match_scopes(way);
    return way;
}

static size_t reload_size(const passage *way) {
    const twi_reload *reload = NULL;
    return sizeof *reload + way->to->scope_count * sizeof *reload->boards;
}

static void unreserve_entries(twi_reload *reload, uint32_t scope) {
    tw_board *board = reload->boards[scope].reserved;
    if (board) twi_board_unreserve(board, reload->way->scopes[scope].leaving);
    reload->boards[scope].reserved = NULL;
}

static void free_reload(const tw_host *host, twi_reload *reload) {
    if (!reload) return;
    passage *way = reload->way;
    for (uint32_t scope = 0; scope < way->to->scope_count; scope++) {
        unreserve_entries(reload, scope);
        twi_slot_block_free(host, reload->boards[scope].block);
    }
    twi_agent_free_scopes(host, reload->scopes, way->to->scope_count);
    twi_free(host, reload, reload_size(way));
    release_passage(way);
}

/* An agent that shares a board has no slots of its own. */
static twi_layout *own_layout(const tw_agent *agent, const tw_tree *tree) {
    return agent->own.layout ? tree->scopes[0].layout : NULL;
}

static bool prepare_board(tw_agent *agent, twi_reload *reload, uint32_t scope) {
    const passage *way = reload->way;
    const tw_tree *tree = way->to;
    twi_layout *layout = scope ? tree->scopes[scope].layout : own_layout(agent, tree);
    if (scope && !way->scopes[scope].source) {
        reload->scopes[scope] = twi_board_create_scope(agent, agent->board, layout);
        return reload->scopes[scope] != NULL;
    }
    tw_board *board = scope ? twi_scope_board(agent, way->scopes[scope].source) : &agent->own;
    size_t state_size = scope ? 0 : twi_state_size(tree->cell_count, tree->size);
    reload->boards[scope].block = twi_slot_block_create(board->host, layout, state_size);
    if (!reload->boards[scope].block) return false;
    if (!layout) return true;
    if (!twi_board_reserve(board, way->scopes[scope].leaving)) return false;
    reload->boards[scope].reserved = board;
    return true;
}

static twi_reload *prepare_reload(tw_agent *agent, passage *way) {
    const tw_host *host = twi_agent_host(agent);
    twi_reload *reload = twi_alloc(host, reload_size(way));
    if (!reload) return NULL;
    reload->way = way;
    way->references++;
    uint32_t scopes = way->to->scope_count;
    if (scopes > 1) reload->scopes = twi_alloc(host, scopes * sizeof(tw_board *));
    bool ready = (scopes == 1 || reload->scopes) && twi_agent_extend(agent);
    for (uint32_t scope = 0; ready && scope < scopes; scope++) {
        ready = prepare_board(agent, reload, scope);
    }
    if (ready) return reload;
    free_reload(host, reload);
    return NULL;
}

static void cancel_reload(tw_agent *agent) {
    agent->unusual &= ~TWI_RELOAD;
    free_reload(twi_agent_host(agent), waiting_reload(agent));
    agent->extra->reload = NULL;
}

static void move_board(twi_reload *reload, uint32_t scope, tw_board *board, twi_layout *layout) {
    unreserve_entries(reload, scope);
    twi_board_relayout(board, layout, reload->boards[scope].block,
                       scope ? sizeof(tw_board) : sizeof(tw_agent));
    reload->boards[scope].block = NULL;
}

static void move_scopes(tw_agent *agent, twi_reload *reload) {
    const passage *way = reload->way;
    tw_board **old = agent->extra->scopes, **scopes = reload->scopes;
    for (uint32_t scope = 1; scope < way->to->scope_count; scope++) {
        uint32_t source = way->scopes[scope].source, outer = way->to->scopes[scope].outer;
        if (source) {
            scopes[scope] = old[source];
            old[source] = NULL;
            move_board(reload, scope, scopes[scope], way->to->scopes[scope].layout);
        }
        tw_board *former = scopes[scope]->parent;
        scopes[scope]->parent = outer ? scopes[outer] : agent->board;
        tw_board_retain(scopes[scope]->parent);
        tw_board_release(former);
    }
    agent->extra->scopes = scopes;
    reload->scopes = NULL;
    twi_agent_free_scopes(twi_agent_host(agent), old, way->from->scope_count);
}

static void switch_tree(tw_agent *agent, twi_reload *reload, uint8_t *next) {
    tw_tree *tree = reload->way->to;
    twi_kept_starts starts = twi_log_keep_starts(agent, agent->tree, agent->state, 0);
    twi_move_cells(&reload->way->matching, agent->state, next, agent->now);
    twi_agent_clear(agent);
    move_scopes(agent, reload);
    move_board(reload, 0, &agent->own, own_layout(agent, tree));
    agent->state = twi_state_in(twi_slots_end(&agent->own), tree->cell_count);
    tw_tree_retain(tree);
    tw_tree_release(agent->tree);
    agent->tree = tree;
    twi_board_list_anew(&agent->own);
    twi_trace_restart(agent);
    twi_log_restart(agent);
    twi_log_give_starts(agent, tree, agent->state, 0, starts, reload->way->matching.sources);
}

static void rename_watchers(const tw_tree *tree, uint8_t *state, tw_board *const *scopes,
                            tw_watcher **queue) {
    for (uint32_t i = 1; scopes && i < tree->scope_count; i++) {
        twi_watchers_rename(scopes[i], queue);
    }
    for (uint32_t i = 0; i < tree->subtree_count; i++) {
        const twi_inner *inner = twi_inner_of(state, &tree->nodes[tree->subtrees[i]]);
        if (inner) rename_watchers(inner->tree, inner->state, inner->boards, queue);
    }
}

/* A new mapping may change what a Scope's watchers see. */
static void tell_scope_watchers(twi_run *run) {
    tw_agent *agent = run->call.agent;
    tw_watcher *queue = NULL;
    rename_watchers(agent->tree, agent->state, agent->extra ? agent->extra->scopes : NULL, &queue);
    tw_error error;
    tw_result result = twi_watchers_call(queue, &error);
    if (result != TW_OK) twi_fault(run, agent->tree->nodes, result, "%s", error.message);
}

static void serve_reload(twi_run *run);

static void hand_over(tw_agent *agent, twi_reload *reload) {
    free_reload(twi_agent_host(agent), waiting_reload(agent));
    reload->waiting = (twi_waiting_reload){serve_reload, cancel_reload};
    agent->extra->reload = &reload->waiting;
    if (agent->busy) agent->unusual |= TWI_RELOAD;
}

static void serve_reload(twi_run *run) {
    tw_agent *agent = run->call.agent;
    const tw_host *host = twi_agent_host(agent);
    twi_reload *reload = waiting_reload(agent);
    const twi_matching *matching = &reload->way->matching;
    agent->extra->reload = NULL;
    agent->unusual &= ~TWI_RELOAD;

    void *slots_end =
        twi_slot_block_tail(reload->boards[0].block, own_layout(agent, matching->tree));
    uint8_t *next = twi_state_in(slots_end, matching->tree->cell_count);
    twi_move_statuses(matching, agent->state, next);
    twi_halt_those_left(run, matching, next, agent->tree->nodes);
    /* A stop hook's own requests come first: a halt with the old stops, a reload instead. */
    bool halts = agent->unusual & (TWI_HALT | TWI_RESET);
    if (halts) twi_halt_those_left(run, matching, NULL, agent->tree->nodes);
    if (agent->extra->reload) {
        free_reload(host, reload);
        return;
    }
    if (halts) {
        hand_over(agent, reload);
        return;
    }
    twi_trace_report(agent, NULL);
    switch_tree(agent, reload, next);
    free_reload(host, reload);
    run->state = agent->state;
    if (agent->unusual & TWI_FAILED) {
        /* The message has the node's path. Its number would now mean another. */
        run->error.node = TW_NO_NODE;
        if (run->error.code != TW_OK) run->error.code = TW_RAISED;
    }
    if (host->reloaded) host->reloaded(host->context, agent);
    twi_ask_subtrees_again(run);
    tell_scope_watchers(run);
    twi_agent_shrink(agent);
}

static tw_result refuse_outline(tw_error *error) {
    return twi_fail(error, TW_INVALID, "an outline cannot be run; give a tree from tw_compile");
}

tw_result tw_agent_reload(tw_agent *agent, tw_tree *tree, tw_error *error) {
    if (tree->origins) return refuse_outline(error);
    passage *way = make_passage(twi_agent_host(agent), agent->tree, tree);
    twi_reload *reload = way ? prepare_reload(agent, way) : NULL;
    release_passage(way);
    if (!reload) return twi_no_memory(error);
    hand_over(agent, reload);
    return twi_request(agent, TWI_RELOAD, error);
}

typedef struct moving_member {
    uint32_t member;
    twi_reload *reload; /* NULL if it stays */
} moving_member;

/* A world's reload, before any agent has been touched. */
typedef struct crowd_reload {
    tw_world *world;
    tw_tree *tree;
    moving_member *list; /* in spawn order */
    uint32_t count;
    twi_map firsts; /* an old tree to the first in the list that leaves it */
} crowd_reload;

static bool prepare_member(crowd_reload *self, tw_agent *agent, uint32_t at) {
    twi_reload **reload = &self->list[at].reload;
    uint32_t first = twi_map_get(&self->firsts, agent->tree, 0);
    if (first != TWI_UNMAPPED) {
        *reload = prepare_reload(agent, self->list[first].reload->way);
        return *reload != NULL;
    }
    passage *way = make_passage(self->world->host, agent->tree, self->tree);
    if (way) *reload = prepare_reload(agent, way);
    release_passage(way);
    return *reload && twi_map_add(&self->firsts, agent->tree, 0, at);
}

/* An agent whose reload is waiting counts as having moved. */
static const tw_tree *destined_tree(const tw_agent *agent) {
    return waiting_reload(agent) ? waiting_reload(agent)->way->to : agent->tree;
}

/* Stop hooks may reload or destroy the members that come later, so each is looked up afresh. */
static tw_result serve_members(const crowd_reload *self, tw_error *error) {
    tw_world *world = self->world;
    tw_result first = TW_OK;
    bool was_busy = world->busy;
    if (!was_busy) twi_world_occupy(world);
    for (uint32_t at = 0; at < self->count; at++) {
        uint32_t member = self->list[at].member;
        tw_agent *agent = world->members[member].agent;
        if (!agent || agent->busy || !agent->extra || !agent->extra->reload) continue;
        tw_error fault;
        tw_result result = twi_request(agent, TWI_RELOAD, &fault);
        if (result != TW_OK) twi_world_report(world, member, &fault, &first, error);
    }
    world->busy = was_busy;
    return first;
}

static int compare_members(const void *left, const void *right) {
    uint32_t a = ((const moving_member *)left)->member, b = ((const moving_member *)right)->member;
    return (a > b) - (a < b);
}

static tw_result reload_listed(crowd_reload *self, tw_outdated_fn outdated, void *data,
                               uint32_t *count, tw_error *error) {
    const twi_member *members = self->world->members;
    uint32_t moving = 0;
    bool ready = true;
    for (uint32_t at = 0; ready && at < self->count; at++) {
        tw_agent *agent = members[self->list[at].member].agent;
        bool repeated = at && self->list[at - 1].member == self->list[at].member;
        if (!repeated && outdated(data, destined_tree(agent)))
            ready = prepare_member(self, agent, at);
    }
    for (const moving_member *each = self->list; each < self->list + self->count; each++) {
        if (!each->reload) continue;
        tw_agent *agent = members[each->member].agent;
        if (ready) {
            hand_over(agent, each->reload);
            moving++;
        } else {
            free_reload(twi_agent_host(agent), each->reload);
        }
    }
    twi_map_free(&self->firsts);
    if (count) *count = moving;
    return ready ? serve_members(self, error) : twi_no_memory(error);
}

tw_result tw_world_reload_among(tw_world *world, tw_agent *const *agents, uint32_t agent_count,
                                tw_outdated_fn outdated, void *data, tw_tree *tree, uint32_t *count,
                                tw_error *error) {
    if (count) *count = 0;
    if (tree->origins) return refuse_outline(error);
    if (!agents) agent_count = world->member_count;
    size_t size = ((size_t)agent_count + 1) * sizeof(moving_member);
    crowd_reload self = {world, tree, twi_alloc(world->host, size), 0, {.host = world->host}};
    if (!self.list) return twi_no_memory(error);
    for (uint32_t i = 0; i < agent_count; i++) {
        const tw_agent *agent = agents ? agents[i] : world->members[i].agent;
        if (agent && agent->world == world) self.list[self.count++].member = agent->member;
    }
    if (agents) qsort(self.list, self.count, sizeof *self.list, compare_members);
    const tw_host *host = world->host;
    tw_result result = reload_listed(&self, outdated, data, count, error);
    twi_free(host, self.list, size);
    return result;
}

tw_result tw_world_reload_if(tw_world *world, tw_outdated_fn outdated, void *data, tw_tree *tree,
                             uint32_t *count, tw_error *error) {
    return tw_world_reload_among(world, NULL, 0, outdated, data, tree, count, error);
}

static bool is_that_tree(void *old, const tw_tree *tree) { return tree == old; }

tw_result tw_world_reload(tw_world *world, const tw_tree *old, tw_tree *tree, tw_error *error) {
    return tw_world_reload_if(world, is_that_tree, (void *)old, tree, NULL, error);
}

tw_result tw_tree_match(const tw_tree *old, const tw_tree *tree, uint32_t *nodes) {
    twi_arena arena = {.host = tree->arena.host};
    twi_shape shape;
    twi_matching matching;
    bool matched =
        twi_shape_of(&arena, old, &shape) && twi_match_nodes(&arena, &shape, tree, &matching);
    for (uint32_t node = 0; matched && node < old->size; node++)
        nodes[node] = matching.links[node].to;
    twi_arena_free(&arena);
    return matched ? TW_OK : TW_NO_MEMORY;
}
