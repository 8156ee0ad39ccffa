#include "nodes/node/timing.h"

/* docs/model.md says what each one covers and how it was fitted. */
static const struct {
    const char *name;
    vtime_us default_us;
} COSTS[COST_COUNT] = {
    [COST_SUBMIT] = {"submit", 50 * MILLISECOND_US},
    [COST_DAEMON_START] = {"daemon_start", 100 * MILLISECOND_US},
    [COST_MATCH] = {"match", 1 * MILLISECOND_US},
    [COST_CLAIM_AT_SCHEDD] = {"claim_at_schedd", 10 * MILLISECOND_US},
    [COST_CLAIM_AT_STARTD] = {"claim_at_startd", 60 * MILLISECOND_US},
    [COST_JOB_START] = {"job_start", 1 * SECOND_US},
    [COST_JOB_EXIT] = {"job_exit", 3 * SECOND_US},
};

struct timing timing_defaults(void)
{
    struct timing timing;
    for (enum cost cost = 0; cost < COST_COUNT; cost++) {
        timing.costs_us[cost] = COSTS[cost].default_us;
    }
    return timing;
}

const char *cost_name(enum cost cost)
{
    return COSTS[cost].name;
}
