/* Programs: compiled trees with their Lua functions (program.c, compile.c, operands.c). */
#ifndef TWL_PROGRAM_H
#define TWL_PROGRAM_H

#include "runtime.h"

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
int twl_kinds(lua_State *L);
void twl_open_programs(lua_State *L, int runtime);

#endif
