/* The life of a monitored agent's log, and what it keeps when the agent's nodes change. */
#include "walk/inner.h"
#include "walk/monitor.h"

static size_t log_size(uint32_t nodes) {
    return (offsetof(twi_log, streaks) + nodes + 7) & ~(size_t)7;
}

/* Packs the logs into a new block, which has room for `size` more bytes and to spare. */
static bool repack(twi_monitor *monitor, size_t size) {
    size_t needed = monitor->live + size, spare = needed / 2 + monitor->log_capacity + TWI_FETCH_TO;
    char *block = twi_alloc(monitor->host, needed + spare);
    if (!block) return false;
    monitor->used = 0;
    for (uint32_t member = 0; member < monitor->log_capacity; member++) {
        const twi_log *log = monitor->logs[member];
        if (!log) continue;
        monitor->logs[member] = memcpy(block + monitor->used, log, log_size(log->size));
        monitor->used += log_size(log->size);
    }
    twi_free(monitor->host, monitor->block, monitor->block_size);
    monitor->block = block;
    monitor->block_size = needed + spare;
    return true;
}

static bool make_room(twi_monitor *monitor, uint32_t member, size_t size) {
    if (!monitor->halts) {
        monitor->halts = twi_alloc(monitor->host, TWI_HALT_BATCH * sizeof *monitor->halts);
    }
    return monitor->halts &&
           twi_reserve(monitor->host, (void *)&monitor->logs, &monitor->log_capacity,
                       (size_t)member + 1, sizeof(twi_log *)) &&
           (size + TWI_FETCH_TO <= monitor->block_size - monitor->used || repack(monitor, size));
}

/* It must be given to the agent before another is made. */
static twi_log *make_log(const tw_agent *agent) {
    twi_monitor *monitor = twi_monitor_of(agent);
    uint32_t size = twi_outline_size(agent);
    if (!make_room(monitor, agent->member, log_size(size))) return NULL;
    twi_log *log = (twi_log *)(void *)(monitor->block + monitor->used);
    log->nodes = twi_alloc(monitor->host, size * sizeof *log->nodes);
    if (!log->nodes) return NULL;
    monitor->used += log_size(size);
    monitor->live += log_size(size);
    log->size = size;
    for (uint32_t slot = 0; slot < TWI_LOG_SLOTS; slot++) log->holders[slot] = TW_NO_NODE;
    for (uint32_t node = 0; node < size; node++) log->nodes[node].started = agent->now;
    return log;
}

void twi_log_end(tw_agent *agent) {
    if (!(agent->flags & TWI_MONITORED)) return;
    twi_monitor *monitor = twi_monitor_of(agent);
    twi_count_halts(monitor);
    const twi_log *log = twi_log_of(agent);
    for (uint32_t node = 0; node < log->size; node++) {
        twi_trouble_free(monitor, log->nodes[node].trouble);
    }
    twi_free(monitor->host, log->nodes, log->size * sizeof *log->nodes);
    monitor->live -= log_size(log->size);
    monitor->logs[agent->member] = NULL;
    agent->flags &= ~TWI_MONITORED;
}

void twi_log_move(const tw_agent *agent, uint32_t member) {
    twi_log **logs = twi_monitor_of(agent)->logs, *log = logs[agent->member];
    logs[agent->member] = NULL;
    logs[member] = log;
}

void twi_monitor_free(twi_monitor *monitor) {
    const tw_host *host = monitor->host;
    twi_free(host, (void *)monitor->logs, monitor->log_capacity * sizeof(twi_log *));
    twi_free(host, monitor->halts, TWI_HALT_BATCH * sizeof *monitor->halts);
    twi_free(host, monitor->block, monitor->block_size);
    *monitor = (twi_monitor){0};
}

static bool replace_log(tw_agent *agent, twi_log *log) {
    twi_log_end(agent);
    if (!log) return false;
    twi_monitor_of(agent)->logs[agent->member] = log;
    agent->flags |= TWI_MONITORED;
    return true;
}

bool twi_log_begin(tw_agent *agent) { return replace_log(agent, make_log(agent)); }

void twi_log_restart(tw_agent *agent) {
    if (agent->flags & TWI_MONITORED) twi_log_begin(agent);
}

/* The node is about to go, so the Subtree that ran it answers for its errors. */
static void hand_up_errors(const twi_monitor *monitor, twi_trouble *from, twi_node_log *subtree) {
    twi_trouble *to = from && from->errors ? twi_trouble_of(monitor, subtree) : NULL;
    if (!to) return;
    if (!to->errors || from->last_error >= to->last_error) {
        twi_string_release(to->message);
        to->message = from->message;
        to->last_error = from->last_error;
        from->message = NULL;
    }
    to->errors = from->errors < UINT32_MAX - to->errors ? to->errors + from->errors : UINT32_MAX;
}

void twi_log_renumber(tw_agent *agent, uint32_t first, uint32_t removed, uint32_t added) {
    twi_monitor *monitor = twi_monitor_of(agent);
    twi_count_halts(monitor);
    twi_log *log = make_log(agent), *old = twi_log_of(agent);
    for (uint32_t node = 0; log && node < old->size; node++) {
        uint32_t now_at = node < first ? node : node - removed + added;
        if (node >= first && node - first < removed) {
            if (first > log->size) continue;
            hand_up_errors(monitor, old->nodes[node].trouble, &log->nodes[first - 1]);
        } else if (now_at < log->size) {
            log->nodes[now_at] = old->nodes[node];
            log->streaks[now_at] = old->streaks[node];
            old->nodes[node].trouble = NULL;
        }
    }
    replace_log(agent, log);
}

/* How many numbers a node takes in the outline, without its children. */
static uint32_t own_extent(uint8_t *state, const twi_node *node) {
    const twi_inner *inner = twi_inner_of(state, node);
    return 1 + (inner ? inner->size : 0);
}

twi_kept_starts twi_log_keep_starts(tw_agent *agent, const tw_tree *tree, uint8_t *state,
                                    uint32_t first) {
    twi_kept_starts kept = {0};
    if (!(agent->flags & TWI_MONITORED)) return kept;
    uint32_t count = tree->size + twi_inner_sizes(tree, state, tree->size);
    kept.size = count * sizeof *kept.times + (tree->size + (size_t)1) * sizeof *kept.places;
    kept.times = twi_alloc(twi_agent_host(agent), kept.size);
    if (!kept.times) return kept;
    kept.places = (uint32_t *)(kept.times + count);
    for (uint32_t at = 0; at < count; at++) kept.times[at] = twi_log_started(agent, first + at);
    for (uint32_t index = 0; index < tree->size; index++) {
        kept.places[index + 1] = kept.places[index] + own_extent(state, &tree->nodes[index]);
    }
    return kept;
}

void twi_log_give_starts(tw_agent *agent, const tw_tree *tree, uint8_t *state, uint32_t first,
                         twi_kept_starts kept, const uint32_t *sources) {
    twi_log *log = kept.times && agent->flags & TWI_MONITORED ? twi_log_of(agent) : NULL;
    for (uint32_t index = 0, number = first; log && index < tree->size; index++) {
        uint32_t source = sources[index], extent = own_extent(state, &tree->nodes[index]);
        uint32_t count = source == TW_NO_NODE ? 0 : kept.places[source + 1] - kept.places[source];
        for (uint32_t at = 0; at < count && at < extent && number + at < log->size; at++) {
            log->nodes[number + at].started = kept.times[kept.places[source] + at];
        }
        number += extent;
    }
    twi_free(twi_agent_host(agent), kept.times, kept.size);
}
