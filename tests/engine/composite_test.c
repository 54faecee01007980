/* Sequencers, selectors, parallels and state machines. */
#include "support/stage.h"

static void empty_sequencers_succeed_and_empty_selectors_fail(void **state) {
    for (tw_kind kind = TW_SEQUENCER; kind <= TW_PARALLEL; kind++) {
        spawn(tw_make(builder, kind, NULL));
        assert_tick(strstr(tw_kind_name(kind), "Selector") ? TW_FAILURE : TW_SUCCESS, "");
    }
}

static void a_sequencer_resumes_at_its_running_child(void **state) {
    spawn(NODE(TW_SEQUENCER, plain("a", "S"), act("b", "RS"), plain("c", "F"), plain("d", "S")));
    assert_tick(TW_RUNNING, "a +b b");
    assert_tick(TW_FAILURE, "b -b:success c");
    assert_tick(TW_FAILURE, "a +b b -b:success c");
}

static void a_stepping_sequencer_takes_one_child_a_tick(void **state) {
    spawn(ADD(DEF(TW_SEQUENCER, .step = true), plain("a", "S"), plain("b", "S")));
    assert_tick(TW_RUNNING, "a");
    assert_tick(TW_SUCCESS, "b");
}

static void a_sequencer_keeps_its_place_only_as_asked(void **state) {
    spawn(ADD(DEF(TW_SEQUENCER, .resume_after_failure = true), plain("a", "S"), plain("b", "FRS")));
    assert_tick(TW_FAILURE, "a b");
    assert_tick(TW_RUNNING, "b");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_tick(TW_SUCCESS, "a b");
    spawn(ADD(DEF(TW_SEQUENCER, .resume_after_halt = true), plain("a", "S"), plain("b", "RFS")));
    assert_tick(TW_RUNNING, "a b");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_tick(TW_FAILURE, "b");
    assert_tick(TW_SUCCESS, "a b");
}

static void a_selector_resumes_at_its_running_child(void **state) {
    spawn(NODE(TW_SELECTOR, plain("a", "FS"), plain("b", "RF"), plain("c", "S"), plain("d", "S")));
    assert_tick(TW_RUNNING, "a b");
    assert_tick(TW_SUCCESS, "b c");
    assert_tick(TW_SUCCESS, "a");
}

static void without_fallback_the_first_eligible_child_is_final(void **state) {
    const tw_kind kinds[] = {TW_SELECTOR, TW_REACTIVE_SELECTOR, TW_PRIORITY_SELECTOR,
                             TW_ON_OFF_SELECTOR};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
        spawn(ADD(DEF(kinds[i], .fallback = false), when(TW_WHEN, "false", plain("a", "S")),
                  NODE(TW_INVERTER, NODE(TW_INVERTER, plain("b", "F"))), plain("c", "S")));
        assert_tick(TW_FAILURE, "b");
        spawn(ADD(DEF(kinds[i], .fallback = false),
                  wrap(TW_TIMEOUT, 1, wrap(TW_LIMITER, 0, plain("a", "S"))), plain("b", "S")));
        assert_tick(TW_SUCCESS, "b");
    }
}

static void a_reactive_sequencer_halts_the_later_child_after_the_earlier_answers(void **state) {
    spawn(NODE(TW_REACTIVE_SEQUENCER, act("a", "SSRSF"), act("b", "R")));
    assert_tick(TW_RUNNING, "+a a -a:success +b b");
    assert_tick(TW_RUNNING, "+a a -a:success b");
    assert_tick(TW_RUNNING, "+a a -b:halted");
    assert_tick(TW_RUNNING, "a -a:success +b b");
    assert_tick(TW_FAILURE, "+a a -a:failure -b:halted");
}

static void a_reactive_selector_stops_the_old_branch_before_starting_the_new(void **state) {
    spawn(NODE(TW_REACTIVE_SELECTOR, NODE(TW_SEQUENCER, cond("c", "FS"), act("a", "FR")),
               act("b", "R")));
    assert_tick(TW_RUNNING, "c +b b");
    assert_tick(TW_RUNNING, "c -b:halted +a a -a:failure +b b");
    assert_tick(TW_RUNNING, "c -b:halted +a a");
}

static void a_start_inside_the_running_branch_leaves_it_open_to_pre_emption(void **state) {
    tw_node branch = NODE(TW_REACTIVE_SEQUENCER, act("a", "S"), plain("b", "R"));
    spawn(NODE(TW_SELECTOR, NODE(TW_REACTIVE_SELECTOR, cond("c", "FFS"), branch)));
    assert_tick(TW_RUNNING, "c +a a -a:success b");
    assert_tick(TW_RUNNING, "c +a a -a:success b");
    assert_tick(TW_SUCCESS, "c");
    assert_int_equal(status_of("b"), TW_WAITING);
}

static void a_probing_leaf_halts_nothing_until_it_takes_over(void **state) {
    spawn(NODE(TW_REACTIVE_SELECTOR, plain("a", "FFR"), act("b", "R")));
    assert_tick(TW_RUNNING, "a +b b");
    assert_tick(TW_RUNNING, "a b");
    assert_tick(TW_RUNNING, "a -b:halted");
}

static void a_halt_reaches_through_every_kind_of_parent(void **state) {
    for (tw_kind kind = TW_SEQUENCER; kind < TW_SERVICE; kind++) {
        tw_node_def def = tw_node_def_default(kind);
        if (kind == TW_DECORATOR) def.operand = tw_expression("true");
        if (kind >= TW_TIMEOUT) def.operand = tw_constant(kind == TW_DELAY ? 0 : 5);
        tw_node parent = tw_define(builder, &def);
        if (kind == TW_STATE_MACHINE) {
            tw_add_state(builder, parent, "only", act("a", "R"), false);
        } else {
            ADD(parent, act("a", "R"));
        }
        spawn(NODE(TW_REACTIVE_SEQUENCER, cond("c", "SF"), parent));
        assert_tick(TW_RUNNING, "c +a a");
        assert_tick(TW_FAILURE, "c -a:halted");
        assert_int_equal(status_of("a"), TW_WAITING);
    }
}

static void a_priority_selector_scores_once_and_breaks_ties_in_order(void **state) {
    spawn(NODE(TW_PRIORITY_SELECTOR, when(TW_PRIORITY, "-1", plain("low", "F")), plain("a", "F"),
               NODE(TW_ALWAYS_FAILER, when(TW_PRIORITY, "need", plain("high", "RF"))),
               plain("b", "F")));
    set("need", 1);
    assert_tick(TW_RUNNING, "high");
    set("need", -2);
    assert_tick(TW_FAILURE, "high a b low");
    assert_tick(TW_FAILURE, "a b low high");
}

static void a_reactive_priority_selector_follows_the_best_score(void **state) {
    spawn(ADD(DEF(TW_PRIORITY_SELECTOR, .reactive = true, .fallback = true),
              when(TW_PRIORITY, "hunger", act("eat", "R")),
              when(TW_PRIORITY, "5", act("nap", "R"))));
    set("hunger", 1);
    assert_tick(TW_RUNNING, "+nap nap");
    assert_tick(TW_RUNNING, "nap");
    set("hunger", 9);
    assert_tick(TW_RUNNING, "-nap:halted +eat eat");
}

static void a_random_selector_picks_by_weight(void **state) {
    spawn(NODE(TW_RANDOM_SELECTOR, plain("a", "S"), when(TW_WEIGHT, "2", plain("b", "S")),
               when(TW_WEIGHT, "3", plain("c", "S")), when(TW_WEIGHT, "0", plain("d", "S"))));
    int picks[4] = {0};
    for (int run = 0; run < 30000; run++) {
        tick(1);
        picks[*read_diary() - 'a']++;
    }
    for (int i = 0; i < 3; i++)
        assert_in_range(picks[i], 5000 * (i + 1) - 350, 5000 * (i + 1) + 350);
    assert_int_equal(picks[3], 0);
}

static void a_random_sequencer_makes_every_order_equally_likely(void **state) {
    static const char orders[] = "a b c|a c b|b a c|b c a|c a b|c b a";
    spawn(NODE(TW_RANDOM_SEQUENCER, plain("a", "S"), plain("b", "S"), plain("c", "S")));
    int seen[6] = {0};
    for (int run = 0; run < 30000; run++) {
        assert_int_equal(tick(1), TW_SUCCESS);
        const char *order = read_diary();
        assert_int_equal(strlen(order), 5);
        seen[(strstr(orders, order) - orders) / 6]++;
    }
    for (int i = 0; i < 6; i++) assert_in_range(seen[i], 4700, 5300);
}

static void an_on_off_selector_runs_each_eligible_child_before_any_repeats(void **state) {
    spawn(NODE(TW_ON_OFF_SELECTOR, plain("a", "RS"), when(TW_WHEN, "awake", plain("b", "S")),
               plain("c", "S")));
    assert_tick(TW_RUNNING, "a");
    assert_ok(tw_agent_halt(agent, NULL));
    assert_tick(TW_SUCCESS, "c");
    assert_tick(TW_SUCCESS, "a");
    set("awake", 1);
    assert_tick(TW_SUCCESS, "b");
    assert_ok(tw_agent_reset(agent, NULL));
    assert_tick(TW_SUCCESS, "a");
}

static void a_loop_sequencer_makes_one_pass_a_tick_until_a_failure(void **state) {
    spawn(NODE(TW_LOOP_SEQUENCER, plain("a", "S"), plain("b", "SSF")));
    assert_tick(TW_RUNNING, "a b");
    assert_tick(TW_RUNNING, "a b");
    assert_tick(TW_FAILURE, "a b");
}

static void a_parallel_does_not_tick_a_finished_child_again(void **state) {
    spawn(NODE(TW_PARALLEL, plain("a", "SR"), plain("b", "RS")));
    assert_tick(TW_RUNNING, "a b");
    assert_tick(TW_SUCCESS, "b");
}

static void a_parallel_halts_the_rest_in_order_once_it_is_decided(void **state) {
    spawn(NODE(TW_PARALLEL, act("a", "R"), plain("b", "RF"), act("c", "R")));
    assert_tick(TW_RUNNING, "+a a b +c c");
    assert_int_equal(tw_agent_next_running(agent, 2), 2);
    assert_tick(TW_FAILURE, "a b -a:halted -c:halted");
}

static void a_parallel_counts_to_its_quorums(void **state) {
    spawn(ADD(DEF(TW_PARALLEL, .operand = tw_constant(2), .fail = tw_all()), plain("a", "F"),
              plain("b", "SF"), plain("c", "RS")));
    assert_tick(TW_RUNNING, "a b c");
    assert_tick(TW_SUCCESS, "c");
    assert_tick(TW_FAILURE, "a b");
}

static void a_race_ends_with_the_first_child_to_finish(void **state) {
    spawn(NODE(TW_RACE, act("a", "R"), plain("b", "FS")));
    assert_tick(TW_FAILURE, "+a a b -a:halted");
    assert_tick(TW_SUCCESS, "+a a b -a:halted");
}

static tw_node three_states(const char *a, const char *b, const char *c) {
    tw_node machine = DEF(TW_STATE_MACHINE);
    tw_add_state(builder, machine, "a", act("a", a), false);
    tw_add_state(builder, machine, "b", act("b", b), false);
    return tw_add_state(builder, machine, "c", act("c", c), true);
}

static void a_machine_takes_at_most_one_transition_a_tick(void **state) {
    tw_node machine = three_states("R", "R", "F");
    tw_add_transition(builder, machine, "a", "b", tw_event("go", NULL));
    spawn(tw_add_transition(builder, machine, "b", "c", tw_expression("true")));
    assert_tick(TW_RUNNING, "+a a");
    send_event("go", tw_nil());
    assert_tick(TW_RUNNING, "-a:halted +b b");
    assert_tick(TW_FAILURE, "-b:halted +c c -c:failure");
    assert_tick(TW_RUNNING, "+a a");
}

static void a_transition_from_any_state_holds_the_machine_in_its_target(void **state) {
    tw_node machine = three_states("R", "R", "S");
    tw_add_transition(builder, machine, "*", "b", test_fn("t", "SSF"));
    spawn(tw_add_transition(builder, machine, "b", "c", tw_expression("true")));
    assert_tick(TW_RUNNING, "t +b b");
    assert_tick(TW_RUNNING, "t b");
    assert_tick(TW_SUCCESS, "t -b:halted +c c -c:success");
}

static void a_finished_state_leads_on_or_starts_again_in_the_next_tick(void **state) {
    tw_node machine = tw_on_success(builder, three_states("FS", "F", "S"), "a", "b");
    spawn(tw_on_failure(builder, machine, "b", "c"));
    assert_tick(TW_RUNNING, "+a a -a:failure");
    assert_tick(TW_RUNNING, "+a a -a:success");
    assert_tick(TW_RUNNING, "+b b -b:failure");
    assert_tick(TW_SUCCESS, "+c c -c:success");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGED(empty_sequencers_succeed_and_empty_selectors_fail),
        STAGED(a_sequencer_resumes_at_its_running_child),
        STAGED(a_stepping_sequencer_takes_one_child_a_tick),
        STAGED(a_sequencer_keeps_its_place_only_as_asked),
        STAGED(a_selector_resumes_at_its_running_child),
        STAGED(without_fallback_the_first_eligible_child_is_final),
        STAGED(a_reactive_sequencer_halts_the_later_child_after_the_earlier_answers),
        STAGED(a_reactive_selector_stops_the_old_branch_before_starting_the_new),
        STAGED(a_start_inside_the_running_branch_leaves_it_open_to_pre_emption),
        STAGED(a_probing_leaf_halts_nothing_until_it_takes_over),
        STAGED(a_halt_reaches_through_every_kind_of_parent),
        STAGED(a_priority_selector_scores_once_and_breaks_ties_in_order),
        STAGED(a_reactive_priority_selector_follows_the_best_score),
        STAGED(a_random_selector_picks_by_weight),
        STAGED(a_random_sequencer_makes_every_order_equally_likely),
        STAGED(an_on_off_selector_runs_each_eligible_child_before_any_repeats),
        STAGED(a_loop_sequencer_makes_one_pass_a_tick_until_a_failure),
        STAGED(a_parallel_does_not_tick_a_finished_child_again),
        STAGED(a_parallel_halts_the_rest_in_order_once_it_is_decided),
        STAGED(a_parallel_counts_to_its_quorums),
        STAGED(a_race_ends_with_the_first_child_to_finish),
        STAGED(a_machine_takes_at_most_one_transition_a_tick),
        STAGED(a_transition_from_any_state_holds_the_machine_in_its_target),
        STAGED(a_finished_state_leads_on_or_starts_again_in_the_next_tick),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
