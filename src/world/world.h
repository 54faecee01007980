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

#endif
