/* The keys that a tree mentions on one board, each with a slot. Every agent of the tree shares
 * the layout, so their boards hold only values. It does not change once the tree is compiled. */
#ifndef TWI_LAYOUT_H
#define TWI_LAYOUT_H

#include "base/base.h"

#define TWI_NO_SLOT UINT32_MAX

typedef struct twi_slot {
    twi_string *key;
    twi_string *outer; /* the key that a Scope maps it to, or NULL */
    bool read;         /* by an expression, so a change must wake the agent */
    uint8_t refuses;   /* a bit for each tw_type that may not be written */
    uint8_t type;      /* a tw_key_type */
    bool declared : 1;
    bool must_be_declared : 1; /* a node at or below a declaration names it */
    uint32_t named_by;         /* the node to blame if it is not, plus 1; or 0 */
} twi_slot;

typedef struct twi_layout {
    const tw_host *host;
    atomic_uint references; /* a board may outlive the tree */
    uint32_t count, capacity;
    uint32_t index_size; /* 0 or a power of two */
    twi_slot *slots;
    uint32_t *index; /* open addressing; each holds a slot plus 1 */
    tw_unmapped unmapped;
    bool closed;        /* only declared keys may be written */
    uint32_t declaring; /* while compiling: how many nodes on the way down declare its keys */
} twi_layout;

twi_layout *twi_layout_create(const tw_host *host);
twi_layout *twi_layout_retain(twi_layout *layout);
void twi_layout_release(twi_layout *layout);

/* The key's slot, added if it is new; TWI_NO_SLOT if out of memory. */
uint32_t twi_layout_add(twi_layout *layout, twi_string *key);

/* `layout` may be NULL. */
static inline uint32_t twi_layout_find(const twi_layout *layout, tw_key key) {
    if (!layout || !layout->count) return TWI_NO_SLOT;
    uint32_t mask = layout->index_size - 1;
    for (uint32_t at = key.hash & mask; layout->index[at]; at = (at + 1) & mask) {
        uint32_t slot = layout->index[at] - 1;
        if (twi_string_is(layout->slots[slot].key, key)) return slot;
    }
    return TWI_NO_SLOT;
}

/* Whether a Scope with this layout hands `key` to the board around it; if so, renames it. */
bool twi_layout_forwards(const twi_layout *layout, tw_key *key);

/* Whether an expression reads `key`. */
bool twi_layout_reads(const twi_layout *layout, tw_key key);

/* declared.c */

/* As a slot's `refuses`. */
uint8_t twi_types_refused(tw_key_type type);
const char *twi_key_type_name(tw_key_type type);

/* Each words an error, and returns TW_INVALID. `verb` is what was done with the key. */
tw_result twi_refuse_key(const twi_layout *layout, tw_key key, const char *verb, tw_error *error);
tw_result twi_refuse_value(const twi_layout *layout, uint32_t slot, tw_value value,
                           tw_error *error);

#endif
