/* Numerals and quoted strings, as Lua 5.4 reads them. */
#include "expr/scan.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* The digit's value, or -1 if it is not one in that base. */
static int literal_digit(char c, int base) {
    int value = -1;
    if (twi_is_digit(c)) value = c - '0';
    if (c >= 'a' && c <= 'f') value = c - 'a' + 10;
    if (c >= 'A' && c <= 'F') value = c - 'A' + 10;
    return value < base ? value : -1;
}

/* Returns the end of the signed decimal at `at`, or NULL if there is none. */
static const char *literal_exponent(const char *at, int64_t *exponent) {
    bool negative = *at == '-';
    if (negative || *at == '+') at++;
    if (!twi_is_digit(*at)) return NULL;
    /* Past this no run of digits can bring the number back into range. */
    const int64_t ceiling = INT64_C(1) << 40;
    for (*exponent = 0; twi_is_digit(*at); at++) {
        if (*exponent < ceiling) *exponent = *exponent * 10 + (*at - '0');
    }
    if (negative) *exponent = -*exponent;
    return at;
}

bool twi_scan_number(twi_scanner *scanner) {
    const char *at = scanner->text + scanner->start;
    char *out = scanner->scratch;
    bool hex = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    int base = hex ? 16 : 10;
    if (hex) {
        *out++ = *at++;
        *out++ = *at++;
    }
    const char *digits = out;
    uint64_t whole = 0;
    int64_t shift = 0;
    bool point = false;
    bool is_float = false;
    for (; literal_digit(*at, base) >= 0 || (*at == '.' && !point); at++) {
        if (*at == '.') {
            point = is_float = true;
            continue;
        }
        unsigned digit = (unsigned)literal_digit(*at, base);
        /* A hexadecimal integer wraps, but a decimal one becomes a float. */
        if (!hex && whole > ((uint64_t)INT64_MAX - digit) / 10) is_float = true;
        whole = whole * (unsigned)base + digit;
        if (point) shift += hex ? 4 : 1;
        *out++ = *at;
    }
    char mark = hex ? 'p' : 'e';
    int64_t exponent = 0;
    if ((*at | 0x20) == mark) {
        is_float = true;
        at = literal_exponent(at + 1, &exponent);
    }
    if (!at || out == digits || twi_is_word(*at) || *at == '.') {
        return twi_syntax_error(scanner, scanner->start,
                                "malformed number; write one like 25, 0.5, 1e3 or 0xff");
    }
    scanner->end = (uint32_t)(at - scanner->text);
    scanner->constant = tw_integer((int64_t)whole);
    if (is_float) {
        /* strtod takes its decimal point from the locale, so it is given none. */
        (void)snprintf(out, TWI_SCAN_SLACK, "%c%" PRId64, mark, exponent - shift);
        scanner->constant = tw_float(strtod(scanner->scratch, NULL));
    }
    return true;
}

/* Lua's UTF-8 goes up to six bytes. */
static char *literal_utf8(char *out, uint32_t point) {
    if (point < 0x80) {
        *out++ = (char)point;
        return out;
    }
    unsigned tail = 1;
    while (tail < 5 && point >> (5 * tail + 6)) tail++;
    *out++ = (char)(0xFF80U >> tail | point >> (6 * tail));
    while (tail--) *out++ = (char)(0x80 | (point >> (6 * tail) & 0x3F));
    return out;
}

static const char *literal_code_point(const char *at, char **out) {
    if (*at++ != '{' || literal_digit(*at, 16) < 0) return NULL;
    uint32_t point = 0;
    for (; literal_digit(*at, 16) >= 0; at++) {
        if (point > INT32_MAX >> 4) return NULL;
        point = point << 4 | (uint32_t)literal_digit(*at, 16);
    }
    if (*at != '}') return NULL;
    *out = literal_utf8(*out, point);
    return at + 1;
}

/* Decodes what follows a backslash. Returns its end, or NULL if it is not an escape. */
static const char *literal_escape(const char *at, char **out) {
    static const char letters[] = "abfnrtv\\\"'";
    static const char meanings[] = "\a\b\f\n\r\t\v\\\"'";
    const char *letter = memchr(letters, *at, sizeof letters - 1);
    int byte = 0;
    if (letter) {
        byte = (unsigned char)meanings[letter - letters];
        at++;
    } else if (*at == '\n' || *at == '\r') {
        byte = '\n';
        at += at[1] == (*at == '\n' ? '\r' : '\n') ? 2 : 1;
    } else if (*at == 'x' && literal_digit(at[1], 16) >= 0 && literal_digit(at[2], 16) >= 0) {
        byte = literal_digit(at[1], 16) * 16 + literal_digit(at[2], 16);
        at += 3;
    } else if (twi_is_digit(*at)) {
        for (int i = 0; i < 3 && twi_is_digit(*at); i++) byte = byte * 10 + (*at++ - '0');
        if (byte > 255) return NULL;
    } else if (*at == 'z') {
        for (at++; twi_is_space(*at);) at++;
        return at;
    } else {
        return *at == 'u' ? literal_code_point(at + 1, out) : NULL;
    }
    *(*out)++ = (char)byte;
    return at;
}

bool twi_scan_string(twi_scanner *scanner) {
    const char *at = scanner->text + scanner->start;
    char quote = *at++;
    char *out = scanner->scratch;
    while (*at != quote) {
        uint32_t offset = (uint32_t)(at - scanner->text);
        if (offset == scanner->length || *at == '\n' || *at == '\r') {
            return twi_syntax_error(scanner, scanner->start, "unfinished string; close it with %c",
                                    quote);
        }
        if (*at != '\\') {
            *out++ = *at++;
            continue;
        }
        at = literal_escape(at + 1, &out);
        if (!at) {
            return twi_syntax_error(scanner, offset,
                                    "invalid escape; write one like \\n, \\65, \\x41 or \\u{41}, "
                                    "or \\\\ for a backslash");
        }
    }
    scanner->end = (uint32_t)(at + 1 - scanner->text);
    scanner->constant = tw_bytes(scanner->scratch, (uint32_t)(out - scanner->scratch));
    return true;
}
