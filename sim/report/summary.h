/* A run on one screen. */
#pragma once

#include "sim/analysis/results.h"

#include <stdio.h>

void print_summary(const struct results *results, FILE *stream);
