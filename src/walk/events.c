/* Events wait in one queue and are visible from another. The two swap, so that a steady stream
 * of events allocates nothing. The room that a burst took is given back. */
#include "walk/broadcast.h"
#include "walk/trace.h"

enum { MOST_EVENTS_KEPT = 256, MOST_NAME_BYTES_KEPT = 32 * MOST_EVENTS_KEPT };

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
    queue->items[queue->count++] = (twi_event){.name = queue->names_size,
                                               .length = event.length,
                                               .hash = event.hash,
                                               .taken_by = TW_NO_NODE,
                                               .payload = payload};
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
    if (!twi_broadcasts_take(agent)) return false;
    for (uint32_t i = 0; i < extra->pending.count; i++) {
        if (!copy_event(agent, &extra->pending, i, &extra->visible)) return false;
    }
    twi_events_clear(agent, &extra->pending);
    twi_events emptied = extra->pending;
    extra->pending = extra->visible;
    extra->visible = emptied;
    for (uint32_t i = 0; i < old; i++) {
        extra->pending.items[i].stage = TWI_EVENT_OLD;
        extra->pending.items[i].taken_by = TW_NO_NODE;
        extra->pending.items[i].broadcasts_before = 0;
    }
    agent->flags |= TWI_HAS_EVENTS;
    return true;
}

void twi_events_renew(tw_agent *agent) {
    twi_events *visible = agent->extra ? &agent->extra->visible : NULL;
    for (uint32_t i = 0; visible && i < visible->count; i++) {
        twi_event *event = &visible->items[i];
        if (event->stage != TWI_EVENT_OLD) continue;
        event->stage = TWI_EVENT_RENEWED;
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

/* So that a loop over a burst does not begin at the start each time, the queue doubles as a hash
 * table from a name to the last event of that name that was taken. An entry may be stale. */
const twi_event *twi_event_take(tw_agent *agent, tw_key name, uint32_t taker) {
    twi_events *queue = agent->extra ? &agent->extra->visible : NULL;
    if (!queue || !queue->count) return NULL;
    uint32_t *last = &queue->items[name.hash % queue->count].last_taken;
    bool goes_on = *last < queue->count && queue->items[*last].taken_by == taker &&
                   twi_event_is(queue, &queue->items[*last], name);
    for (uint32_t i = goes_on ? *last + 1 : 0; i < queue->count; i++) {
        twi_event *event = &queue->items[i];
        if (event->taken_by == taker || !twi_event_is(queue, event, name)) continue;
        event->taken_by = taker;
        *last = i;
        return event;
    }
    return NULL;
}

static void drop_events(tw_agent *agent, twi_events *queue) {
    while (queue->count) {
        const twi_event *event = &queue->items[--queue->count];
        if (event->lender) {
            twi_broadcast_release(event->lender);
        } else {
            twi_drop(twi_agent_host(agent), (tw_owner){.agent = agent}, event->payload);
        }
    }
    queue->names_size = 0;
}

void twi_events_free(tw_agent *agent, twi_events *queue) {
    drop_events(agent, queue);
    twi_free(twi_agent_host(agent), queue->items, queue->capacity * sizeof *queue->items);
    twi_free(twi_agent_host(agent), queue->names, queue->names_capacity);
    *queue = (twi_events){0};
}

void twi_events_clear(tw_agent *agent, twi_events *queue) {
    bool large = queue->capacity > MOST_EVENTS_KEPT || queue->names_capacity > MOST_NAME_BYTES_KEPT;
    (large ? twi_events_free : drop_events)(agent, queue);
}
