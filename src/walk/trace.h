/* What the engine tells an agent's trace. Unless it says otherwise, each needs TWI_TRACING. */
#ifndef TWI_TRACE_H
#define TWI_TRACE_H

#include "base/base.h"

typedef struct twi_trace_visit {
    uint32_t node, outer;
    double started; /* on the wall clock; 0 without a profile */
} twi_trace_visit;

/* As tw_trace_start, but wakes no one. */
tw_result twi_trace_begin(tw_agent *agent, const tw_trace_def *def);

/* If there is a trace, begins it again for a new tree; or stops it, if out of memory. */
void twi_trace_restart(tw_agent *agent);

/* The outline has lost `removed` nodes from `first` on, and gained `added` there. Stops the trace
 * if out of memory. The other functions take the numbers of nodes in the walked tree. */
void twi_trace_renumber(tw_agent *agent, uint32_t first, uint32_t removed, uint32_t added);

void twi_trace_tick(tw_agent *agent);
twi_trace_visit twi_trace_enter(tw_agent *agent, uint32_t node);
/* A callback may have stopped the trace, or started another, since the visit began. */
void twi_trace_leave(tw_agent *agent, const twi_trace_visit *visit, tw_status status);

/* Between these, writes are those of a node whose code runs during another's visit. The second gets
 * what the first returned, and may be called after the trace has stopped. */
uint32_t twi_trace_lend(tw_agent *agent, uint32_t node);
void twi_trace_take_back(tw_agent *agent, uint32_t node, uint32_t outer);

/* The wall clock, or 0 without a profile. */
double twi_trace_clock(const tw_agent *agent);
/* Moves the time since `started` from the node being visited to one that it has halted. The trace
 * may have been stopped meanwhile. */
void twi_trace_charge(tw_agent *agent, uint32_t node, double started);

/* Tells the host of any new records, and of `error`, which may be NULL. It needs no trace. */
void twi_trace_report(tw_agent *agent, const tw_error *error);

void twi_trace_note(tw_agent *agent, tw_record_type type, uint32_t node, uint32_t detail,
                    double number);
/* Its key and expression are counted strings. Its value and object's name are copied. */
void twi_trace_value(tw_agent *agent, tw_record record);
/* Ignored unless a node is being visited or halted. */
void twi_trace_write(tw_agent *agent, twi_string *key, tw_value value);
void twi_trace_event(tw_agent *agent, tw_key name, tw_value payload);
void twi_trace_error(tw_agent *agent, uint32_t node, const char *message);

#endif
