/* A sweep's results, for people and for programs. Runs that are missing or have failed are marked,
 * and are left out of the means. */
#pragma once

#include "sim/fix/spread.h"
#include "sim/sweep/sweep.h"

#include <stdio.h>

/* Over the seeds that were played. The caller frees it. */
struct spread sweep_spread(const struct sweep *sweep, size_t combination);

/* A row for each combination. `figures` names the columns as goals do; with none, the usual ones
 * are shown. Prints nothing if a name is wrong. */
bool sweep_print_table(const struct sweep *sweep, const word_list *figures, FILE *stream,
                       struct error *error);
/* A row for each run, and a column for each figure. */
void sweep_write_csv(const struct sweep *sweep, FILE *stream);
json_t *sweep_json(const struct sweep *sweep);
