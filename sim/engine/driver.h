/* A driver runs the daemons' steps for the engine: by direct call, or in other processes. */
#pragma once

#include "nodes/roster/roster.h"
#include "sim/input/scenario/scenario.h"

struct step {
    uint32_t node;
    struct node_input input;
    struct outbox outbox; /* Arrives empty. */
    bool is_silent;       /* It can have no effect, so it may wait for its daemon's next step. */
};

struct driver {
    /* Fills each step's outbox. The steps are so close in time that none can affect another,
     * except that those of one daemon must run in order. */
    bool (*run_steps)(struct driver *driver, struct step *steps, size_t count, struct error *error);
    /* Ends the host's daemons at once. Later steps may boot them afresh. */
    bool (*crash_host)(struct driver *driver, size_t host, struct error *error);
    void (*destroy)(struct driver *driver);
};

struct driver *direct_driver_create(void);
