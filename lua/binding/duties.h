/* The kinds whose Lua functions take arguments of their own (duties.c, subtree.c). */
#ifndef TWL_DUTIES_H
#define TWL_DUTIES_H

#include "description.h"

/* Each reads a description's functions into a def. */
void twl_read_hold(twl_compilation *c, int node, tw_node_def *def);
void twl_read_async(twl_compilation *c, int node, tw_node_def *def);
void twl_read_subtree(twl_compilation *c, int node, tw_node_def *def);

#endif
