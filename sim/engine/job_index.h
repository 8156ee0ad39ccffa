/* Numbers every job of a scenario from 0, in order of submission. */
#pragma once

#include "sim/input/scenario/scenario.h"

struct job_index {
    const struct scenario *scenario;
    size_t job_count;
    ARRAY(size_t) *first_jobs; /* By host, then by cluster less 1. */
};

void job_index_build(struct job_index *index, const struct scenario *scenario);
void job_index_free(struct job_index *index);

/* The job must exist. */
size_t job_number(const struct job_index *index, size_t schedd, int32_t cluster, int32_t proc);
/* The same, for a schedd that is known by name. */
size_t job_number_at(const struct job_index *index, const char *schedd, int32_t cluster,
                     int32_t proc);
