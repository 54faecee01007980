/* Errors that arise in a tick. */
#include "walk/run.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_PATH_IN_ERROR = 200 };

tw_status twi_fault(twi_run *run, const twi_node *node, tw_result code, const char *format, ...) {
    tw_agent *agent = run->call.agent;
    /* A leaf that only answered TW_ERROR gives way to an error that has something to say. */
    if (agent->unusual & TWI_FAILED && run->error.code != TW_OK) return TW_ERROR;

    /* The arguments may lie in the run's error, so it is written last. */
    char cause[sizeof run->error.message];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    char path[MAX_PATH_IN_ERROR];
    uint32_t number = twi_outline_number(agent, node->index);
    const tw_tree *outline = tw_agent_outline(agent);
    if (!outline || tw_tree_path(outline, number, path, sizeof path) >= sizeof path) {
        (void)snprintf(path, sizeof path, ".../%s", twi_node_label(node));
    }
    twi_fail(&run->error, code, "%s: %s", path, cause);
    run->error.node = number;
    agent->unusual |= TWI_FAILED;
    if (agent->unusual & TWI_TRACING) twi_trace_error(agent, node->index, cause);
    return TW_ERROR;
}

tw_status twi_fault_answer(twi_run *run, const twi_node *node, tw_status answer) {
    if (run->call.agent->unusual & TWI_FAILED) return TW_ERROR;
    if (answer == TW_ERROR) return twi_fault(run, node, TW_OK, "answered error");
    return twi_fault(run, node, TW_INVALID,
                     "returned %d; return TW_RUNNING, TW_SUCCESS, TW_FAILURE or TW_ERROR",
                     (int)answer);
}

tw_result twi_refuse_busy(tw_error *error) {
    return twi_fail(error, TW_BUSY,
                    "the agent is inside one of its own callbacks; do this after its tick");
}
