/* What a callback is given, and what it may ask of the tick that called it. */
#ifndef TICKWOOD_CALL_H
#define TICKWOOD_CALL_H

#include "value.h"

/* Read-only, and valid until the callback returns. */
typedef struct tw_call {
    tw_agent *agent;
    void *actor;
    tw_board *board; /* the agent's, or that of the nearest Scope */
    double dt;
    uint32_t node; /* the callback's node, in the tree that it was compiled in */
} tw_call;

/* A leaf's or test's answer: any status but TW_WAITING. `data` is what its def gave. */
typedef tw_status (*tw_tick_fn)(tw_call *call, void *data);

/* Begins a run. One stop follows, even if it raises. */
typedef void (*tw_start_fn)(tw_call *call, void *data);

/* Ends a run. */
typedef void (*tw_stop_fn)(tw_call *call, void *data, tw_outcome outcome);

/* Gives seconds, a count, a chance, a weight or a priority. */
typedef double (*tw_number_fn)(tw_call *call, void *data);

/* Gives any value, such as a PickBest's list; or the score of `item`, which is otherwise nil. The
 * result is borrowed as that of a tw_game's hook is. */
typedef tw_value (*tw_value_fn)(tw_call *call, void *data, tw_value item);

/* Makes the callback fail with a copy of `message`, whatever it then returns. The first error
 * of a tick is the one reported. Returns TW_ERROR. */
TW_API tw_status tw_raise(tw_call *call, const char *message);

/* The error that the tick is unwinding from, or that a Catch has caught; else NULL. Its code is
 * TW_OK if a leaf only answered TW_ERROR. */
TW_API const tw_error *tw_call_error(const tw_call *call);

/* The state of this run, which is nil before it starts and is dropped after its stop. Coroutine
 * Async, Hold and custom nodes have one, as does an Action with a start, stop or resume hook.
 * Setting it elsewhere fails with TW_INVALID; it may also fail with TW_NO_MEMORY. */
TW_API tw_value tw_state(const tw_call *call);
TW_API tw_result tw_set_state(tw_call *call, tw_value state);

/* A custom node's second value, which outlasts runs and halts until tw_agent_reset. */
TW_API tw_value tw_memory(const tw_call *call);
TW_API tw_result tw_set_memory(tw_call *call, tw_value memory);

/* For a Coroutine node's tick: asks not to be called again until `seconds` have passed. Return
 * its result, which is TW_RUNNING, or TW_ERROR if it raised. */
TW_API tw_status tw_sleep(tw_call *call, double seconds);

/* The same, for the seconds that an expression gives over the call's board. It compiles the
 * expression each time, and so it allocates. */
TW_API tw_status tw_sleep_expression(tw_call *call, const char *source, size_t length);

/* For a Coroutine node's tick: takes the first visible `event` that the node has not taken yet.
 * If there is none it returns false: answer TW_RUNNING, and ask again when next called, which
 * is when such an event may have come. */
TW_API bool tw_await(tw_call *call, tw_key event, tw_value *payload);

/* Whether `event` is visible in this tick. `payload`, which may be NULL, gets the latest one. */
TW_API bool tw_received(const tw_call *call, tw_key event, tw_value *payload);

/* For an Async node's tick, which is called once for each run: what to give tw_async_done. */
TW_API uint64_t tw_async_ticket(const tw_call *call);

/* For a Subtree node's tick, which is called when its operand is neither nil nor false: gives that
 * value, and says which tree it stands for. Without a choice the node refuses to start. The agent
 * retains the tree and holds `keeper` until the node takes another. Fails with TW_INVALID or
 * TW_NO_MEMORY. A Subtree without a tick needs a tw_pointer to a tree from its operand. */
TW_API tw_value tw_subtree_wanted(const tw_call *call);
TW_API tw_result tw_choose_subtree(tw_call *call, tw_tree *tree, tw_value keeper);

/* The callback's node in tw_agent_outline. It is `call->node` unless the tree has a Subtree. */
TW_API uint32_t tw_call_node(const tw_call *call);

/* For the function of a Priority: return its result to leave the child out. */
TW_API double tw_ineligible(tw_call *call);

/* The number of children of the callback's node. They are counted from 0. */
TW_API uint32_t tw_child_count(const tw_call *call);

/* For a custom node's tick: ticks a child. A second tick of one child in one tick raises. After
 * TW_ERROR or TW_WAITING the tick is unwinding: return, and the answer is ignored. Children
 * still running when the node ends are halted for it. */
TW_API tw_status tw_tick_child(tw_call *call, uint32_t child);

/* For a custom node's tick: halts a child, if it is running. */
TW_API void tw_halt_child(tw_call *call, uint32_t child);

/* A child's latest status; TW_WAITING if there is no such child. */
TW_API tw_status tw_child_status(const tw_call *call, uint32_t child);

/* Whether a child's latest failure was a refusal to start, which makes it ineligible. */
TW_API bool tw_child_refused(const tw_call *call, uint32_t child);

#endif
