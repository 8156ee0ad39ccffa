/* Things that several daemons, and the analysis, read from ads in the same way. */
#pragma once

#include "proto/classad/evaluate.h"

#include <math.h>

/* These read plain values, and give "", 0 or false for anything else. */
static inline const char *ad_text(const struct ad *ad, const struct name *name)
{
    return value_to_string(ad_plain_value(ad, name), "");
}

static inline int64_t ad_integer(const struct ad *ad, const struct name *name)
{
    return value_to_integer(ad_plain_value(ad, name), 0);
}

static inline bool ad_flag(const struct ad *ad, const struct name *name)
{
    return value_is_true(ad_plain_value(ad, name));
}

/* How much `my` likes `target`. A Rank that is not a number counts as 0. */
static inline double rank_of(struct evaluator *evaluator, const struct ad *my,
                             const struct ad *target)
{
    double rank = value_to_real(evaluate_attribute(evaluator, NAME("Rank"), my, target), 0);
    return isnan(rank) ? 0 : rank;
}

/* The rank of a claim for `job`. When RANK is unset, an ad that offers a slot has a Rank of 0. The
 * ad that a startd and a schedd keep of a claimed slot has none, so the job's own Rank is found. */
static inline double claim_rank(struct evaluator *evaluator, const struct ad *slot, bool has_rank,
                                const struct ad *job)
{
    return has_rank ? rank_of(evaluator, slot, job) : rank_of(evaluator, job, slot);
}

/* The two lowest layers of a slot's ad, which only a reconfig changes. */
static inline const struct ad *slot_base(const struct ad *slot)
{
    while (ad_parent(slot) && ad_parent(ad_parent(slot))) {
        slot = ad_parent(slot);
    }
    return slot;
}

/* The host in a slot's name, `slot1_2@host`. */
static inline const char *slot_name_host(const char *slot_name)
{
    const char *at = strrchr(slot_name, '@');
    return at ? at + 1 : slot_name;
}

/* The number of the static or partitionable slot in such a name. */
static inline uint32_t slot_name_id(const char *slot_name)
{
    return (uint32_t)strtoul(slot_name + strlen("slot"), NULL, 10);
}

enum job_status {
    STATUS_IDLE = 1,
    STATUS_RUNNING = 2,
    STATUS_HELD = 5,
};

static inline bool job_is_held(const struct ad *job)
{
    return ad_integer(job, NAME("JobStatus")) == STATUS_HELD;
}

/* Whether the job's Rank is more than a constant. */
static inline bool job_ranks_machines(const struct ad *job)
{
    const struct attribute *rank = ad_find(job, NAME("Rank"));
    return rank && rank->expression;
}

/* Whether the expression's value can change just because time passes: it, or an attribute that it
 * leads to in either ad, reads a clock. The expression and `target` may be NULL. */
bool varies_with_time(const struct expression *expression, const struct ad *my,
                      const struct ad *target);
