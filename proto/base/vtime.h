/* Virtual time: whole microseconds from a scenario's time 0. Start-up lies before 0. */
#pragma once

#include <stdint.h>

typedef int64_t vtime_us;

#define MILLISECOND_US ((vtime_us)1000)
#define SECOND_US (1000 * MILLISECOND_US)
#define MINUTE_US (60 * SECOND_US)
#define HOUR_US (60 * MINUTE_US)
#define DAY_US (24 * HOUR_US)
/* Later than any event, yet safe to add to. */
#define VTIME_NEVER (INT64_MAX / 4)

static inline double vtime_seconds(vtime_us time_us)
{
    return (double)time_us / (double)SECOND_US;
}

/* Rounds down, also before time 0. */
static inline int64_t vtime_whole_seconds(vtime_us time_us)
{
    return time_us / SECOND_US - (time_us % SECOND_US < 0);
}

static inline vtime_us vtime_earlier(vtime_us one_us, vtime_us other_us)
{
    return one_us < other_us ? one_us : other_us;
}

static inline vtime_us vtime_later(vtime_us one_us, vtime_us other_us)
{
    return one_us > other_us ? one_us : other_us;
}
