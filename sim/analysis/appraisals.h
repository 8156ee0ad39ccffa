/* What jobs think of slots, worked out once for all the jobs of a cluster. A result is shared only
 * if its evaluation read neither the clock nor anything in which those jobs differ. */
#pragma once

#include "sim/analysis/slot_history.h"

struct appraisal {
    uint64_t version; /* Of the slot. 0 if there is no appraisal. */
    double rank;      /* Not a number if each job has to evaluate its own. */
    /* No such job has room there if it needs the room until then, or later. */
    vtime_us refused_from_us;
};

/* Jobs that are alike. */
struct job_kind {
    struct ad *stand_in; /* Their ad, with an expression that reads the clock where they differ. */
    struct appraisal *appraisals; /* By slot number. */
    size_t appraisal_count;
    /* Of the slots up to this version, 0 for none, no better one has room for a job that needs it
     * until `from_us` or later. */
    struct ceiling {
        uint64_t version;
        double rank;
        vtime_us from_us;
    } ceiling;
};

enum {
    MOST_JOB_KINDS = 64
};

/* Starts zeroed. */
struct job_kinds {
    struct job_kind kinds[MOST_JOB_KINDS];
    size_t next_to_replace;
};

/* Lent until the next call. It has an appraisal, perhaps an empty one, for each slot. */
struct job_kind *job_kind_of(struct job_kinds *kinds, const struct ad *job, size_t slot_count);
void job_kinds_free(struct job_kinds *kinds);
