/* HTCondor's own matchmaking, behind a C interface. scripts/benchmark builds it as a shared
 * library, which match.c loads, so that the build needs neither HTCondor nor a C++ compiler. */
#pragma once

#include <stdbool.h>

struct matcher {
    /* From the lines that `condor_status -long` prints for one ad. NULL if they do not parse. */
    void *(*create_ad)(const char *lines, bool is_job);
    void (*destroy_ad)(void *ad);
    /* Whether both Requirements hold. If they do, `rank` is the job's Rank of the slot. */
    bool (*match)(void *job, void *slot, double *rank);
};

#define HTCONDOR_MATCHER_SYMBOL "htcondor_matcher"
