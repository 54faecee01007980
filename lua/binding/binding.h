/* What the files of `tickwood.core` share.
 *
 * Two rules shape them all. A Lua error never unwinds through the engine, so a callback does
 * whatever may raise inside lua_pcall or twl_protect. And a Lua value is kept alive only by its
 * owner, so that a closure which captures its own agent is collected: the engine holds addresses,
 * and weak tables turn them back into values. */
#ifndef TWL_BINDING_H
#define TWL_BINDING_H

#include "compat.h"
#include "tickwood_lua.h"

#include <string.h>

/* The functions that the other Lua lacks. Were they required, the loader would refuse the module
 * with "undefined symbol" before luaopen_tickwood_core could say what to do. */
#if defined(TW_LUA_MODULE) && defined(__ELF__) && TWL_LUAJIT
#pragma weak luaJIT_setmode
#pragma weak lua_call
#pragma weak lua_getfenv
#pragma weak lua_insert
#pragma weak lua_newuserdata
#pragma weak lua_objlen
#pragma weak lua_pcall
#pragma weak lua_remove
#pragma weak lua_replace
#pragma weak lua_setfenv
#pragma weak lua_tointeger
#pragma weak lua_tonumber
#pragma weak lua_yield
#pragma weak luaL_setfuncs
#pragma weak luaL_traceback
#pragma weak lua_isyieldable
#elif defined(TW_LUA_MODULE) && defined(__ELF__)
#pragma weak luaL_tolstring
#pragma weak lua_absindex
#pragma weak lua_callk
#pragma weak lua_getiuservalue
#pragma weak lua_isinteger
#pragma weak lua_newuserdatauv
#pragma weak lua_pcallk
#pragma weak lua_rawgetp
#pragma weak lua_rawlen
#pragma weak lua_rawsetp
#pragma weak lua_resetthread
#if LUA_VERSION_RELEASE_NUM >= 50406
#pragma weak lua_closethread
#endif
#pragma weak lua_rotate
#pragma weak lua_setiuservalue
#pragma weak lua_yieldk
#endif

#ifdef __GNUC__
#define TWL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TWL_INLINE static inline __attribute__((always_inline))
#define TWL_NOINLINE __attribute__((noinline))
#else
#define TWL_UNLIKELY(condition) (condition)
#define TWL_INLINE static inline
#define TWL_NOINLINE
#endif

/* ---- The runtime: one for each Lua state (runtime.c) ---- */

typedef enum twl_class {
    TWL_AGENT,
    TWL_WORLD,
    TWL_BOARD,
    TWL_NATIVE,
    TWL_TREE,
    TWL_WATCHER,
    TWL_CLASS_COUNT
} twl_class;

/* The values that the runtime keeps in the registry. The metatables come first, by class. */
typedef enum twl_shared {
    TWL_AGENTS = TWL_CLASS_COUNT, /* weak: an agent's slot to the agent */
    TWL_OWNERS,                   /* weak: a tw_board, tw_world or tw_tree to its Lua value */
    TWL_OBJECTS,                  /* weak: an address to the Lua value that has it */
    TWL_PINNED,                   /* a board that no Lua value owns, to its anchors */
    TWL_DYING,                    /* a slot to an agent that the engine has yet to forget */
    TWL_FAULTS,                   /* the latest errors, in full */
    TWL_TRACEBACK,                /* the message handler */
    TWL_RUN_TASK,                 /* the function that twl_protect calls */
    TWL_HANDLE,                   /* what a custom node's hooks are given */
    TWL_RELAY_ANSWERS,            /* how far the relay under way has come; 1 between relays */
    TWL_MODULE,                   /* the table that `require` gives */
    TWL_THREAD,                   /* for callbacks that no call from Lua led to */
    TWL_STATUS,                   /* the names, by tw_status */
    TWL_OUTCOME = TWL_STATUS + TW_ERROR + 1,
    TWL_SHARED_COUNT = TWL_OUTCOME + TW_OUTCOME_ERROR + 1
} twl_shared;

enum { TWL_FAULTS_KEPT = 8, TWL_MAX_NESTING = 300 };

typedef struct twl_agent twl_agent;
typedef struct twl_hooks twl_hooks;

/* A call from Lua into the engine. The ints are places on the stack of that call. */
typedef struct twl_frame {
    lua_State *L;
    struct twl_frame *outer;
    int depth;
    int traceback_at; /* 0 if the call is one that can run no leaf */
    int program_at;
    int functions_at; /* if not 0, the program's list has been copied to the places after this */
    int clearings;    /* since the program was selected */
    int agents_at;    /* may be 0 */
    int floor;        /* what lies above belongs to the selected agent */
    int agent_at, actor_at;
    int top;             /* results and past agents pile up to here, as popping each costs a call */
    int ceiling;         /* and are cleared when they reach this */
    twl_agent *agent;    /* the selected agent, or NULL */
    const void *program; /* the address of the table at program_at, or NULL */
    tw_call *call;       /* while a Coroutine's body or a custom node's hook runs */
    const twl_hooks *custom;
    lua_State *coroutine;
    bool unwinding; /* a child has told the custom node that the tick is over */
} twl_frame;

/* A relay that is under way. */
typedef struct twl_relay_call {
    tw_call *call;
    uint32_t recorded; /* the answers that it was cut short at, or 0 */
} twl_relay_call;

/* A userdata with no finalizer, so it outlasts every other finalizer in lua_close. */
typedef struct twl_runtime {
    twl_frame *frame;      /* never NULL */
    twl_relay_call *relay; /* or NULL; one at a time */
    const char *status[TW_ERROR + 1];
    const void *running; /* what lua_topointer gives for the commonest answer */
    const void *metatable[TWL_CLASS_COUNT];
    int shared[TWL_SHARED_COUNT];
    tw_host host;
    lua_Alloc allocate;
    void *allocator;
    size_t bytes;
    uint64_t spawned;
    uint32_t agents, slots, last_slot;
    unsigned faults;
    unsigned holding;         /* how many calls of twl_retain are under way */
    const twl_agent *mourned; /* a destroyed agent whose on_error is running */
    twl_frame outermost;
} twl_runtime;

/* Pushes the state's runtime, which it makes on first use. */
twl_runtime *twl_push_runtime(lua_State *L);

/* Every function of the module has the runtime as its first upvalue. */
TWL_INLINE twl_runtime *twl_runtime_of(lua_State *L) {
    return lua_touserdata(L, lua_upvalueindex(1));
}

TWL_INLINE void twl_push_shared(lua_State *L, const twl_runtime *rt, int which) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, rt->shared[which]);
}

/* Pushes what one of the shared tables has for an address, and returns its type. */
int twl_lookup(lua_State *L, const twl_runtime *rt, twl_shared table, const void *address);
void twl_register(lua_State *L, const twl_runtime *rt, twl_shared table, const void *address,
                  int index);

/* Adds functions to the table on top, with the runtime at `runtime` as their upvalue. */
void twl_set_functions(lua_State *L, int runtime, const luaL_Reg *functions);

/* Fills a class's metatable, and pushes its table of methods. `index` gets that table as its
 * second upvalue. */
void twl_open_class(lua_State *L, int runtime, twl_class which, const luaL_Reg *metamethods,
                    const luaL_Reg *methods, lua_CFunction index);

/* Pushes a zeroed userdata of a class. */
void *twl_new(lua_State *L, const twl_runtime *rt, twl_class which, size_t size, int user_values);

/* The block of the value at `index` if it is of that class, else NULL. */
TWL_INLINE void *twl_test(lua_State *L, const twl_runtime *rt, int index, twl_class which) {
    void *block = lua_touserdata(L, index);
    if (!block || !lua_getmetatable(L, index)) return NULL;
    bool matches = lua_topointer(L, -1) == rt->metatable[which];
    lua_pop(L, 1);
    return matches ? block : NULL;
}

/* For the __tostring of a class: calls its Draw method if it has one, else gives `plain`. */
int twl_draw(lua_State *L, const char *plain);

/* Nothing between twl_enter and twl_leave may raise. This much lets watchers run. */
TWL_INLINE void twl_enter(lua_State *L, twl_runtime *rt, twl_frame *frame) {
    *frame = (twl_frame){.L = L, .outer = rt->frame, .depth = rt->frame->depth + 1};
    rt->frame = frame;
}

TWL_INLINE void twl_leave(twl_runtime *rt, const twl_frame *frame) { rt->frame = frame->outer; }

/* Raises if one more frame might exhaust the C stack, which LuaJIT does not guard. */
TWL_INLINE void twl_check_nesting(lua_State *L, const twl_runtime *rt) {
    if (TWL_UNLIKELY(rt->frame->depth >= TWL_MAX_NESTING)) {
        luaL_error(L, "ticks and watchers are nested over %d deep; look for a loop among them",
                   (int)TWL_MAX_NESTING);
    }
}

/* As lua_pcall, for a C function with a context. It allocates nothing outside the call. */
typedef int (*twl_task)(lua_State *L, void *context);
int twl_protect(lua_State *L, const twl_runtime *rt, twl_task task, void *context, int arguments,
                int results);

/* ---- Values, and what keeps them alive (anchors.c) ---- */

/* A string is borrowed from the stack. An object must stay there until the engine holds it. */
tw_value twl_to_value(lua_State *L, const twl_runtime *rt, int index);
void twl_push_value(lua_State *L, const twl_runtime *rt, tw_value value);

/* For callbacks. After false, a message is on top. */
bool twl_try_to_value(lua_State *L, const twl_runtime *rt, int index, tw_value *value);
bool twl_try_push_value(lua_State *L, const twl_runtime *rt, tw_value value);

/* The string at `index` as a key. `what` names it in the error for any other value. */
tw_key twl_check_key(lua_State *L, int index, const char *what);

/* An agent or board that holds Lua values has a table of anchors, which counts the holds on
 * each. It takes the place of a user value, and keeps that value under TWL_DISPLACED. */
enum { TWL_DISPLACED = 1, TWL_ON_ERROR, TWL_NEXT_PROGRAMS };
void twl_push_agent_anchors(lua_State *L, int agent);
void twl_push_board_anchors(lua_State *L, const twl_runtime *rt, int board);

/* Turns a nil on top into false. As TWL_DISPLACED is never nil, replacing it never allocates. */
static inline void twl_keep_place(lua_State *L) {
    if (!lua_isnil(L, -1)) return;
    lua_pop(L, 1);
    lua_pushboolean(L, false);
}

/* Adds `change` to the holds on the value on top, and pops it. Lowering a count cannot raise. */
void twl_count_hold(lua_State *L, int anchors, int change);

bool twl_retain(void *context, tw_owner owner, void *object);
void twl_release(void *context, tw_owner owner, void *object);

/* ---- Programs (program.c, compile.c, operands.c) ---- */

/* A program's list part holds its twl_tree, the descriptions by builder node, a list of the other
 * values that its nodes use, and then its functions. */
enum { TWL_PROGRAM_TREE = 1, TWL_PROGRAM_SOURCES, TWL_PROGRAM_VALUES };

typedef struct twl_tree {
    tw_tree *tree;
    tw_builder *builder; /* only while it is being compiled */
    bool moves_objects;  /* the engine itself may write a Lua value to an agent's board */
    bool has_scopes;
} twl_tree;

typedef struct twl_function {
    int index; /* in the program; 0 for none */
    int arity; /* how many of the arguments on offer it takes */
} twl_function;

/* For each node of a tree that has relays. */
typedef struct twl_relay {
    twl_function function; /* of the relay that begins there, if one does */
    uint32_t reach;        /* with less, it could not hand over at all */
    bool enlisted;         /* the node is in a relay */
} twl_relay;

/* The `data` of a node or operand whose callbacks are Lua functions. */
struct twl_hooks {
    twl_runtime *rt;
    const void *program;
    twl_function tick, start, stop, resume;
    const twl_relay *relays; /* NULL unless one begins at this leaf, in some place */
    int args;                /* a custom node's, among the program's values; or 0 */
};

const twl_tree *twl_check_program(lua_State *L, const twl_runtime *rt, int index);

/* Turns a node's number in Lua, from 1, into the engine's. */
uint32_t twl_check_node(lua_State *L, const tw_tree *tree, int index);
const char *twl_push_path(lua_State *L, const tw_tree *tree, uint32_t node);
int twl_compile(lua_State *L);
void twl_open_programs(lua_State *L, int runtime);

/* ---- Relays (relay.c) ---- */

/* A relay returns its answers times this, plus its last leaf's kind; then that leaf's result. */
enum { TWL_RELAY_KINDS = 4 };

/* Whether this is the callback of an Action, Do or Condition that is one Lua function. */
bool twl_is_plain_leaf(tw_tick_fn tick);
void twl_open_relays(lua_State *L, twl_runtime *rt);

/* Tells the engine how far the relay under way has come, and ends it after its current leaf.
 * Whatever may look at a busy agent, or ask something of it, does this first. */
void twl_cut_relay_short(lua_State *L, const twl_runtime *rt);

/* After a relay that was cut short. */
void twl_reset_relay(lua_State *L, const twl_runtime *rt);

/* ---- Agents (agent.c, spawn.c) ---- */

enum {
    TWL_AGENT_ACTOR = 1,
    TWL_AGENT_BOARD, /* its Blackboard; until it has one, that board's parent */
    TWL_AGENT_LINK   /* its program, or its anchors; once it is forgotten, its on_error */
};

/* The engine's `actor` is this block. */
struct twl_agent {
    tw_agent *agent; /* NULL once the engine has forgotten it */
    uint32_t slot;
    bool has_board;
    bool has_anchors;
    bool has_address;
    bool destroyed;
    void *address[]; /* of an actor that is a userdata */
};

/* Raises for a destroyed agent too. */
twl_agent *twl_check_agent(lua_State *L, const twl_runtime *rt, int index);
double twl_check_dt(lua_State *L, int index);

/* Pushes the agent's userdata; or nil, with false, if the collector has given up on it. */
bool twl_push_agent(lua_State *L, const twl_runtime *rt, const twl_agent *agent);

TWL_INLINE void twl_push_program(lua_State *L, const twl_agent *agent, int index) {
    twl_getuservalue(L, index, TWL_AGENT_LINK);
    if (agent->has_anchors) {
        lua_rawgeti(L, -1, TWL_DISPLACED);
        lua_replace(L, -2);
    }
}

/* Pushes the agent's on_error, else its world's, else nil. */
void twl_push_on_error(lua_State *L, const twl_runtime *rt, int agent);

/* Given on_error, a destroyed agent and a message: calls it, with `agent.actor` readable meanwhile.
 * Returns as lua_pcall does. */
int twl_call_for_destroyed(lua_State *L, twl_runtime *rt);

/* Pushes the Blackboard for the agent's board, or for that of one of its Scopes. */
void twl_push_agent_board(lua_State *L, const twl_runtime *rt, int agent, tw_board *board);

/* Lets twl_retain find the boards that `tree` may write to. An agent needs it for each tree. */
void twl_adopt_boards(lua_State *L, const twl_runtime *rt, int agent, const twl_tree *tree);

/* Marks an agent as destroyed, and keeps its block alive until the engine forgets it. */
void twl_doom_agent(lua_State *L, const twl_runtime *rt, int agent);
void twl_forget(void *context, tw_agent *agent);
int twl_spawn(lua_State *L);
uint64_t twl_to_seed(lua_State *L, int index);
void twl_open_agents(lua_State *L, int runtime);
void twl_open_traces(lua_State *L, int runtime);

/* ---- Worlds (world.c) ---- */

enum { TWL_WORLD_BOARD = 1, TWL_WORLD_AGENTS, TWL_WORLD_ON_ERROR };

typedef struct twl_world {
    tw_world *world; /* NULL once it is destroyed */
    twl_runtime *rt;
} twl_world;

twl_world *twl_check_world(lua_State *L, const twl_runtime *rt, int index);

/* Pushes a user value of the agent's world; or nil, with false. */
bool twl_push_from_world(lua_State *L, const twl_runtime *rt, const tw_agent *agent, int which);
void twl_open_worlds(lua_State *L, int runtime);

/* ---- Blackboards (board.c, watch.c) ---- */

/* Its one user value is its anchors, or else what they would displace: its parent, or the agent
 * whose Scope it is. */
typedef struct twl_board {
    tw_board *board;
    uint32_t scope_of; /* the slot of the agent whose Scope it is, or 0 */
    bool foreign;      /* C owns it, so its anchors are pinned */
    bool published;
} twl_board;

twl_board *twl_check_board(lua_State *L, const twl_runtime *rt, int index);

/* Pushes a Blackboard with no board yet. twl_bind_board gives the one on top a reference. */
twl_board *twl_new_board(lua_State *L, const twl_runtime *rt);
void twl_bind_board(twl_board *wrapper, tw_board *board);

/* Pushes a Blackboard with a new board. `values` is a table or nil, `parent` a Blackboard or 0. */
tw_board *twl_make_board(lua_State *L, twl_runtime *rt, int values, int parent);
void twl_push_board(lua_State *L, const twl_runtime *rt, tw_board *board);

/* Lets the Blackboard at `index` be found from its board. Most agents' never need to be. */
tw_board *twl_publish_board(lua_State *L, const twl_runtime *rt, int index);

/* Copies a table's entries to a board, which must be published if any of them is an object. */
void twl_fill_board(lua_State *L, twl_runtime *rt, tw_board *board, int values);
int twl_board_watch(lua_State *L);
void twl_open_watchers(lua_State *L, int runtime);
void twl_open_boards(lua_State *L, int runtime);

/* ---- Callbacks (leaves.c, coroutine.c, custom.c) ---- */

/* As twl_enter, for a call that may run any agent's leaves. It pushes three values. */
void twl_enter_crowd(lua_State *L, twl_runtime *rt, twl_frame *frame);

/* The frame, with the callback's agent and program on its stack; or NULL, having raised. */
twl_frame *twl_begin(tw_call *call, const twl_hooks *hooks);

/* Pushes the function, then as many of the actor, the blackboard and dt as `count` asks for. A
 * custom node's handle goes before them. On false it has raised, and pushed nothing. */
bool twl_push_call(twl_frame *frame, tw_call *call, const twl_hooks *hooks, int function,
                   bool handle, int count);

/* The status that the value at `index` names, or TW_WAITING. */
tw_status twl_named_status(lua_State *L, const twl_runtime *rt, int index);

/* Pops an Action's answer, and raises if it is not one. */
tw_status twl_take_answer(tw_call *call, const twl_hooks *hooks, const char *remedy);

/* Each sets the callbacks of a def whose `data` is `hooks`. */
void twl_bind_leaf(tw_node_def *def, const twl_hooks *hooks);
void twl_bind_coroutine(tw_node_def *def);
void twl_bind_custom(tw_node_def *def, const twl_hooks *hooks);
tw_status twl_call_test(tw_call *call, void *data);
double twl_call_number(tw_call *call, void *data);

void twl_open_coroutines(lua_State *L, int runtime);
void twl_open_custom(lua_State *L, int runtime);

/* ---- Reloads and saves (reload.c, save.c) ---- */

/* Raises in a finalizer that has interrupted a write, whose slot a reload would take away. */
void twl_check_not_holding(lua_State *L, const twl_runtime *rt, const char *method);

/* Hands the error of the agent at 1 to the function at `on_error`; raises it if that is nil, or
 * if no callback caused it. */
int twl_report(lua_State *L, const twl_runtime *rt, int on_error, const tw_error *error);
void twl_reloaded(void *context, tw_agent *agent);
void twl_open_reloads(lua_State *L, int runtime);
void twl_open_saves(lua_State *L, int runtime);

/* ---- Errors (faults.c) ---- */

/* The message handler. */
int twl_traceback(lua_State *L);

/* Pushes the error on top of `from` as text, with the traceback of `from`. */
void twl_push_traceback(lua_State *L, lua_State *from, int level);

/* Pushes a short description of any value, without calling a metamethod. */
const char *twl_push_shown(lua_State *L, int index);

/* Each pops a value and fails the callback: an error that it raised, or a result that is wrong. */
tw_status twl_fail(tw_call *call, const twl_hooks *hooks);
tw_status twl_reject(tw_call *call, const twl_hooks *hooks, const char *remedy);

/* Keeps the string on top, and pops it, so that the engine's cut copy can be made whole again. */
void twl_keep_fault(lua_State *L, twl_runtime *rt);

/* Pushes the whole message for an error. `program` is 0 if no node's place is to be added. */
void twl_push_error(lua_State *L, const twl_runtime *rt, int program, const tw_error *error);

/* Raises for a failure of the engine that no node caused. */
int twl_raise(lua_State *L, const twl_runtime *rt, const tw_error *error);
void twl_check_result(lua_State *L, tw_result result);

#endif
