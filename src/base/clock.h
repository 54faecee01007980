/* Game time in fixed point. A flick, 1/705,600,000 s, divides every usual frame time exactly, so
 * a sum of frames does not drift; the fraction keeps the unusual ones from drifting too. */
#ifndef TWI_CLOCK_H
#define TWI_CLOCK_H

#include "base/base.h"

#define TWI_FLICKS 705600000.0
#define TWI_FRACTIONS 4294967296.0
#define TWI_NEVER INT64_MAX
/* 400 years, a little short of what 63 bits hold. */
#define TWI_LAST_FLICK (INT64_C(705600000) * 86400 * 146097)

typedef struct twi_time {
    int64_t flicks;
    uint32_t fraction;
} twi_time;

/* `seconds` is from 0 to the clock's limit. */
TWI_INLINE twi_time twi_time_of(double seconds) {
    double exact = seconds * TWI_FLICKS;
    int64_t nearest = (int64_t)(exact + 0.5);
    double rest = exact - (double)nearest;
    /* So small a rest is only the rounding of a frame time such as 1/60. */
    if (rest > -1e-6 && rest < 1e-6) return (twi_time){nearest, 0};
    if (rest < 0) return (twi_time){nearest - 1, (uint32_t)((rest + 1) * TWI_FRACTIONS)};
    return (twi_time){nearest, (uint32_t)(int64_t)(rest * TWI_FRACTIONS)};
}

static inline double twi_seconds(twi_time time) {
    return ((double)time.flicks + time.fraction / TWI_FRACTIONS) / TWI_FLICKS;
}

/* Stops at the clock's limit. */
TWI_INLINE twi_time twi_time_add(twi_time a, twi_time b) {
    if (TWI_UNLIKELY(b.flicks >= TWI_LAST_FLICK - a.flicks)) return (twi_time){TWI_LAST_FLICK, 0};
    uint32_t fraction = a.fraction + b.fraction;
    return (twi_time){a.flicks + b.flicks + (fraction < a.fraction), fraction};
}

TWI_INLINE twi_time twi_time_since(twi_time later, twi_time earlier) {
    return (twi_time){later.flicks - earlier.flicks - (later.fraction < earlier.fraction),
                      later.fraction - earlier.fraction};
}

TWI_INLINE bool twi_time_before(twi_time a, twi_time b) {
    return a.flicks < b.flicks || (a.flicks == b.flicks && a.fraction < b.fraction);
}

/* `seconds` is 0 or more, and may be infinite. */
static inline int64_t twi_duration(double seconds) {
    double flicks = seconds * TWI_FLICKS + 0.5;
    return flicks < (double)TWI_LAST_FLICK ? (int64_t)flicks : TWI_NEVER;
}

/* Both are 0 or more. */
static inline int64_t twi_deadline(int64_t from, int64_t duration) {
    return duration > TWI_NEVER - from ? TWI_NEVER : from + duration;
}

/* One flick of tolerance makes up for the fractions that deadlines drop. */
TWI_INLINE bool twi_reached(int64_t now, int64_t deadline) { return now + 1 >= deadline; }

/* Explains why `dt` cannot be added to a clock: TW_INVALID or TW_LIMIT. */
tw_result twi_refuse_step(double dt, tw_error *error);

TWI_INLINE bool twi_step_fits(int64_t now, double dt) {
    return dt >= 0 && dt * TWI_FLICKS < (double)(TWI_LAST_FLICK - now);
}

#endif
