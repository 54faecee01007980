/* A seed stands for a whole game: random trees, a few puppets, frame times, and the writes, events
 * and requests that come between the frames. A staging is one way of running it. */
#ifndef TEST_PLAY_H
#define TEST_PLAY_H

#include "puppet.h"

typedef struct staging {
    bool in_world;     /* else each agent is ticked by hand, in spawn order */
    bool no_shortcuts; /* see tw_agent_def */
    bool traced;       /* traces are started and stopped as the game goes on */
    bool scheduled;    /* in a world: there are intervals, budgets and reloads of a whole crowd */
    bool unsociable;   /* no puppet touches another, or their parent board */
    bool solo;         /* only the first puppet is spawned */
    long refuse_at;    /* see test_host */
    bool keep_failing;
    FILE *log;
} staging;

typedef struct review {
    uint64_t hash;       /* of every call, status, value, error and clock */
    uint64_t first_hash; /* the same for the first puppet alone */
    long starts, stops;
    long requests;   /* made of the host */
    long wind_downs; /* frames after which an agent was in one */
} review;

/* Fails the test if a promise is broken on the way, or if anything leaks. */
review play(uint64_t seed, staging how);

/* Fails the test, with the first line that differs, unless the two stagings give the same run. */
void assert_same_play(uint64_t seed, staging one, staging other);

/* The number in the environment variable TICKWOOD_SEEDS, for a longer search; else `usual`. */
uint64_t seeds_to_try(uint64_t usual);

#endif
