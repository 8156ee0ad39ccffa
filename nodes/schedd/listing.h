/* What the schedd tells condor_q. */
#pragma once

#include "nodes/node/node.h"

/* Answers a Query with the ad of each job in the queue, by id. It changes nothing. */
input_handler on_queue_query;
