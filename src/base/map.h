/* A hash table from an address and a tag to a number. */
#ifndef TWI_MAP_H
#define TWI_MAP_H

#include "base/base.h"

#define TWI_UNMAPPED UINT32_MAX

typedef struct twi_map {
    const tw_host *host;
    struct twi_map_entry *entries;
    size_t count, capacity;
} twi_map;

/* The number, or TWI_UNMAPPED. */
uint32_t twi_map_get(const twi_map *map, const void *address, uint32_t tag);

/* For a key that the map does not have. False if out of memory. */
bool twi_map_add(twi_map *map, const void *address, uint32_t tag, uint32_t number);

void twi_map_free(twi_map *map);

#endif
