/* What the negotiator tells condor_userprio. */
#pragma once

#include "nodes/node/node.h"

/* Answers a Query with an Accounting ad for each group and each submitter. It changes nothing. */
input_handler on_priority_query;
