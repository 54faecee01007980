/* Memory, errors and counted strings, for the rest of the engine. */
#ifndef TWI_BASE_H
#define TWI_BASE_H

#include "tickwood.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#ifdef __GNUC__
#define TWI_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define TWI_INLINE static inline __attribute__((always_inline))
#define TWI_NOINLINE __attribute__((noinline))
#define TWI_PREFETCH(address) __builtin_prefetch(address)
#ifdef __MINGW_PRINTF_FORMAT
/* There `printf` means Microsoft's old formats, which lack %zu. */
#define TWI_PRINTF(text, first) __attribute__((format(__MINGW_PRINTF_FORMAT, text, first)))
#else
#define TWI_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif
#else
#define TWI_UNLIKELY(condition) (condition)
#define TWI_INLINE static inline
#define TWI_NOINLINE
#define TWI_PREFETCH(address) ((void)0)
#define TWI_PRINTF(text, first)
#endif

/* The places of the lowest and the highest bit that is set; `bits` is not 0. */
TWI_INLINE uint32_t twi_lowest_bit(uint64_t bits) {
#ifdef __GNUC__
    return (uint32_t)__builtin_ctzll(bits);
#else
    uint32_t place = 0;
    while (!(bits >> place & 1)) place++;
    return place;
#endif
}

TWI_INLINE uint32_t twi_highest_bit(uint32_t bits) {
#ifdef __GNUC__
    return 31 - (uint32_t)__builtin_clz(bits);
#else
    uint32_t place = 0;
    while (bits >>= 1) place++;
    return place;
#endif
}

/* Never NULL, so the hooks of the result can be read without a check. */
const tw_host *twi_host(const tw_host *host);
double twi_wall_clock(const tw_host *host);

/* Zeroed memory, or NULL. `size` is never 0. */
void *twi_alloc(const tw_host *host, size_t size);
void twi_free(const tw_host *host, void *block, size_t size);

/* Makes room for `needed` items in the array whose pointer is at `array`. New room is zeroed. */
bool twi_reserve(const tw_host *host, void *array, uint32_t *capacity, size_t needed,
                 size_t item_size);
/* The same for an array that is long and lasts, with less room to spare. */
bool twi_reserve_tightly(const tw_host *host, void *array, uint32_t *capacity, size_t needed,
                         size_t item_size);

/* Either may be NULL. */
static inline bool twi_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Fills `error`, if there is one, with no node or column. Returns `code`. */
tw_result twi_fail(tw_error *error, tw_result code, const char *format, ...) TWI_PRINTF(3, 4);
tw_result twi_no_memory(tw_error *error);
void twi_append(tw_error *error, const char *format, ...) TWI_PRINTF(2, 3);

/* Immutable. The count is atomic because a tree's strings reach boards on many threads. */
typedef struct twi_string {
    const tw_host *host;
    atomic_uint references;
    uint32_t length;
    uint32_t hash;
    char bytes[];
} twi_string;

twi_string *twi_string_create(const tw_host *host, const char *bytes, size_t length);
twi_string *twi_string_retain(twi_string *string);
void twi_string_release(twi_string *string);

static inline twi_string *twi_string_of(const char *bytes) {
    return (twi_string *)(void *)(bytes - offsetof(twi_string, bytes));
}

static inline tw_key twi_string_key(const twi_string *string) {
    return (tw_key){string->bytes, string->length, string->hash};
}

static inline tw_value twi_string_value(const twi_string *string) {
    return (tw_value){TW_STRING, true, string->length, {.string = string->bytes}};
}

/* Names are short, and a call of memcmp would have each look-up save its registers. */
static inline bool twi_string_is(const twi_string *string, tw_key key) {
    if (string->hash != key.hash || string->length != key.length) return false;
    for (uint32_t i = 0; i < key.length; i++) {
        if (string->bytes[i] != key.name[i]) return false;
    }
    return true;
}

static inline bool twi_truthy(tw_value value) {
    return value.type > TW_BOOLEAN || (value.type == TW_BOOLEAN && value.as.boolean);
}

/* "nil", "boolean", "number", "string" or "object". */
const char *twi_type_name(tw_value value);

/* Whether writing one over the other is no change: 1 differs from 1.0, and NaN is itself. */
bool twi_same(tw_value a, tw_value b);

/* Turns a borrowed value into one that `owner` holds, and back. False if out of memory. */
bool twi_hold(const tw_host *host, tw_owner owner, tw_value *value);
void twi_drop(const tw_host *host, tw_owner owner, tw_value value);

#endif
