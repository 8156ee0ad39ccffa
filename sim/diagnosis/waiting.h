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

/* ---- slow_fill.c ---- */

/* A shorter wait is that for a cycle or two. */
#define SHORTEST_WAIT_US (3 * MINUTE_US)
#define LEFTOVERS_OFF_SENTENCE                                                                     \
    "With leftovers off, a machine takes on only one more job in each negotiation cycle, however " \
    "many cores it has free."

/* Whether the run's machine could give the job no leftovers. Adds the settings behind that. */
bool leftovers_are_off(const struct inquiry *inquiry, const struct job_result *job,
                       const struct run *run, setting_list *settings);
