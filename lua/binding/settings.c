/* Reads a description's kind, functions and settings into a tw_node_def. */
#include "anchors.h"
#include "callbacks.h"
#include "description.h"
#include "duties.h"
#include "expressions.h"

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

static bool has_callbacks(lua_State *L, int node) {
    static const char *const names[] = {"tick", "native", "start", "stop", "resume"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (twl_has_field(L, node, names[i])) return true;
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
    if (twl_has_field(L, node, "event")) {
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

/* Given a node's metatable on top, which it leaves there. */
static const twl_model *read_model(twl_compilation *c) {
    lua_State *L = c->L;
    int metatable = lua_gettop(L), model = metatable + 1;
    if (!twl_has_field(L, metatable, "__metatable")) return NULL;
    if (twl_raw_field(L, metatable, "__index") != LUA_TTABLE) return NULL;
    twl_model made = {.def = read_def(c, model)};
    made.def.name = twl_text_field(L, model, "name");
    made.is_lasting = !made.def.mappings && !twl_has_field(L, model, "functions");
    made.varies = twl_flag_field(L, metatable, "varies", false);
    made.has_more_parts = twl_list_field(L, model, "modifiers") > 0 ||
                          twl_has_field(L, model, "keys") || twl_has_field(L, model, "reads") ||
                          twl_has_field(L, model, "writes");
    lua_pushvalue(L, metatable);
    twl_model *kept = twl_newuserdata(L, sizeof made, 0);
    *kept = made;
    lua_rawset(L, TWL_AT_MODELS);
    return kept;
}

const twl_model *twl_find_model(twl_compilation *c, int node) {
    lua_State *L = c->L;
    if (!lua_getmetatable(L, node)) return NULL;
    twl_rawget(L, TWL_AT_MODELS);
    const twl_model *model = lua_touserdata(L, -1);
    if (!model) {
        lua_getmetatable(L, node);
        model = read_model(c);
    }
    lua_settop(L, node);
    return model;
}

int twl_push_model(lua_State *L, int node) {
    lua_getmetatable(L, node);
    twl_raw_field(L, -1, "__index");
    return lua_gettop(L);
}

/* The settings that tickwood.files.varied gives a stamped node. */
static void read_variation(twl_compilation *c, int node, tw_node_def *def) {
    if (def->tick && twl_has_field(c->L, node, "tick")) read_callbacks(c, node, def);
    if (def->operand.type != TW_OPERAND_NONE) {
        tw_operand own = twl_operand_field(c, node, node, "operand", false);
        if (own.type != TW_OPERAND_NONE) def->operand = own;
    }
    if (def->key && twl_has_field(c->L, node, "key")) {
        def->key = twl_text_field(c->L, node, "key");
        read_assignment(c, node, def);
    }
}

tw_node_def twl_read_def(twl_compilation *c, int node, const twl_model *model) {
    tw_node_def def = model && model->is_lasting
                          ? model->def
                          : read_def(c, model ? twl_push_model(c->L, node) : node);
    if (model && model->varies) read_variation(c, node, &def);
    def.name = twl_text_field(c->L, node, "name");
    if (model && !def.name) def.name = model->def.name;
    return def;
}
