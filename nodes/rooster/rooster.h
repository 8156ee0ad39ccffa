/* The rooster daemon: wakes the sleeping machines that the negotiator has matched. */
#pragma once

#include "nodes/node/node.h"

extern const struct role rooster_role;
