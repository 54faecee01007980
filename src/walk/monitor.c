/* Writes in a monitored agent's log. Like a trace, it never makes a tick fail. */
#include "walk/monitor.h"
#include "walk/inner.h"

const uint8_t twi_streaks_ended[UINT8_MAX + 1] = {
    [TW_SUCCESS] = TWI_HALTED | TWI_SELF_HALTED, [TW_FAILURE] = TWI_HALTED};

static size_t trouble_size(const twi_monitor *monitor) {
    return sizeof(twi_trouble) + monitor->limits.flips * sizeof(int64_t);
}

twi_trouble *twi_trouble_of(const twi_monitor *monitor, twi_node_log *node) {
    if (!node->trouble) node->trouble = twi_alloc(monitor->host, trouble_size(monitor));
    return node->trouble;
}

void twi_trouble_free(const twi_monitor *monitor, twi_trouble *trouble) {
    if (!trouble) return;
    twi_string_release(trouble->message);
    twi_free(monitor->host, trouble, trouble_size(monitor));
}

static uint32_t number_of(const tw_agent *agent, const twi_node *node) {
    return agent->tree->subtree_count ? twi_outline_number(agent, node->index) : node->index;
}

int64_t twi_log_started(const tw_agent *agent, uint32_t number) {
    const twi_log *log = twi_log_of(agent);
    for (uint32_t slot = 0; slot < TWI_LOG_SLOTS; slot++) {
        if (log->holders[slot] == number) return log->started[slot];
    }
    return log->nodes[number].started;
}

void twi_log_finish(tw_agent *agent, const twi_node *node, uint8_t before) {
    uint8_t *streak = &twi_log_of(agent)->streaks[number_of(agent, node)];
    *streak *= twi_streak_lasts(*streak, before);
}

TWI_NOINLINE static void start_without_slot(tw_agent *agent, const twi_node *node, uint8_t before) {
    twi_log *log = twi_log_of(agent);
    uint32_t number = twi_outline_number(agent, node->index);
    log->nodes[number].started = agent->now;
    log->streaks[number] = twi_streak_at_start(log->streaks[number], before);
}

void twi_log_start(tw_agent *agent, const twi_node *node, uint8_t before) {
    /* A selector that changes its branch is closed for a moment, but its run goes on. */
    if (twi_is_running(before) && node->preempts) return;
    if (TWI_UNLIKELY(agent->tree->subtree_count)) {
        start_without_slot(agent, node, before);
        return;
    }
    twi_log *log = twi_log_of(agent);
    if (node->size == 1) twi_log_fetch_ahead(log);
    uint32_t slot = twi_log_slot(node), holder = log->holders[slot];
    /* One that started in this tick may not have its status yet. */
    if (holder != TW_NO_NODE &&
        (twi_is_running(agent->state[holder]) || log->started[slot] == agent->now)) {
        log->nodes[holder].started = log->started[slot];
    }
    twi_log_start_in_slot(log, slot, node->index, before, agent->now);
}

static void add_to_streak(twi_monitor_limits limits, twi_trouble *trouble, int64_t when) {
    trouble->recent[trouble->halts++ % limits.flips] = trouble->last_halt = when;
    trouble->dithered = trouble->halts >= limits.flips &&
                        when - trouble->recent[trouble->halts % limits.flips] <= limits.window;
}

/* For a halt within a window of the node's last, which came at `earlier`. */
TWI_NOINLINE static void count_close_halt(const twi_monitor *monitor, const twi_waiting_halt *halt,
                                          int64_t earlier) {
    if (halt->is_first) {
        if (halt->node->trouble) halt->node->trouble->halts = 0;
        return;
    }
    twi_trouble *trouble = twi_trouble_of(monitor, halt->node);
    if (!trouble) return;
    if (!trouble->halts || trouble->halts == UINT32_MAX || trouble->last_halt != earlier) {
        trouble->halts = 0;
        trouble->first_halt = earlier;
        add_to_streak(monitor->limits, trouble, earlier);
    }
    add_to_streak(monitor->limits, trouble, halt->when);
}

void twi_count_halts(twi_monitor *monitor) {
    const twi_waiting_halt *halt = monitor->halts;
    int64_t window = monitor->limits.window;
    for (uint32_t left = monitor->halt_count; left; left--, halt++) {
        int64_t earlier = halt->node->halted, gap = halt->when - earlier;
        halt->node->halted = halt->when;
        /* A later time is enough to show that a trouble's streak is over. */
        if (gap <= (halt->is_first ? 0 : window)) count_close_halt(monitor, halt, earlier);
    }
    monitor->halt_count = 0;
}

void twi_log_halt(tw_agent *agent, const twi_node *node, bool by_own_guard) {
    twi_log_halt_of(twi_monitor_of(agent), twi_log_of(agent), number_of(agent, node), by_own_guard,
                    agent->now);
}

void twi_log_error(tw_agent *agent, const tw_error *error) {
    const twi_monitor *monitor = twi_monitor_of(agent);
    const twi_log *log = twi_log_of(agent);
    twi_trouble *trouble =
        twi_trouble_of(monitor, &log->nodes[error->node < log->size ? error->node : 0]);
    if (!trouble) return;
    trouble->errors += trouble->errors < UINT32_MAX;
    trouble->last_error = agent->now;
    if (trouble->message && strcmp(trouble->message->bytes, error->message) == 0) return;
    twi_string_release(trouble->message);
    trouble->message = twi_string_create(monitor->host, error->message, strlen(error->message));
}
