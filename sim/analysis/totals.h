/* A run in figures. */
#pragma once

#include "sim/analysis/results.h"

/* Runs that were cut short. */
struct loss {
    size_t runs;
    double core_seconds;
};

struct totals {
    size_t submitted;
    size_t completed;
    size_t running;
    size_t idle;
    size_t held;
    size_t removed;

    size_t already_running; /* At time 0. Those runs are in `starts_via`, but are no starts. */
    size_t starts;
    size_t starts_via[VIA_COUNT];
    size_t passed_over;
    size_t passed_over_via[VIA_COUNT];
    size_t ranking_starts;    /* Of jobs whose Rank is not a constant. */
    size_t *starts_by_realms; /* [submit realm * realm count + run realm] */
    size_t *starts_by_host;

    struct loss evicted[RULE_COUNT]; /* By a startd's rule, whether requeued or held. */
    struct loss lost;                /* To a crash or a lease. */
    struct loss stopped;             /* By the schedd's policy. */

    /* From submission to the first start, over the jobs that started. */
    vtime_us shortest_wait_us;
    vtime_us median_wait_us;
    vtime_us longest_wait_us;
    vtime_us last_completion_us;
};

struct totals totals_of(const struct results *results);
void totals_free(struct totals *totals);
