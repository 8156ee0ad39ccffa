#include "nodes/defrag/rate.h"

#include <math.h>

enum {
    HOUR = 3600,
    DAY = 24 * HOUR,
};

/* Keeps 0.99999... from rounding down. */
static const double SLACK = 1e-5;

struct drain_rate drain_rate_split(double machines_per_hour, int64_t interval)
{
    struct drain_rate rate = {.interval = interval};
    if (interval <= 0) {
        return rate;
    }
    double each_poll = fmin(machines_per_hour * (double)interval / HOUR, INT32_MAX);
    rate.per_poll = (int64_t)floor(each_poll + SLACK);
    double missed_each_hour = (each_poll - (double)rate.per_poll) * HOUR / (double)interval;
    rate.per_hour = (int64_t)fmax(floor(missed_each_hour + SLACK), 0);
    if (interval <= DAY) {
        double missed_each_day = 24 * (missed_each_hour - (double)rate.per_hour);
        rate.per_day = (int64_t)fmax(floor(missed_each_day + 0.5), 0);
    }
    return rate;
}

/* A poll that comes late in the period gets only the part of the burst that is still to come. */
static int64_t burst(int64_t size, int64_t period, int64_t interval, int64_t previous_poll,
                     int64_t now)
{
    if (now / period == previous_poll / period) {
        return 0;
    }
    double part = (double)(period - now % period + interval) / (double)period;
    return (int64_t)fmin(floor((double)size * part + 0.5), (double)size);
}

int64_t drain_rate_quota(const struct drain_rate *rate, int64_t previous_poll, int64_t now)
{
    return rate->per_poll + burst(rate->per_hour, HOUR, rate->interval, previous_poll, now) +
           burst(rate->per_day, DAY, rate->interval, previous_poll, now);
}
