/* For bindings to a language that is costly to enter, and that can compile code while it runs.
 *
 * A plan lists, for the states that a tree's agents rest in, every call that their next tick may
 * make, and which call follows each answer. The binding turns it into code of its own, and makes
 * those calls itself. It never decides anything: it tells the engine which way it went, and the
 * engine writes the statuses, or takes the tick back and finishes it. A host whose leaves are C
 * functions has no use for this. docs/compiling.md has the design.
 *
 * A way through the steps is named by one number, its position: that of its entry, plus the offset
 * of each answer on the way. */
#ifndef TICKWOOD_PLAN_H
#define TICKWOOD_PLAN_H

#include "build.h"
#include "expression.h"
#include "world.h"

typedef struct tw_plan tw_plan;

typedef enum tw_step_type {
    TW_STEP_FINISH,     /* the tick is over: call tw_stretch_finish, unless this is the mark */
    TW_STEP_HAND_BACK,  /* the engine must go on from here */
    TW_STEP_ASK,        /* the engine knows the answer: call tw_stretch_ask */
    TW_STEP_RANK,       /* the same, once the scores before it are in tw_plan_scores */
    TW_STEP_SCORE,      /* call a Priority's function, or work out its expression; NaN is for nil */
    TW_STEP_TEST,       /* call a test's function */
    TW_STEP_EXPRESSION, /* work out a test whose expression sees the game */
    TW_STEP_TICK,       /* call a leaf's function */
    TW_STEP_START,      /* call its start hook; hand back if that gives a state */
    TW_STEP_STOP        /* call its stop hook */
} tw_step_type;

/* A step has the first one, two or three of these. */
enum { TW_ANSWER_NO, TW_ANSWER_YES, TW_ANSWER_RUNNING, TW_MOST_ANSWERS };

enum { TW_MOST_SCORES = 64 };

/* A binding may hand the tick back at any step that it cannot take. */
typedef struct tw_step {
    tw_step_type type;
    uint32_t number, node;
    uint32_t answer_count;
    uint32_t next[TW_MOST_ANSWERS], offsets[TW_MOST_ANSWERS];
    tw_tick_fn tick; /* of a test or a tick */
    tw_number_fn score;
    tw_start_fn start;
    tw_stop_fn stop;
    void *data;
    const char *source; /* of an expression */
    uint32_t slot;      /* of a score */
    tw_outcome outcome; /* of a stop */
    bool has_state;     /* tw_state is not nil */
    bool in_scope;      /* its blackboard is a Scope's */
} tw_step;

/* A step at which ticks begin. Entries are in the order of their positions, which begin at 1. */
typedef struct tw_entry {
    uint32_t step, position;
    bool repays; /* it can confirm a running leaf, or makes several calls */
} tw_entry;

/* Some agents in a row, whose ticks the binding is to take. A plan has one stretch at a time. */
typedef struct tw_stretch {
    tw_world *world;      /* NULL for one agent alone, whose finish is left to the engine */
    uint32_t first, last; /* the members; one whose mark has become 0 ends the stretch */
    uint32_t mark;        /* of an agent alone */
    /* The binding says where it stopped: past `last`, or at a member whose tick has not begun, with
     * position 0; or at the position where a tick is handed back. */
    uint32_t member, position;
    bool has_result; /* that step has been taken, and `deliver` has its result */
} tw_stretch;

typedef struct tw_plan_hooks {
    /* The tree has been ticked enough to repay new code. Call tw_plan_grow after the tick. */
    void (*wants_code)(void *data);
    /* A member of a world is given a mark: a position in the entry at which its next tick begins.
     * `state` is for the step that `has_state`. False refuses. Nothing else may be called. */
    bool (*mark)(void *data, tw_agent *agent, uint32_t member, uint32_t mark, tw_value state);
    /* A member's mark has become 0 during a stretch. May be NULL. */
    void (*unmark)(void *data, tw_world *world, uint32_t member);
    /* Takes the ticks, or returns false having taken none. `call` has the first agent, and dt. */
    bool (*run)(void *data, tw_call *call, tw_stretch *stretch, tw_value state);
    /* Stands for the step's callback, when the tick reaches it. A score is only ever a faulty
     * one. Answering TW_WAITING has the engine
     * work an expression out after all, unless it is `stopping` for a request. */
    tw_status (*deliver)(void *data, tw_call *call, const tw_step *step, bool stopping);
} tw_plan_hooks;

/* Gives a tree that has no agents yet a plan, which it owns. From then on the tree belongs to one
 * thread. `hooks` must outlive it. With `eager`, code is wanted at once, for tests. NULL if out of
 * memory. */
TW_API tw_plan *tw_plan_create(tw_tree *tree, const tw_plan_hooks *hooks, void *data, bool eager);

/* Plans the states that have been met since the last call. Steps and entries are only ever added.
 * Not during one of its stretches. If memory runs out, it plans less. False if it has left some for
 * later, to keep the frame short; it will then ask again. */
TW_API bool tw_plan_grow(tw_plan *plan);

/* Each is false past the last. */
TW_API bool tw_plan_entry(const tw_plan *plan, uint32_t number, tw_entry *entry);
TW_API bool tw_plan_step(const tw_plan *plan, uint32_t number, tw_step *step);

/* The fields, indexes, lengths and calls of a step's expression, from 0 and as they are written
 * with each after its operands; NULL past the last. */
TW_API const tw_site *tw_plan_site(const tw_plan *plan, uint32_t step, uint32_t number);

/* Where the binding stores scores, by slot; NULL if there are no steps yet. It does not move. */
TW_API double *tw_plan_scores(const tw_plan *plan);

/* Says that the binding's code has an entry; with `alone`, that it suits a single agent too. */
TW_API void tw_plan_cover(tw_plan *plan, uint32_t entry, bool alone);

/* What keeps a node out of plans, in words; NULL if nothing does. `wholly` is set if even a tick
 * that finds it running is the engine's. */
TW_API const char *tw_plan_obstacle(const tw_tree *tree, uint32_t node, bool *wholly);

/* A world runs stretches only once it has marks. Between frames, this makes them anew if they are
 * wanted and too few, or `anyway`, and returns their number; else, or if out of memory, 0. */
TW_API uint32_t tw_world_renew_marks(tw_world *world, bool anyway);
/* By member. They last until they are renewed. */
TW_API const uint32_t *tw_world_marks(const tw_world *world);

/* These two call no hook but wants_code, so a foreign function interface may call them. -1 means
 * that the tick must be handed back. */
TW_API int32_t tw_stretch_ask(tw_stretch *stretch, uint32_t member, uint32_t step);
/* Returns the member's new mark. */
TW_API int32_t tw_stretch_finish(tw_stretch *stretch, uint32_t member, uint32_t position);

/* Before a step's call uses any agent or world: brings the clocks up to the member's turn, and
 * returns its agent. */
TW_API tw_agent *tw_stretch_reach(tw_stretch *stretch, uint32_t member);

/* After that, and before the call reads that agent's statuses or asks something of it: makes it
 * look as it would in the middle of the walk. The tick must be handed back after this call. */
TW_API void tw_stretch_interrupt(tw_stretch *stretch, uint32_t position);

#endif
