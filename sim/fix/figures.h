/* A run as a tree of named numbers: what goals test, and what `compare` and `fix` print. The names
 * are listed in docs/fix.md. */
#pragma once

#include "sim/fix/census.h"
#include "sim/fix/spread.h"

json_t *figures_of(const struct results *results, const struct census *census);

/* The job's accounting group, or "". Interned. */
const char *job_group(const struct job_result *job);
/* Or in a subgroup of it. */
bool job_is_in_group(const struct job_result *job, const char *group);
