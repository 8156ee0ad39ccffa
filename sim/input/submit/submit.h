/* Submit descriptions to job ads, as condor_submit makes them. */
#pragma once

#include "proto/base/work_limit.h"
#include "sim/input/config/config.h"

enum {
    SUBMIT_MOST_JOBS = WORK_LIMIT(1000000, 100)
};

struct submit_request {
    const struct source *description;
    const struct config *config;           /* The submit host's. */
    const struct environment *environment; /* May be NULL. */
    const char *owner;
    int32_t cluster;
    int64_t unix_time; /* For QDate and $(SUBMIT_TIME). */
    uint64_t seed;
    /* `COMMAND=VALUE` lines that take effect just before each queue statement. */
    const struct source *overrides;
    size_t override_count;
    struct warnings *warnings; /* May be NULL. */
    /* Follow condor_submit where a scenario need not: insist on an executable, start a new cluster
     * when that changes, and refuse an indented queue statement with no newline after it. */
    bool as_condor_submit;
};

/* One of the terms that are joined by && into a job's Requirements. */
struct requirement_clause {
    const char *text;     /* Interned. */
    const char *reason;   /* Interned. Why it is there, in words for the user. */
    const char *setting;  /* Interned. The name of the command or knob behind it. */
    struct origin origin; /* Where that was set. */
    bool added;           /* By submitting, not written by the user. */
};

/* Jobs that differ in nothing but ProcId are consecutive layers over one shared parent ad. A job's
 * own layer holds ProcId alone. */
struct submitted_job {
    const struct ad *ad;
    size_t first_clause; /* Its part of `clauses`; like jobs share one. */
    size_t clause_count;
};

struct submission {
    ARRAY(struct submitted_job) jobs; /* In order of ProcId, from 0. */
    ARRAY(struct requirement_clause) clauses;
};

/* `submission` starts zeroed, and needs freeing whatever the result. */
bool submit(const struct submit_request *request, struct submission *submission,
            struct error *error);
void submission_free(struct submission *submission);
