/* Describing a tree. A builder remembers its first failure and tw_compile reports it, so the
 * calls in between need no checks. A builder copies every string and def that it is given. */
#ifndef TICKWOOD_BUILD_H
#define TICKWOOD_BUILD_H

#include "call.h"

/* A node of a builder. It may be added in many places. TW_NO_NODE after a failure. */
typedef uint32_t tw_node;

/* Beside each kind are the members of tw_node_def that it reads. Kinds are only ever appended. */
typedef enum tw_kind {
    TW_ACTION,             /* start, tick, stop, resume */
    TW_DO,                 /* tick, whose answer is ignored */
    TW_CONDITION,          /* tick */
    TW_COROUTINE,          /* tick, which may use tw_sleep and tw_await; start, stop */
    TW_CHECK,              /* operand: an expression */
    TW_SET,                /* key, value */
    TW_COMPUTE,            /* key, operand: an expression */
    TW_WAIT,               /* operand: seconds */
    TW_WAIT_FOR,           /* operand: tw_event */
    TW_RECEIVED,           /* operand: tw_event */
    TW_SUCCEED,            /* nothing */
    TW_FAIL,               /* nothing */
    TW_IDLE,               /* nothing */
    TW_SEQUENCER,          /* step, resume_after_failure, resume_after_halt */
    TW_SELECTOR,           /* fallback */
    TW_REACTIVE_SEQUENCER, /* nothing */
    TW_REACTIVE_SELECTOR,  /* fallback */
    TW_PRIORITY_SELECTOR,  /* fallback, reactive, stickiness; operand: min_time, optional */
    TW_RANDOM_SELECTOR,    /* fallback */
    TW_RANDOM_SEQUENCER,   /* nothing */
    TW_ON_OFF_SELECTOR,    /* fallback */
    TW_LOOP_SEQUENCER,     /* step */
    TW_PARALLEL,           /* operand: successes, default all; fail: failures, default 1 */
    TW_RACE,               /* nothing */
    TW_STATE_MACHINE,      /* nothing; see tw_add_state */
    TW_DECORATOR,          /* operand: a test */
    TW_INVERTER,           /* nothing */
    TW_ALWAYS_SUCCEEDER,   /* nothing */
    TW_ALWAYS_FAILER,      /* nothing */
    TW_REPEATER,           /* operand: a count, default for ever; stop_on_failure */
    TW_RETRY,              /* operand: a count, default for ever */
    TW_UNTIL_FAILURE,      /* nothing */
    TW_TIMEOUT,            /* operand: seconds */
    TW_DELAY,              /* operand: seconds */
    TW_COOLDOWN,           /* operand: seconds; after_any */
    TW_LIMITER,            /* operand: a count */
    TW_SERVICE,            /* operand: seconds; tick, whose answer is ignored; spread */
    TW_CATCH,              /* tick, optional, which may read tw_call_error */
    TW_SCOPE,              /* mappings, mapping_count, unmapped */
    TW_CUSTOM,             /* start, tick, stop, resume; any number of children */
    TW_HOLD,               /* tick, which acquires by answering success; stop, which releases */
    TW_ASYNC,              /* tick, called once: see tw_async_ticket; stop; key, optional */
    TW_SUBTREE,            /* operand: any value; tick, optional: see tw_choose_subtree */
    TW_ON_HALT,            /* nothing; see tw_on_halt */
    TW_PICK_BEST,          /* operand: the list; key; score. See tw_game */
    TW_KIND_COUNT
} tw_kind;

typedef enum tw_operand_type {
    TW_OPERAND_NONE,
    TW_OPERAND_CONSTANT,
    TW_OPERAND_RANGE,
    TW_OPERAND_ALL,
    TW_OPERAND_EXPRESSION,
    TW_OPERAND_NUMBER_FN,
    TW_OPERAND_TEST_FN,
    TW_OPERAND_EVENT,
    TW_OPERAND_VALUE_FN
} tw_operand_type;

/* A number or a test, worked out when it is needed. Make one with the functions below. */
typedef struct tw_operand {
    tw_operand_type type;
    double min, max;
    const char *text; /* an expression, or an event's name */
    const char *key;  /* where an event's payload goes, or NULL */
    tw_number_fn number;
    tw_tick_fn test;
    void *data;
    tw_value_fn value;
} tw_operand;

TW_API tw_operand tw_constant(double number);
/* Seconds drawn anew for each run. */
TW_API tw_operand tw_range(double min, double max);
/* For a Parallel: as many as it has children. */
TW_API tw_operand tw_all(void);
/* Any operand, in a subset of Lua 5.4 whose names are blackboard keys. Its fields, lengths and
 * calls need a tw_game. */
TW_API tw_operand tw_expression(const char *source);
TW_API tw_operand tw_computed(tw_number_fn fn, void *data);
/* For an operand that may be any value. */
TW_API tw_operand tw_given(tw_value_fn fn, void *data);
/* A test that holds when `fn` answers TW_SUCCESS. */
TW_API tw_operand tw_test(tw_tick_fn fn, void *data);
/* A test that holds while the event is visible. `key` may be NULL. */
TW_API tw_operand tw_event(const char *event, const char *key);

/* Inside a Scope, `inner` is the key `outer` of the board around it. */
typedef struct tw_mapping {
    const char *inner;
    const char *outer;
} tw_mapping;

/* What a Scope does with the keys that it does not map. */
typedef enum tw_unmapped {
    TW_UNMAPPED_PRIVATE, /* its own; reads fall back on the parents of the agent's board */
    TW_UNMAPPED_INHERIT, /* its own; reads fall back on the board around it */
    TW_UNMAPPED_SHARE    /* those of the board around it, unless they begin with "_" */
} tw_unmapped;

typedef struct tw_node_def {
    tw_kind kind;
    const char *name;  /* for paths; may be NULL */
    const char *label; /* shown if there is no name; the default is the kind's name */
    const char *type;  /* tells one sort of custom node from another in reloads and saves */
    tw_start_fn start;
    tw_tick_fn tick;
    tw_stop_fn stop;
    tw_start_fn resume; /* stands for start in a restored run, and finds the saved tw_state */
    void *data;         /* given to the four hooks; must outlive the tree */
    uint64_t identity;  /* of a Coroutine's code: if a reload changes it, the run starts afresh;
                           0 stands for `tick` and `data` */
    tw_operand operand;
    tw_operand fail;
    const char *key;
    tw_value value; /* a pointer or object must outlive the tree */
    const tw_mapping *mappings;
    uint32_t mapping_count;
    tw_unmapped unmapped;
    bool fallback; /* true by default */
    bool reactive;
    bool step;
    bool resume_after_failure;
    bool resume_after_halt;
    bool stop_on_failure;
    bool after_any;
    bool spread;
    tw_operand stickiness;
    tw_operand score; /* an expression over `item`, or from tw_given */
} tw_node_def;

typedef enum tw_modifier {
    TW_WHEN,
    TW_CHANCE,
    TW_WHILE,
    TW_PAUSE_WHILE,
    TW_WEIGHT,
    TW_PRIORITY,
    TW_UNINTERRUPTIBLE /* takes an operand of zeros, whose type is TW_OPERAND_NONE */
} tw_modifier;

TW_API tw_node_def tw_node_def_default(tw_kind kind);

/* Makes an empty builder, which the caller destroys. Fails with TW_NO_MEMORY. */
TW_API tw_result tw_builder_create(const tw_host *host, tw_builder **builder);

/* Trees compiled from it live on. NULL is allowed. */
TW_API void tw_builder_destroy(tw_builder *builder);

/* The builder's first failure, or NULL. */
TW_API const tw_error *tw_builder_error(const tw_builder *builder);

/* Makes a node of any kind. */
TW_API tw_node tw_define(tw_builder *builder, const tw_node_def *def);

/* Short forms of tw_define: a kind with its defaults, with a tick function, with an operand. */
TW_API tw_node tw_make(tw_builder *builder, tw_kind kind, const char *name);
TW_API tw_node tw_leaf(tw_builder *builder, tw_kind kind, const char *name, tw_tick_fn tick,
                       void *data);
TW_API tw_node tw_make_with(tw_builder *builder, tw_kind kind, tw_operand operand);

/* Appends a child, and returns `parent`. */
TW_API tw_node tw_add(tw_builder *builder, tw_node parent, tw_node child);

/* Appends a modifier to `node` itself, and returns it. They are checked in the order added. */
TW_API tw_node tw_modify(tw_builder *builder, tw_node node, tw_modifier modifier,
                         tw_operand operand);

/* TW_CHANCE, with a draw that holds for `seconds`. */
TW_API tw_node tw_chance_held(tw_builder *builder, tw_node node, tw_operand chance,
                              tw_operand seconds);

/* Makes a node that stands for `node`. When the tree halts it, `cleanup` then runs to its end. */
TW_API tw_node tw_on_halt(tw_builder *builder, tw_node node, tw_node cleanup);

/* These build a state machine, and return it. It starts in its first state. States may be named
 * before they are added. `from` may be "*", for any state. */
TW_API tw_node tw_add_state(tw_builder *builder, tw_node machine, const char *name, tw_node tree,
                            bool final);
TW_API tw_node tw_add_transition(tw_builder *builder, tw_node machine, const char *from,
                                 const char *to, tw_operand test);
TW_API tw_node tw_on_success(tw_builder *builder, tw_node machine, const char *from,
                             const char *to);
TW_API tw_node tw_on_failure(tw_builder *builder, tw_node machine, const char *from,
                             const char *to);

/* Checks the description under `root` and makes a tree with one reference, the caller's. Later
 * edits do not change it. Fails with the builder's first failure, TW_INVALID, TW_LIMIT or
 * TW_NO_MEMORY; `error->node` is then a node of the builder. */
TW_API tw_result tw_compile(tw_builder *builder, tw_node root, tw_tree **tree, tw_error *error);

/* Checks an expression's syntax alone, and not that its functions exist. Fails with TW_INVALID or
 * TW_LIMIT and a column, or with TW_NO_MEMORY. */
TW_API tw_result tw_expression_check(const tw_host *host, const char *source, size_t length,
                                     tw_error *error);

#endif
