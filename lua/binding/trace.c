/* An agent's trace, as data for the tools that are written in Lua. */
#include "agent.h"
#include "anchors.h"
#include "faults.h"
#include "outline.h"

static tw_agent *traced_agent(lua_State *L) {
    return twl_check_agent(L, twl_runtime_of(L), 1)->agent;
}

static int trace_switch(lua_State *L) {
    tw_trace_def def = tw_trace_def_default();
    if (!lua_toboolean(L, 2)) {
        tw_trace_stop(traced_agent(L));
        return 0;
    }
    if (lua_istable(L, 2)) {
        int64_t capacity = 0;
        if (twl_getfield(L, 2, "capacity") != LUA_TNIL) {
            if (!twl_tointeger(L, -1, &capacity) || capacity < 0 || capacity > INT32_MAX) {
                return luaL_error(L, "Trace: capacity must be a whole number of records, got %s",
                                  twl_push_shown(L, lua_gettop(L)));
            }
            def.capacity = (uint32_t)capacity;
        }
        if (twl_getfield(L, 2, "profile") != LUA_TNIL) def.profile = lua_toboolean(L, -1);
    }
    twl_runtime_of(L)->has_traced = true;
    twl_check_result(L, tw_trace_start(traced_agent(L), &def));
    return 0;
}

static int trace_is_on(lua_State *L) {
    lua_pushboolean(L, tw_trace_active(traced_agent(L)));
    return 1;
}

static int trace_node_profile(lua_State *L) {
    tw_agent *agent = traced_agent(L);
    tw_node_profile profile =
        tw_trace_profile(agent, twl_check_node(L, twl_check_outline(L, agent), 2));
    twl_pushinteger(L, (int64_t)profile.calls);
    lua_pushnumber(L, profile.seconds);
    return 2;
}

static void set_counted_from_one(lua_State *L, const char *field, uint32_t index) {
    if (index == TW_NO_NODE) return;
    twl_pushinteger(L, (int64_t)index + 1);
    lua_setfield(L, -2, field);
}

static void set_record_text(lua_State *L, const char *field, const char *text) {
    if (!text) return;
    lua_pushstring(L, text);
    lua_setfield(L, -2, field);
}

static void set_record_value(lua_State *L, const twl_runtime *rt, const tw_record *record) {
    tw_value value = record->value;
    if (value.type == TW_OBJECT || value.type == TW_POINTER) {
        lua_createtable(L, 0, 1);
        lua_pushfstring(L, "%p", value.as.pointer);
        lua_setfield(L, -2, "address");
        set_record_text(L, "name", record->object_name);
    } else {
        twl_push_value(L, rt, value);
    }
    lua_setfield(L, -2, "value");
}

/* Fills the table on top. */
static void fill_record(lua_State *L, const twl_runtime *rt, const tw_record *record) {
    static const char *const names[] = {
        "tick",    "event",   "visit", "start",   "result",    "halt",    "read",       "write",
        "blocked", "cooling", "spent", "timer",   "timed_out", "score",   "transition", "error",
        "part",    "item",    "pick",  "refused", "leaving",   "decided", "answer"};
    _Static_assert(sizeof names / sizeof *names == TW_RECORD_ANSWER + 1, "a name for each type");
    set_record_text(L, "key", record->key);
    set_record_text(L, "expression", record->expression);
    if (record->value.type != TW_NIL) set_record_value(L, rt, record);
    lua_pushstring(L, names[record->type]);
    lua_setfield(L, -2, "type");
    set_counted_from_one(L, "node", record->node);
    if (record->type == TW_RECORD_RESULT) {
        twl_push_shared(L, rt, TWL_STATUS + (int)record->detail);
        lua_setfield(L, -2, "detail");
    } else if (record->type == TW_RECORD_HALT || record->type == TW_RECORD_LEAVING ||
               record->type == TW_RECORD_BLOCKED || record->type == TW_RECORD_TRANSITION ||
               record->type == TW_RECORD_ITEM) {
        set_counted_from_one(L, "detail", record->detail);
    } else if (record->type == TW_RECORD_PICK) {
        twl_pushinteger(L, record->detail);
        lua_setfield(L, -2, "detail");
    }
    if (record->type == TW_RECORD_TRANSITION) {
        twl_pushinteger(L, record->number < 0 ? -1 : (int64_t)record->number + 1);
    } else {
        lua_pushnumber(L, record->number);
    }
    lua_setfield(L, -2, "number");
}

/* Pushes the list's table at `place` with its optional fields cleared, or else a new one. */
static void push_blank_record(lua_State *L, int list, int place) {
    static const char *const optional[] = {"key", "expression", "value", "node", "detail"};
    if (twl_rawgeti(L, list, place) != LUA_TTABLE) {
        lua_pop(L, 1);
        lua_createtable(L, 0, 4);
        return;
    }
    for (size_t i = 0; i < sizeof optional / sizeof *optional; i++) {
        lua_pushnil(L);
        lua_setfield(L, -2, optional[i]);
    }
}

static int trace_records(lua_State *L) {
    enum { LIST = 3 };
    const twl_runtime *rt = twl_runtime_of(L);
    uint64_t cursor = (uint64_t)luaL_optinteger(L, 2, 0);
    lua_settop(L, lua_istable(L, LIST) ? LIST : LIST - 1);
    if (lua_gettop(L) < LIST) lua_newtable(L);
    tw_record record;
    int count = 0;
    for (;;) {
        push_blank_record(L, LIST, count + 1);
        if (!tw_trace_next(traced_agent(L), &cursor, &record)) break;
        fill_record(L, rt, &record);
        lua_rawseti(L, LIST, ++count);
    }
    lua_settop(L, LIST);
    twl_pushinteger(L, (int64_t)cursor);
    twl_pushinteger(L, count);
    return 3;
}

/* Looks through the records without making a table of each, as a whole crowd may be traced. */
static int trace_happened(lua_State *L) {
    static const char *const occasions[] = {"start", "halt", "success", "failure", "error", NULL};
    static const tw_record_type types[] = {TW_RECORD_START, TW_RECORD_HALT};
    static const tw_status results[] = {TW_SUCCESS, TW_FAILURE, TW_ERROR};
    uint64_t cursor = (uint64_t)luaL_checkinteger(L, 2);
    int occasion = luaL_checkoption(L, 4, NULL, occasions);
    const tw_agent *agent = traced_agent(L);
    uint32_t node = (uint32_t)luaL_checkinteger(L, 3) - 1;
    for (tw_record record; tw_trace_next(agent, &cursor, &record);) {
        bool fits = occasion < 2
                        ? record.type == types[occasion]
                        : record.type == TW_RECORD_RESULT && record.detail == results[occasion - 2];
        if (!fits || record.node != node) continue;
        twl_pushinteger(L, (int64_t)cursor);
        return 1;
    }
    return 0;
}

void twl_open_traces(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {
        {"trace", trace_switch},    {"tracing", trace_is_on},     {"profile", trace_node_profile},
        {"records", trace_records}, {"happened", trace_happened}, {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
