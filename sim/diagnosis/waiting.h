/* Why a job is still in the queue as the run ends. */
#pragma once

#include "sim/diagnosis/inquiry.h"

#define VERDICT_FRAGMENTED "fragmented"

/* A note about this one job. Its code is held, never-fits, refused-by-start, fragmented,
 * not-offered, not-flocked-yet or waiting-its-turn. The caller frees its settings. */
struct note why_waiting(struct inquiry *inquiry, const struct job_result *job);
bool job_is_waiting(const struct job_result *job);

/* The same, for a job that a slot has room for (unclaimed.c). */
struct note why_not_given(struct inquiry *inquiry, const struct job_result *job,
                          const struct known_slot *slot);
/* The level at which the schedd offers jobs to the machine's pool: 0 at home. */
uint32_t flock_level_of(const struct inquiry *inquiry, size_t schedd, size_t machine);
uint32_t flock_level_now(struct inquiry *inquiry, const struct job_result *job);
