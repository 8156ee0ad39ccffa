#include "sim/engine/network.h"

/* The TCP handshake, and resuming a security session. */
enum {
    ROUND_TRIPS_TO_CONNECT = 2
};

struct network network_create(const struct scenario *scenario)
{
    uint32_t *realms = memory_allocate(scenario->hosts.count, sizeof *realms);
    for (size_t host = 0; host < scenario->hosts.count; host++) {
        realms[host] = (uint32_t)scenario->hosts.items[host].realm;
    }
    return (struct network){.scenario = scenario, .realms = realms};
}

static size_t link_between(const struct network *network, size_t from_host, size_t to_host)
{
    return network->realms[from_host] * network->scenario->realms.count + network->realms[to_host];
}

vtime_us network_one_way(const struct network *network, size_t from_host, size_t to_host)
{
    return SHORTEST_DELAY_US +
           network->scenario->latencies_us[link_between(network, from_host, to_host)];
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

void network_set_cut(struct network *network, const size_t realms[2], bool cut)
{
    size_t count = network->scenario->realms.count;
    if (!network->cuts) {
        network->cuts = memory_allocate(count * count, sizeof *network->cuts);
    }
    network->cuts[realms[0] * count + realms[1]] = cut;
    network->cuts[realms[1] * count + realms[0]] = cut;
}

bool network_is_cut(const struct network *network, size_t from_host, size_t to_host)
{
    return network->cuts && network->cuts[link_between(network, from_host, to_host)];
}

static struct kept_connection *kept_connection(struct network *network, uint32_t from_node,
                                               uint32_t to_node)
{
    uint64_t nodes = (uint64_t)(from_node + 1) << 32 | to_node;
    size_t number = id_map_get(&network->connection_numbers, nodes);
    if (!number) {
        ARRAY_PUSH(network->connections, (struct kept_connection){0});
        number = network->connections.count;
        id_map_put(&network->connection_numbers, nodes, number);
    }
    return &network->connections.items[number - 1];
}

struct passage network_send(struct network *network, struct endpoint from, struct endpoint to,
                            enum connection connection, vtime_us departure_us)
{
    vtime_us one_way_us = network_one_way(network, node_host(from.node), node_host(to.node));
    vtime_us connected_us = departure_us + 2 * one_way_us * ROUND_TRIPS_TO_CONNECT;
    if (connection == CONNECTION_OPEN) {
        return (struct passage){departure_us + one_way_us, false};
    }
    if (connection == CONNECTION_KEPT) {
        struct kept_connection *kept = kept_connection(network, from.node, to.node);
        if (kept->open && kept->incarnations[0] == from.incarnation &&
            kept->incarnations[1] == to.incarnation) {
            return (struct passage){vtime_later(departure_us, kept->ready_us) + one_way_us, false};
        }
        kept->open = !network_is_cut(network, node_host(from.node), node_host(to.node));
        kept->incarnations[0] = from.incarnation;
        kept->incarnations[1] = to.incarnation;
        kept->ready_us = connected_us;
    }
    return (struct passage){connected_us + one_way_us, true};
}

void network_close(struct network *network, uint32_t from_node, uint32_t to_node)
{
    kept_connection(network, from_node, to_node)->open = false;
}

void network_free(struct network *network)
{
    ARRAY_FREE(network->connections);
    id_map_free(&network->connection_numbers);
    free(network->realms);
    free(network->cuts);
}
