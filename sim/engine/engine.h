/* Plays a scenario: owns the virtual clock and the links, and hands each event to its daemon. */
#pragma once

#include "sim/engine/driver.h"
#include "sim/engine/observer.h"

struct play {
    const struct scenario *scenario;
    struct driver *driver;
    const struct observer *observers;
    size_t observer_count;
    bool explains; /* Has the daemons make the records that only an explanation needs. */
    /* The observers read no more of a slot's ad than the scenario's own expressions do. */
    bool allows_lean_ads;
    bool is_traced;            /* An observer shows what is in each message. */
    struct warnings *warnings; /* From the daemons. May be NULL. */
    vtime_us end_us;           /* Set by the run. */
    uint64_t event_count;      /* Likewise: the steps that daemons took. */
};

/* Fails on a configuration that a daemon refuses, when the driver fails, and when one of the
 * engine's own checks does. */
bool engine_play(struct play *play, struct error *error);
