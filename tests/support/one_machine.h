/* The smallest pool in which a schedd and a startd can be watched at work. */
#pragma once

#include "tests/support/timeline.h"

/* The seconds since time 0, as a ClassAd expression. */
#define ELAPSED "(time() - 1740823200)"
/* Makes the machine one static slot. */
#define ONE_SLOT "NUM_SLOTS_TYPE_1 = 1\nSLOT_TYPE_1 = 1/1\n"

/* One entry of `jobs`. Join several with JOBS. */
const char *batch(const char *at, const char *owner, const char *runtime, const char *submit);
#define JOBS(...) joined((const char *const[]){__VA_ARGS__, NULL})
const char *joined(const char *const *parts);

/* The text of a scenario. cm.example, with defrag and rooster, and submit.example are in realm A.
 * exec.example, with 4 cores and 8 GB, is in B. A cycle can follow another at once, so a job that
 * is submitted to a pool with room starts within a few seconds. */
const char *one_machine_text(const char *config, const char *jobs);
/* The same, as a file. */
const char *one_machine(const char *config, const char *jobs);

/* One run of a job, both counted from 0, in the result of RUN. */
json_t *run_of(json_t *result, int job, int run);
size_t run_count(json_t *result, int job);
double start_of(json_t *result, int job, int run);
double end_of(json_t *result, int job, int run);
/* The outcomes of a job's runs, and then its status: "evicted completed: completed". */
const char *history_of(json_t *result, int job);
