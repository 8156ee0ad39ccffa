#include "sim/engine/network.h"

#include "proto/base/hash.h"

/* The TCP handshake, and resuming a security session. */
enum {
    ROUND_TRIPS_TO_CONNECT = 2
};

struct kept_connection {
    uint64_t nodes;
    uint32_t incarnations[2];
    vtime_us ready_us;
    UT_hash_handle hh;
};

vtime_us network_one_way(const struct network *network, size_t from_host, size_t to_host)
{
    const struct scenario *scenario = network->scenario;
    size_t from = scenario->hosts.items[from_host].realm;
    size_t to = scenario->hosts.items[to_host].realm;
    return SHORTEST_DELAY_US + scenario->latencies_us[from * scenario->realms.count + to];
}

vtime_us network_longest_way(const struct network *network)
{
    const struct scenario *scenario = network->scenario;
    vtime_us longest_us = 0;
    for (size_t i = 0; i < scenario->realms.count * scenario->realms.count; i++) {
        longest_us = vtime_later(longest_us, scenario->latencies_us[i]);
    }
    return SHORTEST_DELAY_US + longest_us;
}

/* `ready_if_new_us` is when a connection made now would be. */
static vtime_us kept_connection_ready(struct network *network, struct endpoint from,
                                      struct endpoint to, vtime_us ready_if_new_us)
{
    uint64_t nodes = (uint64_t)from.node << 32 | to.node;
    struct kept_connection *kept = NULL;
    HASH_FIND(hh, network->connections, &nodes, sizeof nodes, kept);
    if (!kept) {
        kept = memory_allocate(1, sizeof *kept);
        kept->nodes = nodes;
        HASH_ADD(hh, network->connections, nodes, sizeof kept->nodes, kept);
    }
    if (kept->incarnations[0] != from.incarnation || kept->incarnations[1] != to.incarnation) {
        kept->incarnations[0] = from.incarnation;
        kept->incarnations[1] = to.incarnation;
        kept->ready_us = ready_if_new_us;
    }
    return kept->ready_us;
}

vtime_us network_send(struct network *network, struct endpoint from, struct endpoint to,
                      enum connection connection, vtime_us departure_us)
{
    vtime_us one_way_us = network_one_way(network, node_host(from.node), node_host(to.node));
    vtime_us connected_us = departure_us + 2 * one_way_us * ROUND_TRIPS_TO_CONNECT;
    if (connection == CONNECTION_NEW) {
        departure_us = connected_us;
    } else if (connection == CONNECTION_KEPT) {
        departure_us =
            vtime_later(departure_us, kept_connection_ready(network, from, to, connected_us));
    }
    return departure_us + one_way_us;
}

void network_free(struct network *network)
{
    HASH_DESTROY(network->connections, free);
}
