/* How long mail takes between daemons. */
#pragma once

#include "nodes/roster/roster.h"
#include "proto/base/id_map.h"
#include "sim/input/scenario/scenario.h"

struct kept_connection {
    bool open;
    uint32_t incarnations[2];
    vtime_us ready_us;
};

struct network {
    const struct scenario *scenario;
    uint32_t *realms; /* By host. The hosts themselves are too large to stay in the cache. */
    ARRAY(struct kept_connection) connections;
    struct id_map connection_numbers; /* From 1, by both ends. */
    bool *cuts; /* Laid out as the latencies are. NULL until a link is first cut. */
};

/* One life of a daemon. A connection does not outlast either end's. */
struct endpoint {
    uint32_t node;
    uint32_t incarnation;
};

struct network network_create(const struct scenario *scenario);
vtime_us network_one_way(const struct network *network, size_t from_host, size_t to_host);
vtime_us network_longest_way(const struct network *network);
void network_set_cut(struct network *network, const size_t realms[2], bool cut);
bool network_is_cut(const struct network *network, size_t from_host, size_t to_host);

struct passage {
    vtime_us arrival_us; /* Unless the link is cut. */
    bool connects;
};

struct passage network_send(struct network *network, struct endpoint from, struct endpoint to,
                            enum connection connection, vtime_us departure_us);
/* The next mail on that kept connection has to open it again. */
void network_close(struct network *network, uint32_t from_node, uint32_t to_node);
void network_free(struct network *network);
