/* The module inside a C host: native leaves, shared boards, and an allocator that fails. */
#include "compat.h"
#include "tickwood_lua.h"

#include <lualib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct host {
    lua_State *L;
    lua_Alloc allocate;
    void *allocator;
    long countdown; /* allocations until they fail; negative for never */
    long failures;  /* how many then fail in a row */
} host;

static void *allocate_or_fail(void *context, void *block, size_t old_size, size_t new_size) {
    host *game = context;
    bool grows = new_size > (block ? old_size : 0);
    if (grows && game->countdown > 0) {
        game->countdown--;
    } else if (grows && game->countdown == 0 && game->failures > 0) {
        game->failures--;
        return NULL;
    }
    return game->allocate(game->allocator, block, old_size, new_size);
}

static void run(lua_State *L, const char *source) {
    if (luaL_dostring(L, source)) fail_msg("%s", lua_tostring(L, -1));
}

static int open_host(void **state) {
    host *game = *state = calloc(1, sizeof *game);
    lua_State *L = game->L = luaL_newstate();
    game->countdown = -1;
    game->allocate = lua_getallocf(L, &game->allocator);
    lua_setallocf(L, allocate_or_fail, game);
    luaL_openlibs(L);
    lua_pushcfunction(L, luaopen_tickwood_core);
    lua_setglobal(L, "open_core");
    run(L, "package.preload['tickwood.core'] = open_core; bt = require 'tickwood'\n"
           "function collect() for _ = 1, 4 do collectgarbage() end end");
    return 0;
}

static int close_host(void **state) {
    host *game = *state;
    lua_setallocf(game->L, game->allocate, game->allocator);
    lua_close(game->L);
    free(game);
    return 0;
}

static tw_status add_to_actor(tw_call *call, void *data) {
    int *actor = tw_lua_actor(call);
    if (!actor) return tw_raise(call, "the actor is not a userdata");
    *actor += *(int *)data;
    tw_board_set(call->board, tw_key_of("total"), tw_integer(*actor), NULL);
    return TW_SUCCESS;
}

static void a_native_leaf_reaches_its_actor_and_the_board(void **state) {
    lua_State *L = ((host *)*state)->L;
    int step = 2, actor = 0;
    tw_node_def def = tw_node_def_default(TW_ACTION);
    def.name = "add up";
    def.tick = add_to_actor;
    def.data = &step;
    tw_lua_push_leaf(L, &def);
    lua_setglobal(L, "add");
    lua_pushlightuserdata(L, &actor);
    lua_setglobal(L, "actor");
    run(L, "local agent = bt.Sequencer():Add(add, bt.Succeed():When(add)):Spawn(actor)\n"
           "agent.blackboard:Watch('total', function(now) heard = now end)\n"
           "assert(agent:Tick() == 'success' and heard == 4)\n"
           "assert(tostring(bt.Sequencer():Add(add, bt.Do(add))):find('add up.*add up'))\n"
           "agent = bt.Action('adder', add):Spawn({})\n"
           "local _, message = pcall(agent.Tick, agent)\n"
           "assert(message:find('adder.*not a userdata'), message)");
    assert_int_equal(actor, 4);
}

static void a_write_from_c_runs_lua_watchers_and_keeps_objects(void **state) {
    lua_State *L = ((host *)*state)->L;
    run(L, "bb = bt.Idle():Spawn(nil, {blackboard = {a = {7}}}).blackboard\n"
           "bb:Watch('b', function(now) heard = now[1] end)\n"
           "bb:Watch('bad', function() error('boom') end)");
    lua_getglobal(L, "bb");
    tw_board *board = tw_lua_to_board(L, -1);
    tw_value table = tw_board_get(board, tw_key_of("a"));
    assert_int_equal(tw_board_set(board, tw_key_of("b"), table, NULL), TW_OK);
    assert_int_equal(tw_board_set(board, tw_key_of("a"), tw_nil(), NULL), TW_OK);
    assert_int_equal(tw_board_set(board, tw_key_of("bad"), tw_integer(1), NULL), TW_RAISED);
    run(L, "collect(); assert(heard == 7 and bb.b[1] == 7)");
    tw_lua_push_board(L, board);
    assert_true(lua_rawequal(L, -1, -2));
    lua_pushinteger(L, 1);
    assert_null(tw_lua_to_board(L, -1));
}

static void a_board_of_the_host_keeps_its_lua_values(void **state) {
    lua_State *L = ((host *)*state)->L;
    tw_board *board = NULL;
    assert_int_equal(tw_board_create(tw_lua_host(L), &board), TW_OK);
    tw_lua_push_board(L, board);
    lua_setglobal(L, "bb");
    run(L, "seen = setmetatable({}, {__mode = 'v'})\n"
           "bb.item = {7}; seen.item = bb.item; bb = nil");
    run(L, "collect()");
    tw_lua_push_board(L, board);
    lua_setglobal(L, "bb");
    run(L, "assert(bb.item[1] == 7); bb = nil");
    tw_board_release(board);
    run(L, "collect(); assert(seen.item == nil)");
}

static lua_Integer check_after_starving(lua_State *L, long allocation) {
    lua_settop(L, 2);
    lua_pushvalue(L, 2);
    if (lua_pcall(L, 0, 1, 0)) fail_msg("allocation %ld: %s", allocation, lua_tostring(L, -1));
    return lua_tointeger(L, -1);
}

static void each_allocation_may_fail(void **state) {
    host *game = *state;
    lua_State *L = game->L;
    run(L, "if jit then jit.off() end\n"
           "return dofile(os.getenv('TICKWOOD_SOURCE') .. '/tests/binding/starved.lua')");
    lua_pushvalue(L, 1);
    if (lua_pcall(L, 0, 0, 0)) fail_msg("%s", lua_tostring(L, -1));
    lua_Integer settled = check_after_starving(L, -1);

    long errors = 0;
    /* Lua 5.4 collects and tries again, so it takes two failures for it to raise. */
    for (long in_a_row = 1; in_a_row <= 2; in_a_row++) {
        bool reached = true;
        for (long allocation = 0; reached; allocation++) {
            lua_pushvalue(L, 1);
            game->countdown = allocation;
            game->failures = in_a_row;
            errors += lua_pcall(L, 0, 0, 0) != LUA_OK;
            reached = game->failures < in_a_row;
            game->countdown = -1;
            assert_int_equal(check_after_starving(L, allocation), settled);
        }
    }
    assert_true(errors > 100);
}

#define HOSTED(test) cmocka_unit_test_setup_teardown(test, open_host, close_host)

int main(void) {
    const struct CMUnitTest tests[] = {
        HOSTED(a_native_leaf_reaches_its_actor_and_the_board),
        HOSTED(a_write_from_c_runs_lua_watchers_and_keeps_objects),
        HOSTED(a_board_of_the_host_keeps_its_lua_values),
        HOSTED(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
