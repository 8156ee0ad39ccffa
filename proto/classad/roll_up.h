/* A layer of lists that sum up other ads, as ChildState lists the State of each dynamic slot. Such
 * lists are seldom read, so they are made only when one of them is. */
#pragma once

#include "proto/classad/ad.h"

struct roll_up_column {
    const struct name *list;
    const struct name *attribute; /* Its plain value in each member makes up the list. */
};

struct roll_up {
    const struct roll_up_column *columns;
    size_t column_count;
    const struct ad *const *members;
    size_t member_count;
};

/* Copies the description, and holds the parent and the members. */
const struct ad *roll_up_create(const struct ad *parent, struct roll_up description);
/* NULL unless the layer is a roll-up whose lists are still to be made. */
const struct roll_up *roll_up_pending(const struct ad *layer);
