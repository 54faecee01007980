/* The bytes of a save: numbers, plain values, and the envelope. docs/saves.md has the format. A
 * writer and a reader each remember their first failure, so the calls in between need no checks. */
#ifndef TWI_WIRE_H
#define TWI_WIRE_H

#include "base/arena.h"
#include "base/clock.h"

enum { TWI_SAVE_HEAD = 20, TWI_SAVE_TAIL = 4 };
enum { TWI_SAVE_OF_AGENT, TWI_SAVE_OF_WORLD };

/* An agent's flags. Version 1 has the first two. */
enum {
    TWI_SAVED_PAUSED = 1,
    TWI_SAVED_DUE = 2,
    TWI_SAVED_INTERVAL = 4,
    TWI_SAVED_EARLY = 8,
    TWI_SAVED_OWED = 16,
    TWI_SAVED_CHOSEN = 32,
    TWI_SAVED_CHANGED = 64,
    TWI_SAVED_UNTAKEN = 128,
    TWI_SAVED_ALL_FLAGS = 255
};
enum { TWI_SAVED_HELD = 8 }; /* added to a gate's type */

/* A node's status: a tw_status, or one of these. */
enum { TWI_SAVED_REFUSED = TW_ERROR + 1, TWI_SAVED_STARTED };

/* Added to the status of a running node in a wind-down: one of the first three, and the last. */
enum {
    TWI_SAVED_GOES_ON = 8,
    TWI_SAVED_SUCCESS = 16,
    TWI_SAVED_FAILURE = 24,
    TWI_SAVED_LEAVING = 32
};

typedef struct twi_writer {
    const tw_host *host;
    unsigned char *bytes;
    uint32_t size, capacity;
    bool failed; /* out of memory, or past 2 GiB */
} twi_writer;

void twi_put_bytes(twi_writer *out, const void *bytes, size_t size);
void twi_put_count(twi_writer *out, uint64_t count);
void twi_put_integer(twi_writer *out, int64_t integer);
void twi_put_word(twi_writer *out, uint64_t word);
void twi_put_text(twi_writer *out, const char *bytes, uint32_t length);
void twi_put_time(twi_writer *out, twi_time time);

/* For a TW_OBJECT, `as.integer` is its number in the save. */
void twi_put_value(twi_writer *out, tw_value value);
void twi_writer_free(twi_writer *out);

/* Fills in the head and the tail of a save whose body is in place. */
void twi_seal(unsigned char *save, size_t size);

/* After a fault it has no bytes left, and gives zeros. */
typedef struct twi_reader {
    const unsigned char *start, *at, *end;
    const char *fault; /* what was wrong, or NULL */
    size_t fault_at;
    uint32_t version;
} twi_reader;

/* text.c. Decoding points `bytes` at room in the arena. It fails with TW_BAD_SAVE or TW_NO_MEMORY.
 */
bool twi_is_text_save(const void *bytes, size_t size);
tw_result twi_decode_text_save(twi_arena *arena, const void **bytes, size_t *size, tw_error *error);

/* Checks the envelope, and sets the reader on the body. Fails with TW_BAD_SAVE. */
tw_result twi_unseal(const void *bytes, size_t size, twi_reader *in, tw_error *error);

void twi_reject(twi_reader *in, const char *fault);

/* `what` is the fault if the count is more than `most`. */
uint64_t twi_get_count(twi_reader *in, uint64_t most, const char *what);

/* The length of a list whose items take `least` bytes or more each. */
uint32_t twi_get_length(twi_reader *in, size_t least);
int64_t twi_get_integer(twi_reader *in);
uint64_t twi_get_word(twi_reader *in);
twi_time twi_get_time(twi_reader *in);

/* These borrow from the save, so their strings have no zero byte at the end. */
tw_value twi_get_text(twi_reader *in);
tw_value twi_get_value(twi_reader *in, uint32_t object_count);

#endif
