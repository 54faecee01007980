/* What reloads and saves need of a whole world. agent/roster.h has its members. */
#ifndef TWI_WORLD_H
#define TWI_WORLD_H

#include "agent/roster.h"

/* Fails with TW_BUSY if the world or any of its agents is busy. */
tw_result twi_world_check_idle(const tw_world *world, tw_error *error);

/* Makes an idle world busy outside a frame, so that its members keep their places. */
void twi_world_occupy(tw_world *world);

/* Hands the error of a member, which may be gone, to on_error; else keeps it if it is the first. */
void twi_world_report(tw_world *world, uint32_t member, const tw_error *fault, tw_result *first,
                      tw_error *error);

/* Closes the holes, if there are many. Not during a frame. */
void twi_world_compact(tw_world *world);

/* stretch.c */

typedef struct twi_stretch_end {
    uint32_t next; /* the member whose turn is next */
    bool walked;   /* the turn before it was handed back, and ended with `status` */
    tw_status status;
} twi_stretch_end;

/* Has the binding take the turns from `first` on, as many as it can. */
twi_stretch_end twi_run_stretch(tw_world *world, twi_run *run, uint32_t first, uint32_t count);
void twi_world_drop_marks(tw_world *world);

#endif
