/* What came of one run, as JSON: its figures and warnings, or why it failed. The same record comes
 * back from a worker, is kept on disk, and comes back from HTCondor. */
#pragma once

#include "sim/sweep/plan.h"

enum run_status {
    RUN_IS_MISSING,
    RUN_HAS_FAILED,
    RUN_IS_PLAYED,
};

json_t *record_play(const struct plan *plan, size_t run);
json_t *record_of_failure(const struct plan *plan, size_t run, const struct error *failure);
/* Whether the document is a whole record of just this run of just this plan. */
bool record_is_of(json_t *document, const struct plan *plan, size_t run);

/* These accept NULL, for a run that is missing. */
enum run_status record_status(json_t *record);
/* Lent; NULL unless the run was played. */
json_t *record_figures(json_t *record);
void record_add_warnings(json_t *record, struct warnings *warnings);

/* For a run that has failed. */
void record_failure(json_t *record, struct error *failure);
