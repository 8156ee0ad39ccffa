/* The stories of many jobs, from a single run. Each is what story_tell would make of its job. */
#pragma once

#include "sim/diagnosis/story.h"

typedef ARRAY(size_t) job_list; /* Job numbers. */

/* Starts zeroed, and must stay where it is. */
struct anthology {
    struct inquiry inquiry;
    struct observer watcher;
    size_t count;
    struct chapter *chapters;
    struct chapter **by_job;          /* NULL for a job that was not asked for. */
    ARRAY(struct chapter *) in_queue; /* Those that have been submitted, and have not left. */
};

/* Takes the scenario over. No job may be listed twice. `watcher` sees each observation last, and
 * may be zeroed. The anthology needs freeing whatever the result. */
bool anthology_play(struct anthology *anthology, struct scenario *scenario, const job_list *jobs,
                    struct observer watcher, struct error *error);
/* The story of a listed job; NULL if it was never submitted. Ask once for each job, and read the
 * story before asking for the next. */
const struct story *anthology_story(struct anthology *anthology, size_t job);
void anthology_free(struct anthology *anthology);

/* The one job whose placement, run or status the observation records; otherwise NO_JOB. */
size_t job_observed(const struct job_index *index, const struct observation *observation);
