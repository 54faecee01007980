/* Relays: several leaves called from one Lua function. */
#ifndef TWL_RELAY_H
#define TWL_RELAY_H

#include "runtime.h"

/* A relay returns its answers times this, plus its last leaf's kind; then that leaf's result. */
enum { TWL_RELAY_KINDS = 4 };

/* Whether this is the callback of an Action, Do or Condition that is one Lua function. */
bool twl_is_plain_leaf(tw_tick_fn tick);
void twl_open_relays(lua_State *L, twl_runtime *rt);

/* Tells the engine how far the relay under way has come, and ends it after its current leaf.
 * Whatever may look at a busy agent, or ask something of it, does this first. */
void twl_cut_relay_short(lua_State *L, const twl_runtime *rt);

/* After a relay that was cut short. */
void twl_reset_relay(lua_State *L, const twl_runtime *rt);

#endif
