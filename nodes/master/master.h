/* condor_master: starts a host's daemons, and runs the negotiator as HAD tells it. */
#pragma once

#include "nodes/node/node.h"

extern const struct role master_role;
