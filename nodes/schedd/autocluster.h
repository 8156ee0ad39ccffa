/* Jobs share an autocluster when each significant attribute, and each attribute that those refer
 * to, has the same unevaluated text. Matchmaking then treats them as one. */
#pragma once

#include "proto/classad/ad.h"

struct autoclusters;

struct autoclusters *autoclusters_create(void);
void autoclusters_destroy(struct autoclusters *autoclusters);

/* Both return whether the significant attributes changed, which voids the ids given so far. */
bool autoclusters_configure(struct autoclusters *autoclusters, const struct ad *settings);
bool autoclusters_learn(struct autoclusters *autoclusters, const char *negotiator_list);

/* From 1. */
uint32_t autocluster_of(struct autoclusters *autoclusters, const struct ad *job);
