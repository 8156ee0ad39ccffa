/* Telling the user which runs have no result, and why. */
#pragma once

#include "sim/sweep/sweep.h"

/* Appends a problem for each of the first runs with this status, and one that numbers the rest. */
void sweep_list_gaps(const struct sweep *sweep, enum run_status status, struct warnings *gaps);
