/* Ticks that a binding takes by a plan. */
#ifndef TWI_PLANNED_H
#define TWI_PLANNED_H

#include "agent/roster.h"
#include "shortcuts/plan.h"

typedef struct twi_stretch {
    tw_stretch shown; /* first, so that it leads back here */
    tw_plan *plan;
    tw_agent *agent; /* the one alone, or the member that was last reached */
    bool interrupted;
} twi_stretch;

/* Makes the changes of a tick that has come to its finish, and returns the agent's next mark. */
uint32_t twi_finish_planned(tw_plan *plan, tw_agent *agent, uint32_t position, int64_t *wake,
                            bool alone);

/* Finishes the tick of the stretch's agent, whose clock has been advanced, as twi_tick would. */
tw_status twi_take_back(twi_run *run, const twi_stretch *stretch);

#endif
