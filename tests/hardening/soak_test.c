/* Ten million ticks of a world whose agents come and go. */
#include "support/dice.h"
#include "support/stage.h"

#include <stdio.h>

enum { CROWD = 1000, TICKS = 10 * 1000 * 1000 };

static struct {
    tw_world *world;
    tw_tree *tree;
    uint64_t dice;
    long ticks, spawns;
} soak;

static bool ignore(void *data, tw_board *board, tw_value now, tw_value before, tw_error *fault) {
    return true;
}

static void spawn_one(void) {
    tw_agent_def def = tw_agent_def_default();
    def.name = "villager";
    def.interval = one_in(&soak.dice, 10) ? 0.2 : 0;
    assert_ok(tw_world_spawn(soak.world, soak.tree, &def, &agent));
    assert_ok(tw_board_watch(tw_agent_board(agent), tw_key_of("news"), ignore, NULL, NULL));
    if (one_in(&soak.dice, 50)) assert_ok(tw_trace_start(agent, &(tw_trace_def){.capacity = 16}));
    soak.spawns++;
}

/* Each key is one that the world's board has never had. */
static void spread_news(void) {
    char text[32];
    (void)snprintf(text, sizeof text, "rumour %ld", soak.ticks);
    put(tw_world_board(soak.world), text, tw_object(&soak));
    put(tw_world_board(soak.world), text, tw_nil());
    put(tw_world_board(soak.world), "news", tw_string(text));
    assert_ok(tw_world_send(soak.world, tw_key_of("bell"), tw_string(text)));
}

static tw_status live(tw_call *call, void *data) {
    soak.ticks++;
    switch (roll(&soak.dice, 100)) {
    case 0:
        assert_ok(tw_agent_destroy(call->agent, NULL));
        spawn_one();
        return TW_RUNNING;
    case 1: return tw_raise(call, "tripped");
    case 2: return tw_set_state(call, tw_object(&soak)) == TW_OK ? TW_RUNNING : TW_ERROR;
    case 3: return tw_sleep(call, 0.5);
    default: return TW_RUNNING;
    }
}

/* The most that is held after any frame, until the leaves have been ticked that often. */
static size_t peak_until(long ticks) {
    size_t peak = 0;
    while (soak.ticks < ticks) {
        if (one_in(&soak.dice, 20)) spread_news();
        assert_ok(tw_world_tick(soak.world, 0.1, NULL, NULL));
        if (host.bytes > peak) peak = host.bytes;
    }
    return peak;
}

static void memory_is_flat_over_ten_million_ticks(void **state) {
    soak.world = make_world(tw_world_def_default());
    tw_node listen = NODE(TW_INVERTER, DEF(TW_RECEIVED, .operand = tw_event("bell", "heard")));
    tw_node work = NODE(TW_CATCH, NODE(TW_SCOPE, DEF(TW_COROUTINE, .tick = live)));
    soak.tree = compile(NODE(TW_REACTIVE_SEQUENCER, listen, work));
    for (int i = 0; i < CROWD; i++) spawn_one();

    size_t early = peak_until(TICKS / 10);
    peak_until(TICKS - TICKS / 10);
    size_t late = peak_until(TICKS);
    print_message("%ld spawns; peak bytes in the first tenth %zu, in the last %zu\n", soak.spawns,
                  early, late);
    assert_int_equal(tw_world_count(soak.world), CROWD);
    assert_true(soak.spawns > 90000);
    /* A byte lost for each spawn would be more than this. */
    assert_true(late < early + 50000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(memory_is_flat_over_ten_million_ticks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
