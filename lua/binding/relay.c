/* Relays: one Lua function that calls a run of plain leaves in turn, so that a tick enters Lua
 * once for them all and LuaJIT can compile them together. Lua 5.4 has none, as it interprets the
 * steps in between more slowly than the engine takes them. A relay's source is written here from
 * numbers alone, and holds nothing of the user's.
 *
 * A relay keeps the answers so far, as tw_relay_record takes them, in the shared table
 * TWL_RELAY_ANSWERS, and hands over only while that still has what it put there. */
#include "relay.h"
#include "description.h"

/* The fewest leaves that repay a relay's own call; the most whose answers fit its result. */
enum { FEWEST_RUNNERS = 3, MOST_RUNNERS = 28, MOST_RELAYS = 128 };

_Static_assert((int)TW_ACTION < TWL_RELAY_KINDS && (int)TW_DO < TWL_RELAY_KINDS &&
                   (int)TW_CONDITION < TWL_RELAY_KINDS,
               "a relay returns a kind in its lowest bits");

typedef struct relay_plan {
    const tw_tree *tree;
    uint32_t nodes[MOST_RUNNERS];
    int count;
    int arity;
} relay_plan;

static int place_in_plan(const relay_plan *plan, uint32_t node) {
    for (int i = 0; i < plan->count; i++) {
        if (plan->nodes[i] == node) return i;
    }
    return -1;
}

static void enlist_runner(relay_plan *plan, uint32_t node) {
    tw_node_info info;
    if (plan->count == MOST_RUNNERS || !tw_tree_node(plan->tree, node, &info)) return;
    if (!twl_is_plain_leaf(info.tick) || place_in_plan(plan, node) >= 0) return;
    const twl_hooks *hooks = info.data;
    if (plan->arity < hooks->tick.arity) plan->arity = hooks->tick.arity;
    plan->nodes[plan->count++] = node;
}

static relay_plan plan_relay(const tw_tree *tree, uint32_t first) {
    relay_plan plan = {.tree = tree};
    enlist_runner(&plan, first);
    for (int i = 0; i < plan.count; i++) {
        enlist_runner(&plan, tw_relay_handover(tree, plan.nodes[i], TW_FAILURE).node);
        enlist_runner(&plan, tw_relay_handover(tree, plan.nodes[i], TW_SUCCESS).node);
    }
    return plan;
}

static tw_node_info runner_info(const relay_plan *plan, int runner) {
    tw_node_info info = {0};
    tw_tree_node(plan->tree, plan->nodes[runner], &info);
    return info;
}

static const char *push_handover(lua_State *L, const relay_plan *plan, int runner,
                                 tw_status answer) {
    tw_handover handover = tw_relay_handover(plan->tree, plan->nodes[runner], answer);
    int next = place_in_plan(plan, handover.node);
    if (next < 0) return lua_pushfstring(L, "");
    return lua_pushfstring(L,
                           "if reach >= %d and shared[1] == answers then "
                           "answers = answers * 2 + %d shared[1] = answers goto leaf%d end",
                           (int)handover.reach, answer == TW_SUCCESS, next);
}

/* A result is looked up, never compared: on LuaJIT, == could call a user's metamethod. Any that
 * is not plainly success or failure goes back to C, to be judged as always. */
static void push_runner(lua_State *L, const relay_plan *plan, int runner, const char *arguments) {
    tw_kind kind = runner_info(plan, runner).kind;
    int top = lua_gettop(L);
    const char *on_failure = push_handover(L, plan, runner, TW_FAILURE);
    const char *on_success = push_handover(L, plan, runner, TW_SUCCESS);
    const char *judgement =
        kind == TW_CONDITION
            ? lua_pushfstring(L, "if not result then %s elseif not is_status[result] then %s end",
                              on_failure, on_success)
        : kind == TW_ACTION
            ? lua_pushfstring(L,
                              "verdict = verdicts[result] "
                              "if verdict then %s elseif verdict == false then %s end",
                              on_success, on_failure)
            : on_success;
    lua_pushfstring(L,
                    "::leaf%d:: result = leaf%d(%s) %s "
                    "do shared[1] = 1 return answers * %d + %d, result end\n",
                    runner, runner, arguments, judgement, (int)TWL_RELAY_KINDS, (int)kind);
    lua_replace(L, top + 1);
    lua_settop(L, top + 1);
}

static void push_relay_source(lua_State *L, const relay_plan *plan) {
    static const char *const arguments[] = {"", "actor", "actor, bb", "actor, bb, dt"};
    int top = lua_gettop(L);
    lua_pushliteral(L, "local is_status = {running = true, failure = true, error = true} "
                       "local verdicts = {[true] = true, success = true, "
                       "[false] = false, failure = false} local shared");
    for (int i = 0; i < plan->count; i++) lua_pushfstring(L, ", leaf%d", i);
    lua_pushfstring(L,
                    " = ... return function(%s%s reach) "
                    "local shared, answers, result, verdict = shared, 1\n",
                    arguments[plan->arity], plan->arity ? "," : "");
    for (int i = 0; i < plan->count; i++) push_runner(L, plan, i, arguments[plan->arity]);
    lua_pushliteral(L, "end");
    lua_concat(L, lua_gettop(L) - top);
}

static twl_function build_relay(twl_compilation *c, const relay_plan *plan) {
    lua_State *L = c->L;
    luaL_checkstack(L, 2 * MOST_RUNNERS + LUA_MINSTACK, NULL);
    push_relay_source(L, plan);
    size_t length = 0;
    const char *source = lua_tolstring(L, -1, &length);
    if (luaL_loadbufferx(L, source, length, "=(tickwood)", "t") != LUA_OK) lua_error(L);
    twl_push_shared(L, c->rt, TWL_RELAY_ANSWERS);
    for (int i = 0; i < plan->count; i++) {
        const twl_hooks *hooks = runner_info(plan, i).data;
        lua_rawgeti(L, TWL_AT_PROGRAM, hooks->tick.index);
    }
    lua_call(L, plan->count + 1, 1);
    lua_rawseti(L, TWL_AT_PROGRAM, ++c->functions);
    lua_pop(L, 1);
    return (twl_function){c->functions, plan->arity};
}

static twl_relay *new_relay_list(twl_compilation *c, uint32_t size) {
    twl_relay *relays = twl_newuserdata(c->L, size * sizeof *relays, 0);
    memset(relays, 0, size * sizeof *relays);
    twl_keep_in_program(c);
    return relays;
}

void twl_add_relays(twl_compilation *c) {
    if (!TWL_HAS_JIT) return;
    const tw_tree *tree = c->tree->tree;
    twl_relay *relays = NULL;
    int count = 0;
    for (uint32_t node = 0; node < tw_tree_size(tree) && count < MOST_RELAYS; node++) {
        if (relays && relays[node].enlisted) continue;
        relay_plan plan = plan_relay(tree, node);
        if (plan.count < FEWEST_RUNNERS) continue;
        if (!relays) relays = new_relay_list(c, tw_tree_size(tree));
        for (int i = 0; i < plan.count; i++) relays[plan.nodes[i]].enlisted = true;
        uint32_t after_success = tw_relay_handover(tree, node, TW_SUCCESS).reach;
        uint32_t after_failure = tw_relay_handover(tree, node, TW_FAILURE).reach;
        relays[node].reach = after_success < after_failure ? after_success : after_failure;
        relays[node].function = build_relay(c, &plan);
        ((twl_hooks *)runner_info(&plan, 0).data)->relays = relays;
        count++;
    }
}

void twl_open_relays(lua_State *L, twl_runtime *rt) {
    lua_createtable(L, 1, 0);
    rt->shared[TWL_RELAY_ANSWERS] = luaL_ref(L, LUA_REGISTRYINDEX);
    twl_reset_relay(L, rt);
}

/* Returns what was there. */
static uint32_t swap_relay_answers(lua_State *L, const twl_runtime *rt, int answers) {
    twl_push_shared(L, rt, TWL_RELAY_ANSWERS);
    lua_rawgeti(L, -1, 1);
    uint32_t before = (uint32_t)lua_tointeger(L, -1);
    lua_pushinteger(L, answers);
    lua_rawseti(L, -3, 1);
    lua_pop(L, 2);
    return before;
}

void twl_reset_relay(lua_State *L, const twl_runtime *rt) { swap_relay_answers(L, rt, 1); }

void twl_cut_relay_short(lua_State *L, const twl_runtime *rt) {
    twl_relay_call *relay = rt->relay;
    if (!relay || relay->recorded) return;
    relay->recorded = swap_relay_answers(L, rt, 0);
    (void)tw_relay_record(relay->call, relay->recorded);
}
