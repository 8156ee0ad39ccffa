/* condor_schedd: queues jobs, advertises its submitters, flocks, and claims slots. */
#pragma once

#include "nodes/node/node.h"

extern const struct role schedd_role;
