/* condor_collector: keeps the latest ad of every slot, submitter and negotiator. */
#pragma once

#include "nodes/node/node.h"

extern const struct role collector_role;
