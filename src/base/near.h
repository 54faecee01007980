/* Finds the name that a misspelt one was meant to be. */
#ifndef TWI_NEAR_H
#define TWI_NEAR_H

#include "base/base.h"

/* Set `word` and zero the rest; then offer each name. */
typedef struct twi_near {
    tw_key word;
    tw_key best; /* its name is NULL until one is near enough */
    uint32_t distance;
} twi_near;

/* Of two that are equally near, it keeps the first in byte order, so hashing plays no part. */
void twi_near_offer(twi_near *search, tw_key name);

#endif
