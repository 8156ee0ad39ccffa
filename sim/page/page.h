/* The report: one HTML file that holds its own script, style and data. */
#pragma once

#include "sim/input/scenario/scenario.h"

#include <stdio.h>

/* A run to show. It is played again, to diagnose it and to tell its jobs' stories. */
struct page_run {
    const struct scenario *scenario;
    const struct scenario_overrides *overrides; /* What it was loaded with. */
};

bool page_write_run(const struct scenario *scenario, const struct scenario_overrides *overrides,
                    FILE *stream, struct error *error);
/* `figures` is the comparison as text, which heads the page. */
bool page_write_comparison(struct page_run before, struct page_run after, const char *figures,
                           FILE *stream, struct error *error);
