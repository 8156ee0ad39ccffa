/* The files that `run` can write, each behind a flag of its own. */
#pragma once

#include "sim/analysis/results.h"
#include "sim/engine/observer.h"

#include <stdio.h>

struct run_output {
    const char *flag;
    bool explains; /* Needs the records that only an explanation needs. */
    /* Before the run, for an output that watches it. May be NULL. */
    struct observer (*begin)(const struct scenario *scenario, FILE *stream);
    /* After a run that succeeded, with the observer's context. May be NULL. */
    bool (*write)(void *context, const struct results *results, FILE *stream, struct error *error);
    /* In place of `write`, for an output that plays the scenario again by itself. */
    bool (*replay)(const struct scenario *scenario, const struct scenario_overrides *overrides,
                   FILE *stream, struct error *error);
    /* Last, however the run went. Needed with `begin`. */
    void (*destroy)(void *context);
};

extern const struct run_output csv_output;
extern const struct run_output trace_output;
extern const struct run_output user_log_output;
extern const struct run_output html_output;
