#include "board/layout.h"

twi_layout *twi_layout_create(const tw_host *host) {
    twi_layout *layout = twi_alloc(host, sizeof *layout);
    if (!layout) return NULL;
    layout->host = host;
    atomic_init(&layout->references, 1);
    return layout;
}

twi_layout *twi_layout_retain(twi_layout *layout) {
    atomic_fetch_add_explicit(&layout->references, 1, memory_order_relaxed);
    return layout;
}

void twi_layout_release(twi_layout *layout) {
    if (!layout || atomic_fetch_sub(&layout->references, 1) != 1) return;
    for (uint32_t slot = 0; slot < layout->count; slot++) {
        twi_string_release(layout->slots[slot].key);
        twi_string_release(layout->slots[slot].outer);
    }
    twi_free(layout->host, layout->slots, layout->capacity * sizeof *layout->slots);
    twi_free(layout->host, layout->index, layout->index_size * sizeof *layout->index);
    twi_free(layout->host, layout, sizeof *layout);
}

static void index_slot(twi_layout *layout, uint32_t slot) {
    uint32_t mask = layout->index_size - 1;
    uint32_t at = layout->slots[slot].key->hash & mask;
    while (layout->index[at]) at = (at + 1) & mask;
    layout->index[at] = slot + 1;
}

static bool grow_index(twi_layout *layout) {
    uint32_t size = layout->index_size ? layout->index_size * 2 : 16;
    uint32_t *index = twi_alloc(layout->host, size * sizeof *index);
    if (!index) return false;
    twi_free(layout->host, layout->index, layout->index_size * sizeof *index);
    layout->index = index;
    layout->index_size = size;
    for (uint32_t slot = 0; slot < layout->count; slot++) index_slot(layout, slot);
    return true;
}

uint32_t twi_layout_add(twi_layout *layout, twi_string *key) {
    uint32_t slot = twi_layout_find(layout, twi_string_key(key));
    if (slot != TWI_NO_SLOT) return slot;
    if (layout->count * 2 >= layout->index_size && !grow_index(layout)) return TWI_NO_SLOT;
    if (!twi_reserve(layout->host, &layout->slots, &layout->capacity, layout->count + 1,
                     sizeof *layout->slots)) {
        return TWI_NO_SLOT;
    }
    slot = layout->count++;
    layout->slots[slot].key = twi_string_retain(key);
    index_slot(layout, slot);
    return slot;
}

bool twi_layout_forwards(const twi_layout *layout, tw_key *key) {
    uint32_t slot = twi_layout_find(layout, *key);
    if (slot != TWI_NO_SLOT && layout->slots[slot].outer) {
        *key = twi_string_key(layout->slots[slot].outer);
        return true;
    }
    return layout->unmapped == TW_UNMAPPED_SHARE && !(key->length && key->name[0] == '_');
}

bool twi_layout_reads(const twi_layout *layout, tw_key key) {
    uint32_t slot = twi_layout_find(layout, key);
    return slot != TWI_NO_SLOT && layout->slots[slot].read;
}
