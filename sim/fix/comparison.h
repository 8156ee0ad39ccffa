/* Two spreads side by side. */
#pragma once

#include "sim/fix/spread.h"

#include <stdio.h>

enum detail {
    DETAIL_BRIEF, /* Places and totals. */
    DETAIL_FULL,  /* Also machines, batches and groups. */
};

void print_comparison(const struct spread *before, const struct spread *after, enum detail detail,
                      FILE *stream);

/* These are interned. `3.5`, `200` */
const char *mean_phrase(double amount);
/* `0.125`, `200` */
const char *figure_phrase(double figure);
/* `4m 10s` */
const char *seconds_phrase(double seconds);
/* `2.5 core-hours` */
const char *core_hours_phrase(double core_seconds);
/* `seed 1`, `seeds 1 to 5` */
const char *seeds_phrase(uint64_t first, size_t count);
