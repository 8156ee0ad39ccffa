/* Random scenarios for property tests: the same seed always gives the same one.
 *
 * There are one or two pools, which may flock, in up to three realms. Hosts are named cmN, submitN
 * and execN, in the domain poolP.example. A pool has one manager or a HAD group, and exec1 is
 * always up at time 0, with one partitionable slot of LARGEST_RUNNABLE_CPUS. Nothing but that
 * number keeps a job from finishing. Faults are over after the first hour, and the run lasts long
 * after. */
#pragma once

#include <stdint.h>

enum {
    LARGEST_RUNNABLE_CPUS = 8
};

enum pool_features {
    WITH_POLICIES = 1 << 0, /* Preemption, quotas, limits, defrag and sleeping machines. */
    WITH_FAULTS = 1 << 1,   /* Crashes, partitions and reconfigs. */
};

/* The scenario's text. It lasts until the test program ends. */
const char *generated_scenario(uint64_t seed, unsigned features);
