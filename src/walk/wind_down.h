/* Halts that take time. When the tree halts a branch that holds an Uninterruptible or an OnHalt:
 *
 * 1. The nodes that cannot stop yet, and those above them in the branch, are marked as leaving.
 * 2. The walk is cut short. What it had decided is kept as marks in the status bytes, so that
 *    saves and reloads keep it too: an answer that a node has yet to give, or a branch to go on in.
 * 3. Until no node is leaving, each tick is a wind-down in place of a walk.
 * 4. The next walk is an ordinary one, and meets the marks. */
#ifndef TWI_WIND_DOWN_H
#define TWI_WIND_DOWN_H

#include "walk/run.h"

/* As twi_halt, but what lingers is left to wind down. */
void twi_halt_gently(twi_run *run, const twi_node *node, const twi_node *cause);

/* Halts a running node whose own While has failed. False if it winds down, to fail afterwards. */
bool twi_halt_for_guard(twi_run *run, const twi_node *node);

/* For a node that has finished in a walk that was cut short. True if its answer must wait. */
bool twi_defer_answer(twi_run *run, const twi_node *node, twi_answer answer);

/* Gives the answer that a node was marked with. */
twi_answer twi_give_deferred_answer(twi_run *run, const twi_node *node);

/* Whether any node is leaving. */
bool twi_is_leaving(twi_run *run);

/* One tick of all that is leaving. `first` in the tick of the decision. */
void twi_wind_down(twi_run *run, bool first);

/* Clears TWI_WINDING_DOWN if no node is marked any more. */
void twi_check_wound_down(twi_run *run);

#endif
