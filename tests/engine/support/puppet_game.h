/* What the expressions and PickBests of random trees see. Each hook is a callback of the puppet's,
 * so it is noted, and may raise or meddle. */
#ifndef TEST_PUPPET_GAME_H
#define TEST_PUPPET_GAME_H

#include "tickwood.h"

extern const tw_game puppet_game;

tw_value puppet_list(tw_call *call, void *data, tw_value item);
tw_value puppet_score(tw_call *call, void *data, tw_value item);

#endif
