/* Where jobs ran, in tables that stay small however large the pool. */
#pragma once

#include "sim/analysis/totals.h"

#include <stdio.h>

/* Submit realm against run realm. */
void print_realm_table(const struct scenario *scenario, const struct totals *totals, FILE *stream);
/* Starts on each entry of `hosts` that has a startd. */
void print_machine_table(const struct scenario *scenario, const struct totals *totals,
                         FILE *stream);
