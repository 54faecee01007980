#include "nodes/kinds.h"

_Static_assert(sizeof(tw_value) <= 2 * sizeof(twi_cell), "a value fills two cells");

const twi_kind twi_kinds[TW_KIND_COUNT] = {
    [TW_ACTION] = {"Action", TWI_LEAF, twi_action_tick, twi_hooked_begin, twi_hooked_stop,
                   .cells = "Vv"},
    [TW_DO] = {"Do", TWI_LEAF, twi_instant_tick, .needs_tick = true},
    [TW_CONDITION] = {"Condition", TWI_LEAF, twi_instant_tick, .needs_tick = true},
    [TW_COROUTINE] = {"Coroutine", TWI_LEAF, twi_coroutine_tick, twi_hooked_begin, twi_hooked_stop,
                      .cells = "VvTN", .needs_tick = true},
    [TW_CHECK] = {"Check", TWI_LEAF, twi_check_tick, .operand = TWI_FORMULA},
    [TW_SET] = {"Set", TWI_LEAF, .tick = twi_set_tick},
    [TW_COMPUTE] = {"Compute", TWI_LEAF, twi_compute_tick, .operand = TWI_FORMULA},
    [TW_WAIT] = {"Wait", TWI_LEAF, twi_wait_tick, twi_timer_begin, .cells = "T",
                 .operand = TWI_SECONDS},
    [TW_WAIT_FOR] = {"WaitFor", TWI_LEAF, twi_wait_for_tick, .operand = TWI_EVENT},
    [TW_RECEIVED] = {"Received", TWI_LEAF, twi_check_tick, .operand = TWI_EVENT},
    [TW_SUCCEED] = {"Succeed", TWI_LEAF, .tick = twi_succeed_tick},
    [TW_FAIL] = {"Fail", TWI_LEAF, .tick = twi_fail_tick},
    [TW_IDLE] = {"Idle", TWI_LEAF, .tick = twi_idle_tick},

    [TW_SEQUENCER] = {"Sequencer", TWI_COMPOSITE, twi_sequencer_tick, .stop = twi_sequencer_stop,
                      .cells = "C"},
    [TW_SELECTOR] = {"Selector", TWI_COMPOSITE, twi_chain_tick, .cells = "C"},
    [TW_REACTIVE_SEQUENCER] = {"ReactiveSequencer", TWI_COMPOSITE, .tick = twi_chain_tick},
    [TW_REACTIVE_SELECTOR] = {"ReactiveSelector", TWI_COMPOSITE, .tick = twi_chain_tick},
    [TW_PRIORITY_SELECTOR] = {"PrioritySelector", TWI_COMPOSITE, twi_ranked_tick, twi_rank_children,
                              .cells = "CSS", .child_cells = "FS"},
    [TW_RANDOM_SELECTOR] = {"RandomSelector", TWI_COMPOSITE, twi_ranked_tick, twi_rank_children,
                            .cells = "CSS", .child_cells = "FS"},
    [TW_RANDOM_SEQUENCER] = {"RandomSequencer", TWI_COMPOSITE, twi_ranked_tick, twi_rank_children,
                             .cells = "CSS", .child_cells = "FS"},
    [TW_ON_OFF_SELECTOR] = {"OnOffSelector", TWI_COMPOSITE, twi_on_off_tick, .cells = "CN",
                            .child_cells = "N"},
    [TW_LOOP_SEQUENCER] = {"LoopSequencer", TWI_COMPOSITE, twi_loop_tick, .cells = "C"},
    [TW_PARALLEL] = {"Parallel", TWI_COMPOSITE, twi_parallel_tick, twi_parallel_begin,
                     .cells = "NN", .child_cells = "N", .operand = TWI_QUORUM,
                     .operand_optional = true},
    [TW_RACE] = {"Race", TWI_COMPOSITE, twi_parallel_tick, twi_parallel_begin, .cells = "NN",
                 .child_cells = "N"},
    [TW_STATE_MACHINE] = {"StateMachine", TWI_COMPOSITE, twi_machine_tick, .cells = "C"},

    [TW_DECORATOR] = {"Decorator", TWI_DECORATOR, twi_child_tick, .operand = TWI_TEST},
    [TW_INVERTER] = {"Inverter", TWI_DECORATOR, .tick = twi_inverter_tick},
    [TW_ALWAYS_SUCCEEDER] = {"AlwaysSucceeder", TWI_DECORATOR, .tick = twi_succeeder_tick},
    [TW_ALWAYS_FAILER] = {"AlwaysFailer", TWI_DECORATOR, .tick = twi_failer_tick},
    [TW_REPEATER] = {"Repeater", TWI_DECORATOR, twi_repeater_tick, twi_count_begin, .cells = "NC",
                     .operand = TWI_COUNT, .operand_optional = true},
    [TW_RETRY] = {"Retry", TWI_DECORATOR, twi_retry_tick, twi_count_begin, .cells = "N",
                  .operand = TWI_COUNT, .operand_optional = true},
    [TW_UNTIL_FAILURE] = {"UntilFailure", TWI_DECORATOR, .tick = twi_until_failure_tick},
    [TW_TIMEOUT] = {"Timeout", TWI_DECORATOR, twi_timeout_tick, twi_timer_begin, .cells = "T",
                    .operand = TWI_SECONDS},
    [TW_DELAY] = {"Delay", TWI_DECORATOR, twi_wait_tick, twi_timer_begin, .cells = "T",
                  .operand = TWI_SECONDS},
    [TW_COOLDOWN] = {"Cooldown", TWI_DECORATOR, twi_child_tick, twi_cooldown_begin,
                     twi_cooldown_stop, .cells = "DN", .operand = TWI_SECONDS},
    [TW_LIMITER] = {"Limiter", TWI_DECORATOR, twi_child_tick, twi_limiter_begin, twi_limiter_stop,
                    .cells = "N", .operand = TWI_COUNT},
    [TW_SERVICE] = {"Service", TWI_DECORATOR, twi_service_tick, twi_service_begin, .cells = "NNN",
                    .operand = TWI_SECONDS, .needs_tick = true},
    [TW_CATCH] = {"Catch", TWI_DECORATOR, .tick = twi_catch_tick},
    [TW_SCOPE] = {"Scope", TWI_DECORATOR, .tick = twi_scope_tick},

    [TW_CUSTOM] = {"Custom", TWI_COMPOSITE, twi_custom_tick, twi_hooked_begin, twi_hooked_stop,
                   .cells = "VvVv", .child_cells = "S", .needs_tick = true},
};

const char *tw_kind_name(tw_kind kind) {
    return (unsigned)kind < TW_KIND_COUNT ? twi_kinds[kind].name : NULL;
}

const char *twi_cells_of(const twi_spec *spec) {
    const char *cells = twi_kinds[spec->kind].cells;
    return !cells || (spec->kind == TW_ACTION && !twi_is_hooked(spec)) ? "" : cells;
}

tw_value twi_cell_value(const twi_cell *cell) {
    tw_value value;
    memcpy(&value, cell, sizeof value);
    return value;
}

tw_result twi_cell_store(tw_agent *agent, twi_cell *cell, tw_value value) {
    if (value.type > TW_OBJECT) return TW_INVALID;
    tw_owner owner = {.agent = agent};
    if (!twi_hold(twi_agent_host(agent), owner, &value)) return TW_NO_MEMORY;
    tw_value before = twi_cell_value(cell);
    memcpy(cell, &value, sizeof value);
    twi_drop(twi_agent_host(agent), owner, before);
    return TW_OK;
}

void twi_cell_clear(tw_agent *agent, twi_cell *cell) {
    (void)twi_cell_store(agent, cell, tw_nil());
}
