/* condor_negotiator: matches idle jobs to slots, in cycles, from one collector's ads. */
#pragma once

#include "nodes/node/node.h"

extern const struct role negotiator_role;
