#include "walk/broadcast.h"

/* Those with short names are all of one size and are used again, so that a steady stream of them
 * allocates nothing. */
enum { SHORT_NAME = 43, MOST_SPARES = 256 };

struct twi_broadcaster {
    tw_board *board;
    twi_broadcast *last; /* NULL once no agent holds it */
    twi_broadcast *spares;
    uint32_t spare_count;
    size_t references;
};

static size_t broadcast_size(uint32_t length) {
    return sizeof(twi_broadcast) + (size_t)(length > SHORT_NAME ? length : SHORT_NAME) + 1;
}

twi_broadcaster *twi_broadcaster_create(tw_board *board) {
    twi_broadcaster *source = twi_alloc(board->host, sizeof *source);
    if (!source) return NULL;
    *source = (twi_broadcaster){.board = board, .references = 1};
    tw_board_retain(board);
    return source;
}

void twi_broadcaster_release(twi_broadcaster *source) {
    if (!source || --source->references) return;
    tw_board *board = source->board;
    for (twi_broadcast *spare = source->spares, *next; spare; spare = next) {
        next = spare->next;
        twi_free(board->host, spare, broadcast_size(0));
    }
    twi_free(board->host, source, sizeof *source);
    tw_board_release(board);
}

twi_broadcast *twi_broadcast_create(twi_broadcaster *source, tw_key event, tw_value payload) {
    const tw_host *host = source->board->host;
    tw_owner owner = {.board = source->board};
    if (!twi_hold(host, owner, &payload)) return NULL;
    twi_broadcast *made = event.length <= SHORT_NAME ? source->spares : NULL;
    if (made) {
        source->spares = made->next;
        source->spare_count--;
    } else {
        made = twi_alloc(host, broadcast_size(event.length));
    }
    if (!made) {
        twi_drop(host, owner, payload);
        return NULL;
    }
    source->references++;
    *made = (twi_broadcast){NULL, source, payload, 1, event.length, event.hash};
    if (event.length) memcpy(made->name, event.name, event.length);
    made->name[event.length] = '\0';
    return made;
}

void twi_broadcast_release(twi_broadcast *broadcast) {
    while (broadcast && --broadcast->references == 0) {
        twi_broadcast *next = broadcast->next;
        twi_broadcaster *source = broadcast->source;
        const tw_host *host = source->board->host;
        if (source->last == broadcast) source->last = NULL;
        twi_drop(host, (tw_owner){.board = source->board}, broadcast->payload);
        if (broadcast->length <= SHORT_NAME && source->spare_count < MOST_SPARES) {
            broadcast->next = source->spares;
            source->spares = broadcast;
            source->spare_count++;
        } else {
            twi_free(host, broadcast, broadcast_size(broadcast->length));
        }
        twi_broadcaster_release(source);
        broadcast = next;
    }
}

void twi_broadcast_append(twi_broadcast *broadcast) {
    twi_broadcaster *source = broadcast->source;
    if (source->last) {
        source->last->next = broadcast;
        broadcast->references++;
    }
    source->last = broadcast;
}

void twi_broadcast_deliver(tw_agent *agent, twi_broadcast *broadcast) {
    agent->flags |= TWI_HAS_EVENTS;
    if (agent->extra->untaken_count++) return;
    agent->extra->untaken = broadcast;
    broadcast->references++;
}

void twi_broadcasts_drop(tw_agent *agent) {
    twi_broadcast_release(agent->extra->untaken);
    agent->extra->untaken = NULL;
    agent->extra->untaken_count = 0;
}

bool twi_next_waiting_event(const tw_agent *agent, twi_waiting_event *event) {
    const twi_events *queue = &agent->extra->pending;
    const twi_broadcast *next = event->last ? event->last->next : agent->extra->untaken;
    const twi_event *own = event->own < queue->count ? &queue->items[event->own] : NULL;
    if (own && (!next || own->broadcasts_before <= event->taken)) {
        event->name = twi_event_key(queue, own);
        event->payload = own->payload;
        event->stage = own->stage;
        event->own++;
    } else if (next) {
        event->name = (tw_key){next->name, next->length, next->hash};
        event->payload = next->payload;
        event->stage = TWI_EVENT_NEW;
        event->last = next;
        event->taken++;
    }
    return own || next;
}

static twi_event lend_broadcast(twi_events *queue, twi_broadcast *broadcast) {
    twi_event event = {.name = queue->names_size,
                       .length = broadcast->length,
                       .hash = broadcast->hash,
                       .taken_by = TW_NO_NODE,
                       .payload = broadcast->payload,
                       .lender = broadcast};
    memcpy(queue->names + queue->names_size, broadcast->name, (size_t)broadcast->length + 1);
    queue->names_size += broadcast->length + 1;
    broadcast->references++;
    return event;
}

bool twi_broadcasts_take(tw_agent *agent) {
    twi_agent_extra *extra = agent->extra;
    twi_events *queue = &extra->pending;
    uint32_t count = extra->untaken_count, total = queue->count + count;
    if (!count) return true;
    size_t names_size = queue->names_size;
    for (const twi_broadcast *each = extra->untaken; each; each = each->next) {
        names_size += (size_t)each->length + 1;
    }
    const tw_host *host = twi_agent_host(agent);
    if (!twi_reserve(host, &queue->items, &queue->capacity, total, sizeof(twi_event)) ||
        !twi_reserve(host, (void *)&queue->names, &queue->names_capacity, names_size, 1)) {
        return false;
    }
    /* Its own events step aside, and come back as the broadcasts before each are put in. */
    memmove(queue->items + count, queue->items, queue->count * sizeof(twi_event));
    twi_broadcast *next = extra->untaken;
    for (uint32_t at = 0, own = count, taken = 0; at < total; at++) {
        if (own < total && (!next || queue->items[own].broadcasts_before <= taken)) {
            queue->items[at] = queue->items[own++];
            queue->items[at].broadcasts_before = 0;
        } else if (next) {
            queue->items[at] = lend_broadcast(queue, next);
            next = next->next;
            taken++;
        }
    }
    queue->count = total;
    twi_broadcasts_drop(agent);
    return true;
}
