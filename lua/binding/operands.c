/* Compiles a description's functions, tests and numbers. */
#include "callbacks.h"
#include "description.h"
#include "expressions.h"
#include "host.h"

int twl_keep_in_program(twl_compilation *c) {
    lua_rawseti(c->L, TWL_AT_VALUES, ++c->values);
    return c->values;
}

/* Pops a function, or anything else for none. */
static twl_function take_function(twl_compilation *c, int offered) {
    if (!lua_isfunction(c->L, -1)) {
        lua_pop(c->L, 1);
        return (twl_function){0, 0};
    }
    int declared = twl_count_parameters(c->L);
    lua_rawseti(c->L, TWL_AT_PROGRAM, ++c->functions);
    return (twl_function){c->functions, declared < offered ? declared : offered};
}

twl_function twl_function_field(twl_compilation *c, int node, const char *name, int offered) {
    twl_raw_field(c->L, node, name);
    return take_function(c, offered);
}

/* They are made several at a time, as a userdata's own cost is as large as one of them. */
twl_hooks *twl_new_hooks(twl_compilation *c) {
    enum { MOST_AT_ONCE = 64 };
    if (!c->spare_count) {
        int count = c->values < MOST_AT_ONCE ? c->values + 1 : MOST_AT_ONCE;
        c->spare_hooks = twl_newuserdata(c->L, (size_t)count * sizeof(twl_hooks), 0);
        c->spare_count = count;
        twl_keep_in_program(c);
    }
    twl_hooks *hooks = c->spare_hooks++;
    c->spare_count--;
    *hooks = (twl_hooks){.rt = c->rt, .program = lua_topointer(c->L, TWL_AT_PROGRAM)};
    return hooks;
}

const tw_node_def *twl_native_field(twl_compilation *c, int node) {
    twl_raw_field(c->L, node, "native");
    const tw_node_def *native = twl_test(c->L, c->rt, -1, TWL_NATIVE);
    lua_pop(c->L, 1);
    if (native) c->tree->moves_objects = true;
    return native;
}

tw_operand twl_event_operand(twl_compilation *c, int node) {
    const char *key = twl_text_field(c->L, node, "key");
    if (key) c->tree->moves_objects = true;
    return tw_event(twl_text_field(c->L, node, "event"), key);
}

static tw_operand function_operand(twl_compilation *c, int function, bool is_test) {
    twl_hooks *hooks = twl_new_hooks(c);
    lua_pushvalue(c->L, function);
    hooks->tick = take_function(c, 3);
    return is_test ? tw_test(twl_call_test, hooks) : tw_computed(twl_call_number, hooks);
}

static tw_operand node_operand(twl_compilation *c, int test) {
    lua_State *L = c->L;
    if (twl_list_field(L, test, "modifiers") > 0) {
        twl_refuse_node(L, test, "a node with modifiers cannot be a test; add each test by itself");
    }
    if (twl_field_is(L, test, "kind", "Received")) return twl_event_operand(c, test);
    if (twl_field_is(L, test, "kind", "Check"))
        return twl_expression_operand(c, test, twl_text_field(L, test, "operand"));
    const tw_node_def *native = twl_native_field(c, test);
    if (native) return tw_test(native->tick, native->data);
    if (!twl_field_is(L, test, "kind", "Condition") ||
        twl_raw_field(L, test, "tick") != LUA_TFUNCTION) {
        twl_refuse_node(L, test, "only a Condition, Check or Received node can be a test");
    }
    return function_operand(c, lua_gettop(L), true);
}

static tw_operand range_operand(lua_State *L, int node, int range) {
    if (twl_rawgeti(L, range, 1) != LUA_TNUMBER || twl_rawgeti(L, range, 2) != LUA_TNUMBER) {
        twl_refuse_node(L, node, "a range is two numbers, {min, max}");
    }
    return tw_range(lua_tonumber(L, -2), lua_tonumber(L, -1));
}

tw_operand twl_operand_field(twl_compilation *c, int node, int table, const char *name,
                             bool is_test) {
    lua_State *L = c->L;
    tw_operand operand = {.type = TW_OPERAND_NONE};
    int type = twl_raw_field(L, table, name), at = lua_gettop(L);
    if (type == LUA_TNUMBER) {
        operand = tw_constant(lua_tonumber(L, at));
    } else if (type == LUA_TSTRING) {
        operand = twl_expression_operand(c, table, twl_to_text(L, node, at));
    } else if (type == LUA_TFUNCTION) {
        operand = function_operand(c, at, is_test);
    } else if (type == LUA_TTABLE) {
        operand = twl_text_field(L, at, "kind") ? node_operand(c, at) : range_operand(L, node, at);
    } else if (type != LUA_TNIL) {
        twl_refuse_node(L, node, "a setting must be a number, an expression or a function");
    }
    lua_settop(L, at - 1);
    return operand;
}

tw_operand twl_threshold_field(twl_compilation *c, int node, const char *name) {
    return twl_field_is(c->L, node, name, "all") ? tw_all()
                                                 : twl_operand_field(c, node, node, name, false);
}

tw_operand twl_value_field(twl_compilation *c, int node, const char *name) {
    if (twl_raw_field(c->L, node, name) != LUA_TFUNCTION) {
        lua_pop(c->L, 1);
        return twl_operand_field(c, node, node, name, false);
    }
    twl_hooks *hooks = twl_new_hooks(c);
    hooks->tick = take_function(c, 3);
    return tw_given(twl_call_value, hooks);
}
