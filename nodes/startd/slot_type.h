/* SLOT_TYPE_<n>: a list such as `cpus=2, memory=25%, auto`. */
#pragma once

#include "nodes/startd/layout.h"

/* An amount that is an even share of what the other slots leave. */
#define AUTO_AMOUNT (-1.0)

/* Refuses the configuration, and returns false, if the list cannot be read. */
bool slot_type_read(struct node *node, const struct inventory *inventory, const char *knob,
                    struct amounts *size);
