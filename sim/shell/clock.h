/* Moments as the shell writes them, such as `1h5m12.345s`, which it and a scenario can read back.
 */
#pragma once

#include "proto/base/vtime.h"

/* Both are interned. */
const char *clock_exact(vtime_us at_us);
/* Rounded up to the millisecond, so that going to what is shown does not stop short of it. */
const char *clock_shown(vtime_us at_us);

vtime_us whole_milliseconds_up(vtime_us at_us);
