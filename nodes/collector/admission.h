/* Which other pools' schedds a collector admits. In HTCondor, FLOCK_FROM is a macro that the
 * security templates add to the ALLOW lists; here it counts as permission by itself. */
#pragma once

#include "nodes/node/node.h"

/* Warns when it refuses, and when it has to assume. */
bool admits_flocking_from(struct node *collector, const char *schedd_host);
