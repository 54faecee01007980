/* How an agent hears of changes on its boards. */
#include "board/owner.h"
#include "agent/agent.h"

void twi_owner_hear_write(tw_agent *agent, twi_string *key, tw_value value, bool read) {
    if (read) twi_agent_wake(agent);
    if (agent->unusual & TWI_TRACING) twi_trace_write(agent, key, value);
}

void twi_owner_hear_change(tw_agent *agent, const tw_key *key) {
    if (agent->mode == TWI_WALK) return;
    if (!key || twi_layout_reads(agent->tree->scopes[0].layout, *key)) twi_agent_wake(agent);
}
