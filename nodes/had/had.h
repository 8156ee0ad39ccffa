/* condor_had: elects the one central manager of a group that runs the negotiator. */
#pragma once

#include "nodes/node/node.h"

extern const struct role had_role;
