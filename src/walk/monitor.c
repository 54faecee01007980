/* Keeps a monitored agent's log. Like a trace, it never makes a tick fail. */
#include "walk/monitor.h"
#include "walk/inner.h"

static size_t log_size(uint32_t nodes) { return sizeof(twi_log) + nodes * sizeof(twi_node_log); }

static size_t trouble_size(const twi_log *log) {
    return sizeof(twi_trouble) + log->limits.flips * sizeof(int64_t);
}

static twi_log *make_log(const tw_agent *agent, twi_monitor_limits limits) {
    uint32_t size = twi_outline_size(agent);
    twi_log *log = twi_alloc(twi_agent_host(agent), log_size(size));
    if (!log) return NULL;
    log->limits = limits;
    log->size = size;
    for (uint32_t node = 0; node < log->size; node++) log->nodes[node].started = agent->now;
    return log;
}

void twi_log_end(tw_agent *agent) {
    if (!(agent->flags & TWI_MONITORED)) return;
    const tw_host *host = twi_agent_host(agent);
    twi_log *log = agent->extra->log;
    for (uint32_t node = 0; node < log->size; node++) {
        twi_trouble *trouble = log->nodes[node].trouble;
        if (!trouble) continue;
        twi_string_release(trouble->message);
        twi_free(host, trouble, trouble_size(log));
    }
    twi_free(host, log, log_size(log->size));
    agent->extra->log = NULL;
    agent->flags &= ~TWI_MONITORED;
}

static bool replace_log(tw_agent *agent, twi_log *log) {
    twi_log_end(agent);
    if (!log) return false;
    agent->extra->log = log;
    agent->flags |= TWI_MONITORED;
    return true;
}

bool twi_log_begin(tw_agent *agent, twi_monitor_limits limits) {
    return twi_agent_extend(agent) && replace_log(agent, make_log(agent, limits));
}

void twi_log_restart(tw_agent *agent, const uint32_t *sources) {
    if (!(agent->flags & TWI_MONITORED)) return;
    const twi_log *old = agent->extra->log;
    twi_log *log = make_log(agent, old->limits);
    for (uint32_t node = 0; log && sources && node < log->size; node++) {
        if (sources[node] < old->size) log->nodes[node].started = old->nodes[sources[node]].started;
    }
    replace_log(agent, log);
}

static twi_trouble *trouble_of(const tw_agent *agent, twi_node_log *entry) {
    const twi_log *log = agent->extra->log;
    if (!entry->trouble) entry->trouble = twi_alloc(twi_agent_host(agent), trouble_size(log));
    return entry->trouble;
}

/* The node is about to go, so the Subtree that ran it answers for its errors. */
static void hand_up_errors(const tw_agent *agent, twi_trouble *from, twi_node_log *subtree) {
    twi_trouble *to = from && from->errors ? trouble_of(agent, subtree) : NULL;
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
    twi_log *old = agent->extra->log, *log = make_log(agent, old->limits);
    for (uint32_t node = 0; log && node < old->size; node++) {
        uint32_t now_at = node < first ? node : node - removed + added;
        if (node >= first && node - first < removed) {
            if (first > log->size) continue;
            hand_up_errors(agent, old->nodes[node].trouble, &log->nodes[first - 1]);
        } else if (now_at < log->size) {
            log->nodes[now_at] = old->nodes[node];
            old->nodes[node].trouble = NULL;
        }
    }
    replace_log(agent, log);
}

static twi_node_log *entry_of(const tw_agent *agent, const twi_node *node) {
    bool has_inner = agent->tree->subtree_count;
    return &agent->extra->log
                ->nodes[has_inner ? twi_outline_number(agent, node->index) : node->index];
}

bool twi_finished_since_halt(const twi_trouble *trouble, uint8_t byte) {
    if (twi_is_running(byte)) return false;
    return trouble->started || byte == TW_SUCCESS || (byte == TW_FAILURE && !trouble->self_halted);
}

void twi_log_finish(tw_agent *agent, const twi_node *node, uint8_t before) {
    twi_trouble *trouble = entry_of(agent, node)->trouble;
    if (trouble && twi_finished_since_halt(trouble, before)) trouble->halts = 0;
}

void twi_log_start(tw_agent *agent, const twi_node *node, uint8_t before) {
    /* A selector that changes its branch is closed for a moment, but its run goes on. */
    if (node->preempts && twi_is_running(before)) return;
    twi_node_log *entry = entry_of(agent, node);
    entry->started = agent->now;
    if (!entry->trouble) return;
    if (twi_finished_since_halt(entry->trouble, before)) entry->trouble->halts = 0;
    entry->trouble->started = true;
}

void twi_log_halt(tw_agent *agent, const twi_node *node, bool by_own_guard) {
    const twi_monitor_limits *limits = &agent->extra->log->limits;
    twi_trouble *trouble = trouble_of(agent, entry_of(agent, node));
    if (!trouble) return;
    int64_t now = agent->now;
    if (!trouble->halts || trouble->halts == UINT32_MAX ||
        now - trouble->last_halt > limits->window) {
        trouble->halts = 0;
        trouble->first_halt = now;
        trouble->dithered = false;
    }
    trouble->recent[trouble->halts++ % limits->flips] = trouble->last_halt = now;
    if (trouble->halts >= limits->flips) {
        trouble->dithered = now - trouble->recent[trouble->halts % limits->flips] <= limits->window;
    }
    trouble->started = false;
    trouble->self_halted = by_own_guard;
}

void twi_log_error(tw_agent *agent, const tw_error *error) {
    twi_log *log = agent->extra->log;
    twi_trouble *trouble =
        trouble_of(agent, &log->nodes[error->node < log->size ? error->node : 0]);
    if (!trouble) return;
    trouble->errors += trouble->errors < UINT32_MAX;
    trouble->last_error = agent->now;
    if (trouble->message && strcmp(trouble->message->bytes, error->message) == 0) return;
    twi_string_release(trouble->message);
    trouble->message =
        twi_string_create(twi_agent_host(agent), error->message, strlen(error->message));
}
