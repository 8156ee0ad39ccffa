/* Waits that ended only because the other batches ran out of jobs. A real queue seldom does, so
 * there such a job may wait for ever. Each is proved by a run in which the others keep submitting.
 */
#pragma once

#include "sim/analysis/results.h"
#include "sim/diagnosis/cause.h"

#define NOTE_WORK_RAN_OUT "work-ran-out"

/* Looks at the longest waits. The note counts no jobs if it is true of none. */
bool find_ran_out(const struct results *results, struct note *note, struct error *error);
/* Likewise for the wait of one job's cluster. */
bool find_ran_out_for(const struct results *results, size_t job, struct note *note,
                      struct error *error);
