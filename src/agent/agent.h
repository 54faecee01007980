/* An agent's life. walk/state.h has its members. */
#ifndef TWI_AGENT_H
#define TWI_AGENT_H

#include "walk/run.h"

/* A reload is prepared when it is asked for, which may fail, and served when the agent's callback
 * has returned, which cannot. In between it waits in the agent's `extra`. */
typedef struct twi_waiting_reload {
    /* If a stop hook makes a request, it may leave the reload for the next turn. */
    void (*serve)(twi_run *run);
    void (*cancel)(tw_agent *agent);
} twi_waiting_reload;

/* Makes its next tick a whole one, and has its world visit it. */
void twi_agent_wake(tw_agent *agent);

/* Lets go of a list of Scopes' boards. The list, or any board in it, may be NULL. */
void twi_agent_free_scopes(const tw_host *host, tw_board **scopes, uint32_t count);

/* Makes some of TWI_REQUESTS, and unless the agent is busy serves all that have been made. */
tw_result twi_request(tw_agent *agent, uint16_t request, tw_error *error);

/* Frees an agent that holds no state and that its host has not been given. */
void twi_agent_release(tw_agent *agent);

#endif
