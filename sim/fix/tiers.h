/* The machines that suit a batch, in tiers of equal Rank. For this folder only. */
#pragma once

#include "sim/fix/fix.h"

struct tier {
    double rank;
    double places; /* For jobs like the batch's first, in this tier and all above it. */
};

struct tiers {
    const struct job_result *job;
    idle_slot_list slots;
    ARRAY(struct tier) list; /* Best first. */
};

struct tiers tiers_of(const struct repair *repair, size_t batch);
void tiers_free(struct tiers *tiers);

/* A test of a machine that holds for this tier and those above it, and not for the rest, of which
 * there must be some. NULL if there is none that is safe to add to requirements. Interned. */
const char *tiers_test(const struct tiers *tiers, size_t lowest);
