/* Whether a scenario can be played with lean ads: see nodes/node/lean_ads.h. */
#pragma once

#include "sim/input/scenario/scenario.h"

/* Looks at every expression that its daemons could come to evaluate. If in doubt, true. */
bool scenario_needs_whole_ads(const struct scenario *scenario);
