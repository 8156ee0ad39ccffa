/* A sweep as HTCondor jobs, one for each run. */
#pragma once

#include "sim/sweep/sweep.h"

#define SUBMIT_FILE "sweep.sub"

/* Keeps the sweep in the folder, and adds the program and a submit description for the runs that
 * have not been played. Users' text is all in the plan: none reaches the description or a shell. */
bool sweep_write_jobs(struct sweep *sweep, const char *folder, struct error *error);
