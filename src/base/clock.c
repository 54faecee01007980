#include "base/clock.h"

#include <math.h>

tw_result twi_refuse_step(double dt, tw_error *error) {
    if (dt >= 0 && isfinite(dt)) {
        return twi_fail(error, TW_LIMIT,
                        "a dt of %g would take the clock past 400 years; give dt in seconds", dt);
    }
    return twi_fail(error, TW_INVALID, "dt is %g; give the seconds since the last tick, 0 or more",
                    isnan(dt) ? (double)NAN : dt);
}
