/* Turns a description into a program. */
#include "anchors.h"
#include "callbacks.h"
#include "description.h"
#include "duties.h"
#include "expressions.h"
#include "faults.h"
#include "generated.h"

#include <stdlib.h>

static void read_callbacks(twl_compilation *c, int node, tw_node_def *def) {
    lua_State *L = c->L;
    const tw_node_def *native = twl_native_field(c, node);
    if (native) {
        /* A leaf that a script adds as it is arrives as an Action. */
        if (def->kind == TW_ACTION) def->kind = native->kind;
        def->start = native->start;
        def->tick = native->tick;
        def->stop = native->stop;
        def->resume = native->resume;
        def->data = native->data;
        def->identity = native->identity;
        if (!def->type) def->type = native->type;
        return;
    }
    twl_hooks *hooks = twl_new_hooks(c);
    def->data = hooks;
    if (def->kind == TW_ACTION || def->kind == TW_CUSTOM) {
        hooks->start = twl_function_field(c, node, "start", def->kind == TW_CUSTOM ? 3 : 2);
        hooks->stop = twl_function_field(c, node, "stop", 4);
        hooks->resume = twl_function_field(c, node, "resume", 3);
    }
    bool has_fourth = def->kind == TW_CUSTOM || hooks->start.index || hooks->resume.index;
    hooks->tick = twl_function_field(c, node, "tick", has_fourth ? 4 : 3);
    if (def->kind == TW_CUSTOM) {
        if (twl_raw_field(L, node, "args") != LUA_TNIL) hooks->args = twl_keep_in_program(c);
        twl_bind_custom(def, hooks);
    } else if (def->kind != TW_COROUTINE) {
        twl_bind_leaf(def, hooks);
    } else if (twl_raw_field(L, node, "tick") == LUA_TFUNCTION) {
        def->identity = (uintptr_t)lua_topointer(L, -1);
        twl_bind_coroutine(def);
    }
}

static int compare_mappings(const void *a, const void *b) {
    return strcmp(((const tw_mapping *)a)->inner, ((const tw_mapping *)b)->inner);
}

/* Leaves the list of mappings on the stack. They are sorted, as a table has no fixed order. */
static void read_scope(twl_compilation *c, int node, tw_node_def *def) {
    lua_State *L = c->L;
    c->tree->has_scopes = c->tree->moves_objects = true;
    if (twl_field_is(L, node, "unmapped", "inherit")) def->unmapped = TW_UNMAPPED_INHERIT;
    if (twl_field_is(L, node, "unmapped", "share")) def->unmapped = TW_UNMAPPED_SHARE;
    if (twl_raw_field(L, node, "mapping") != LUA_TTABLE) return;
    int table = lua_gettop(L);
    uint32_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    tw_mapping *mappings = twl_newuserdata(L, count * sizeof *mappings, 0);
    for (lua_pushnil(L); def->mapping_count < count && lua_next(L, table); lua_pop(L, 1)) {
        tw_mapping mapping = {twl_to_text(L, node, -2), twl_to_text(L, node, -1)};
        if (!mapping.inner || !mapping.outer) twl_refuse_node(L, node, "a Scope maps keys to keys");
        mappings[def->mapping_count++] = mapping;
    }
    qsort(mappings, def->mapping_count, sizeof *mappings, compare_mappings);
    def->mappings = mappings;
}

static void read_options(lua_State *L, int node, tw_node_def *def) {
    def->fallback = twl_flag_field(L, node, "fallback", def->fallback);
    def->reactive = twl_flag_field(L, node, "reactive", false);
    def->step = twl_flag_field(L, node, "step", false);
    def->resume_after_failure = twl_flag_field(L, node, "resume_after_failure", false);
    def->resume_after_halt = twl_flag_field(L, node, "resume_after_halt", false);
    def->stop_on_failure = twl_flag_field(L, node, "stop_on_failure", false);
    def->spread = twl_flag_field(L, node, "spread", false);
    def->after_any = twl_field_is(L, node, "after", "any");
}

static bool has_field(lua_State *L, int node, const char *name) {
    bool has = twl_raw_field(L, node, name) != LUA_TNIL;
    lua_pop(L, 1);
    return has;
}

static bool has_callbacks(lua_State *L, int node) {
    static const char *const names[] = {"tick", "native", "start", "stop", "resume"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (has_field(L, node, names[i])) return true;
    }
    return false;
}

/* For a node that writes to a key. */
static void read_assignment(twl_compilation *c, int node, tw_node_def *def) {
    lua_State *L = c->L;
    bool writes_objects = true;
    if (def->kind == TW_SET) {
        twl_raw_field(L, node, "value");
        def->value = twl_to_value(L, c->rt, -1);
        writes_objects = def->value.type == TW_OBJECT;
        twl_keep_in_program(c);
    } else if (def->kind == TW_COMPUTE) {
        writes_objects = twl_may_give_object(c->rt, twl_text_field(L, node, "operand"));
    }
    if (writes_objects) c->tree->moves_objects = true;
}

/* Goes by the fields that the description has, so that a kind made of the usual ones needs no
 * mention here. The engine's row says which of them it must have. */
static void read_settings(twl_compilation *c, int node, tw_node_def *def) {
    lua_State *L = c->L;
    if (def->kind == TW_SUBTREE) {
        twl_read_subtree(c, node, def);
        return;
    }
    if (def->kind == TW_HOLD) {
        twl_read_hold(c, node, def);
    } else if (def->kind == TW_ASYNC) {
        twl_read_async(c, node, def);
    } else if (has_callbacks(L, node)) {
        read_callbacks(c, node, def);
    }
    if (has_field(L, node, "event")) {
        def->operand = twl_event_operand(c, node);
    } else if (def->kind == TW_PICK_BEST) {
        def->operand = twl_value_field(c, node, "operand");
        def->score = twl_value_field(c, node, "score");
        def->key = twl_text_field(L, node, "key");
    } else if (def->kind == TW_PARALLEL) {
        def->operand = twl_threshold_field(c, node, "operand");
        def->fail = twl_threshold_field(c, node, "fail");
    } else {
        bool is_test = twl_flag_field(L, node, "is_test", false);
        def->operand = twl_operand_field(c, node, node, "operand", is_test);
        def->key = twl_text_field(L, node, "key");
        def->stickiness = twl_operand_field(c, node, node, "stickiness", false);
    }
    if (def->key) read_assignment(c, node, def);
    if (def->kind == TW_SCOPE) read_scope(c, node, def);
    read_options(L, node, def);
}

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

static tw_node_def read_def(twl_compilation *c, int node) {
    lua_State *L = c->L;
    twl_raw_field(L, node, "kind");
    if (twl_rawget(L, TWL_AT_KINDS) != LUA_TNUMBER) twl_refuse_node(L, node, "this is not a node");
    tw_node_def def = tw_node_def_default((tw_kind)lua_tointeger(L, -1));
    def.label = twl_text_field(L, node, "label");
    def.type = twl_text_field(L, node, "type");
    read_settings(c, node, &def);
    return def;
}

/* What is read once for all the nodes that a loader stamped from one model. */
typedef struct stamp_model {
    tw_node_def def;
    bool is_lasting; /* a list of mappings, and the choice of functions, last for one node's turn */
    bool varies, has_more_parts;
} stamp_model;

/* Given a node's metatable on top, which it leaves there. */
static const stamp_model *read_model(twl_compilation *c) {
    lua_State *L = c->L;
    int metatable = lua_gettop(L), model = metatable + 1;
    if (!has_field(L, metatable, "__metatable")) return NULL;
    if (twl_raw_field(L, metatable, "__index") != LUA_TTABLE) return NULL;
    stamp_model made = {.def = read_def(c, model)};
    made.def.name = twl_text_field(L, model, "name");
    made.is_lasting = !made.def.mappings && !has_field(L, model, "functions");
    made.varies = twl_flag_field(L, metatable, "varies", false);
    made.has_more_parts = twl_list_field(L, model, "modifiers") > 0 ||
                          has_field(L, model, "keys") || has_field(L, model, "reads") ||
                          has_field(L, model, "writes");
    lua_pushvalue(L, metatable);
    stamp_model *kept = twl_newuserdata(L, sizeof made, 0);
    *kept = made;
    lua_rawset(L, TWL_AT_MODELS);
    return kept;
}

/* NULL unless the node was stamped. */
static const stamp_model *find_model(twl_compilation *c, int node) {
    lua_State *L = c->L;
    if (!lua_getmetatable(L, node)) return NULL;
    twl_rawget(L, TWL_AT_MODELS);
    const stamp_model *model = lua_touserdata(L, -1);
    if (!model) {
        lua_getmetatable(L, node);
        model = read_model(c);
    }
    lua_settop(L, node);
    return model;
}

static int push_model(lua_State *L, int node) {
    lua_getmetatable(L, node);
    twl_raw_field(L, -1, "__index");
    return lua_gettop(L);
}

/* The settings that tickwood.files.varied gives a stamped node. */
static void read_variation(twl_compilation *c, int node, tw_node_def *def) {
    if (def->tick && has_field(c->L, node, "tick")) read_callbacks(c, node, def);
    if (def->operand.type != TW_OPERAND_NONE) {
        tw_operand own = twl_operand_field(c, node, node, "operand", false);
        if (own.type != TW_OPERAND_NONE) def->operand = own;
    }
    if (def->key && has_field(c->L, node, "key")) {
        def->key = twl_text_field(c->L, node, "key");
        read_assignment(c, node, def);
    }
}

static tw_node_def stamped_def(twl_compilation *c, int node, const stamp_model *model) {
    tw_node_def def = model->is_lasting ? model->def : read_def(c, push_model(c->L, node));
    def.name = model->def.name;
    if (model->varies) read_variation(c, node, &def);
    return def;
}

static tw_node define_alone(twl_compilation *c, int node, const stamp_model *model) {
    lua_State *L = c->L;
    tw_node_def def = model ? stamped_def(c, node, model) : read_def(c, node);
    const char *name = twl_text_field(L, node, "name");
    if (name) def.name = name;
    tw_node made = tw_define(c->tree->builder, &def);
    check_builder(c, node);
    lua_pushvalue(L, node);
    lua_rawseti(L, TWL_AT_SOURCES, (int)made + 1);
    if (!model || model->has_more_parts) {
        int holder = model ? push_model(L, node) : node;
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
    const stamp_model *model = find_model(c, node);
    /* A stamped leaf has no list of children, and costs less to define again than to remember. */
    if (model && depth <= TW_MAX_DEPTH && !has_field(L, node, "children")) {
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
