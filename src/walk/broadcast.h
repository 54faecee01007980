/* The events that a world sends to all its agents. There is one copy of each, on a list in the
 * order of sending. An agent holds the first that it has not taken, and through that all later
 * ones, so it may be paused for long at no cost of its own. */
#ifndef TWI_BROADCAST_H
#define TWI_BROADCAST_H

#include "walk/state.h"

typedef struct twi_broadcaster twi_broadcaster;

struct twi_broadcast {
    twi_broadcast *next; /* held */
    twi_broadcaster *source;
    tw_value payload;
    uint32_t references;
    uint32_t length, hash;
    char name[];
};

/* For a world, whose board owns the payloads; NULL if out of memory. It lasts until the world and
 * every broadcast have let go of it. Releasing NULL is allowed. */
twi_broadcaster *twi_broadcaster_create(tw_board *board);
void twi_broadcaster_release(twi_broadcaster *source);

/* With one reference, the caller's; or NULL if out of memory. Releasing NULL is allowed. */
twi_broadcast *twi_broadcast_create(twi_broadcaster *source, tw_key event, tw_value payload);
void twi_broadcast_release(twi_broadcast *broadcast);

/* Puts it at the end of its source's list. */
void twi_broadcast_append(twi_broadcast *broadcast);

/* These take an agent that has an `extra`. */

/* Each agent of the world gets each broadcast, once that is on the list. */
void twi_broadcast_deliver(tw_agent *agent, twi_broadcast *broadcast);

/* Moves its broadcasts among its pending events, each to its place. False if out of memory. */
bool twi_broadcasts_take(tw_agent *agent);
void twi_broadcasts_drop(tw_agent *agent);

/* Steps through its pending events and its broadcasts, in order, from a zeroed `event`. */
typedef struct twi_waiting_event {
    tw_key name;
    tw_value payload;
    twi_event_stage stage;
    uint32_t own, taken;       /* how many of each sort have been given */
    const twi_broadcast *last; /* of those */
} twi_waiting_event;

bool twi_next_waiting_event(const tw_agent *agent, twi_waiting_event *event);

static inline bool twi_has_most_events(const tw_agent *agent) {
    return agent->extra->pending.count + agent->extra->untaken_count >= TW_MAX_EVENTS;
}

#endif
