/* Error messages. The engine carries a few hundred bytes of one; the rest waits in the runtime. */
#include "faults.h"
#include "generated.h"
#include "outline.h"

enum { LONGEST_SHOWN = 40, FAULT_OPENING = 32 };

const char *twl_push_shown(lua_State *L, int index) {
    switch (lua_type(L, index)) {
    case LUA_TNONE: lua_pushliteral(L, "nothing"); break;
    case LUA_TNIL: lua_pushliteral(L, "nil"); break;
    case LUA_TBOOLEAN: lua_pushstring(L, lua_toboolean(L, index) ? "true" : "false"); break;
    case LUA_TNUMBER: lua_pushvalue(L, index); break;
    case LUA_TSTRING: {
        size_t length = 0;
        const char *text = lua_tolstring(L, index, &length);
        lua_pushliteral(L, "\"");
        lua_pushlstring(L, text, length > LONGEST_SHOWN ? LONGEST_SHOWN : length);
        lua_pushstring(L, length > LONGEST_SHOWN ? "...\"" : "\"");
        lua_concat(L, 3);
        break;
    }
    default: lua_pushfstring(L, "a %s", luaL_typename(L, index)); break;
    }
    return lua_tostring(L, -1);
}

void twl_push_traceback(lua_State *L, lua_State *from, int level) {
    const char *message = twl_tolstring(L, -1, NULL);
    /* An error that passes up through nested ticks keeps the traceback that it began with. */
    if (strstr(message, "\nstack traceback:")) return;
    luaL_traceback(L, from, message, level);
    twl_hide_generated_frames(L);
}

int twl_traceback(lua_State *L) {
    twl_push_traceback(L, L, 1);
    return 1;
}

bool twl_push_where(lua_State *L, int node) {
    node = twl_absindex(L, node);
    int where = lua_gettop(L) + 1;
    if (twl_getfield(L, node, "where") != LUA_TSTRING) return false;
    const char *text = lua_tostring(L, where);
    if (twl_getfield(L, node, "line") == LUA_TNUMBER) {
        lua_pushfstring(L, "%s:%s", text, lua_tostring(L, -1));
    } else if (twl_getfield(L, node, "file_id") == LUA_TSTRING) {
        lua_pushfstring(L, "%s: node \"%s\"", text, lua_tostring(L, -1));
    } else if (lua_isnumber(L, -1)) {
        lua_pushfstring(L, "%s: node %s", text, lua_tostring(L, -1));
    } else {
        lua_pushvalue(L, where);
    }
    lua_replace(L, where);
    lua_settop(L, where);
    return true;
}

/* Pushes "file:line: " for the place that built a node, or "" if that is not known. */
static void push_where(lua_State *L, int program, const twl_tree *tree, uint32_t node) {
    int top = lua_gettop(L);
    tw_node_info info;
    if (tw_tree_node(tree->tree, node, &info) &&
        twl_rawgeti(L, program, TWL_PROGRAM_SOURCES) == LUA_TTABLE &&
        twl_rawgeti(L, -1, twl_source_place(tree, node, &info)) == LUA_TTABLE &&
        twl_push_where(L, -1)) {
        lua_pushfstring(L, "%s: ", lua_tostring(L, -1));
    } else {
        lua_pushliteral(L, "");
    }
    lua_insert(L, top + 1);
    lua_settop(L, top + 1);
}

void twl_keep_fault(lua_State *L, twl_runtime *rt) {
    twl_push_shared(L, rt, TWL_FAULTS);
    lua_insert(L, -2);
    lua_rawseti(L, -2, (int)(rt->faults++ % TWL_FAULTS_KEPT) + 1);
    lua_pop(L, 1);
}

typedef struct leaf_fault {
    const tw_call *call;
    const twl_hooks *hooks;
    const char *remedy; /* NULL if the value is an error */
} leaf_fault;

static int word_fault(lua_State *L, void *context) {
    const leaf_fault *fault = context;
    const twl_runtime *rt = fault->hooks->rt;
    tw_agent *agent = fault->call->agent;
    uint32_t node = fault->call->node;
    if (tw_agent_size(agent) > tw_tree_size(tw_agent_tree(agent)) &&
        twl_push_agent(L, rt, fault->call->actor)) {
        twl_push_outline(L, rt, 2);
        lua_replace(L, 2);
        node = tw_call_node(fault->call);
    } else {
        lua_settop(L, 1);
        twl_lookup(L, rt, TWL_OBJECTS, fault->hooks->program);
    }
    const twl_tree *tree = twl_check_program(L, rt, 2);
    push_where(L, 2, tree, node);
    const char *where = lua_tostring(L, -1);
    const char *path = twl_push_path(L, tree->tree, node);
    if (fault->remedy) {
        const char *shown = twl_push_shown(L, 1);
        lua_pushfstring(L, "%s%s returned %s; %s", where, path, shown, fault->remedy);
    } else {
        const char *message = twl_tolstring(L, 1, NULL);
        lua_pushfstring(L, "%s%s raised an error: %s", where, path, message);
    }
    return 1;
}

tw_status twl_reject(tw_call *call, const twl_hooks *hooks, const char *remedy) {
    lua_State *L = hooks->rt->frame->L;
    leaf_fault fault = {call, hooks, remedy};
    /* If even this fails, its own message, which is about memory, will have to do. */
    (void)twl_protect(L, hooks->rt, word_fault, &fault, 1, 1);
    const tw_error *earlier = tw_call_error(call);
    tw_node_info info;
    const tw_tree *outline = tw_agent_outline(call->agent);
    bool reported = !earlier || (outline && tw_tree_node(outline, tw_call_node(call), &info) &&
                                 info.kind == TW_CATCH);
    bool is_text = lua_type(L, -1) == LUA_TSTRING;
    tw_raise(call, is_text ? lua_tostring(L, -1) : "an error with no message");
    /* The errors of stop hooks must not crowd out the one that they follow. */
    if (is_text && (reported || earlier->code == TW_OK)) {
        twl_keep_fault(L, hooks->rt);
    } else {
        lua_pop(L, 1);
    }
    return TW_ERROR;
}

tw_status twl_fail(tw_call *call, const twl_hooks *hooks) { return twl_reject(call, hooks, NULL); }

/* Whether `message` ends with `whole`, or with as much of it as there was room for. */
static bool was_cut_from(const tw_error *error, const char *whole) {
    char opening[FAULT_OPENING + 1] = {0};
    size_t length = strlen(whole);
    memcpy(opening, whole, length < FAULT_OPENING ? length : FAULT_OPENING);
    bool full = strlen(error->message) + 8 >= sizeof error->message;
    for (const char *at = error->message; length && (at = strstr(at, opening)) != NULL; at++) {
        size_t kept = strlen(at);
        if (full && kept > FAULT_OPENING ? strncmp(at, whole, kept - 8) == 0 : !strcmp(at, whole)) {
            return true;
        }
    }
    return false;
}

/* Pushes the latest fault that the error is a copy of. */
static bool push_kept_fault(lua_State *L, const twl_runtime *rt, const tw_error *error) {
    twl_push_shared(L, rt, TWL_FAULTS);
    for (unsigned age = 1; age <= TWL_FAULTS_KEPT; age++) {
        if (twl_rawgeti(L, -1, (rt->faults - age) % TWL_FAULTS_KEPT + 1) == LUA_TSTRING &&
            was_cut_from(error, lua_tostring(L, -1))) {
            lua_replace(L, -2);
            return true;
        }
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    return false;
}

void twl_push_error(lua_State *L, const twl_runtime *rt, int program, const tw_error *error) {
    luaL_checkstack(L, 12, NULL);
    if (error->code != TW_RAISED || !push_kept_fault(L, rt, error)) {
        lua_pushstring(L, error->message);
    }
    if (!program || !lua_istable(L, program) || error->node == TW_NO_NODE) return;
    const tw_tree *tree = twl_check_program(L, rt, program)->tree;
    if (error->node >= tw_tree_size(tree)) return;

    int text_at = lua_gettop(L);
    const char *text = lua_tostring(L, text_at);
    push_where(L, program, twl_check_program(L, rt, program), error->node);
    const char *where = lua_tostring(L, -1);
    const char *path = twl_push_path(L, tree, error->node);
    const char *rest = strncmp(text, where, strlen(where)) == 0 ? text + strlen(where) : text;
    /* An unnamed leaf's path may read the same as its place. */
    if (strncmp(rest, path, strlen(path)) != 0) rest = text;
    if (strncmp(rest, path, strlen(path)) == 0) {
        lua_pushfstring(L, "%s%s", where, rest);
    } else {
        lua_pushfstring(L, "%s%s: %s", where, path, text);
    }
    lua_replace(L, text_at);
    lua_settop(L, text_at);
}

int twl_raise(lua_State *L, const twl_runtime *rt, const tw_error *error) {
    if (error->code != TW_RAISED) return luaL_error(L, "%s", error->message);
    twl_push_error(L, rt, 0, error);
    return lua_error(L);
}

void twl_check_result(lua_State *L, tw_result result) {
    if (result == TW_NO_MEMORY) luaL_error(L, "not enough memory");
    if (result != TW_OK) luaL_error(L, "%s", tw_result_text(result));
}
