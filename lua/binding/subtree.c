/* Turns what a Subtree wants into a program. lua/tickwood/tree/subtrees.lua finds and compiles it.
 */
#include "agent.h"
#include "callbacks.h"
#include "duties.h"

typedef struct subtree_choice {
    twl_runtime *rt;
    tw_tree *tree;
    tw_value program;
} subtree_choice;

/* Given the program. */
static int announce_subtree(lua_State *L, void *context) {
    subtree_choice *choice = context;
    const twl_tree *tree = twl_check_program(L, choice->rt, 1);
    choice->rt->has_inner_scopes |= tree->has_scopes;
    choice->tree = tree->tree;
    choice->program = tw_object((void *)lua_topointer(L, 1));
    twl_register(L, choice->rt, TWL_OWNERS, tree->tree, 1);
    return 0;
}

/* Pushes what the function or the expression gave. On false it has raised, and pushed nothing. */
static bool push_wanted(twl_frame *frame, tw_call *call, const twl_hooks *hooks) {
    twl_function which = hooks->start;
    if (which.index && !twl_push_call(frame, call, hooks, which.index, false, which.arity)) {
        return false;
    }
    bool pushed = which.index ? lua_pcall(frame->L, which.arity, 1, frame->traceback_at) == LUA_OK
                              : twl_try_push_value(frame->L, hooks->rt, tw_subtree_wanted(call));
    if (!pushed) twl_fail(call, hooks);
    return pushed;
}

static tw_status choose_subtree(tw_call *call, void *data) {
    const twl_hooks *hooks = data;
    twl_frame *frame = twl_begin(call, hooks);
    if (!frame || !push_wanted(frame, call, hooks)) return TW_ERROR;
    lua_State *L = frame->L;
    if (!lua_toboolean(L, -1)) {
        lua_pop(L, 1);
        return TW_FAILURE;
    }
    twl_push_call(frame, call, hooks, hooks->tick.index, false, 0);
    lua_insert(L, -2);
    lua_rawgeti(L, frame->program_at, TWL_PROGRAM_VALUES);
    lua_rawgeti(L, -1, hooks->args);
    lua_replace(L, -2);
    if (lua_pcall(L, 2, 1, 0) != LUA_OK) return twl_fail(call, hooks);
    subtree_choice choice = {hooks->rt, NULL, tw_nil()};
    lua_pushvalue(L, -1);
    if (twl_protect(L, hooks->rt, announce_subtree, &choice, 1, 0) != LUA_OK) {
        twl_fail(call, hooks);
    } else if (tw_choose_subtree(call, choice.tree, choice.program) != TW_OK) {
        tw_raise(call, "not enough memory");
    }
    lua_pop(L, 1);
    return TW_SUCCESS;
}

void twl_read_subtree(twl_compilation *c, int node, tw_node_def *def) {
    lua_State *L = c->L;
    twl_hooks *hooks = twl_new_hooks(c);
    lua_createtable(L, 0, 1);
    lua_getfield(L, node, "program_of_subtree");
    lua_setfield(L, -2, "tick");
    hooks->tick = twl_function_field(c, lua_gettop(L), "tick", 2);
    lua_pushvalue(L, node);
    hooks->args = twl_keep_in_program(c);
    def->data = hooks;
    /* A function is called by the choice itself, so that its result stays on Lua's stack. */
    hooks->start = twl_function_field(c, node, "operand", 3);
    def->operand = hooks->start.index ? tw_expression("true")
                                      : twl_operand_field(c, node, node, "operand", false);
    if (hooks->tick.index) def->tick = choose_subtree;
    /* Whatever an inner tree does, it does to the same board. */
    c->tree->moves_objects = true;
}
