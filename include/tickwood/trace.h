/* A bounded record of an agent's recent ticks, and a profile of its nodes. */
#ifndef TICKWOOD_TRACE_H
#define TICKWOOD_TRACE_H

#include "call.h"

/* Beside each type are the members of tw_record that it fills, other than `node`. */
typedef enum tw_record_type {
    TW_RECORD_TICK,       /* a tick begins. number: the clock; value: its count, from 1 */
    TW_RECORD_EVENT,      /* an event is visible. key: its name; value: its payload */
    TW_RECORD_VISIT,      /* the walk reaches the node */
    TW_RECORD_START,      /* its modifiers have let it start a run */
    TW_RECORD_RESULT,     /* the walk leaves it. detail: its tw_status */
    TW_RECORD_HALT,       /* detail: the node that caused it, or TW_NO_NODE for the host */
    TW_RECORD_READ,       /* an expression of the node read a key. key, value, expression */
    TW_RECORD_WRITE,      /* the node wrote a key. key, value */
    TW_RECORD_BLOCKED,    /* detail: which of its When, Chance, While and PauseWhile modifiers,
                             from 0, held it back, a Decorator's own test being the last;
                             number: the chance, if one was drawn against */
    TW_RECORD_COOLING,    /* a Cooldown refused. number: seconds left */
    TW_RECORD_SPENT,      /* a Limiter refused. number: its limit */
    TW_RECORD_TIMER,      /* a Wait, Delay or sleeping Coroutine waits. number: seconds left */
    TW_RECORD_TIMED_OUT,  /* a Timeout's deadline came */
    TW_RECORD_SCORE,      /* number: the node's priority or weight; NaN if it is ineligible */
    TW_RECORD_TRANSITION, /* a machine changes state. detail: the new state's node;
                             number: which Transition, from 0, or -1 if the old one finished */
    TW_RECORD_ERROR,      /* value: the start of the message */
    TW_RECORD_PART,       /* an expression of the node read a field, index or length, or made a
                             call. key: that part as it is written; value, expression */
    TW_RECORD_ITEM,       /* a PickBest scored one of the first items of its list. value: the item;
                             detail: its place, from 0; number: its score, or NaN if left out */
    TW_RECORD_PICK,       /* a PickBest chose. value: the item, or nil; detail: the length of the
                             list; number: its score, or NaN */
    TW_RECORD_REFUSED,    /* a Hold did not acquire, or a Subtree was given no tree */
    TW_RECORD_LEAVING, /* it has been halted, and winds down in this tick. detail: as for a halt */
    TW_RECORD_DECIDED, /* it gives the answer that had to wait for a wind-down */
    TW_RECORD_ANSWER /* what a test of the node returned, if it says with tw_trace_answer. value */
} tw_record_type;

/* Its strings last until the agent is next ticked, halted, reloaded or restored. An object or
 * pointer in `value` is only an address: the trace does not keep it alive. */
typedef struct tw_record {
    tw_record_type type;
    uint32_t node;
    uint32_t detail;
    double number;
    const char *key;
    tw_value value;
    const char *expression;  /* the source of the one that read `value`, or NULL */
    const char *object_name; /* what the game's `describe` called it then, or NULL */
} tw_record;

typedef struct tw_node_profile {
    uint64_t calls;
    double seconds; /* on the wall clock, with its descendants; a halt counts for the halted */
} tw_node_profile;

typedef struct tw_trace_def {
    uint32_t capacity; /* records kept, the oldest being dropped; 0 suits it to the tree */
    bool profile;      /* whether to read the wall clock around each node */
} tw_trace_def;

TW_API tw_trace_def tw_trace_def_default(void);

/* Starts an empty trace; `def` may be NULL. A traced agent takes no shortcuts. Fails with
 * TW_NO_MEMORY. */
TW_API tw_result tw_trace_start(tw_agent *agent, const tw_trace_def *def);

/* Frees the trace, if there is one. */
TW_API void tw_trace_stop(tw_agent *agent);

/* Whether the agent is being traced. */
TW_API bool tw_trace_active(const tw_agent *agent);

/* Reads the record at `*cursor`, or the oldest one kept if that is later, and moves the cursor
 * on. Start at 0, and keep the cursor to read only what is new. False if there is none. */
TW_API bool tw_trace_next(const tw_agent *agent, uint64_t *cursor, tw_record *record);

/* For a test's callback in a language whose answers are more than true and false: notes the value
 * in the agent's trace, if it has one. */
TW_API void tw_trace_answer(const tw_call *call, tw_value value);

/* What a running node's hooks keep with tw_set_state, borrowed; nil for any other node. */
TW_API tw_value tw_agent_node_state(const tw_agent *agent, uint32_t node);

/* A node's visits since the trace began; zeros if there is no trace or no such node. */
TW_API tw_node_profile tw_trace_profile(const tw_agent *agent, uint32_t node);

#endif
