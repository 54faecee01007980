/* A ring of records. Only the strings that nothing else keeps are allocated for it, and a
 * record is left out if that fails: a trace never makes a tick fail. */
#include "walk/trace.h"
#include "walk/inner.h"

enum { FEWEST_RECORDS = 16, USUAL_RECORDS = 4096, RECORDS_PER_NODE = 16, MOST_RECORDS = 1 << 24 };

/* In place of a node of an inner tree that has been replaced. */
#define NODE_IS_GONE (TW_NO_NODE - 1)

typedef struct twi_trace {
    tw_record *records; /* each holds its strings */
    tw_node_profile *profiles;
    uint64_t written, reported, ticks;
    uint32_t capacity, next, node_count;
    uint32_t current; /* the node being visited, or TW_NO_NODE */
    tw_trace_def def;
} twi_trace;

tw_trace_def tw_trace_def_default(void) { return (tw_trace_def){0}; }

bool tw_trace_active(const tw_agent *agent) { return agent->unusual & TWI_TRACING; }

static void release_text(const char *text) {
    if (text) twi_string_release(twi_string_of(text));
}

static void retain_text(const char *text) {
    if (text) twi_string_retain(twi_string_of(text));
}

static void release_record(const tw_record *record) {
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): without room, none was written */
    release_text(record->key);
    release_text(record->expression);
    release_text(record->object_name);
    if (record->value.type == TW_STRING) release_text(record->value.as.string);
}

static void free_trace(const tw_host *host, twi_trace *trace) {
    for (uint32_t i = 0; i < trace->capacity && i < trace->written; i++) {
        release_record(&trace->records[i]);
    }
    twi_free(host, trace->records, trace->capacity * sizeof *trace->records);
    twi_free(host, trace->profiles, trace->node_count * sizeof *trace->profiles);
    twi_free(host, trace, sizeof *trace);
}

void tw_trace_stop(tw_agent *agent) {
    if (!tw_trace_active(agent)) return;
    free_trace(twi_agent_host(agent), agent->extra->trace);
    agent->extra->trace = NULL;
    agent->unusual &= ~TWI_TRACING;
}

static uint32_t choose_capacity(const tw_trace_def *def, uint32_t nodes) {
    uint32_t capacity =
        def && def->capacity ? def->capacity : USUAL_RECORDS + nodes * RECORDS_PER_NODE;
    if (capacity < FEWEST_RECORDS) return FEWEST_RECORDS;
    return capacity > MOST_RECORDS ? MOST_RECORDS : capacity;
}

tw_result twi_trace_begin(tw_agent *agent, const tw_trace_def *def) {
    const tw_host *host = twi_agent_host(agent);
    twi_trace *trace = twi_agent_extend(agent) ? twi_alloc(host, sizeof *trace) : NULL;
    if (!trace) return TW_NO_MEMORY;
    trace->node_count = twi_outline_size(agent);
    trace->capacity = choose_capacity(def, trace->node_count);
    trace->current = TW_NO_NODE;
    if (def) trace->def = *def;
    trace->records = twi_alloc(host, trace->capacity * sizeof *trace->records);
    trace->profiles = twi_alloc(host, trace->node_count * sizeof *trace->profiles);
    if (!trace->records || !trace->profiles) {
        free_trace(host, trace);
        return TW_NO_MEMORY;
    }
    tw_trace_stop(agent);
    agent->extra->trace = trace;
    agent->unusual |= TWI_TRACING;
    return TW_OK;
}

void twi_trace_restart(tw_agent *agent) {
    if (!tw_trace_active(agent)) return;
    tw_trace_def def = agent->extra->trace->def;
    tw_trace_stop(agent);
    (void)twi_trace_begin(agent, &def);
}

static void renumber(uint32_t *node, uint32_t first, uint32_t removed, uint32_t added,
                     uint32_t gone) {
    if (*node < first || *node >= NODE_IS_GONE) return;
    *node = *node - first < removed ? gone : *node - removed + added;
}

void twi_trace_renumber(tw_agent *agent, uint32_t first, uint32_t removed, uint32_t added) {
    twi_trace *trace = agent->extra->trace;
    uint32_t after = trace->node_count - first - removed;
    size_t each = sizeof *trace->profiles;
    tw_node_profile *profiles = twi_alloc(twi_agent_host(agent), (first + added + after) * each);
    if (!profiles) {
        tw_trace_stop(agent);
        return;
    }
    memcpy(profiles, trace->profiles, first * each);
    memcpy(profiles + first + added, trace->profiles + first + removed, after * each);
    twi_free(twi_agent_host(agent), trace->profiles, trace->node_count * each);
    trace->profiles = profiles;
    trace->node_count = first + added + after;
    for (uint32_t i = 0; i < trace->capacity && i < trace->written; i++) {
        tw_record *record = &trace->records[i];
        renumber(&record->node, first, removed, added, NODE_IS_GONE);
        if (record->type == TW_RECORD_HALT || record->type == TW_RECORD_LEAVING ||
            record->type == TW_RECORD_TRANSITION) {
            renumber(&record->detail, first, removed, added, first - 1);
        }
    }
}

/* The record's strings are counted ones, and the trace takes its own references. */
static void put_record(tw_agent *agent, tw_record record) {
    twi_trace *trace = agent->extra->trace;
    retain_text(record.key);
    retain_text(record.expression);
    retain_text(record.object_name);
    if (record.value.type == TW_STRING) retain_text(record.value.as.string);
    release_record(&trace->records[trace->next]);
    trace->records[trace->next] = record;
    if (++trace->next == trace->capacity) trace->next = 0;
    trace->written++;
}

void twi_trace_note(tw_agent *agent, tw_record_type type, uint32_t node, uint32_t detail,
                    double number) {
    node = twi_outline_number(agent, node);
    put_record(agent, (tw_record){.type = type, .node = node, .detail = detail, .number = number});
}

void twi_trace_tick(tw_agent *agent) {
    put_record(agent, (tw_record){.type = TW_RECORD_TICK,
                                  .number = twi_seconds((twi_time){agent->now, agent->fraction}),
                                  .value = tw_integer((int64_t)++agent->extra->trace->ticks)});
}

twi_trace_visit twi_trace_enter(tw_agent *agent, uint32_t node) {
    twi_trace *trace = agent->extra->trace;
    node = twi_outline_number(agent, node);
    twi_trace_visit visit = {.node = node, .outer = trace->current};
    trace->current = node;
    trace->profiles[node].calls++;
    put_record(agent, (tw_record){.type = TW_RECORD_VISIT, .node = node});
    if (trace->def.profile) visit.started = twi_wall_clock(twi_agent_host(agent));
    return visit;
}

void twi_trace_leave(tw_agent *agent, const twi_trace_visit *visit, tw_status status) {
    twi_trace *trace = agent->extra->trace;
    if (!trace || trace->current != visit->node) return;
    if (trace->def.profile) {
        double spent = twi_wall_clock(twi_agent_host(agent)) - visit->started;
        if (spent > 0) trace->profiles[visit->node].seconds += spent;
    }
    trace->current = visit->outer;
    put_record(agent, (tw_record){.type = TW_RECORD_RESULT, .node = visit->node, .detail = status});
}

uint32_t twi_trace_lend(tw_agent *agent, uint32_t node) {
    uint32_t outer = agent->extra->trace->current;
    agent->extra->trace->current = twi_outline_number(agent, node);
    return outer;
}

void twi_trace_take_back(tw_agent *agent, uint32_t node, uint32_t outer) {
    twi_trace *trace = tw_trace_active(agent) ? agent->extra->trace : NULL;
    if (trace && trace->current == twi_outline_number(agent, node)) trace->current = outer;
}

void twi_trace_value(tw_agent *agent, tw_record record) {
    const tw_host *host = twi_agent_host(agent);
    record.node = twi_outline_number(agent, record.node);
    bool is_string = record.value.type == TW_STRING;
    if (is_string && !twi_hold(host, (tw_owner){0}, &record.value)) return;
    const char *name = record.object_name;
    twi_string *copy = name ? twi_string_create(host, name, strlen(name)) : NULL;
    record.object_name = copy ? copy->bytes : NULL;
    put_record(agent, record);
    twi_string_release(copy);
    if (is_string) release_text(record.value.as.string);
}

double twi_trace_clock(const tw_agent *agent) {
    return agent->extra->trace->def.profile ? twi_wall_clock(twi_agent_host(agent)) : 0;
}

static void add_to_branch(twi_trace *trace, const twi_node *node, double seconds) {
    for (; node; node = node->parent) trace->profiles[node->index].seconds += seconds;
}

void twi_trace_charge(tw_agent *agent, uint32_t node, double started) {
    twi_trace *trace = tw_trace_active(agent) ? agent->extra->trace : NULL;
    if (!trace || started == 0) return;
    double spent = twi_trace_clock(agent) - started;
    const tw_tree *outline = spent > 0 ? tw_agent_outline(agent) : NULL;
    if (!outline) return;
    add_to_branch(trace, &outline->nodes[twi_outline_number(agent, node)], spent);
    /* The nodes that are being visited will each count it when they are left. */
    if (trace->current == TW_NO_NODE) return;
    add_to_branch(trace, &outline->nodes[trace->current], -spent);
}

void twi_trace_report(tw_agent *agent, const tw_error *error) {
    const tw_host *host = twi_agent_host(agent);
    twi_trace *trace = tw_trace_active(agent) ? agent->extra->trace : NULL;
    uint64_t cursor = trace ? trace->reported : 0;
    if (!host->observe || !(error || (trace && cursor < trace->written))) return;
    if (trace) trace->reported = trace->written;
    host->observe(host->context, agent, cursor, error);
}

void tw_trace_answer(const tw_call *call, tw_value value) {
    if (!tw_trace_active(call->agent)) return;
    twi_trace_value(call->agent,
                    (tw_record){.type = TW_RECORD_ANSWER, .node = call->node, .value = value});
}

void twi_trace_write(tw_agent *agent, twi_string *key, tw_value value) {
    uint32_t node = agent->extra->trace->current;
    if (node == TW_NO_NODE) return;
    put_record(
        agent,
        (tw_record){.type = TW_RECORD_WRITE, .node = node, .key = key->bytes, .value = value});
}

void twi_trace_event(tw_agent *agent, tw_key name, tw_value payload) {
    twi_string *key = twi_string_create(twi_agent_host(agent), name.name, name.length);
    if (!key) return;
    put_record(agent, (tw_record){.type = TW_RECORD_EVENT, .key = key->bytes, .value = payload});
    twi_string_release(key);
}

void twi_trace_error(tw_agent *agent, uint32_t node, const char *message) {
    twi_string *text = twi_string_create(twi_agent_host(agent), message, strlen(message));
    if (!text) return;
    put_record(agent, (tw_record){.type = TW_RECORD_ERROR,
                                  .node = twi_outline_number(agent, node),
                                  .value = twi_string_value(text)});
    twi_string_release(text);
}

bool tw_trace_next(const tw_agent *agent, uint64_t *cursor, tw_record *record) {
    if (!tw_trace_active(agent)) return false;
    const twi_trace *trace = agent->extra->trace;
    uint64_t oldest = trace->written > trace->capacity ? trace->written - trace->capacity : 0;
    /* A cursor past the end is one from an earlier trace. */
    if (*cursor < oldest || *cursor > trace->written) *cursor = oldest;
    while (*cursor < trace->written) {
        *record = trace->records[(*cursor)++ % trace->capacity];
        if (record->node != NODE_IS_GONE) return true;
    }
    return false;
}

tw_node_profile tw_trace_profile(const tw_agent *agent, uint32_t node) {
    if (!tw_trace_active(agent) || node >= agent->extra->trace->node_count) {
        return (tw_node_profile){0};
    }
    return agent->extra->trace->profiles[node];
}
