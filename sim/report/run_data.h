/* A run's results, for programs and spreadsheets. */
#pragma once

#include "sim/analysis/results.h"

#include <stdio.h>

void run_write_json(const struct results *results, FILE *stream);
/* One row for each run of a job, and one for a job that has had none. */
void run_write_csv(const struct results *results, FILE *stream);
