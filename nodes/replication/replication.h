/* The replication daemon: copies the accountant's file from the leading manager to the others. */
#pragma once

#include "nodes/node/node.h"

extern const struct role replication_role;
