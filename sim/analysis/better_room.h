/* The search for the best slot that a job passed over, among those with room at the viewpoint. */
#pragma once

#include "sim/analysis/appraisals.h"

struct room_search {
    const struct ad *job;
    size_t own_host;
    vtime_us until_us; /* The room must last until then. */
    bool (*is_within_reach)(const void *context, size_t host);
    const void *context;

    double rank;               /* The one to beat, and then that of `best`. */
    struct slot_history *best; /* Of equal ones, the first in the scenario. */
    struct amounts place;      /* What the job would take of it. */
};

struct room_finder {
    struct evaluator *evaluator;
    /* For the stand-ins, so that they draw none of the other's random numbers. */
    struct evaluator *rehearsal;
    struct job_kinds kinds;
};

void room_finder_init(struct room_finder *finder, uint64_t seed);
void room_finder_free(struct room_finder *finder);
void room_finder_search(struct room_finder *finder, const struct slot_histories *slots,
                        struct room_search *search);
