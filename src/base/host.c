/* Memory and the wall clock, through the host or else through libc. */
#include "base/base.h"

#include <stdlib.h>
#include <time.h>

const char *tw_version(void) { return TW_VERSION; }

tw_host tw_host_default(void) { return (tw_host){0}; }

const tw_host *twi_host(const tw_host *host) {
    static const tw_host plain = {0};
    return host ? host : &plain;
}

double twi_wall_clock(const tw_host *host) {
    if (host->now) return host->now(host->context);
#ifdef TIME_UTC
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    /* Counting from 2024 leaves the double more digits for the fraction. */
    return (double)(now.tv_sec - 1704067200) + (double)now.tv_nsec * 1e-9;
#else
    return (double)clock() / CLOCKS_PER_SEC;
#endif
}

static void *resize_block(const tw_host *host, void *block, size_t old_size, size_t new_size) {
    if (host->reallocate) return host->reallocate(host->context, block, old_size, new_size);
    return realloc(block, new_size);
}

void *twi_alloc(const tw_host *host, size_t size) {
    void *block = resize_block(host, NULL, 0, size);
    return block ? memset(block, 0, size) : NULL;
}

void twi_free(const tw_host *host, void *block, size_t size) {
    if (!block) return;
    if (host->reallocate) {
        (void)host->reallocate(host->context, block, size, 0);
    } else {
        free(block);
    }
}

static bool grow_array(const tw_host *host, void *array, uint32_t *capacity, size_t needed,
                       size_t item_size, uint32_t step) {
    if (needed <= *capacity) return true;
    size_t grown = (size_t)*capacity + step + 4;
    if (grown < needed) grown = needed;
    if (grown > INT32_MAX || grown > SIZE_MAX / item_size) return false;

    char *items = NULL;
    memcpy(&items, array, sizeof items);
    size_t old_size = *capacity * item_size;
    items = resize_block(host, items, old_size, grown * item_size);
    if (!items) return false;
    memset(items + old_size, 0, grown * item_size - old_size);
    memcpy(array, &items, sizeof items);
    *capacity = (uint32_t)grown;
    return true;
}

bool twi_reserve(const tw_host *host, void *array, uint32_t *capacity, size_t needed,
                 size_t item_size) {
    return grow_array(host, array, capacity, needed, item_size, *capacity / 2);
}

bool twi_reserve_tightly(const tw_host *host, void *array, uint32_t *capacity, size_t needed,
                         size_t item_size) {
    return grow_array(host, array, capacity, needed, item_size, *capacity / 8);
}
