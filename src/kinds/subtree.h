/* What reloads and restores need of a Subtree. */
#ifndef TWI_SUBTREE_H
#define TWI_SUBTREE_H

#include "walk/run.h"

/* Asks a Subtree node which tree it is to run. Gives the inner tree that it has, if that is the
 * one; else a new one, which the caller puts in place; or NULL for a refusal or an error. */
twi_inner *twi_subtree_ask(twi_run *run, const twi_node *node);

#endif
