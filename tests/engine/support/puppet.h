/* The actor of a random tree. Its callbacks answer by dice, note all that they see, and fail the
 * test if the engine calls them out of turn. */
#ifndef TEST_PUPPET_H
#define TEST_PUPPET_H

#include "host.h"
#include "random_tree.h"

#include <stdio.h>

enum { TROUPE_SIZE = 4 };

typedef struct puppet {
    struct troupe *troupe;
    tw_agent *agent; /* NULL once it has been freed */
    uint64_t dice;
    uint64_t hash; /* of all that it has noted */
    uint64_t turn; /* changes between any two of its ticks */
    bool stopping; /* it has a request that must end the tick under way */
    bool doomed;   /* it has been destroyed, though its last callbacks may still be to come */
    int carried;   /* open runs that a reload has renumbered, and that have not been called since */
    bool restoring;
    bool was_restored; /* and so may have claims that it did not make */
    int claims;
    int reloading;     /* calls of tw_agent_reload that are under way */
    uint64_t ticket;   /* of its latest Async */
    bool winding_down; /* since it was last looked at, only the nodes in `leaving` may run */
    bool leaving[MAX_RANDOM_NODES];
    tw_save save; /* its latest, or an empty one */
    bool open[MAX_RANDOM_NODES];
    uint64_t ticked_in[MAX_RANDOM_NODES];
} puppet;

typedef struct troupe {
    puppet puppets[TROUPE_SIZE];
    test_host host;
    tw_tree *trees[3]; /* the last is an edit of the first */
    tw_board *board;   /* the parent of every puppet's */
    uint32_t stamina;  /* a running leaf ends on one tick in this many */
    uint32_t meddling; /* one callback in this many does more than answer; 0 for none */
    bool sociable;     /* whether that may touch other agents */
    uint64_t seed;
    uint64_t hash; /* of all that the puppets have noted, in order */
    FILE *log;     /* the same as text, or NULL */
    long starts, stops, wind_downs;
    bool reloading;
} troupe;

/* The first three keys hold numbers. */
extern const char *const puppet_keys[6];
extern const char *const puppet_events[2];

/* A value that suits the key. */
tw_value puppet_value(uint64_t *dice, const char *key);

void puppet_note(puppet *self, const char *what, uint32_t node, double number);
void puppet_note_value(puppet *self, const char *what, tw_value value);

/* Notes a result, which may only be one that a tree or the host's refusal can cause. */
void puppet_note_result(puppet *self, tw_result result, const tw_error *error);

/* Fails the test, with the seed, unless `holds`. */
void puppet_require(const puppet *self, bool holds, const char *rule, uint32_t node);

/* Does one thing to a living puppet's agent, from inside a callback or between ticks. */
void puppet_disturb(puppet *target, uint64_t *dice);
void puppet_tick(puppet *self, double dt);
void puppet_destroy(puppet *self);

void puppet_require_no_runs(const puppet *self);

/* For the host's `reloaded` and `outline_changed`. */
void puppet_reloaded(void *context, tw_agent *agent);

/* Fails the test unless the statuses fit together, and fit the runs that are open. */
void puppet_check_statuses(puppet *self);

void puppet_start(tw_call *call, void *data);
void puppet_resume(tw_call *call, void *data);
void puppet_stop(tw_call *call, void *data, tw_outcome outcome);
void puppet_stop_uninterrupted(tw_call *call, void *data, tw_outcome outcome);
tw_status puppet_acquire(tw_call *call, void *data);
void puppet_release(tw_call *call, void *data, tw_outcome outcome);
tw_status puppet_async(tw_call *call, void *data);
tw_value puppet_which(tw_call *call, void *data, tw_value item);
tw_status puppet_action(tw_call *call, void *data);
tw_status puppet_hooked_action(tw_call *call, void *data);
tw_status puppet_condition(tw_call *call, void *data);
tw_status puppet_coroutine(tw_call *call, void *data);
tw_status puppet_custom(tw_call *call, void *data);
tw_status puppet_chore(tw_call *call, void *data);
tw_status puppet_test(tw_call *call, void *data);
double puppet_number(tw_call *call, void *data);
bool puppet_watch(void *data, tw_board *board, tw_value now, tw_value before, tw_error *error);

#endif
