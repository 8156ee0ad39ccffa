/* What each drain cost, measured from the runs on its machine. */
#pragma once

#include "sim/analysis/results.h"

struct machine_use {
    double busy_cpus;
    bool draining;
    size_t drain; /* The latest. */
    double cpus;
    vtime_us counted_us; /* Idle time is counted up to here. */
};

void drains_observe(struct results *results, const struct observation *observation);
/* Call it when a run has started, and again when it has ended. */
void drains_count_run(struct results *results, const struct run *run);
void drains_finish(struct results *results);
