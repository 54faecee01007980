/* A save as text: a prefix, and then its bytes in Base64. */
#include "save/wire.h"

static const char text_prefix[] = "tickwood:";
static const char base64_digits[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

enum { PREFIX_LENGTH = sizeof text_prefix - 1 };

tw_result tw_save_as_text(tw_save *save, tw_error *error) {
    if (!save->bytes) return twi_fail(error, TW_INVALID, "the save is empty");
    if (twi_is_text_save(save->bytes, save->size)) return TW_OK;
    size_t length = PREFIX_LENGTH + (save->size + 2) / 3 * 4;
    if (length >= INT32_MAX) {
        return twi_fail(error, TW_LIMIT, "as text the save would pass 2 GiB; keep it binary");
    }
    unsigned char *text = twi_alloc(save->host, length + 1);
    if (!text) return twi_no_memory(error);
    memcpy(text, text_prefix, PREFIX_LENGTH);
    unsigned char *out = text + PREFIX_LENGTH;
    for (size_t at = 0; at < save->size; at += 3) {
        size_t count = save->size - at;
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++) group = group << 8 | (i < count ? save->bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++) {
            *out++ = (unsigned char)(i <= count ? base64_digits[group >> (18 - 6 * i) & 63] : '=');
        }
    }
    twi_free(save->host, save->bytes, save->capacity);
    *save = (tw_save){text, length, save->host, length + 1};
    return TW_OK;
}

/* An editor or a mailer may add these anywhere. */
static bool is_blank_byte(unsigned char byte) {
    return byte == ' ' || byte == '\t' || byte == '\r' || byte == '\n';
}

static size_t leading_blanks(const unsigned char *text, size_t size) {
    size_t count = 0;
    while (count < size && is_blank_byte(text[count])) count++;
    return count;
}

bool twi_is_text_save(const void *bytes, size_t size) {
    size_t start = leading_blanks(bytes, size);
    return size - start >= PREFIX_LENGTH &&
           memcmp((const char *)bytes + start, text_prefix, PREFIX_LENGTH) == 0;
}

tw_result twi_decode_text_save(twi_arena *arena, const void **bytes, size_t *size,
                               tw_error *error) {
    const unsigned char *text = *bytes;
    unsigned char *decoded = twi_arena_take(arena, *size / 4 + 1, 3);
    if (!decoded) return twi_no_memory(error);
    unsigned char values[256] = {0}; /* a digit's, plus 1 */
    for (unsigned char i = 0; base64_digits[i]; i++) values[(size_t)base64_digits[i]] = i + 1;

    size_t end = *size, count = 0;
    while (text[end - 1] == '=' || is_blank_byte(text[end - 1])) end--;
    uint32_t bits = 0, held = 0;
    for (size_t at = leading_blanks(text, end) + PREFIX_LENGTH; at < end; at++) {
        if (is_blank_byte(text[at])) continue;
        if (!values[text[at]]) {
            return twi_fail(error, TW_BAD_SAVE,
                            "the save was altered: character %zu of its text is not one that Save "
                            "writes; pass the text as it was, with no quotes or escapes",
                            at + 1);
        }
        bits = bits << 6 | (values[text[at]] - 1U);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        decoded[count++] = (unsigned char)(bits >> held);
    }
    *bytes = decoded;
    *size = count;
    return TW_OK;
}
