/* Numbers every job of a scenario from 0, in order of submission.
 *
 * Room is kept for the jobs that `keep_idle` will add, after those that are due by `until`. An
 * added cluster's id tells where in that room its jobs are, so the index never changes. */
#pragma once

#include "sim/input/scenario/scenario.h"

struct indexed_cluster {
    int32_t id;
    size_t first_job;
};

struct job_index {
    const struct scenario *scenario;
    size_t job_count;                        /* With the room. */
    ARRAY(struct indexed_cluster) *clusters; /* By host, then by rising id. */
    size_t first_top_up;
    size_t top_up_room;
    int32_t first_top_up_cluster; /* Above every id that the scenario gives out. */
};

bool keeps_jobs_idle(const struct scenario *scenario);

void job_index_build(struct job_index *index, const struct scenario *scenario);
void job_index_free(struct job_index *index);

/* The job must exist. */
size_t job_number(const struct job_index *index, size_t schedd, int32_t cluster, int32_t proc);
/* The same, for a schedd that is known by name. */
size_t job_number_at(const struct job_index *index, const char *schedd, int32_t cluster,
                     int32_t proc);
size_t first_job_of(const struct job_index *index, const struct scenario_submission *submission);
