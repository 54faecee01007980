/* The tests' own generator. C leaves the order of arguments open, and a seed must mean the same
 * under every compiler, so no expression rolls twice. */
#ifndef TEST_DICE_H
#define TEST_DICE_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PICK(dice, array) ((array)[roll(dice, COUNT_OF(array))])

static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    bits = (bits ^ (bits >> 32)) * UINT64_C(0xd6e8feb86659fd93);
    return bits ^ (bits >> 32);
}

/* From 0 to `sides` - 1. */
static inline uint32_t roll(uint64_t *dice, uint32_t sides) {
    return (uint32_t)(scramble(*dice += UINT64_C(0x9e3779b97f4a7c15)) % sides);
}

/* Never, if `sides` is 0. */
static inline bool one_in(uint64_t *dice, uint32_t sides) { return sides && !roll(dice, sides); }

#endif
