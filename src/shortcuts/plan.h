/* A plan, from the inside. tickwood/plan.h says what it is for.
 *
 * A situation is the part of an agent's state that decides what its next tick does: which nodes
 * run, and some of their cells. Its moves are found by rehearsing the real walk with each answer in
 * turn, so no kind's meaning is written a second time here. Moves that make the same calls share
 * one step, and the binding sees only those. */
#ifndef TWI_PLAN_H
#define TWI_PLAN_H

#include "shortcuts/steady.h"

#define TWI_NONE UINT32_MAX

enum {
    TWI_LARGEST_PLANNED_TREE = 5000,
    TWI_MOST_SITUATIONS = 1 << 10,
    TWI_MOST_POSITIONS = 1 << 22, /* in one situation */
    TWI_LONGEST_KEY = 96,
    TWI_LONGEST_WAY = 256
};

/* Where a kind does only what its status bytes, its `keyed` cells and the guide's answers say. */
enum {
    TWI_FORESEES_RUNNING = 1, /* a tick that finds it open */
    TWI_FORESEES_STARTING = 2,
    TWI_FORESEES_SUCCESS = 4, /* of a child */
    TWI_FORESEES_FAILURE = 8,
    TWI_FORESEES_HALTING = 16,
    TWI_FORESEES_CALLS = 32,  /* its functions may be called in its place */
    TWI_FORESEES_PAUSES = 64, /* it may run with a child cell of 0 */
    TWI_FORESEES_ZEROS = 128  /* its cells are 0 between runs, and it relies on that */
};

typedef struct twi_foresight {
    uint64_t keyed;      /* a bit for each of its cells that belongs to the situation */
    uint32_t first_step; /* of a list through `sibling` */
    uint8_t foresees;
    uint8_t first_score; /* the slot of its first child, or TW_MOST_SCORES if it has none */
    bool keeps_state;
} twi_foresight;

/* One write to the state. */
typedef struct twi_change {
    int32_t at;    /* a status byte; below 0, a cell */
    bool from_now; /* the value is added to the clock */
    int64_t value;
} twi_change;

/* What the walk does between an answer and its next question. */
typedef struct twi_edge {
    uint32_t to, offset;
    uint32_t first_change, end_change;
    /* Up to `first_change`, for a monitor: the nodes that it halts, each with its question's
     * detail. */
    uint32_t first_halt;
} twi_edge;

/* A question, as it is asked in any situation. */
typedef struct twi_act {
    const twi_operand *operand;
    uint32_t node;
    int32_t cells[2]; /* an ask with no operand is whether their sum is due; the second may be 0 */
    uint8_t type;     /* a tw_step_type */
    uint8_t answer_count, outcome, slot;
    bool has_state;
} twi_act;

typedef struct twi_step {
    twi_act act;
    uint32_t next[TW_MOST_ANSWERS];
    uint32_t size;     /* of its positions */
    uint32_t position; /* if it is an entry; else 0 */
    uint32_t sibling;
    uint8_t most_calls; /* on a way that finishes, up to 2 */
    bool finishes, repays, covered, covered_alone;
} twi_step;

typedef struct twi_move {
    twi_edge edges[TW_MOST_ANSWERS];
    uint32_t step;
    uint32_t leads_to; /* the situation after a finish, or TWI_NONE */
    uint8_t type, answer_count;
    bool confirms; /* it can finish in the same situation, still running */
    bool leads;    /* only asks need come before it */
} twi_move;

typedef struct twi_situation {
    twi_edge opening; /* `to` is TWI_NONE if it has no moves */
    uint32_t key, key_length, hash, same_bucket;
    uint32_t holder;      /* the one node that has a state, or TWI_NONE */
    uint32_t handed_back; /* ticks in a row */
    bool met, rehearsed;
} twi_situation;

enum { TWI_ENDING_WORDS = 4, TWI_ENDING_NOTES = 12 };

/* Something on a way that a monitored agent's log must hear of. */
typedef struct twi_log_note {
    uint32_t node;
    uint8_t byte;   /* the node's new status byte, or TW_WAITING for a halt */
    uint8_t before; /* its old one, if the way tells; for a halt, whether its own guard did it */
    uint8_t slot;   /* for a start that has its slot to itself; else TWI_LOG_SLOTS */
} twi_log_note;

/* All that a way to a finish writes, as words from the state's first byte; and what follows it. */
typedef struct twi_ending {
    twi_bookmark taken; /* its mark is the way's position, or 0 in a free slot */
    twi_bookmark next;  /* if no key has changed; its mark is 0 if that is not known */
    uint32_t leads_to;
    uint8_t word_count;
    bool fits; /* else the words are not all */
    bool halts, suits_alone;
    int32_t offsets[TWI_ENDING_WORDS];
    uint64_t masks[TWI_ENDING_WORDS], values[TWI_ENDING_WORDS];
    uint32_t note_count; /* over TWI_ENDING_NOTES if they are not all there */
    twi_log_note notes[TWI_ENDING_NOTES];
    bool starts; /* a node does */
} twi_ending;

typedef struct twi_plan_tables {
    twi_foresight *nodes;
    uint32_t buckets[TWI_MOST_SITUATIONS / 4];
    twi_situation *situations;
    int64_t *keys;
    twi_move *moves;
    twi_change *changes;
    twi_step *steps;
    uint32_t *entries;
    twi_ending *endings;  /* a hash table */
    uint8_t *saved_state; /* of the agent that has been interrupted; else scratch */
    uint32_t ending_count;
    uint32_t situation_count, key_count, move_count, change_count, step_count, entry_count;
    uint32_t situation_capacity, key_capacity, move_capacity, change_capacity, step_capacity,
        entry_capacity;
    uint32_t positions, first_end;
    double scores[TW_MOST_SCORES];
} twi_plan_tables;

/* A tree that is seldom ticked has only this much. */
struct tw_plan {
    twi_tree_plan base;
    const tw_tree *tree;
    const tw_plan_hooks *hooks;
    void *data;
    twi_plan_tables *tables;
    uint32_t credit, dice;     /* see twi_plan_tries */
    uint32_t missed, patience; /* ticks without code, and how many repay making it */
    int32_t profit;            /* see twi_plan_count_ticks */
    uint32_t rests;            /* how often it has run at a loss */
    bool eager;
    bool growing; /* tw_plan_grow has left some for later */
    bool covers;  /* the binding has some code */
};

TWI_INLINE tw_plan *twi_plan_of(const tw_agent *agent) { return (tw_plan *)agent->tree->plan; }

static inline size_t twi_whole_state_size(const tw_tree *tree) {
    return tree->cell_count * sizeof(twi_cell) + tree->size;
}

TWI_INLINE bool twi_plan_rolls(tw_plan *plan) {
    plan->dice = plan->dice * 1664525 + 1013904223;
    return plan->dice >> 28 == 0 || plan->eager;
}

/* Looking an agent up costs a little. While that seldom succeeds, only one tick in 16 tries. */
TWI_INLINE bool twi_plan_tries(tw_plan *plan) {
    if (plan->base.resting) {
        plan->base.resting--;
        return false;
    }
    if (!plan->credit && !twi_plan_rolls(plan)) {
        /* One that was rehearsed and got no code is unlikely to later. */
        bool fruitless =
            plan->tables && plan->tables->move_count && !plan->covers && !plan->growing;
        plan->base.resting = plan->dice >> (fruitless ? 24 : 27);
    }
    return true;
}

/* Code repays only while most of its ticks finish. What they gain is set against those that are
 * handed back, and a plan that runs at a loss rests. */
TWI_INLINE void twi_plan_count_ticks(tw_plan *plan, uint32_t finished) {
    enum { MOST_PROFIT = 1 << 20 };
    if (plan->profit < MOST_PROFIT) plan->profit += (int32_t)finished;
}

TWI_INLINE bool twi_may_follow_plan(const tw_agent *agent) {
    return !agent->unusual && !(agent->flags & ~(TWI_INTERVAL | TWI_MONITORED));
}

/* foresight.c */

twi_foresight twi_foresee(const twi_node *node);

/* The letter of a node's cell in its signature, or 0 past the last. */
char twi_cell_letter(const twi_node *node, uint32_t cell);

/* situations.c */

/* The number of the state's situation, which is added if it is new; or TWI_NONE. */
uint32_t twi_situation_of(tw_plan *plan, uint8_t *state);

/* Takes back the newest situations, which nothing may refer to. */
void twi_drop_situations(tw_plan *plan, uint32_t first);

/* Writes a situation's running nodes and their cells into a state. */
void twi_situation_stage(const tw_plan *plan, uint32_t situation, uint8_t *state);

/* rehearse.c */

/* Finds a situation's moves, and returns how many walks that took. It is left without any if they
 * are too many, or memory runs out. */
uint32_t twi_rehearse(tw_plan *plan, uint32_t situation);

/* plan.c */

/* The step for a move whose edges are complete, added if it is new; or TWI_NONE. */
uint32_t twi_plan_add_step(tw_plan *plan, const twi_act *act, const twi_move *move);

/* Takes back the newest steps, which no move may lead to. */
void twi_plan_drop_steps(tw_plan *plan, uint32_t first);

void twi_plan_count_hand_back(tw_plan *plan);

/* Counts a tick that had no code. False until there have been enough to make the tables. */
bool twi_plan_miss(tw_plan *plan);

/* follow.c */

/* Gives the agent a bookmark for a tick at `now`, and returns its mark; or 0. `wake` is when that
 * no longer holds. `situation` may be TWI_NONE. The caller sets the mode. */
uint32_t twi_plan_enter(tw_plan *plan, tw_agent *agent, uint32_t situation, int64_t now,
                        int64_t *wake, bool alone);

/* For the step that `has_state`. */
tw_value twi_plan_state(const tw_plan *plan, const tw_agent *agent);

/* An ask's answer, or -1 if it cannot be worked out. A deadline that has not come lowers `wake`. */
int twi_plan_answer(const twi_act *act, tw_agent *agent, int64_t now, int64_t *wake);

/* Makes the changes on the way to a position, and returns the move there. `eventful` says whether
 * it halted a node or read the clock. It is NULL if they will be undone, and so are not logged. */
const twi_move *twi_plan_follow(const tw_plan *plan, tw_agent *agent, uint32_t position,
                                bool *eventful);

/* Walks the tree with the answers that led to the stretch's position, and then on as always. */
twi_answer twi_plan_catch_up(twi_run *run, tw_plan *plan, const tw_stretch *stretch);

/* scores.c */

bool twi_score_varies(const twi_rank *rank);

/* How many of a selector's children the binding scores: up to the last that calls the game. */
uint32_t twi_scores_taken_outside(const twi_node *node);

/* Takes a TW_STEP_RANK, for an agent whose clock is up to date. */
bool twi_plan_ranks_the_same(const tw_plan *plan, const twi_act *act, tw_agent *agent);

/* endings.c */

/* Makes the changes of a tick that has come to its finish, and returns as twi_plan_enter does. */
uint32_t twi_plan_finish(tw_plan *plan, tw_agent *agent, uint32_t position, int64_t *wake,
                         bool alone);

/* For when the plan has grown. */
void twi_plan_forget_endings(tw_plan *plan);

#endif
