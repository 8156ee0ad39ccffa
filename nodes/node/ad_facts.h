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

/* The host in a slot's name, `slot1_2@host`. */
static inline const char *slot_name_host(const char *slot_name)
{
    const char *at = strrchr(slot_name, '@');
    return at ? at + 1 : slot_name;
}
