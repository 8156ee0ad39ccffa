/* From the flags of `sweep` to a sweep. */
#pragma once

#include "sim/cli/command.h"
#include "sim/sweep/sweep.h"

/* Refuses flags that do not go together. */
bool sweep_flags_check(const struct arguments *arguments, struct error *error);
/* Leaves `number` alone if the flag was not given. */
bool sweep_flags_number(const struct arguments *arguments, const char *flag, size_t most,
                        size_t *number, struct error *error);
/* Makes the plan, or reads the one in the folder named, and reads the results so far. With
 * --htcondor and a scenario, the folder is left for sweep_write_jobs to make. */
bool sweep_flags_open(struct sweep *sweep, const struct arguments *arguments, struct error *error);
