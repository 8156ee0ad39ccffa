/* The job attributes that can sway a match: those that the slots or the negotiator's policy refer
 * to. Schedds group jobs into autoclusters by them. */
#pragma once

#include "proto/classad/ad.h"

/* Starts zeroed. The set only grows, as a schedd's does. */
struct significant {
    ARRAY(bool) seen; /* By name key. */
    struct text list; /* Separated by commas. */
};

/* Leaves out what REMOVE_SIGNIFICANT_ATTRIBUTES names, and what only a slot can have. */
void significant_configure(struct significant *significant, const struct ad *settings);
/* Adds what the expression, which may be NULL, would look for in the job if `slot` were MY. */
void significant_add_expression(struct significant *significant,
                                const struct expression *expression, const struct ad *slot);
void significant_add_slot(struct significant *significant, const struct ad *slot);
void significant_free(struct significant *significant);
