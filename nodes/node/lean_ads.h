/* Most of the work of a large pool is telling it, again and again, that a slot is as it was. Its ad
 * differs only in its clocks, and in what it sums up of the machine's other slots. If nothing in a
 * run can read those, daemons leave them out. An unchanged slot then sends the very same ad, and
 * those who receive it have nothing to do. */
#pragma once

#include "proto/classad/expression.h"

/* Whether it might tell a lean ad from a whole one. It may be NULL. */
bool needs_whole_ads(const struct expression *expression);
