#include "base/map.h"
#include "base/random.h"

typedef struct twi_map_entry {
    const void *address;
    uint32_t tag;
    uint32_t successor; /* of the number, so that 0 marks an empty entry */
} twi_map_entry;

static twi_map_entry *probe_map(const twi_map *map, const void *address, uint32_t tag) {
    size_t at = (size_t)twi_mix((uintptr_t)address + tag * TWI_GOLDEN);
    for (;; at++) {
        twi_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->successor || (entry->address == address && entry->tag == tag)) return entry;
    }
}

uint32_t twi_map_get(const twi_map *map, const void *address, uint32_t tag) {
    return map->count ? probe_map(map, address, tag)->successor - 1 : TWI_UNMAPPED;
}

static bool grow_map(twi_map *map) {
    twi_map grown = {map->host, NULL, map->count, map->capacity ? map->capacity * 2 : 8};
    grown.entries = twi_alloc(map->host, grown.capacity * sizeof *grown.entries);
    if (!grown.entries) return false;
    for (size_t at = 0; at < map->capacity; at++) {
        twi_map_entry entry = map->entries[at];
        if (entry.successor) *probe_map(&grown, entry.address, entry.tag) = entry;
    }
    twi_map_free(map);
    *map = grown;
    return true;
}

bool twi_map_add(twi_map *map, const void *address, uint32_t tag, uint32_t number) {
    if (map->count >= map->capacity / 4 * 3 && !grow_map(map)) return false;
    *probe_map(map, address, tag) = (twi_map_entry){address, tag, number + 1};
    map->count++;
    return true;
}

void twi_map_free(twi_map *map) {
    twi_free(map->host, map->entries, map->capacity * sizeof *map->entries);
}
