/* A small world with every kind of state that a save holds, for the tests and the fuzz target. */
#ifndef TEST_GAME_H
#define TEST_GAME_H

#include "tickwood.h"

enum { GAME_AGENTS = 4, GAME_ENTITIES = 3 };

typedef struct game {
    tw_tree *trees[2]; /* the second is an edit of the first */
    tw_tree *inner;    /* what their Subtree runs */
    tw_world *world;
    tw_agent *agents[GAME_AGENTS]; /* of the first tree, but for the last */
    tw_codec codec;
    char entities[GAME_ENTITIES];
    tw_value part;
    long open;      /* starts and resumes, less stops */
    uint64_t trail; /* a hash of the leaves' ticks */
} game;

/* These abort on a failure. `self` must stay where it is. Closing checks every start was stopped.
 */
void game_open(game *self, const tw_host *host);
void game_play(game *self, int frames);
void game_close(game *self);

/* Gives a changed save the length and checksum that get it past the envelope. */
void game_reseal(unsigned char *save, size_t size);

/* Restores any bytes into the world, or else into its first agent. Aborts unless they are refused
 * with no change, or leave a game that plays on and can be saved and restored again. */
bool game_try_save(game *self, const unsigned char *save, size_t size);

/* A running Subtree is the one thing that may fail once a restore or reload has taken effect. */
extern bool game_leaves_subtree_out;

#endif
