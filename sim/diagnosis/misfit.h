/* Whether a slot, as it truly is now, could take a job, and what stands in the way. */
#pragma once

#include "sim/diagnosis/inquiry.h"

/* Each gets further than the one before. */
enum misfit_kind {
    MISFIT_REQUIREMENTS, /* A clause of the job's, other than on size, is not true. */
    MISFIT_TOO_SMALL,    /* Even when it is empty. */
    MISFIT_START,
    MISFIT_UNAVAILABLE, /* Down, asleep or draining. */
    MISFIT_NO_ROOM,
    MISFIT_NONE,
};

struct misfit {
    enum misfit_kind kind;
    const char
        *detail; /* The part of the expression that is not true, or what the machine is doing. */
    const struct requirement_clause *clause;
    size_t resource; /* The one that is short. */
    double wanted;
    double available;
};

struct misfit misfit_of(struct inquiry *inquiry, const struct job_result *job,
                        struct known_slot *slot);
/* One sentence about that machine. Interned. */
const char *misfit_sentence(const struct inquiry *inquiry, const struct known_slot *slot,
                            const struct misfit *misfit);
void misfit_add_settings(const struct inquiry *inquiry, const struct job_result *job,
                         const struct known_slot *slot, const struct misfit *misfit, vtime_us at_us,
                         setting_list *settings);
/* Such as "16 Cpus" or "2048 MB of Memory". Interned. */
const char *amount_phrase(const struct resource_set *set, size_t resource, double amount);
