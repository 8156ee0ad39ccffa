/* The checks that every run is held to: no slot is overcommitted, and no job is lost or runs twice
 * at once. They keep their own books, from the daemons' records, and trust no single daemon. */
#pragma once

#include "sim/engine/observer.h"
#include "sim/input/scenario/scenario.h"

struct audit;

struct audit *audit_create(const struct scenario *scenario);
void audit_destroy(struct audit *audit);

/* False, with an internal error, if the observation breaks a rule. */
bool audit_observe(struct audit *audit, const struct observation *observation, struct error *error);
size_t audit_running_count(const struct audit *audit);
/* When to conclude that jobs are being evicted or suspended for ever, unless one leaves its queue
 * first: a day and several runtimes after the last did, or after `last_event_us`. */
vtime_us audit_stalled_at(const struct audit *audit, vtime_us last_event_us);
