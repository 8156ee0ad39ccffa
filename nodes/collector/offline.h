/* The ads of machines that sleep. */
#pragma once

#include "nodes/node/node.h"

/* Whether the collector has a log to keep offline ads in. */
bool keeps_offline_ads(const struct node *collector);
/* Rewrites a slot's last ad so that it stays, and looks idle to the negotiator. */
void mark_offline(const struct node *collector, struct ad *slot);
