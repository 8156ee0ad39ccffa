/* The defrag daemon: drains partitionable machines, so that large jobs find room. */
#pragma once

#include "nodes/node/node.h"

extern const struct role defrag_role;
