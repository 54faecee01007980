/* The leaves that need no code of the user's. Wait is with the timers. */
#include "nodes/kinds.h"

twi_answer twi_check_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    return twi_test(run, node, node->operand) ? TW_SUCCESS : TW_FAILURE;
}

twi_answer twi_set_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    twi_write(run, node, node->detail->target, node->spec->value);
    return TW_SUCCESS;
}

twi_answer twi_compute_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    tw_value value;
    if (!twi_evaluate(run, node, node->operand, &value)) return TW_ERROR;
    twi_write(run, node, node->detail->target, value);
    return TW_SUCCESS;
}

twi_answer twi_wait_for_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)fresh;
    return twi_see_event(run, node, node->operand, false) ? TW_SUCCESS : TW_RUNNING;
}

twi_answer twi_succeed_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)run, (void)node, (void)fresh;
    return TW_SUCCESS;
}

twi_answer twi_fail_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)run, (void)node, (void)fresh;
    return TW_FAILURE;
}

twi_answer twi_idle_tick(twi_run *run, const twi_node *node, bool fresh) {
    (void)run, (void)node, (void)fresh;
    return TW_RUNNING;
}
