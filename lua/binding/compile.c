/* Turns a description into a program. */
#include "anchors.h"
#include "callbacks.h"
#include "description.h"
#include "faults.h"
#include "generated.h"

/* By tw_modifier; and last, the one that the engine has as a node around this. */
static const char *const modifier_names[] = {"When",   "Chance",   "While",           "PauseWhile",
                                             "Weight", "Priority", "Uninterruptible", "OnHalt"};
enum {
    MODIFIER_COUNT = sizeof modifier_names / sizeof *modifier_names,
    ON_HALT = MODIFIER_COUNT - 1
};

int twl_kinds(lua_State *L) {
    lua_createtable(L, TW_KIND_COUNT, 0);
    for (int kind = 0; kind < TW_KIND_COUNT; kind++) {
        lua_pushstring(L, tw_kind_name((tw_kind)kind));
        lua_rawseti(L, -2, kind + 1);
    }
    lua_createtable(L, MODIFIER_COUNT, 0);
    for (int kind = 0; kind < MODIFIER_COUNT; kind++) {
        lua_pushstring(L, modifier_names[kind]);
        lua_rawseti(L, -2, kind + 1);
    }
    return 2;
}

static void add_modifiers(twl_compilation *c, int node, tw_node made) {
    lua_State *L = c->L;
    int count = twl_list_field(L, node, "modifiers"), list = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        int item = twl_push_item(L, node, list, i), kind = 0;
        while (kind < MODIFIER_COUNT && !twl_field_is(L, item, "kind", modifier_names[kind]))
            kind++;
        if (kind == MODIFIER_COUNT) twl_refuse_node(L, node, "this node has an unknown modifier");
        bool is_test = twl_flag_field(L, item, "is_test", false);
        tw_operand operand = twl_operand_field(c, node, item, "operand", is_test);
        tw_operand seconds = twl_operand_field(c, node, item, "seconds", false);
        if (kind == TW_PRIORITY && operand.type == TW_OPERAND_NUMBER_FN)
            operand.number = twl_call_priority;
        if (kind == TW_CHANCE && seconds.type != TW_OPERAND_NONE) {
            tw_chance_held(c->tree->builder, made, operand, seconds);
        } else if (kind != ON_HALT) {
            tw_modify(c->tree->builder, made, (tw_modifier)kind, operand);
        }
        lua_settop(L, list);
    }
}

static void add_transitions(twl_compilation *c, int node, tw_node made) {
    lua_State *L = c->L;
    tw_builder *builder = c->tree->builder;
    int count = twl_list_field(L, node, "transitions"), list = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        int item = twl_push_item(L, node, list, i);
        const char *from = twl_text_field(L, item, "from"), *to = twl_text_field(L, item, "to");
        if (twl_field_is(L, item, "on", "success")) {
            tw_on_success(builder, made, from, to);
        } else if (twl_field_is(L, item, "on", "failure")) {
            tw_on_failure(builder, made, from, to);
        } else {
            tw_add_transition(builder, made, from, to,
                              twl_operand_field(c, node, item, "test", true));
        }
        lua_settop(L, list);
    }
}

/* Blames the builder's node that the error names, or else the description at `node`. */
static void refuse_for_engine(lua_State *L, int node, const tw_error *error) {
    if (error->code == TW_NO_MEMORY) twl_check_result(L, error->code);
    if (error->node != TW_NO_NODE &&
        twl_rawgeti(L, TWL_AT_SOURCES, (lua_Integer)error->node + 1) == LUA_TTABLE) {
        node = lua_gettop(L);
    }
    twl_refuse_node(L, node, error->message);
}

static void check_builder(const twl_compilation *c, int node) {
    const tw_error *error = tw_builder_error(c->tree->builder);
    if (error) refuse_for_engine(c->L, node, error);
}

static tw_node define_alone(twl_compilation *c, int node, const twl_model *model) {
    lua_State *L = c->L;
    tw_node_def def = twl_read_def(c, node, model);
    tw_node made = tw_define(c->tree->builder, &def);
    check_builder(c, node);
    lua_pushvalue(L, node);
    lua_rawseti(L, TWL_AT_SOURCES, (int)made + 1);
    if (!model || model->has_more_parts) {
        int holder = model ? twl_push_model(L, node) : node;
        add_modifiers(c, holder, made);
        twl_add_keys(c, holder, made);
        check_builder(c, node);
    }
    lua_settop(L, node);
    return made;
}

static tw_node define_description(twl_compilation *c, int depth);

/* Pushes a description for an OnHalt node, as the tools have one for every node. */
static void describe_on_halt(lua_State *L, int node, int inside, int cleanup) {
    lua_createtable(L, 0, 4);
    lua_pushliteral(L, "OnHalt");
    lua_setfield(L, -2, "kind");
    lua_pushliteral(L, "any");
    lua_setfield(L, -2, "arity");
    if (!twl_push_where(L, node)) lua_pushnil(L);
    lua_setfield(L, -2, "where");
    lua_createtable(L, 2, 0);
    lua_pushvalue(L, inside);
    lua_rawseti(L, -2, 1);
    lua_pushvalue(L, cleanup);
    lua_rawseti(L, -2, 2);
    lua_setfield(L, -2, "children");
    if (lua_getmetatable(L, node)) lua_setmetatable(L, -2);
}

/* Returns what stands for the node: itself, or the outermost of its OnHalts. */
static tw_node add_cleanups(twl_compilation *c, int node, tw_node made, int depth) {
    lua_State *L = c->L;
    int count = twl_list_field(L, node, "modifiers"), list = lua_gettop(L);
    for (int i = 1; i <= count; i++, lua_settop(L, list)) {
        int item = twl_push_item(L, node, list, i);
        if (!twl_field_is(L, item, "kind", "OnHalt")) continue;
        if (twl_raw_field(L, item, "cleanup") != LUA_TTABLE) {
            twl_refuse_node(L, node, "OnHalt needs a node for its clean-up");
        }
        lua_pushvalue(L, item + 1);
        tw_node cleanup = define_description(c, depth + 1);
        twl_rawgeti(L, TWL_AT_SOURCES, (lua_Integer)made + 1);
        made = tw_on_halt(c->tree->builder, made, cleanup);
        check_builder(c, node);
        describe_on_halt(L, node, item + 2, item + 1);
        lua_rawseti(L, TWL_AT_SOURCES, (int)made + 1);
    }
    return made;
}

/* Defines the description on top, unless it has been already, and pops it. */
static tw_node define_description(twl_compilation *c, int depth) {
    lua_State *L = c->L;
    int node = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    const twl_model *model = twl_find_model(c, node);
    /* A stamped leaf has no list of children, and costs less to define again than to remember. */
    if (model && depth <= TW_MAX_DEPTH && !twl_has_field(L, node, "children")) {
        tw_node leaf = define_alone(c, node, model);
        lua_pop(L, 1);
        return leaf;
    }
    lua_pushvalue(L, node);
    int seen = twl_rawget(L, TWL_AT_SEEN);
    tw_node made = (tw_node)lua_tointeger(L, -1);
    if (seen == LUA_TBOOLEAN) {
        twl_refuse_node(L, node,
                        "this node contains itself, which is a cycle; to loop, use Repeater");
    } else if (seen == LUA_TNIL && depth > TW_MAX_DEPTH) {
        const char *form = "the tree is more than %d nodes deep; make it wider instead";
        twl_refuse_node(L, node, lua_pushfstring(L, form, TW_MAX_DEPTH));
    } else if (seen == LUA_TNIL) {
        lua_pushvalue(L, node);
        lua_pushboolean(L, false);
        lua_rawset(L, TWL_AT_SEEN);
        made = define_alone(c, node, model);
        bool is_machine = twl_list_field(L, node, "states") > 0;
        int count = twl_list_field(L, node, "children"), states = node + 1, children = node + 2;
        for (int i = 1; i <= count; i++) {
            twl_push_item(L, node, children, i);
            tw_node child = define_description(c, depth + 1);
            if (is_machine) {
                int state = twl_push_item(L, node, states, i);
                tw_add_state(c->tree->builder, made, twl_text_field(L, state, "name"), child,
                             twl_flag_field(L, state, "final", false));
                lua_pop(L, 1);
            } else {
                tw_add(c->tree->builder, made, child);
            }
        }
        if (is_machine) add_transitions(c, node, made);
        check_builder(c, node);
        made = add_cleanups(c, node, made, depth);
        lua_pushvalue(L, node);
        lua_pushinteger(L, made);
        lua_rawset(L, TWL_AT_SEEN);
    }
    lua_settop(L, node - 1);
    return made;
}

static int compile_root(lua_State *L, void *context) {
    twl_compilation *c = context;
    if (!lua_istable(L, TWL_AT_ROOT)) twl_refuse_node(L, TWL_AT_ROOT, "this is not a node");
    lua_newtable(L);
    lua_pushvalue(L, TWL_AT_SOURCES);
    lua_rawseti(L, TWL_AT_PROGRAM, TWL_PROGRAM_SOURCES);
    lua_newtable(L);
    lua_pushvalue(L, TWL_AT_VALUES);
    lua_rawseti(L, TWL_AT_PROGRAM, TWL_PROGRAM_VALUES);
    lua_newtable(L);
    lua_createtable(L, 0, TW_KIND_COUNT);
    for (int kind = 0; kind < TW_KIND_COUNT; kind++) {
        lua_pushinteger(L, kind);
        lua_setfield(L, TWL_AT_KINDS, tw_kind_name((tw_kind)kind));
    }
    lua_newtable(L);
    twl_check_result(L, tw_builder_create(&c->rt->host, &c->tree->builder));
    twl_open_game(c);
    lua_pushvalue(L, TWL_AT_ROOT);
    tw_node root = define_description(c, 1);
    twl_close_game(c);
    tw_error error;
    if (tw_compile(c->tree->builder, root, &c->tree->tree, &error) != TW_OK) {
        refuse_for_engine(L, TWL_AT_ROOT, &error);
    }
    twl_add_plan(L, c->rt, c->tree, TWL_AT_PROGRAM);
    return 0;
}

int twl_compile(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    lua_settop(L, TWL_AT_ROOT);
    lua_createtable(L, TWL_PROGRAM_ALONE, 1);
    for (int form = TWL_PROGRAM_LOOP; form <= TWL_PROGRAM_ALONE; form++) {
        lua_pushboolean(L, false);
        lua_rawseti(L, TWL_AT_PROGRAM, form);
    }
    twl_register(L, rt, TWL_OBJECTS, lua_topointer(L, TWL_AT_PROGRAM), TWL_AT_PROGRAM);
    lua_pushvalue(L, TWL_AT_ROOT);
    lua_setfield(L, TWL_AT_PROGRAM, "root");
    twl_compilation c = {.L = L, .rt = rt, .functions = TWL_PROGRAM_ALONE};
    c.tree = twl_new(L, rt, TWL_TREE, sizeof(twl_tree), 0);
    lua_rawseti(L, TWL_AT_PROGRAM, TWL_PROGRAM_TREE);

    lua_pushvalue(L, TWL_AT_ROOT);
    lua_pushvalue(L, TWL_AT_PROGRAM);
    int status = twl_protect(L, rt, compile_root, &c, 2, 0);
    tw_builder_destroy(c.tree->builder);
    c.tree->builder = NULL;
    if (status == LUA_OK) return 1;
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}
