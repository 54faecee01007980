/* Reading the fields of a description, for the files that compile one. */
#ifndef TWL_DESCRIPTION_H
#define TWL_DESCRIPTION_H

#include "faults.h"
#include "program.h"

/* The stack of a compilation. SEEN maps a description to its builder node, or to false while
 * its descendants are being defined. KINDS maps a name to a tw_kind, and MODELS the metatable of
 * stamped nodes to what has been read of their model. */
enum {
    TWL_AT_ROOT = 1,
    TWL_AT_PROGRAM,
    TWL_AT_SOURCES,
    TWL_AT_VALUES,
    TWL_AT_SEEN,
    TWL_AT_KINDS,
    TWL_AT_MODELS
};

typedef struct twl_game twl_game;

typedef struct twl_compilation {
    lua_State *L;
    twl_runtime *rt;
    twl_tree *tree;
    int functions; /* the length of the program's list */
    int values;
    twl_game *game;
    twl_hooks *spare_hooks;
    int spare_count;
} twl_compilation;

static inline int twl_raw_field(lua_State *L, int table, const char *name) {
    table = twl_absindex(L, table);
    lua_pushstring(L, name);
    return twl_rawget(L, table);
}

static inline bool twl_has_field(lua_State *L, int table, const char *name) {
    bool has = twl_raw_field(L, table, name) != LUA_TNIL;
    lua_pop(L, 1);
    return has;
}

static inline int twl_refuse_node(lua_State *L, int node, const char *problem) {
    if (lua_istable(L, node) && twl_push_where(L, node)) {
        lua_pushfstring(L, "%s: %s", lua_tostring(L, -1), problem);
    } else {
        lua_pushstring(L, problem);
    }
    return lua_error(L);
}

/* The engine's names end at a zero byte, so one inside would silently name something else. */
static inline const char *twl_to_text(lua_State *L, int node, int index) {
    if (lua_type(L, index) != LUA_TSTRING) return NULL;
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) {
        twl_refuse_node(L, node, "a name, key or expression in a tree cannot hold a zero byte");
    }
    return text;
}

/* The text lasts as long as the table holds it. */
static inline const char *twl_text_field(lua_State *L, int table, const char *name) {
    twl_raw_field(L, table, name);
    const char *text = twl_to_text(L, table, -1);
    lua_pop(L, 1);
    return text;
}

static inline bool twl_field_is(lua_State *L, int table, const char *name, const char *expected) {
    const char *text = twl_text_field(L, table, name);
    return text && strcmp(text, expected) == 0;
}

static inline bool twl_flag_field(lua_State *L, int table, const char *name, bool otherwise) {
    bool flag = twl_raw_field(L, table, name) == LUA_TNIL ? otherwise : lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

/* Pushes a field, and returns its length if it is a list. */
static inline int twl_list_field(lua_State *L, int table, const char *name) {
    return twl_raw_field(L, table, name) == LUA_TTABLE ? (int)twl_rawlen(L, -1) : 0;
}

static inline int twl_push_item(lua_State *L, int node, int list, int position) {
    if (twl_rawgeti(L, list, position) != LUA_TTABLE)
        twl_refuse_node(L, node, "this is not a node");
    return lua_gettop(L);
}

/* settings.c */

/* What is read once for all the nodes that a loader stamped from one model. */
typedef struct twl_model {
    tw_node_def def;
    bool is_lasting; /* a list of mappings, and the choice of functions, last for one node's turn */
    bool varies, has_more_parts;
} twl_model;

/* For the node on top of the stack. NULL unless it was stamped. */
const twl_model *twl_find_model(twl_compilation *c, int node);

/* Pushes the table that a stamped node reads its other fields from, and returns its place. */
int twl_push_model(lua_State *L, int node);

/* `model` is the node's, or NULL. The def may point to what this leaves on the stack. */
tw_node_def twl_read_def(twl_compilation *c, int node, const twl_model *model);

/* keys.c; those that a node declares, and those that its functions are known to use */
void twl_add_keys(twl_compilation *c, int node, tw_node made);

/* names.c */

/* The program's expressions are defined between these. */
void twl_open_game(twl_compilation *c);
void twl_close_game(twl_compilation *c);

/* `holder` is the node, modifier or transition that has the expression. */
tw_operand twl_expression_operand(twl_compilation *c, int holder, const char *source);

/* operands.c */

/* Pops a value into the program's values, and returns its place there. */
int twl_keep_in_program(twl_compilation *c);

twl_function twl_function_field(twl_compilation *c, int node, const char *name, int offered);
twl_hooks *twl_new_hooks(twl_compilation *c);

/* The def of a node's native leaf, or NULL. Such a leaf may write anything to a board. */
const tw_node_def *twl_native_field(twl_compilation *c, int node);

tw_operand twl_event_operand(twl_compilation *c, int node);
tw_operand twl_operand_field(twl_compilation *c, int node, int table, const char *name,
                             bool is_test);
/* An expression or a function, which may give any value. */
tw_operand twl_value_field(twl_compilation *c, int node, const char *name);
tw_operand twl_threshold_field(twl_compilation *c, int node, const char *name);

#endif
