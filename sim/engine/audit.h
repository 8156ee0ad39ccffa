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
