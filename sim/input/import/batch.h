/* Jobs that one entry of `jobs` stands for. For this folder only. */
#pragma once

#include "sim/input/import/survey.h"

/* One submission: like jobs of one cluster. Those that start out running come first. */
struct submitted_group {
    const struct job *jobs;
    size_t count;
    size_t idle_count;
};

/* Several submissions are alike but for their times. */
struct batch {
    const struct submitted_group *groups;
    size_t group_count;
    int64_t cluster; /* Its id in the scenario; 0 if it takes the next. */
};

/* Returns how long a run has to be to show its steady queue; 0 if it keeps none up. */
int64_t batch_write(struct survey *survey, const struct batch *batch, struct text *out);
/* Whether running_write keeps each of that many jobs on its own slot, and not on a like job's. */
bool running_keeps_order(const struct job *jobs, size_t count);
/* Writes `running` for these jobs, which all start out so. */
void running_write(struct survey *survey, const struct job *jobs, size_t count, struct text *out);
/* How long it has run by `moment`. */
int64_t job_age_seconds(const struct job *job, int64_t moment);
