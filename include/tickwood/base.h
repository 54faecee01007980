/* Handles, statuses, errors, limits, and what the library asks of its host. */
#ifndef TICKWOOD_BASE_H
#define TICKWOOD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TW_LINKAGE extern "C"
#else
#define TW_LINKAGE extern
#endif

#if defined(TW_BUILD_SHARED) && defined(_WIN32)
#define TW_API TW_LINKAGE __declspec(dllexport)
#elif defined(TW_BUILD_SHARED) && defined(__GNUC__)
#define TW_API TW_LINKAGE __attribute__((visibility("default")))
#else
#define TW_API TW_LINKAGE
#endif

#define TW_VERSION "0.1.0"

/* The deepest tree or expression. */
#define TW_MAX_DEPTH 256
/* The most nodes in a tree, after shared subtrees are expanded. */
#define TW_MAX_NODES 1000000
/* The most events that may wait for an agent's next tick. */
#define TW_MAX_EVENTS 1000000
/* Stands where a node is expected and there is none. */
#define TW_NO_NODE UINT32_MAX

typedef struct tw_builder tw_builder;
typedef struct tw_tree tw_tree;
typedef struct tw_agent tw_agent;
typedef struct tw_board tw_board;
typedef struct tw_world tw_world;

/* TW_WAITING means not yet ticked, or halted since. */
typedef enum tw_status { TW_WAITING, TW_RUNNING, TW_SUCCESS, TW_FAILURE, TW_ERROR } tw_status;

/* What ended a run, as a stop hook is told. */
typedef enum tw_outcome {
    TW_OUTCOME_SUCCESS,
    TW_OUTCOME_FAILURE,
    TW_OUTCOME_HALTED,
    TW_OUTCOME_ERROR
} tw_outcome;

typedef enum tw_result {
    TW_OK,
    TW_NO_MEMORY,
    TW_INVALID,   /* a wrong argument, description, expression or value */
    TW_LIMIT,     /* past a stated limit */
    TW_BUSY,      /* the agent or world is inside one of its own callbacks */
    TW_RAISED,    /* a callback called tw_raise */
    TW_NOT_FOUND, /* no node has that name */
    TW_AMBIGUOUS, /* several nodes have that name */
    TW_BAD_SAVE   /* truncated, altered, foreign, or from a later version */
} tw_result;

/* The cause of a failure. It owns nothing, and a long message is cut to fit. */
typedef struct tw_error {
    tw_result code;
    uint32_t node;     /* a builder's or a tree's node, whichever the call took; or TW_NO_NODE */
    uint32_t column;   /* in an expression, from 1; or 0 */
    char message[500]; /* the place, the value and the remedy */
} tw_error;

/* Who holds an object: exactly one of the two is set. */
typedef struct tw_owner {
    tw_agent *agent; /* for an event's payload or a node's state */
    tw_board *board; /* a world's also holds the payloads of that world's events */
} tw_owner;

/* The services of the host. It must outlive all that is made with it. Wherever one is taken,
 * NULL stands for malloc and no hooks. Every member may be NULL. */
typedef struct tw_host {
    void *context;
    /* As realloc. A new_size of 0 frees, and must not fail. If a tree is shared between threads,
     * its host is called from whichever thread lets go of the tree or its strings last. */
    void *(*reallocate)(void *context, void *block, size_t old_size, size_t new_size);
    /* `owner` has begun to hold a TW_OBJECT. False refuses, and is reported as TW_NO_MEMORY. */
    bool (*retain)(void *context, tw_owner owner, void *object);
    /* Follows each retain exactly once. It must not call into the library. */
    void (*release)(void *context, tw_owner owner, void *object);
    /* The agent is about to be freed, and every stop has run. */
    void (*forget)(void *context, tw_agent *agent);
    /* Seconds on a wall clock, for budgets and the profiler. The default is timespec_get. */
    double (*now)(void *context);
    /* The agent has moved to another tree, and is still busy. The old tree's stops have run. */
    void (*reloaded)(void *context, tw_agent *agent);
    /* For a debugger: a tick or a request has left new records in the agent's trace, from `cursor`
     * on, or has raised `error`, which is otherwise NULL. It comes before on_error, before a reload
     * empties the trace and before a destroyed agent goes. The agent is still busy: this may read
     * it, trace it and pause it or its world, and nothing else. */
    void (*observe)(void *context, tw_agent *agent, uint64_t cursor, const tw_error *error);
    /* Expressions reckon with floats and integers of 32 bits, as a Lua with LUA_32BITS does. */
    bool narrow_numbers;
    /* One of the busy agent's Subtrees has taken another tree, so its outline has changed. */
    void (*outline_changed)(void *context, tw_agent *agent);
} tw_host;

/* The TW_VERSION of the library itself, which as a shared one may be later than the header's. */
TW_API const char *tw_version(void);

/* A host with every member NULL. */
TW_API tw_host tw_host_default(void);

/* Static text: "waiting", "running", "success", "failure" or "error". */
TW_API const char *tw_status_name(tw_status status);

/* Static text: "success", "failure", "halted" or "error". */
TW_API const char *tw_outcome_name(tw_outcome outcome);

/* Static text that describes a result, such as "out of memory". */
TW_API const char *tw_result_text(tw_result result);

#endif
