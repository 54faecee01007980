/* A reload is prepared when it is asked for, which may fail, and served when the agent's callback
 * has returned, which cannot. In between it waits in the agent's `extra`, or in its caller. */
#ifndef TWI_RELOAD_H
#define TWI_RELOAD_H

#include "run/run.h"

typedef struct twi_reload twi_reload;

/* Serves TWI_RELOAD. If a stop hook makes a request, it may leave the reload for the next turn. */
void twi_reload_serve(twi_run *run);

/* Drops the reload that waits for the agent, if there is one. */
void twi_reload_cancel(tw_agent *agent);

#endif
