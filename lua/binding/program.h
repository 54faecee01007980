/* Programs: compiled trees with their Lua functions (program.c, compile.c, operands.c). */
#ifndef TWL_PROGRAM_H
#define TWL_PROGRAM_H

#include "runtime.h"

/* A program's list part holds its twl_tree, the descriptions by builder node, a list of the other
 * values that its nodes use, its two generated functions or false, and then its own functions. */
enum {
    TWL_PROGRAM_TREE = 1,
    TWL_PROGRAM_SOURCES,
    TWL_PROGRAM_VALUES,
    TWL_PROGRAM_LOOP,
    TWL_PROGRAM_ALONE
};

typedef struct twl_function {
    int index; /* in the program; 0 for none */
    int arity; /* how many of the arguments on offer it takes */
} twl_function;

/* The `data` of a node or operand whose callbacks are Lua functions. */
struct twl_hooks {
    twl_runtime *rt;
    const void *program;
    twl_function tick, start, stop, resume;
    int args; /* a custom node's, among the program's values; or 0 */
};

typedef struct twl_tree {
    tw_tree *tree;
    tw_builder *builder; /* only while it is being compiled */
    bool moves_objects;  /* the engine itself may write a Lua value to an agent's board */
    bool has_scopes;
    bool is_outline; /* its descriptions are by node, as they come from several builders */

    /* For generated code: see generated.h. */
    tw_plan *plan;
    twl_hooks hooks; /* with no function */
    bool wants_loop, wants_alone, has_loop, has_alone, gave_up;
    bool uses_boards, uses_states;
    uint8_t most_reads;
    uint64_t score_slots; /* a bit for each that the code fills */
} twl_tree;

const twl_tree *twl_check_program(lua_State *L, const twl_runtime *rt, int index);

/* Where a node's description is in its program's list. */
static inline int twl_source_place(const twl_tree *tree, uint32_t node, const tw_node_info *info) {
    return (int)(tree->is_outline ? node : info->source) + 1;
}

/* Turns a node's number in Lua, from 1, into the engine's. */
uint32_t twl_check_node(lua_State *L, const tw_tree *tree, int index);
const char *twl_push_path(lua_State *L, const tw_tree *tree, uint32_t node);
int twl_compile(lua_State *L);
int twl_kinds(lua_State *L);
void twl_open_programs(lua_State *L, int runtime);

#endif
