/* What a steady tick allocates: nothing. */
#include "support/stage.h"

static tw_status write_keys(tw_call *call, void *data) {
    int64_t count = (int64_t)tw_to_number(get(call->board, "count"), 0);
    put(call->board, "unmentioned", count % 2 ? tw_nil() : tw_float(0.5));
    return tw_set_state(call, tw_integer(count)) == TW_OK ? tw_sleep(call, 0.2) : TW_ERROR;
}

static tw_tree *compile_busy_tree(void) {
    tw_node chores =
        NODE(TW_RANDOM_SEQUENCER, DEF(TW_SET, .key = "mood", .value = tw_string("calm")),
             DEF(TW_COMPUTE, .key = "mood", .operand = tw_expression("'angry'")),
             DEF(TW_COMPUTE, .key = "count", .operand = tw_expression("(count or 0) + 1")),
             NODE(TW_RACE, DEF(TW_COROUTINE, .tick = write_keys),
                  DEF(TW_WAIT, .operand = tw_range(0, 1))),
             NODE(TW_INVERTER, NODE(TW_CATCH, NODE(TW_SCOPE, plain("faulty", "X")))));
    return compile(NODE(TW_PARALLEL, NODE(TW_REPEATER, chores),
                        NODE(TW_REPEATER, DEF(TW_WAIT_FOR, .operand = tw_event("bell", "note")))));
}

static void ticks_of_a_world_with_events_and_errors_allocate_nothing(void **state) {
    tw_world *world = make_world(tw_world_def_default());
    tw_tree *tree = compile_busy_tree();
    for (int i = 0; i < 20; i++) {
        tw_agent_def def = tw_agent_def_default();
        def.interval = i % 2 * 0.1;
        assert_ok(tw_world_spawn(world, tree, &def, &agent));
    }
    long settled = 0;
    for (int frame = 0; frame < 1000; frame++) {
        if (frame == 100) settled = host.requests;
        if (frame % 3 == 0) assert_ok(tw_world_send(world, tw_key_of("bell"), tw_integer(frame)));
        assert_ok(tw_world_tick(world, 0.1, NULL, NULL));
    }
    assert_true(get(tw_agent_board(agent), "count").as.integer > 50);
    assert_int_equal(host.requests, settled);
}

static void a_plain_agent_is_one_block_and_its_first_tick_allocates_nothing(void **state) {
    tw_tree *tree = compile(NODE(TW_SEQUENCER, DEF(TW_SET, .key = "hp", .value = tw_string("full")),
                                 check("hp"), act("a", "R")));
    long before = host.requests;
    spawn_with(tree, tw_agent_def_default());
    assert_tick(TW_RUNNING, "+a a");
    assert_int_equal(host.requests, before + 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(ticks_of_a_world_with_events_and_errors_allocate_nothing),
        STAGED(a_plain_agent_is_one_block_and_its_first_tick_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
