/* The runtime, one for each Lua state, on which the rest of `tickwood.core` stands.
 *
 * Two rules shape the module. A Lua error never unwinds through the engine, so a callback does
 * whatever may raise inside lua_pcall or twl_protect. And a Lua value is kept alive only by its
 * owner, so that a closure which captures its own agent is collected: the engine holds addresses,
 * and weak tables turn them back into values. */
#ifndef TWL_RUNTIME_H
#define TWL_RUNTIME_H

#include "compat.h"
#include "tickwood_lua.h"

#include <string.h>

#ifdef __GNUC__
#define TWL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TWL_INLINE static inline __attribute__((always_inline))
#define TWL_NOINLINE __attribute__((noinline))
#else
#define TWL_UNLIKELY(condition) (condition)
#define TWL_INLINE static inline
#define TWL_NOINLINE
#endif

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
    TWL_NOTHING,                  /* a function that does nothing */
    TWL_HANDLE,                   /* what a custom node's hooks are given */
    TWL_PROGRESS, /* these three are made with the first generated code: see generated.h */
    TWL_READS,
    TWL_CODE_HANDLER,
    TWL_OBSERVER, /* hears of traced ticks and of errors, once it has been given */
    TWL_MODULE,   /* the table that `require` gives */
    TWL_THREAD,   /* for callbacks that no call from Lua led to */
    TWL_STATUS,   /* the names, by tw_status */
    TWL_OUTCOME = TWL_STATUS + TW_ERROR + 1,
    TWL_SHARED_COUNT = TWL_OUTCOME + TW_OUTCOME_ERROR + 1
} twl_shared;

enum { TWL_FAULTS_KEPT = 8, TWL_MAX_NESTING = 300 };

typedef struct twl_agent twl_agent;
typedef struct twl_hooks twl_hooks;
typedef struct twl_stretch twl_stretch;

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
    int columns_at;   /* of a world that has them, in its frame */
    int floor;        /* what lies above belongs to the selected agent */
    int agent_at, actor_at;
    int top;             /* results and past agents pile up to here, as popping each costs a call */
    int ceiling;         /* and are cleared when they reach this */
    twl_agent *agent;    /* the selected agent, or NULL */
    const void *program; /* the address of the table at program_at, or NULL */
    tw_call *call;       /* while a Coroutine's body or a custom node's hook runs */
    const twl_hooks *custom;
    lua_State *coroutine;
    bool is_world_tick; /* which calls twl_return_to_thread once, for all of its Coroutines */
    bool unwinding;     /* a child has told the custom node that the tick is over */
} twl_frame;

/* What generated code has left for the step at which it handed a tick back. */
typedef struct twl_handed {
    bool failed;    /* the result is an error */
    bool own_error; /* which no function of the user's raised */
    bool has_value;
    int reads_left, next_read;
} twl_handed;

enum { TWL_COMPILE_WHEN_HOT, TWL_COMPILE_AT_ONCE, TWL_COMPILE_NEVER };

/* A userdata with no finalizer, so it outlasts every other finalizer in lua_close. */
typedef struct twl_runtime {
    twl_frame *frame;       /* never NULL */
    twl_stretch *stretch;   /* or NULL */
    const void *wants_code; /* a program, or NULL */
    const char *status[TW_ERROR + 1];
    const void *running; /* what lua_topointer gives for the commonest answer */
    const void *metatable[TWL_CLASS_COUNT];
    int shared[TWL_SHARED_COUNT];
    tw_host host;
    lua_Alloc allocate;
    void *allocator;
    size_t bytes;
    size_t felt;  /* how many of those the collector has been told of */
    size_t swept; /* the fewest that there have been since it last ended a cycle */
    uint64_t spawned;
    uint32_t agents, slots, last_slot;
    unsigned faults;
    bool has_traced;          /* until then, no test need look for a trace */
    bool has_inner_scopes;    /* some Subtree has chosen a tree with a Scope */
    unsigned holding;         /* how many calls of twl_retain are under way */
    const twl_agent *mourned; /* a destroyed agent whose on_error is running */
    twl_handed handed;
    lua_State *marks_thread;
    uint8_t compiling; /* when trees get code */
    bool generating;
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
    /* Field by field, as gcc would clear the whole with `rep stos`, which is slow to start. */
    frame->L = L;
    frame->outer = rt->frame;
    frame->depth = rt->frame->depth + 1;
    frame->traceback_at = frame->program_at = frame->functions_at = frame->clearings = 0;
    frame->agents_at = frame->columns_at = frame->floor = frame->agent_at = frame->actor_at = 0;
    frame->top = frame->ceiling = 0;
    frame->agent = NULL;
    frame->program = NULL;
    frame->call = NULL;
    frame->custom = NULL;
    frame->coroutine = NULL;
    frame->is_world_tick = frame->unwinding = false;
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
int twl_protect_with(lua_State *L, const twl_runtime *rt, twl_task task, void *context,
                     int arguments, int results, int handler);

static inline int twl_protect(lua_State *L, const twl_runtime *rt, twl_task task, void *context,
                              int arguments, int results) {
    return twl_protect_with(L, rt, task, context, arguments, results, 0);
}

#endif
