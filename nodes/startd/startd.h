/* condor_startd: divides a machine into slots, grants claims, and runs jobs. */
#pragma once

#include "nodes/node/node.h"

extern const struct role startd_role;
