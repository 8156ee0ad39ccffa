/* The names that mean something to a real pool, though flocksim may never use them. */
#pragma once

#include "sim/check/name_set.h"

enum side {
    SIDE_SLOT,
    SIDE_JOB,
    SIDE_OTHER, /* An ad that is not checked, such as a submitter's. */
};

/* What HTCondor itself may put into an ad of a slot or a job, at any point in its life. */
const struct name_set *standard_attributes(enum side side);
/* Also knows the families of names, such as those of GPUs. */
bool is_standard_attribute(enum side side, const char *name);

/* Whether it is in the knob table, or among the knobs that the table has no use for. */
bool is_real_knob(const char *name);
