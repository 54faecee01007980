#include "repair.h"

#include <stdbool.h>
#include <string.h>

enum { REPAIR_PIECE = 64 * 1024 };

typedef struct repairer {
    const char *at, *copied; /* the text between them needs no repair, and is not yet written */
    char *out;
    size_t length;
} repairer;

static void repair_write(repairer *r, const char *bytes, size_t length) {
    if (r->out) memcpy(r->out + r->length, bytes, length);
    r->length += length;
}

/* Puts `text` in place of the next `count` bytes. */
static void repair_replace(repairer *r, size_t count, const char *text) {
    repair_write(r, r->copied, (size_t)(r->at - r->copied));
    repair_write(r, text, strlen(text));
    r->at += count;
    r->copied = r->at;
}

static bool repair_begins(const char *at, const char *text) {
    return strncmp(at, text, strlen(text)) == 0;
}

static bool repair_is_entity(const char *at) {
    static const char *const names[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (repair_begins(at, names[i])) return true;
    if (at[1] != '#') return false;
    bool is_hex = at[2] == 'x';
    const char *digits = at + 2 + is_hex;
    size_t count = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
    return count > 0 && digits[count] == ';';
}

/* An attribute's value, from its opening quote. Its line breaks are repeated after it. */
static void repair_value(repairer *r) {
    char quote = *r->at++;
    size_t breaks = 0;
    while (*r->at && *r->at != quote) {
        char next = *r->at;
        if (next == '\n' || next == '\r') {
            repair_replace(r, 1 + (size_t)(next == '\r' && r->at[1] == '\n'), "&#10;");
            breaks++;
        } else if (next == '\t' || next == '<') {
            repair_replace(r, 1, next == '<' ? "&lt;" : "&#9;");
        } else if (next == '&' && !repair_is_entity(r->at)) {
            repair_replace(r, 1, "&amp;");
        } else {
            r->at++;
        }
    }
    if (!*r->at) return;
    char after = *++r->at, letter = (char)(after | 0x20);
    if (after == '_' || (letter >= 'a' && letter <= 'z')) repair_replace(r, 0, " ");
    for (; breaks > 0; breaks--) repair_replace(r, 0, "\n");
}

static void repair_tag(repairer *r) {
    for (;;) {
        r->at += strcspn(r->at, ">\"'");
        if (!*r->at || *r->at == '>') return;
        repair_value(r);
    }
}

/* Blanks a part that holds no elements. One that is not closed is left for Expat to refuse. */
static void repair_ignored(repairer *r) {
    static const char *const marks[][2] = {{"<!--", "-->"}, {"<?", "?>"}, {"<![CDATA[", "]]>"}};
    for (size_t i = 0; i < sizeof marks / sizeof *marks; i++) {
        if (!repair_begins(r->at, marks[i][0])) continue;
        const char *close = strstr(r->at + strlen(marks[i][0]), marks[i][1]);
        if (!close) {
            r->at += strlen(r->at);
            return;
        }
        for (close += strlen(marks[i][1]); r->at < close;) {
            if (*r->at == '\n' || *r->at == '\r') {
                r->at++;
            } else {
                repair_replace(r, 1, " ");
            }
        }
        return;
    }
    r->at++;
}

size_t twx_repair(const char **at, const char *end, char *out) {
    repairer r = {.at = *at, .copied = *at};
    r.out = out;
    while (r.at < end && r.at - *at < REPAIR_PIECE) {
        if (*r.at == '&') {
            /* Text between elements only describes ports. */
            repair_replace(&r, 1, "&amp;");
        } else if (*r.at != '<') {
            r.at++;
        } else if (r.at[1] == '!' || r.at[1] == '?') {
            repair_ignored(&r);
        } else {
            repair_tag(&r);
        }
    }
    /* Expat counts a line twice if its two bytes come apart. */
    if (r.at > *at && r.at[-1] == '\r' && *r.at == '\n') r.at++;
    repair_replace(&r, 0, "");
    *at = r.at;
    return r.length;
}
