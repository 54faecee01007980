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

/* Finishes the tick of the stretch's agent, whose clock has been advanced, as twi_tick would. */
tw_status twi_take_back(twi_run *run, const twi_stretch *stretch);

#endif
