/* Takes inner trees through a reload or a restore. */
#ifndef TWI_INNER_TREES_H
#define TWI_INNER_TREES_H

#include "reload/matching.h"

/* For a busy agent that has its new state. Asks each running Subtree for its tree again, and moves
 * the inner state there. One that now refuses, or fails, is halted. */
void twi_ask_subtrees_again(twi_run *run);

/* Halts what does not go on in the statuses `next`; without those, everything. */
void twi_halt_those_left(twi_run *run, const twi_matching *matching, const uint8_t *next,
                         const twi_node *node);

#endif
