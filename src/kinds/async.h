/* What an agent needs of an Async. */
#ifndef TWI_ASYNC_H
#define TWI_ASYNC_H

#include "walk/run.h"

/* As tw_async_done, but wakes no one. */
tw_result twi_async_answer(tw_agent *agent, uint64_t ticket, bool ok, tw_value value);

#endif
