/* Memory that is handed out piece by piece and freed all at once. Pieces never move. */
#ifndef TWI_ARENA_H
#define TWI_ARENA_H

#include "base/base.h"

typedef struct twi_arena {
    const tw_host *host;
    struct twi_chunk *newest;
    size_t used; /* of the newest chunk */
} twi_arena;

/* Zeroed room for `count` items, or NULL. A count of 0 succeeds. */
void *twi_arena_take(twi_arena *arena, size_t count, size_t item_size);
void twi_arena_free(twi_arena *arena);

#endif
