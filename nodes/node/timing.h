/* What the daemons' own work costs in time. Link delays come on top. */
#pragma once

#include "proto/base/vtime.h"

enum cost {
    COST_SUBMIT,
    COST_DAEMON_START,
    COST_MATCH,
    COST_CLAIM_AT_SCHEDD,
    COST_CLAIM_AT_STARTD,
    COST_JOB_START,
    COST_JOB_EXIT,
    COST_COUNT,
};

struct timing {
    vtime_us costs_us[COST_COUNT];
};

/* The costs that were fitted to recordings of real daemons. */
struct timing timing_defaults(void);
/* Its key under a scenario's `timing`. */
const char *cost_name(enum cost cost);
