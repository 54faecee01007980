#include "base/near.h"

/* Longer names are not typed by hand. */
enum { LONGEST_NEAR = 64 };

static bool same_letter(char a, char b) {
    return a == b || ((a ^ b) == 'a' - 'A' && (a | b) >= 'a' && (a | b) <= 'z');
}

static uint32_t fewer(uint32_t a, uint32_t b) { return a < b ? a : b; }

/* The insertions, deletions, changes and swaps of neighbours that turn `a` into `b`. */
static uint32_t spelling_distance(tw_key a, tw_key b) {
    uint32_t rows[3][LONGEST_NEAR + 1] = {{0}};
    for (uint32_t j = 0; j <= b.length; j++) rows[0][j] = j;
    for (uint32_t i = 1; i <= a.length; i++) {
        uint32_t *row = rows[i % 3];
        const uint32_t *previous = rows[(i + 2) % 3], *older = rows[(i + 1) % 3];
        row[0] = i;
        for (uint32_t j = 1; j <= b.length; j++) {
            uint32_t change = previous[j - 1] + !same_letter(a.name[i - 1], b.name[j - 1]);
            row[j] = fewer(change, fewer(previous[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a.name[i - 1], b.name[j - 2]) &&
                same_letter(a.name[i - 2], b.name[j - 1])) {
                row[j] = fewer(row[j], older[j - 2] + 1);
            }
        }
    }
    return rows[a.length % 3][b.length];
}

static bool comes_before(tw_key a, tw_key b) {
    int order = memcmp(a.name, b.name, fewer(a.length, b.length));
    return order ? order < 0 : a.length < b.length;
}

void twi_near_offer(twi_near *search, tw_key name) {
    if (search->word.length > LONGEST_NEAR || name.length > LONGEST_NEAR) return;
    uint32_t distance = spelling_distance(search->word, name);
    uint32_t allowed = fewer(3, search->word.length < 3 ? 1 : search->word.length / 3);
    if (distance > allowed || distance >= search->word.length) return;
    if (!search->best.name || distance < search->distance ||
        (distance == search->distance && comes_before(name, search->best))) {
        search->best = name;
        search->distance = distance;
    }
}
