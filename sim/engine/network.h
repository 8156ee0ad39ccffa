/* How long mail takes between daemons. */
#pragma once

#include "nodes/roster/roster.h"
#include "sim/input/scenario/scenario.h"

/* Starts zeroed but for the scenario. */
struct network {
    const struct scenario *scenario;
    struct kept_connection *connections;
};

/* One life of a daemon. A connection does not outlast either end's. */
struct endpoint {
    uint32_t node;
    uint32_t incarnation;
};

vtime_us network_one_way(const struct network *network, size_t from_host, size_t to_host);
vtime_us network_longest_way(const struct network *network);
/* When mail that leaves at `departure_us` arrives. */
vtime_us network_send(struct network *network, struct endpoint from, struct endpoint to,
                      enum connection connection, vtime_us departure_us);
void network_free(struct network *network);
