/* The measure of "Rank was ignored". A start passed over a machine if that machine, in the job's
 * home pool or any pool of FLOCK_TO, matched the job both ways, had a strictly higher Rank, and had
 * room for it from its placement until a minute later (or the end of the job, or of the run). Room
 * that a batch is still filling therefore does not count. Each spare place counts for one job, the
 * earliest, for as long as that job runs. A machine that is down, asleep or draining has no room,
 * and nor has one that a cut link parts from the job's schedd.
 *
 * No daemon knows this much. The watch judges each placement a minute after it happened. */
#pragma once

#include "sim/analysis/results.h"

struct room_watch *room_watch_create(struct results *results);
void room_watch_destroy(struct room_watch *watch);

/* Call it after the results have taken the observation in. */
void room_watch_observe(struct room_watch *watch, const struct observation *observation);
/* For a run whose end leaves no record. */
void room_watch_end_run(struct room_watch *watch, size_t job, vtime_us at_us);
void room_watch_finish(struct room_watch *watch);
