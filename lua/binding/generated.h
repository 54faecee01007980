/* Ticks that generated Lua code takes (generated.c), and the plans that it is made from (plans.c).
 * lua/tickwood/compile/ writes the code. */
#ifndef TWL_GENERATED_H
#define TWL_GENERATED_H

#include "program.h"

#define TWL_CHUNK "(tickwood code)"

/* The shared tables in which the code says where it is, and what an expression has read. */
enum { TWL_AT_POSITION = 1, TWL_AT_MEMBER };
enum { TWL_READ_COUNT = 1, TWL_READ_SITE, TWL_READ_RESULT, TWL_READ_FIRST, TWL_MOST_READS = 16 };
/* Without an FFI, the scores lie after the reads. */
enum { TWL_FIRST_SCORE = TWL_READ_FIRST + TWL_MOST_READS };

/* What a world's loop reads, each by member and from 1. All but the marks are weak. */
enum { TWL_MARKS = 1, TWL_ACTORS, TWL_BOARDS, TWL_STATES, TWL_COLUMNS = TWL_STATES };

/* Generated code that is running. There is one at a time; a tick inside it is a walk. */
struct twl_stretch {
    tw_stretch *stretch;
    const twl_frame *frame;
    const twl_tree *tree;
    uint32_t position; /* where it was interrupted, or where it escaped */
    bool interrupted, escaped;
};

/* generated.c */

extern const tw_plan_hooks twl_plan_hooks;

/* Pushes the table of what generated code is given. */
int twl_generated_kit(lua_State *L);

/* Whatever may look at an agent or a world does this first, since the engine does not know how far
 * generated code has come. `agent` is NULL for any. With `lightly`, the caller will use no more
 * than its clock, generator and events. Returns the agent whose tick the code is in. */
tw_agent *twl_tell_engine(lua_State *L, const twl_runtime *rt, const tw_agent *agent, bool lightly);

TWL_INLINE void twl_catch_up(lua_State *L, const twl_runtime *rt, const tw_agent *agent) {
    if (TWL_UNLIKELY(rt->stretch)) twl_tell_engine(L, rt, agent, false);
}

/* Pushes the next of the values that an expression had read when it was handed back. */
void twl_push_earlier_read(lua_State *L, twl_runtime *rt);

/* tracebacks.c */

/* Replaces the traceback on top with one that has no frame of generated code. */
void twl_hide_generated_frames(lua_State *L);

/* plans.c */

/* For a program that has just been compiled, at `program`. */
void twl_add_plan(lua_State *L, twl_runtime *rt, twl_tree *tree, int program);

/* After a tick: makes the code that it asked for. It raises nothing. */
void twl_make_code(lua_State *L, twl_runtime *rt);

TWL_INLINE void twl_make_wanted_code(lua_State *L, twl_runtime *rt) {
    if (TWL_UNLIKELY(rt->wants_code)) twl_make_code(L, rt);
}

/* Before a frame of the world at 1: pushes its columns, and returns where; or 0 if it has none. */
int twl_push_columns(lua_State *L, twl_runtime *rt);

void twl_open_plans(lua_State *L, int runtime);

#endif
