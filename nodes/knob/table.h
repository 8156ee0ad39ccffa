/* How the knob table is written down. It is split over table_*.c, mostly by daemon. */
#pragma once

#include "nodes/knob/knob.h"

#include <float.h>

/* KNOB(name, default, type, support, extras...), where the extras are the macros below,
 * `.harmless =`, `.simplified =`, and `.readers =` for daemons other than those of the group. */
#define KNOB(name_, default_, type_, ...)                                                          \
    {                                                                                              \
        .name = (name_), .default_text = (default_), .type = KNOB_##type_,                         \
        .support = KNOB_##__VA_ARGS__                                                              \
    }
#define IN_CODE .in_code = true
#define PER_SLOT_TYPE .per_slot_type = true
#define RANGE(lowest_, highest_) .lowest = (lowest_), .highest = (highest_)
#define AT_LEAST(lowest_) RANGE(lowest_, DBL_MAX)
#define READER(daemon) DAEMON_BIT(DAEMON_##daemon)
#define EVERY_DAEMON (DAEMON_BIT(DAEMON_COUNT) - 1)

#define DEFAULT(name, value) KNOB(name, value, TEXT, NO_EFFECT)

/* Of the families that fit a name, the first counts. */
struct knob_group {
    const struct knob *knobs;
    size_t count;
    daemon_set readers;
};

#define KNOB_GROUP(knobs, readers)                                                                 \
    {                                                                                              \
        knobs, COUNT_OF(knobs), readers                                                            \
    }

extern const struct knob_group pool_knobs, master_knobs, collector_knobs, had_knobs,
    negotiator_knobs, schedd_knobs, submit_knobs, startd_knobs, defrag_knobs, rooster_knobs,
    macro_knobs, path_knobs, other_knobs;
