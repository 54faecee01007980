/* The composites that start at their first child on every tick. They keep no state: the child
 * that was running is found by its status, and only when another takes over. */
#include "nodes/kinds.h"

static const twi_node *first_to_tick(const twi_run *run, const twi_node *node) {
    const twi_node *child = node + 1;
    while (twi_replaying(run) && !twi_running(run, child)) child += child->size;
    return child;
}

TWI_INLINE twi_answer tick_reactive(twi_run *run, const twi_node *node, bool fresh, bool selects) {
    const twi_node *end = node + node->size;
    for (const twi_node *child = first_to_tick(run, node); child < end; child += child->size) {
        bool was_running = twi_running(run, child);
        twi_answer answer = twi_visit(run, child);
        if (selects ? twi_falls_through(node, answer) : answer == TW_SUCCESS) continue;
        if (!fresh && !was_running) twi_take_over(run, node, child, answer);
        return answer;
    }
    return selects ? TW_FAILURE : TW_SUCCESS;
}

twi_answer twi_reactive_sequencer_tick(twi_run *run, const twi_node *node, bool fresh) {
    return tick_reactive(run, node, fresh, false);
}

twi_answer twi_reactive_selector_tick(twi_run *run, const twi_node *node, bool fresh) {
    return tick_reactive(run, node, fresh, true);
}
