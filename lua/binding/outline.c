#include "outline.h"
#include "faults.h"

const tw_tree *twl_check_outline(lua_State *L, tw_agent *agent) {
    const tw_tree *outline = tw_agent_outline(agent);
    if (!outline) twl_check_result(L, TW_NO_MEMORY);
    return outline;
}

/* Fills the list on top with a description for each node. An inner tree's program is found as a
 * reloaded one is, and lives on as its keeper. */
static void list_descriptions(lua_State *L, const twl_runtime *rt, const tw_tree *outline,
                              int own) {
    int list = lua_gettop(L);
    const tw_tree *own_tree = twl_check_program(L, rt, own)->tree;
    tw_node_info info;
    for (uint32_t node = 0; tw_tree_node(outline, node, &info); node++) {
        const tw_tree *origin = tw_tree_origin(outline, node);
        if (origin == own_tree) {
            lua_pushvalue(L, own);
        } else if (twl_lookup(L, rt, TWL_OWNERS, origin) != LUA_TTABLE) {
            luaL_error(L, "this agent has changed while it was being looked at; try again");
        }
        lua_rawgeti(L, -1, TWL_PROGRAM_SOURCES);
        lua_rawgeti(L, -1, (int)info.source + 1);
        lua_rawseti(L, list, (int)node + 1);
        lua_settop(L, list);
    }
}

/* Pushes one value either way. Lua 5.1 leaves a dead agent's program in weak tables for a cycle
 * after its tree has been freed, and another may then have that address. */
static bool push_known_outline(lua_State *L, const twl_runtime *rt, const tw_tree *outline) {
    if (twl_lookup(L, rt, TWL_OWNERS, outline) != LUA_TTABLE) return false;
    lua_rawgeti(L, -1, TWL_PROGRAM_TREE);
    const twl_tree *held = twl_test(L, rt, -1, TWL_TREE);
    lua_pop(L, 1);
    return held && held->tree == outline;
}

void twl_push_outline(lua_State *L, const twl_runtime *rt, int index) {
    index = twl_absindex(L, index);
    const twl_agent *self = lua_touserdata(L, index);
    luaL_checkstack(L, 10, NULL);
    twl_push_program(L, self, index);
    int own = lua_gettop(L);
    tw_tree *outline = (tw_tree *)twl_check_outline(L, self->agent);
    if (outline == tw_agent_tree(self->agent)) return;
    if (!push_known_outline(L, rt, outline)) {
        /* Until it is retained, a finalizer that ticks the agent may free the outline. */
        twl_tree *held = twl_new(L, rt, TWL_TREE, sizeof(twl_tree), 0);
        if (!self->agent) luaL_error(L, "this agent has been destroyed");
        tw_tree_retain(held->tree = outline = (tw_tree *)twl_check_outline(L, self->agent));
        held->is_outline = true;
        lua_createtable(L, TWL_PROGRAM_SOURCES, 1);
        lua_insert(L, -2);
        lua_rawseti(L, -2, TWL_PROGRAM_TREE);
        lua_createtable(L, (int)tw_tree_size(outline), 0);
        list_descriptions(L, rt, outline, own);
        lua_rawseti(L, -2, TWL_PROGRAM_SOURCES);
        lua_getfield(L, own, "root");
        lua_setfield(L, -2, "root");
        if (outline != tw_agent_tree(self->agent)) twl_register(L, rt, TWL_OWNERS, outline, -1);
    }
    lua_replace(L, own);
    lua_settop(L, own);
}

void twl_push_agent_error(lua_State *L, const twl_runtime *rt, int index, int program,
                          const tw_error *error) {
    const twl_agent *self = lua_touserdata(L, index);
    if (!self->agent || !tw_agent_outline(self->agent)) {
        twl_push_error(L, rt, self->agent ? 0 : program, error);
        return;
    }
    twl_push_outline(L, rt, index);
    twl_push_error(L, rt, lua_gettop(L), error);
    lua_remove(L, -2);
}

/* The agent's program is on top meanwhile, so that no finalizer can free the tree. */
void twl_push_unique_path(lua_State *L, uint32_t node) {
    twl_push_outline(L, twl_runtime_of(L), 1);
    const tw_tree *tree = twl_check_program(L, twl_runtime_of(L), lua_gettop(L))->tree;
    const char *path = twl_push_path(L, tree, node);
    if (!tw_tree_path_is_unique(tree, node, path)) {
        lua_pushfstring(L, "#%d", (int)node + 1);
        lua_concat(L, 2);
    }
    lua_remove(L, -2);
}

static int agent_program(lua_State *L) {
    twl_first_agent(L);
    twl_push_outline(L, twl_runtime_of(L), 1);
    return 1;
}

static int agent_own_program(lua_State *L) {
    twl_push_program(L, twl_check_agent(L, twl_runtime_of(L), 1), 1);
    return 1;
}

/* The program that a node was compiled in. */
static int agent_node_origin(lua_State *L) {
    const tw_tree *outline = twl_check_outline(L, twl_first_agent(L));
    const tw_tree *origin = tw_tree_origin(outline, twl_check_node(L, outline, 2));
    if (origin == tw_agent_tree(twl_first_agent(L))) return agent_own_program(L);
    twl_lookup(L, twl_runtime_of(L), TWL_OWNERS, origin);
    return 1;
}

static int agent_node_is_leaving(lua_State *L) {
    tw_agent *agent = twl_first_agent(L);
    lua_pushboolean(L, tw_agent_leaving(agent, twl_check_node(L, twl_check_outline(L, agent), 2)));
    return 1;
}

static int agent_node_path(lua_State *L) {
    twl_push_unique_path(L, twl_check_node(L, twl_check_outline(L, twl_first_agent(L)), 2));
    return 1;
}

static int agent_node_claim(lua_State *L) {
    tw_agent *agent = twl_first_agent(L);
    uint32_t node = twl_check_node(L, twl_check_outline(L, agent), 2);
    twl_push_value(L, twl_runtime_of(L), tw_agent_claim(agent, node));
    return 1;
}

static int agent_node_status(lua_State *L) {
    tw_agent *agent = twl_first_agent(L);
    tw_status status = tw_agent_status(agent, twl_check_node(L, twl_check_outline(L, agent), 2));
    twl_push_shared(L, twl_runtime_of(L), TWL_STATUS + (int)status);
    return 1;
}

static int agent_scope(lua_State *L) {
    tw_agent *agent = twl_first_agent(L);
    tw_board *scope = tw_agent_scope(agent, twl_check_node(L, twl_check_outline(L, agent), 2));
    if (scope) {
        twl_push_agent_board(L, twl_runtime_of(L), 1, scope);
    } else {
        lua_pushnil(L);
    }
    return 1;
}

void twl_open_outlines(lua_State *L, int runtime) {
    static const luaL_Reg functions[] = {{"program", agent_program},
                                         {"own_program", agent_own_program},
                                         {"leaving", agent_node_is_leaving},
                                         {"unique_path", agent_node_path},
                                         {"claim", agent_node_claim},
                                         {"scope", agent_scope},
                                         {"status", agent_node_status},
                                         {"origin", agent_node_origin},
                                         {NULL, NULL}};
    twl_set_functions(L, runtime, functions);
}
