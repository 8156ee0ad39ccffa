/* Picks machines out of a collector's slot ads, as the pool's services do. */
#pragma once

#include "nodes/node/ad_table.h"
#include "proto/classad/evaluate.h"

struct picked_machine {
    const char *host;      /* Interned. */
    const struct ad *slot; /* Its best, among those that qualify. Lent by the table. */
    double rank;
    size_t order;
};

typedef ARRAY(struct picked_machine) picked_machines;

/* Each machine with a slot that satisfies `constraint`, once: highest rank first, and otherwise in
 * the collector's order. Either may be NULL. `rank` sees the slot as TARGET and has no MY. */
picked_machines machines_pick(const struct ad_table *slots, const struct expression *constraint,
                              const struct expression *rank, struct evaluator *evaluator);
