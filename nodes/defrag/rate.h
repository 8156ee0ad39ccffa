/* How many machines a poll may drain. Defrag carries no fractions over: what does not divide into
 * the polls comes as a burst on the hour, and what is left of that at midnight, UTC. */
#pragma once

#include <stdint.h>

struct drain_rate {
    int64_t interval; /* Seconds, like every time here. */
    int64_t per_poll;
    int64_t per_hour;
    int64_t per_day;
};

struct drain_rate drain_rate_split(double machines_per_hour, int64_t interval);
/* Both are Unix times. For the first poll, pass its own time as the previous one. */
int64_t drain_rate_quota(const struct drain_rate *rate, int64_t previous_poll, int64_t now);
