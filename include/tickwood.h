/* Tickwood, a behaviour tree runtime for games.
 *
 * Describe a tree with a builder, compile it once, and spawn any number of agents from it.
 * A tree may be shared between threads. An agent, its blackboards and its world belong to one
 * thread at a time. The library keeps no global state, and never prints, exits or aborts.
 *
 * Unless a declaration says otherwise, a leaf may call it, its arguments are only borrowed, a
 * `tw_error *` may be NULL, and a call that fails changes nothing. */
#ifndef TICKWOOD_H
#define TICKWOOD_H

#include "tickwood/agent.h"
#include "tickwood/base.h"
#include "tickwood/board.h"
#include "tickwood/build.h"
#include "tickwood/call.h"
#include "tickwood/expression.h"
#include "tickwood/game.h"
#include "tickwood/inspect.h"
#include "tickwood/keys.h"
#include "tickwood/monitor.h"
#include "tickwood/plan.h"
#include "tickwood/relay.h"
#include "tickwood/save.h"
#include "tickwood/trace.h"
#include "tickwood/tree.h"
#include "tickwood/value.h"
#include "tickwood/world.h"

#endif
