/* What can be asked of a compiled program. */
#include "program.h"
#include "anchors.h"
#include "faults.h"

const twl_tree *twl_check_program(lua_State *L, const twl_runtime *rt, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    lua_rawgeti(L, index, TWL_PROGRAM_TREE);
    const twl_tree *tree = twl_test(L, rt, -1, TWL_TREE);
    if (!tree || !tree->tree) luaL_argerror(L, index, "program expected");
    lua_pop(L, 1);
    return tree;
}

uint32_t twl_check_node(lua_State *L, const tw_tree *tree, int index) {
    int64_t number = 0;
    if (!twl_tointeger(L, index, &number) || number < 1 || number > tw_tree_size(tree)) {
        luaL_error(L, "there is no node %s; the tree has %d, counted from 1",
                   twl_push_shown(L, index), (int)tw_tree_size(tree));
    }
    return (uint32_t)(number - 1);
}

const char *twl_push_path(lua_State *L, const tw_tree *tree, uint32_t node) {
    char usual[256];
    size_t length = tw_tree_path(tree, node, usual, sizeof usual);
    if (length < sizeof usual) {
        lua_pushlstring(L, usual, length);
    } else {
        char *longer = twl_newuserdata(L, length + 1, 0);
        lua_pushlstring(L, longer, tw_tree_path(tree, node, longer, length + 1));
        lua_replace(L, -2);
    }
    return lua_tostring(L, -1);
}

static int program_outline(lua_State *L) {
    const twl_tree *program = twl_check_program(L, twl_runtime_of(L), 1);
    const tw_tree *tree = program->tree;
    int size = (int)tw_tree_size(tree);
    lua_settop(L, 1);
    lua_rawgeti(L, 1, TWL_PROGRAM_SOURCES);
    luaL_checktype(L, 2, LUA_TTABLE);
    lua_createtable(L, size, 0);
    lua_createtable(L, size, 0);
    tw_node_info info;
    for (int node = 0; tw_tree_node(tree, (uint32_t)node, &info); node++) {
        lua_rawgeti(L, 2, twl_source_place(program, (uint32_t)node, &info));
        lua_rawseti(L, 3, node + 1);
        twl_pushinteger(L, info.parent == TW_NO_NODE ? 0 : info.parent + 1);
        lua_rawseti(L, 4, node + 1);
    }
    return 2;
}

static int program_find(lua_State *L) {
    const tw_tree *tree = twl_check_program(L, twl_runtime_of(L), 1)->tree;
    uint32_t node = 0;
    tw_error error;
    if (tw_tree_find(tree, twl_check_key(L, 2, "a node's name").name, &node, &error) == TW_OK) {
        twl_pushinteger(L, node + 1);
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    return 2;
}

static int program_path(lua_State *L) {
    const tw_tree *tree = twl_check_program(L, twl_runtime_of(L), 1)->tree;
    twl_push_path(L, tree, twl_check_node(L, tree, 2));
    return 1;
}

static int program_check_expression(lua_State *L) {
    size_t length = 0;
    const char *source = luaL_checklstring(L, 1, &length);
    tw_error error;
    tw_result result = tw_expression_check(&twl_runtime_of(L)->host, source, length, &error);
    if (result == TW_OK) {
        lua_pushboolean(L, true);
        return 1;
    }
    if (result == TW_NO_MEMORY) twl_check_result(L, result);
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    twl_pushinteger(L, error.column);
    return 3;
}

static int program_collect_tree(lua_State *L) {
    twl_tree *self = lua_touserdata(L, 1);
    tw_tree_release(self->tree);
    self->tree = NULL;
    return 0;
}

void twl_open_programs(lua_State *L, int runtime) {
    static const luaL_Reg metamethods[] = {{"__gc", program_collect_tree}, {NULL, NULL}};
    static const luaL_Reg functions[] = {{"compile", twl_compile},
                                         {"check_expression", program_check_expression},
                                         {"outline", program_outline},
                                         {"find", program_find},
                                         {"path", program_path},
                                         {"kinds", twl_kinds},
                                         {NULL, NULL}};
    twl_open_class(L, runtime, TWL_TREE, metamethods, NULL, NULL);
    lua_pop(L, 1);
    twl_set_functions(L, runtime, functions);
}
