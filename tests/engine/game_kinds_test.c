/* Hold, Async, Subtree and wind-downs, through the C API. */
#include "support/stage.h"
#include "walk/state.h"

static uint64_t ticket;

static tw_status ask(tw_call *call, void *data) {
    ticket = tw_async_ticket(call);
    return TW_SUCCESS;
}

static tw_node async(void) { return DEF(TW_ASYNC, .tick = ask, .key = "path"); }

static tw_node subtree(void) {
    return DEF(TW_SUBTREE, .name = "use", .operand = tw_expression("seat"));
}

static tw_node uninterruptible(tw_node node) {
    return tw_modify(builder, node, TW_UNINTERRUPTIBLE, (tw_operand){0});
}

static void assert_falls_asleep(void) {
    for (int i = 0; i < 3; i++) assert_int_equal(tick(0.1), TW_RUNNING);
    assert_int_equal(agent->mode, TWI_ASLEEP);
}

static void an_async_sleeps_until_its_own_ticket_is_answered(void **state) {
    spawn(async());
    assert_falls_asleep();
    uint64_t stale = ticket;
    assert_ok(tw_agent_halt(agent, NULL));
    assert_falls_asleep();
    assert_int_equal(tw_async_done(agent, stale, true, tw_integer(1)), TW_NOT_FOUND);
    assert_ok(tw_async_done(agent, ticket, true, tw_integer(2)));
    assert_int_equal(tw_async_done(agent, ticket, false, tw_nil()), TW_NOT_FOUND);
    assert_tick(TW_SUCCESS, "");
    assert_integer(get(tw_agent_board(agent), "path"), 2);
}

static void a_subtree_that_waits_sleeps_and_is_in_the_outline(void **state) {
    tw_tree *chair = compile(NODE(TW_SEQUENCER, plain("sit", "S"), async()));
    spawn(NODE(TW_SEQUENCER, subtree(), plain("after", "S")));
    put(tw_agent_board(agent), "seat", tw_pointer(chair));
    assert_falls_asleep();
    uint32_t node = 0;
    tw_tree *outline = tw_agent_outline(agent);
    assert_ok(tw_tree_find(outline, "use/sit", &node, NULL));
    assert_int_equal(tw_agent_status(agent, node), TW_SUCCESS);
    assert_ptr_equal(tw_tree_origin(outline, node), chair);
    assert_int_equal(tw_agent_next_running(agent, 0), node + 1);
    tw_agent *refused = NULL;
    assert_int_equal(tw_agent_create(outline, NULL, &refused), TW_INVALID);
    assert_ok(tw_async_done(agent, ticket, true, tw_nil()));
    assert_tick(TW_SUCCESS, "sit after");
}

static void a_subtree_that_has_run_before_allocates_nothing(void **state) {
    tw_tree *chair = compile(plain("sit", "S"));
    spawn(subtree());
    put(tw_agent_board(agent), "seat", tw_pointer(chair));
    assert_tick(TW_SUCCESS, "sit");
    long requests = host.requests;
    assert_tick(TW_SUCCESS, "sit");
    assert_int_equal(host.requests, requests);
}

static void a_subtree_needs_a_tree(void **state) {
    spawn(subtree());
    set("seat", 3);
    assert_tick(TW_ERROR, "");
    assert_contains(error.message, "use: needs a tw_pointer to a tree");
}

static void a_wind_down_that_only_waits_sleeps(void **state) {
    spawn(tw_on_halt(builder, uninterruptible(wait_seconds(5)), plain("tidy", "S")));
    assert_tick(TW_RUNNING, "");
    assert_ok(tw_agent_halt_gently(agent, NULL));
    assert_true(tw_agent_leaving(agent, 1));
    assert_falls_asleep();
    assert_tick_dt(5, TW_RUNNING, "tidy");
    assert_int_equal(tw_agent_status(agent, 0), TW_WAITING);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(an_async_sleeps_until_its_own_ticket_is_answered),
        STAGED(a_subtree_that_waits_sleeps_and_is_in_the_outline),
        STAGED(a_subtree_that_has_run_before_allocates_nothing),
        STAGED(a_subtree_needs_a_tree),
        STAGED(a_wind_down_that_only_waits_sleeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
