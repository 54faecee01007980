/* A kind that names nothing but its functions and cells must behave. This program has a table of
 * kinds of its own, in which two are such newcomers. */
#include "kinds/kinds.h"
#include "support/stage.h"

static bool nap_begin(twi_run *run, const twi_node *node) {
    int64_t duration = twi_duration(twi_number(run, node, node->operand));
    twi_cells(run, node)->integer = twi_deadline(run->call.agent->now, duration);
    return true;
}

static twi_answer nap_tick(twi_run *run, const twi_node *node, bool fresh) {
    return twi_due(run, twi_cells(run, node)->integer) ? TW_SUCCESS : TW_RUNNING;
}

/* Fails on its nth tick, and never says that one tick differs from the next. */
static twi_answer fuse_tick(twi_run *run, const twi_node *node, bool fresh) {
    int64_t *ticks = &twi_cells(run, node)->integer;
    *ticks = fresh ? 1 : *ticks + 1;
    if ((double)*ticks < twi_number(run, node, node->operand)) return twi_visit(run, node + 1);
    twi_halt_children(run, node, NULL);
    return TW_FAILURE;
}

const twi_kind *twi_kind_of(tw_kind kind) {
    static const twi_kind newcomers[] = {
        {TW_WAIT, "Nap", TWI_LEAF, nap_tick, nap_begin, .cells = "T", .operand = TWI_SECONDS},
        {TW_LIMITER, "Fuse", TWI_DECORATOR, fuse_tick, .cells = "N", .operand = TWI_COUNT},
    };
    return &newcomers[kind == TW_LIMITER];
}

static void a_new_decorator_is_not_skipped_by_shortcuts(void **state) {
    spawn(wrap(TW_LIMITER, 3, wait_seconds(100)));
    assert_tick(TW_RUNNING, "");
    assert_tick(TW_RUNNING, "");
    assert_tick(TW_FAILURE, "");
}

static void new_kinds_keep_their_cells_through_a_restore_and_a_reload(void **state) {
    const double counts[] = {9, 4};
    for (int fused = 0; fused < 2; fused++) {
        tw_node root = wrap(TW_LIMITER, counts[fused], wait_seconds(fused ? 100 : 3));
        spawn(root);
        assert_tick(TW_RUNNING, "");
        assert_tick(TW_RUNNING, "");
        tw_save save;
        assert_ok(tw_agent_save(agent, NULL, &save, NULL));
        spawn(root);
        assert_ok(tw_agent_restore(agent, save.bytes, save.size, NULL, NULL));
        tw_save_free(&save);
        assert_tick(TW_RUNNING, "");
        assert_ok(tw_agent_reload(agent, compile(root), NULL));
        assert_tick(fused ? TW_FAILURE : TW_SUCCESS, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(a_new_decorator_is_not_skipped_by_shortcuts),
        STAGED(new_kinds_keep_their_cells_through_a_restore_and_a_reload),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
