/* Events wait in one queue and are visible from another. The two swap, so that a steady stream
 * of events allocates nothing. */
#include "walk/state.h"
#include "walk/trace.h"

bool twi_events_add(tw_agent *agent, twi_events *queue, tw_key event, tw_value payload) {
    const tw_host *host = twi_agent_host(agent);
    tw_owner owner = {.agent = agent};
    if (!twi_hold(host, owner, &payload)) return false;
    size_t names_size = (size_t)queue->names_size + event.length + 1;
    if (!twi_reserve(host, &queue->items, &queue->capacity, queue->count + 1, sizeof(twi_event)) ||
        !twi_reserve(host, (void *)&queue->names, &queue->names_capacity, names_size, 1)) {
        twi_drop(host, owner, payload);
        return false;
    }
    if (event.length) memcpy(queue->names + queue->names_size, event.name, event.length);
    queue->names[names_size - 1] = '\0';
    queue->items[queue->count++] = (twi_event){queue->names_size, event.length,  event.hash,
                                               TW_NO_NODE,        TWI_EVENT_NEW, payload};
    queue->names_size = (uint32_t)names_size;
    return true;
}

void twi_events_reveal(tw_agent *agent) {
    twi_events *visible = &agent->extra->visible;
    twi_events emptied = *visible;
    *visible = agent->extra->pending;
    agent->extra->pending = emptied;
    agent->flags &= ~TWI_HAS_EVENTS;
    for (uint32_t i = 0; agent->unusual & TWI_TRACING && i < visible->count; i++) {
        if (visible->items[i].stage == TWI_EVENT_OLD) continue;
        twi_trace_event(agent, twi_event_key(visible, &visible->items[i]),
                        visible->items[i].payload);
    }
}

static bool copy_event(tw_agent *agent, const twi_events *from, uint32_t index, twi_events *to) {
    const twi_event *event = &from->items[index];
    if (!twi_events_add(agent, to, twi_event_key(from, event), event->payload)) return false;
    to->items[to->count - 1].stage = from->items[index].stage;
    return true;
}

bool twi_events_show_new(tw_agent *agent) {
    twi_events *pending = &agent->extra->pending;
    uint32_t first = pending->count;
    while (first && pending->items[first - 1].stage == TWI_EVENT_NEW) first--;
    for (uint32_t i = first; i < pending->count; i++) {
        if (!copy_event(agent, pending, i, &agent->extra->visible)) return false;
        twi_event *event = &pending->items[i];
        event->stage = TWI_EVENT_SHOWN;
        if (!(agent->unusual & TWI_TRACING)) continue;
        twi_trace_event(agent, twi_event_key(pending, event), event->payload);
    }
    return true;
}

bool twi_events_put_back(tw_agent *agent) {
    twi_agent_extra *extra = agent->extra;
    uint32_t old = extra ? extra->visible.count : 0;
    if (!old) return true;
    for (uint32_t i = 0; i < extra->pending.count; i++) {
        if (!copy_event(agent, &extra->pending, i, &extra->visible)) return false;
    }
    twi_events_trim(agent, &extra->pending, 0);
    twi_events emptied = extra->pending;
    extra->pending = extra->visible;
    extra->visible = emptied;
    for (uint32_t i = 0; i < old; i++) {
        extra->pending.items[i].stage = TWI_EVENT_OLD;
        extra->pending.items[i].taken_by = TW_NO_NODE;
    }
    agent->flags |= TWI_HAS_EVENTS;
    return true;
}

void twi_events_renew(tw_agent *agent) {
    twi_events *visible = agent->extra ? &agent->extra->visible : NULL;
    for (uint32_t i = 0; visible && i < visible->count; i++) {
        twi_event *event = &visible->items[i];
        if (event->stage != TWI_EVENT_OLD) continue;
        event->stage = TWI_EVENT_SHOWN;
        if (!(agent->unusual & TWI_TRACING)) continue;
        twi_trace_event(agent, twi_event_key(visible, event), event->payload);
    }
}

const twi_event *twi_event_find(const tw_agent *agent, tw_key name, bool latest) {
    if (!agent->extra) return NULL;
    const twi_events *queue = &agent->extra->visible;
    for (uint32_t i = 0; i < queue->count; i++) {
        const twi_event *event = &queue->items[latest ? queue->count - 1 - i : i];
        if (twi_event_is(queue, event, name)) return event;
    }
    return NULL;
}

void twi_events_trim(tw_agent *agent, twi_events *queue, uint32_t keep) {
    while (queue->count > keep) {
        const twi_event *event = &queue->items[--queue->count];
        queue->names_size = (uint32_t)event->name;
        twi_drop(twi_agent_host(agent), (tw_owner){.agent = agent}, event->payload);
    }
}

void twi_events_free(tw_agent *agent, twi_events *queue) {
    twi_events_trim(agent, queue, 0);
    twi_free(twi_agent_host(agent), queue->items, queue->capacity * sizeof *queue->items);
    twi_free(twi_agent_host(agent), queue->names, queue->names_capacity);
}
