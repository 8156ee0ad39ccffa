/* The part of a run's summary that tells of work thrown away. Each prints nothing if none was. */
#pragma once

#include "sim/analysis/totals.h"

#include <stdio.h>

void print_losses(const struct totals *totals, FILE *stream);
void print_drains(const struct results *results, FILE *stream);
