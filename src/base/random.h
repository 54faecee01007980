/* SplitMix64: its whole state is one word, which suits an agent and a save. */
#ifndef TWI_RANDOM_H
#define TWI_RANDOM_H

#include <stdint.h>

#define TWI_GOLDEN UINT64_C(0x9e3779b97f4a7c15)

static inline uint64_t twi_mix(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

static inline uint64_t twi_random_bits(uint64_t *state) { return twi_mix(*state += TWI_GOLDEN); }

/* From 0 up to but not including 1. */
static inline double twi_unit(uint64_t bits) { return (double)(bits >> 11) * 0x1p-53; }

#endif
