#include "save/wire.h"

#include <math.h>

/* As PNG's, it shows up a file that went through a text mode or an encoding. */
static const unsigned char save_magic[8] = {0x89, 'T', 'W', 'S', '\r', '\n', 0x1a, '\n'};

enum { VERSION_AT = 8, LENGTH_AT = 12 };
enum { TAG_NIL, TAG_FALSE, TAG_TRUE, TAG_INTEGER, TAG_FLOAT, TAG_WHOLE, TAG_STRING, TAG_OBJECT };

static void store_little(unsigned char *at, uint64_t number, unsigned size) {
    for (unsigned i = 0; i < size; i++) at[i] = (unsigned char)(number >> 8 * i);
}

static uint64_t load_little(const unsigned char *at, unsigned size) {
    uint64_t number = 0;
    for (unsigned i = 0; i < size; i++) number |= (uint64_t)at[i] << 8 * i;
    return number;
}

/* CRC-32, as in zlib. */
static uint32_t save_checksum(const unsigned char *bytes, size_t size) {
    uint32_t table[256] = {0};
    uint32_t power = 0xedb88320U;
    for (unsigned bit = 128; bit; bit /= 2) {
        for (unsigned i = 0; i < 256; i += 2 * bit) table[i + bit] = table[i] ^ power;
        power = (power >> 1) ^ (power & 1 ? 0xedb88320U : 0);
    }
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < size; i++) sum = table[(sum ^ bytes[i]) & 255] ^ (sum >> 8);
    return ~sum;
}

void twi_put_bytes(twi_writer *out, const void *bytes, size_t size) {
    if (size > out->capacity - out->size && !out->failed) {
        out->failed = !twi_reserve(out->host, (void *)&out->bytes, &out->capacity,
                                   (size_t)out->size + size, 1);
    }
    if (out->failed || !size) return;
    memcpy(out->bytes + out->size, bytes, size);
    out->size += (uint32_t)size;
}

void twi_put_count(twi_writer *out, uint64_t count) {
    if (count < 128 && out->size < out->capacity) {
        out->bytes[out->size++] = (unsigned char)count;
        return;
    }
    unsigned char bytes[10];
    size_t size = 0;
    for (; count >= 128; count >>= 7) bytes[size++] = (unsigned char)(count | 128);
    bytes[size++] = (unsigned char)count;
    twi_put_bytes(out, bytes, size);
}

void twi_put_integer(twi_writer *out, int64_t integer) {
    twi_put_count(out, integer < 0 ? ~((uint64_t)integer << 1) : (uint64_t)integer << 1);
}

void twi_put_word(twi_writer *out, uint64_t word) {
    unsigned char bytes[8];
    store_little(bytes, word, sizeof bytes);
    twi_put_bytes(out, bytes, sizeof bytes);
}

void twi_put_text(twi_writer *out, const char *bytes, uint32_t length) {
    twi_put_count(out, length);
    twi_put_bytes(out, bytes, length);
}

void twi_put_time(twi_writer *out, twi_time time) {
    twi_put_count(out, (uint64_t)time.flicks);
    twi_put_count(out, time.fraction);
}

static bool is_small_whole(double number) {
    return fabs(number) < 0x1p48 && number == floor(number) && (number != 0 || !signbit(number));
}

void twi_put_value(twi_writer *out, tw_value value) {
    if (value.type == TW_NIL) {
        twi_put_count(out, TAG_NIL);
    } else if (value.type == TW_BOOLEAN) {
        twi_put_count(out, value.as.boolean ? TAG_TRUE : TAG_FALSE);
    } else if (value.type == TW_INTEGER) {
        twi_put_count(out, TAG_INTEGER);
        twi_put_integer(out, value.as.integer);
    } else if (value.type == TW_FLOAT && is_small_whole(value.as.number)) {
        twi_put_count(out, TAG_WHOLE);
        twi_put_integer(out, (int64_t)value.as.number);
    } else if (value.type == TW_FLOAT) {
        twi_put_count(out, TAG_FLOAT);
        twi_put_word(out, (uint64_t)value.as.integer);
    } else if (value.type == TW_STRING) {
        twi_put_count(out, TAG_STRING);
        twi_put_text(out, value.as.string, value.length);
    } else {
        twi_put_count(out, TAG_OBJECT);
        twi_put_count(out, (uint64_t)value.as.integer);
    }
}

void twi_writer_free(twi_writer *out) { twi_free(out->host, out->bytes, out->capacity); }

void twi_seal(unsigned char *save, size_t size) {
    memcpy(save, save_magic, sizeof save_magic);
    store_little(save + VERSION_AT, TW_SAVE_VERSION, 4);
    store_little(save + LENGTH_AT, size, 8);
    size_t covered = size - TWI_SAVE_TAIL;
    store_little(save + covered, save_checksum(save, covered), TWI_SAVE_TAIL);
}

static tw_result check_magic(const unsigned char *save, size_t size, tw_error *error) {
    if (!size) return twi_fail(error, TW_BAD_SAVE, "the save is empty");
    if (!memcmp(save, save_magic, size < sizeof save_magic ? size : sizeof save_magic))
        return TW_OK;
    for (size_t at = 0; at <= 6 && at + 3 <= size; at++) {
        if (memcmp(save + at, save_magic + 1, 3) != 0) continue;
        return twi_fail(error, TW_BAD_SAVE,
                        "the save was altered, as if it had been handled as text; write and read "
                        "it in binary mode");
    }
    return twi_fail(error, TW_BAD_SAVE, "this is not a Tickwood save; pass what Save returned");
}

tw_result twi_unseal(const void *bytes, size_t size, twi_reader *in, tw_error *error) {
    const unsigned char *save = bytes;
    if (check_magic(save, size, error) != TW_OK) return TW_BAD_SAVE;
    if (size < TWI_SAVE_HEAD + TWI_SAVE_TAIL) {
        return twi_fail(error, TW_BAD_SAVE, "the save is truncated: it has only %zu bytes", size);
    }
    unsigned long long version = load_little(save + VERSION_AT, 4);
    unsigned long long length = load_little(save + LENGTH_AT, 8);
    if (version > TW_SAVE_VERSION) {
        return twi_fail(error, TW_BAD_SAVE,
                        "the save has format version %llu, and this release reads up to %d; open "
                        "it with a later version of Tickwood",
                        version, TW_SAVE_VERSION);
    }
    if (length != size) {
        return twi_fail(error, TW_BAD_SAVE, "the save %s: it has %zu bytes, and should have %llu",
                        length > size ? "is truncated" : "was altered or added to", size, length);
    }
    size_t covered = size - TWI_SAVE_TAIL;
    if (!version || load_little(save + covered, TWI_SAVE_TAIL) != save_checksum(save, covered)) {
        return twi_fail(error, TW_BAD_SAVE,
                        "the save was altered or damaged: its checksum does not match");
    }
    *in = (twi_reader){.start = save,
                       .at = save + TWI_SAVE_HEAD,
                       .end = save + covered,
                       .version = (uint32_t)version};
    return TW_OK;
}

void twi_reject(twi_reader *in, const char *fault) {
    if (in->fault) return;
    in->fault = fault;
    in->fault_at = (size_t)(in->at - in->start);
    in->at = in->end;
}

uint64_t twi_get_count(twi_reader *in, uint64_t most, const char *what) {
    uint64_t count = 0;
    for (unsigned shift = 0; in->at < in->end; shift += 7) {
        unsigned char byte = *in->at++;
        count |= (uint64_t)(byte & 127) << shift;
        if (count > most || (shift == 63 && byte > 1)) {
            twi_reject(in, what);
            return 0;
        }
        if (byte < 128) return count;
    }
    twi_reject(in, "an early end");
    return 0;
}

uint32_t twi_get_length(twi_reader *in, size_t least) {
    const char *fault = "a list longer than the save";
    uint64_t length = twi_get_count(in, INT32_MAX - 1, fault);
    if (length <= (size_t)(in->end - in->at) / least) return (uint32_t)length;
    twi_reject(in, fault);
    return 0;
}

int64_t twi_get_integer(twi_reader *in) {
    uint64_t folded = twi_get_count(in, UINT64_MAX, "a number past 64 bits");
    return folded & 1 ? -(int64_t)(folded >> 1) - 1 : (int64_t)(folded >> 1);
}

uint64_t twi_get_word(twi_reader *in) {
    if (in->end - in->at < 8) {
        twi_reject(in, "an early end");
        return 0;
    }
    in->at += 8;
    return load_little(in->at - 8, 8);
}

twi_time twi_get_time(twi_reader *in) {
    const char *fault = "a time past the clock's limit";
    int64_t flicks = (int64_t)twi_get_count(in, TWI_LAST_FLICK, fault);
    return (twi_time){flicks, (uint32_t)twi_get_count(in, UINT32_MAX, fault)};
}

tw_value twi_get_text(twi_reader *in) {
    uint32_t length = twi_get_length(in, 1);
    in->at += length;
    return tw_bytes((const char *)in->at - length, length);
}

tw_value twi_get_value(twi_reader *in, uint32_t object_count) {
    switch (twi_get_count(in, object_count ? TAG_OBJECT : TAG_STRING, "a value of no known type")) {
    case TAG_FALSE: return tw_boolean(false);
    case TAG_TRUE: return tw_boolean(true);
    case TAG_INTEGER: return tw_integer(twi_get_integer(in));
    case TAG_WHOLE: return tw_float((double)twi_get_integer(in));
    case TAG_STRING: return twi_get_text(in);
    case TAG_FLOAT: {
        uint64_t bits = twi_get_word(in);
        double number = 0;
        memcpy(&number, &bits, sizeof number);
        /* LuaJIT keeps its pointers in NaNs, so no save may choose the bits of one. */
        return tw_float(isnan(number) ? copysign(NAN, number) : number);
    }
    case TAG_OBJECT: {
        uint64_t number = twi_get_count(in, object_count - 1, "an unknown object");
        return (tw_value){.type = TW_OBJECT, .as.integer = (int64_t)number};
    }
    default: return tw_nil();
    }
}
