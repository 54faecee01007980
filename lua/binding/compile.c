/* Turns a description into a program. */
#include "binding.h"

#include <limits.h>
#include <stdlib.h>

/* The stack of a compilation. SEEN maps a description to its builder node, or to false while
 * its descendants are being defined. KINDS maps a name to a tw_kind. */
enum { AT_ROOT = 1, AT_PROGRAM, AT_SOURCES, AT_VALUES, AT_SEEN, AT_KINDS };

typedef struct compilation {
    lua_State *L;
    twl_runtime *rt;
    twl_tree *tree;
    int functions; /* the length of the program's list */
    int values;
} compilation;

static int raw_field(lua_State *L, int table, const char *name) {
    table = twl_absindex(L, table);
    lua_pushstring(L, name);
    return twl_rawget(L, table);
}

static int refuse_node(lua_State *L, int node, const char *problem) {
    if (lua_istable(L, node) && raw_field(L, node, "where") == LUA_TSTRING) {
        lua_pushfstring(L, "%s: %s", lua_tostring(L, -1), problem);
    } else {
        lua_pushstring(L, problem);
    }
    return lua_error(L);
}

/* The engine's names end at a zero byte, so one inside would silently name something else. */
static const char *to_text(lua_State *L, int node, int index) {
    if (lua_type(L, index) != LUA_TSTRING) return NULL;
    size_t length = 0;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) {
        refuse_node(L, node, "a name, key or expression in a tree cannot hold a zero byte");
    }
    return text;
}

/* The text lasts as long as the table holds it. */
static const char *text_field(lua_State *L, int table, const char *name) {
    raw_field(L, table, name);
    const char *text = to_text(L, table, -1);
    lua_pop(L, 1);
    return text;
}

static bool field_is(lua_State *L, int table, const char *name, const char *expected) {
    const char *text = text_field(L, table, name);
    return text && strcmp(text, expected) == 0;
}

static bool flag_field(lua_State *L, int table, const char *name, bool otherwise) {
    bool flag = raw_field(L, table, name) == LUA_TNIL ? otherwise : lua_toboolean(L, -1);
    lua_pop(L, 1);
    return flag;
}

/* Pushes a field, and returns its length if it is a list. */
static int list_field(lua_State *L, int table, const char *name) {
    return raw_field(L, table, name) == LUA_TTABLE ? (int)twl_rawlen(L, -1) : 0;
}

static int push_item(lua_State *L, int node, int list, int position) {
    if (twl_rawgeti(L, list, position) != LUA_TTABLE) refuse_node(L, node, "this is not a node");
    return lua_gettop(L);
}

/* Pops a value into the program's values, and returns its place there. */
static int keep_in_program(compilation *c) {
    lua_rawseti(c->L, AT_VALUES, ++c->values);
    return c->values;
}

/* How many parameters the function on top declares; INT_MAX if it takes any number. */
static int declared_parameters(lua_State *L) {
#if TWL_LUAJIT
    /* Only its debug library tells. A host that leaves that out pays for every argument. */
    int function = lua_gettop(L), count = INT_MAX;
    if (twl_getfield(L, LUA_REGISTRYINDEX, "_LOADED") == LUA_TTABLE &&
        raw_field(L, -1, "debug") == LUA_TTABLE && raw_field(L, -1, "getinfo") == LUA_TFUNCTION) {
        lua_pushvalue(L, function);
        lua_pushliteral(L, "u");
        lua_call(L, 2, 1);
        if (lua_istable(L, -1) && !flag_field(L, -1, "isvararg", true) &&
            raw_field(L, -1, "nparams") == LUA_TNUMBER && lua_tointeger(L, -1) >= 0) {
            count = (int)lua_tointeger(L, -1);
        }
    }
    lua_settop(L, function);
    return count;
#else
    lua_Debug info;
    lua_pushvalue(L, -1);
    lua_getinfo(L, ">u", &info);
    return info.isvararg ? INT_MAX : info.nparams;
#endif
}

/* Pops a function, or anything else for none. */
static twl_function take_function(compilation *c, int offered) {
    if (!lua_isfunction(c->L, -1)) {
        lua_pop(c->L, 1);
        return (twl_function){0, 0};
    }
    int declared = declared_parameters(c->L);
    lua_rawseti(c->L, AT_PROGRAM, ++c->functions);
    return (twl_function){c->functions, declared < offered ? declared : offered};
}

static twl_function function_field(compilation *c, int node, const char *name, int offered) {
    raw_field(c->L, node, name);
    return take_function(c, offered);
}

static twl_hooks *new_hooks(compilation *c) {
    twl_hooks *hooks = twl_newuserdata(c->L, sizeof *hooks, 0);
    *hooks = (twl_hooks){.rt = c->rt, .program = lua_topointer(c->L, AT_PROGRAM)};
    keep_in_program(c);
    return hooks;
}

/* The def of a node's native leaf, or NULL. Such a leaf may write anything to a board. */
static const tw_node_def *native_field(compilation *c, int node) {
    raw_field(c->L, node, "native");
    const tw_node_def *native = twl_test(c->L, c->rt, -1, TWL_NATIVE);
    lua_pop(c->L, 1);
    if (native) c->tree->moves_objects = true;
    return native;
}

static tw_operand event_operand(compilation *c, int node) {
    const char *key = text_field(c->L, node, "key");
    if (key) c->tree->moves_objects = true;
    return tw_event(text_field(c->L, node, "event"), key);
}

static tw_operand function_operand(compilation *c, int function, bool is_test) {
    twl_hooks *hooks = new_hooks(c);
    lua_pushvalue(c->L, function);
    hooks->tick = take_function(c, 3);
    return is_test ? tw_test(twl_call_test, hooks) : tw_computed(twl_call_number, hooks);
}

static tw_operand node_operand(compilation *c, int test) {
    lua_State *L = c->L;
    if (list_field(L, test, "modifiers") > 0) {
        refuse_node(L, test, "a node with modifiers cannot be a test; add each test by itself");
    }
    if (field_is(L, test, "kind", "Received")) return event_operand(c, test);
    if (field_is(L, test, "kind", "Check")) return tw_expression(text_field(L, test, "operand"));
    const tw_node_def *native = native_field(c, test);
    if (native) return tw_test(native->tick, native->data);
    if (!field_is(L, test, "kind", "Condition") || raw_field(L, test, "tick") != LUA_TFUNCTION) {
        refuse_node(L, test, "only a Condition, Check or Received node can be a test");
    }
    return function_operand(c, lua_gettop(L), true);
}

static tw_operand range_operand(lua_State *L, int node, int range) {
    if (twl_rawgeti(L, range, 1) != LUA_TNUMBER || twl_rawgeti(L, range, 2) != LUA_TNUMBER) {
        refuse_node(L, node, "a range is two numbers, {min, max}");
    }
    return tw_range(lua_tonumber(L, -2), lua_tonumber(L, -1));
}

static tw_operand operand_field(compilation *c, int node, int table, const char *name,
                                bool is_test) {
    lua_State *L = c->L;
    tw_operand operand = {.type = TW_OPERAND_NONE};
    int type = raw_field(L, table, name), at = lua_gettop(L);
    if (type == LUA_TNUMBER) {
        operand = tw_constant(lua_tonumber(L, at));
    } else if (type == LUA_TSTRING) {
        operand = tw_expression(to_text(L, node, at));
    } else if (type == LUA_TFUNCTION) {
        operand = function_operand(c, at, is_test);
    } else if (type == LUA_TTABLE) {
        operand = text_field(L, at, "kind") ? node_operand(c, at) : range_operand(L, node, at);
    } else if (type != LUA_TNIL) {
        refuse_node(L, node, "a setting must be a number, an expression or a function");
    }
    lua_settop(L, at - 1);
    return operand;
}

static tw_operand threshold_field(compilation *c, int node, const char *name) {
    return field_is(c->L, node, name, "all") ? tw_all() : operand_field(c, node, node, name, false);
}

static void read_callbacks(compilation *c, int node, tw_node_def *def) {
    lua_State *L = c->L;
    const tw_node_def *native = native_field(c, node);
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
    twl_hooks *hooks = new_hooks(c);
    def->data = hooks;
    if (def->kind == TW_ACTION || def->kind == TW_CUSTOM) {
        hooks->start = function_field(c, node, "start", def->kind == TW_CUSTOM ? 3 : 2);
        hooks->stop = function_field(c, node, "stop", 4);
        hooks->resume = function_field(c, node, "resume", 3);
    }
    bool has_fourth = def->kind == TW_CUSTOM || hooks->start.index || hooks->resume.index;
    hooks->tick = function_field(c, node, "tick", has_fourth ? 4 : 3);
    if (def->kind == TW_CUSTOM) {
        if (raw_field(L, node, "args") != LUA_TNIL) hooks->args = keep_in_program(c);
        twl_bind_custom(def, hooks);
    } else if (def->kind != TW_COROUTINE) {
        twl_bind_leaf(def, hooks);
    } else if (raw_field(L, node, "tick") == LUA_TFUNCTION) {
        def->identity = (uintptr_t)lua_topointer(L, -1);
        twl_bind_coroutine(def);
    }
}

static int compare_mappings(const void *a, const void *b) {
    return strcmp(((const tw_mapping *)a)->inner, ((const tw_mapping *)b)->inner);
}

/* Leaves the list of mappings on the stack. They are sorted, as a table has no fixed order. */
static void read_scope(compilation *c, int node, tw_node_def *def) {
    lua_State *L = c->L;
    c->tree->has_scopes = c->tree->moves_objects = true;
    if (field_is(L, node, "unmapped", "inherit")) def->unmapped = TW_UNMAPPED_INHERIT;
    if (field_is(L, node, "unmapped", "share")) def->unmapped = TW_UNMAPPED_SHARE;
    if (raw_field(L, node, "mapping") != LUA_TTABLE) return;
    int table = lua_gettop(L);
    uint32_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    tw_mapping *mappings = twl_newuserdata(L, count * sizeof *mappings, 0);
    for (lua_pushnil(L); def->mapping_count < count && lua_next(L, table); lua_pop(L, 1)) {
        tw_mapping mapping = {to_text(L, node, -2), to_text(L, node, -1)};
        if (!mapping.inner || !mapping.outer) refuse_node(L, node, "a Scope maps keys to keys");
        mappings[def->mapping_count++] = mapping;
    }
    qsort(mappings, def->mapping_count, sizeof *mappings, compare_mappings);
    def->mappings = mappings;
}

/* Only a bare key, or `and` and `or`, can hand an object on. */
static bool may_give_object(const char *expression) {
    return !expression || !strpbrk(expression, "+*/%^<>=-") || strstr(expression, "and") ||
           strstr(expression, "or") || strstr(expression, "--");
}

static void read_settings(compilation *c, int node, tw_node_def *def) {
    lua_State *L = c->L;
    switch (def->kind) {
    case TW_ACTION:
    case TW_DO:
    case TW_CONDITION:
    case TW_COROUTINE:
    case TW_CATCH:
    case TW_CUSTOM: read_callbacks(c, node, def); return;
    case TW_WAIT_FOR:
    case TW_RECEIVED: def->operand = event_operand(c, node); return;
    case TW_SCOPE: read_scope(c, node, def); return;
    case TW_PARALLEL:
        def->operand = threshold_field(c, node, "operand");
        def->fail = threshold_field(c, node, "fail");
        return;
    case TW_SET:
        raw_field(L, node, "value");
        def->value = twl_to_value(L, c->rt, -1);
        if (def->value.type == TW_OBJECT) c->tree->moves_objects = true;
        keep_in_program(c);
        break;
    case TW_COMPUTE:
        if (may_give_object(text_field(L, node, "operand"))) c->tree->moves_objects = true;
        break;
    case TW_SERVICE: read_callbacks(c, node, def); break;
    default: break;
    }
    def->operand = operand_field(c, node, node, "operand", def->kind == TW_DECORATOR);
    def->key = text_field(L, node, "key");
    def->fallback = flag_field(L, node, "fallback", def->fallback);
    def->reactive = flag_field(L, node, "reactive", false);
    def->step = flag_field(L, node, "step", false);
    def->resume_after_failure = flag_field(L, node, "resume_after_failure", false);
    def->resume_after_halt = flag_field(L, node, "resume_after_halt", false);
    def->stop_on_failure = flag_field(L, node, "stop_on_failure", false);
    def->after_any = field_is(L, node, "after", "any");
}

static void add_modifiers(compilation *c, int node, tw_node made) {
    static const char *const names[] = {"When",       "Chance", "While",
                                        "PauseWhile", "Weight", "Priority"};
    lua_State *L = c->L;
    int count = list_field(L, node, "modifiers"), list = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        int item = push_item(L, node, list, i), kind = TW_WHEN;
        while (kind <= TW_PRIORITY && !field_is(L, item, "kind", names[kind])) kind++;
        if (kind > TW_PRIORITY) refuse_node(L, node, "this node has an unknown modifier");
        bool is_test = kind == TW_WHEN || kind == TW_WHILE || kind == TW_PAUSE_WHILE;
        tw_operand operand = operand_field(c, node, item, "operand", is_test);
        tw_operand seconds = operand_field(c, node, item, "seconds", false);
        if (kind == TW_CHANCE && seconds.type != TW_OPERAND_NONE) {
            tw_chance_held(c->tree->builder, made, operand, seconds);
        } else {
            tw_modify(c->tree->builder, made, (tw_modifier)kind, operand);
        }
        lua_settop(L, list);
    }
}

static void add_transitions(compilation *c, int node, tw_node made) {
    lua_State *L = c->L;
    tw_builder *builder = c->tree->builder;
    int count = list_field(L, node, "transitions"), list = lua_gettop(L);
    for (int i = 1; i <= count; i++) {
        int item = push_item(L, node, list, i);
        const char *from = text_field(L, item, "from"), *to = text_field(L, item, "to");
        if (field_is(L, item, "on", "success")) {
            tw_on_success(builder, made, from, to);
        } else if (field_is(L, item, "on", "failure")) {
            tw_on_failure(builder, made, from, to);
        } else {
            tw_add_transition(builder, made, from, to, operand_field(c, node, item, "test", true));
        }
        lua_settop(L, list);
    }
}

/* Blames the builder's node that the error names, or else the description at `node`. */
static void refuse_for_engine(lua_State *L, int node, const tw_error *error) {
    if (error->code == TW_NO_MEMORY) twl_check_result(L, error->code);
    if (error->node != TW_NO_NODE &&
        twl_rawgeti(L, AT_SOURCES, (lua_Integer)error->node + 1) == LUA_TTABLE) {
        node = lua_gettop(L);
    }
    refuse_node(L, node, error->message);
}

static void check_builder(const compilation *c, int node) {
    const tw_error *error = tw_builder_error(c->tree->builder);
    if (error) refuse_for_engine(c->L, node, error);
}

static tw_node define_alone(compilation *c, int node) {
    lua_State *L = c->L;
    raw_field(L, node, "kind");
    if (twl_rawget(L, AT_KINDS) != LUA_TNUMBER) refuse_node(L, node, "this is not a node");
    tw_node_def def = tw_node_def_default((tw_kind)lua_tointeger(L, -1));
    def.name = text_field(L, node, "name");
    def.label = text_field(L, node, "label");
    def.type = text_field(L, node, "type");
    read_settings(c, node, &def);
    tw_node made = tw_define(c->tree->builder, &def);
    check_builder(c, node);
    lua_pushvalue(L, node);
    lua_rawseti(L, AT_SOURCES, (int)made + 1);
    add_modifiers(c, node, made);
    lua_settop(L, node);
    return made;
}

/* Defines the description on top, unless it has been already, and pops it. */
static tw_node define_description(compilation *c, int depth) {
    lua_State *L = c->L;
    int node = lua_gettop(L);
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushvalue(L, node);
    int seen = twl_rawget(L, AT_SEEN);
    tw_node made = (tw_node)lua_tointeger(L, -1);
    if (seen == LUA_TBOOLEAN) {
        refuse_node(L, node, "this node contains itself, which is a cycle; to loop, use Repeater");
    } else if (seen == LUA_TNIL && depth > TW_MAX_DEPTH) {
        const char *form = "the tree is more than %d nodes deep; make it wider instead";
        refuse_node(L, node, lua_pushfstring(L, form, TW_MAX_DEPTH));
    } else if (seen == LUA_TNIL) {
        lua_pushvalue(L, node);
        lua_pushboolean(L, false);
        lua_rawset(L, AT_SEEN);
        made = define_alone(c, node);
        bool is_machine = list_field(L, node, "states") > 0;
        int count = list_field(L, node, "children"), states = node + 1, children = node + 2;
        for (int i = 1; i <= count; i++) {
            push_item(L, node, children, i);
            tw_node child = define_description(c, depth + 1);
            if (is_machine) {
                int state = push_item(L, node, states, i);
                tw_add_state(c->tree->builder, made, text_field(L, state, "name"), child,
                             flag_field(L, state, "final", false));
                lua_pop(L, 1);
            } else {
                tw_add(c->tree->builder, made, child);
            }
        }
        if (is_machine) add_transitions(c, node, made);
        check_builder(c, node);
        lua_pushvalue(L, node);
        lua_pushinteger(L, made);
        lua_rawset(L, AT_SEEN);
    }
    lua_settop(L, node - 1);
    return made;
}

static int compile_root(lua_State *L, void *context) {
    compilation *c = context;
    if (!lua_istable(L, AT_ROOT)) refuse_node(L, AT_ROOT, "this is not a node");
    lua_newtable(L);
    lua_pushvalue(L, AT_SOURCES);
    lua_rawseti(L, AT_PROGRAM, TWL_PROGRAM_SOURCES);
    lua_newtable(L);
    lua_pushvalue(L, AT_VALUES);
    lua_rawseti(L, AT_PROGRAM, TWL_PROGRAM_VALUES);
    lua_newtable(L);
    lua_createtable(L, 0, TW_KIND_COUNT);
    for (int kind = 0; kind < TW_KIND_COUNT; kind++) {
        lua_pushinteger(L, kind);
        lua_setfield(L, AT_KINDS, tw_kind_name((tw_kind)kind));
    }
    twl_check_result(L, tw_builder_create(&c->rt->host, &c->tree->builder));
    lua_pushvalue(L, AT_ROOT);
    tw_node root = define_description(c, 1);
    tw_error error;
    if (tw_compile(c->tree->builder, root, &c->tree->tree, &error) != TW_OK) {
        refuse_for_engine(L, AT_ROOT, &error);
    }
    return 0;
}

int twl_compile(lua_State *L) {
    twl_runtime *rt = twl_runtime_of(L);
    lua_settop(L, AT_ROOT);
    lua_createtable(L, TWL_PROGRAM_VALUES, 1);
    twl_register(L, rt, TWL_OBJECTS, lua_topointer(L, AT_PROGRAM), AT_PROGRAM);
    lua_pushvalue(L, AT_ROOT);
    lua_setfield(L, AT_PROGRAM, "root");
    compilation c = {L, rt, twl_new(L, rt, TWL_TREE, sizeof(twl_tree), 0), TWL_PROGRAM_VALUES, 0};
    lua_rawseti(L, AT_PROGRAM, TWL_PROGRAM_TREE);

    lua_pushvalue(L, AT_ROOT);
    lua_pushvalue(L, AT_PROGRAM);
    int status = twl_protect(L, rt, compile_root, &c, 2, 0);
    tw_builder_destroy(c.tree->builder);
    c.tree->builder = NULL;
    if (status == LUA_OK) return 1;
    lua_pushnil(L);
    lua_insert(L, -2);
    return 2;
}
