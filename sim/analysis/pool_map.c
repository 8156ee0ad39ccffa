#include "sim/analysis/pool_map.h"

#include "nodes/knob/settings.h"

typedef ARRAY(const struct scenario_host *) host_list;

struct memberships {
    host_list startd_reports_to;
    host_list schedd_home;
    host_list schedd_flocks_to;
    host_list negotiator_reads;
};

struct pool_map {
    const struct scenario *scenario;
    struct memberships *hosts;
};

struct pool_map *pool_map_create(const struct scenario *scenario)
{
    struct pool_map *map = memory_allocate(1, sizeof *map);
    map->scenario = scenario;
    map->hosts = memory_allocate(scenario->hosts.count, sizeof *map->hosts);
    return map;
}

void pool_map_destroy(struct pool_map *map)
{
    for (size_t host = 0; host < map->scenario->hosts.count; host++) {
        ARRAY_FREE(map->hosts[host].startd_reports_to);
        ARRAY_FREE(map->hosts[host].schedd_home);
        ARRAY_FREE(map->hosts[host].schedd_flocks_to);
        ARRAY_FREE(map->hosts[host].negotiator_reads);
    }
    free(map->hosts);
    free(map);
}

static void resolve(const struct pool_map *map, const struct ad *settings, const char *knob,
                    host_list *hosts)
{
    word_list addresses = {0};
    word_list_split(&addresses, setting_text(settings, knob));
    hosts->count = 0;
    ARRAY_EACH (address, addresses) {
        const struct scenario_host *host = scenario_find_host(map->scenario, *address);
        if (host) {
            ARRAY_PUSH(*hosts, host);
        }
    }
    ARRAY_FREE(addresses);
}

void pool_map_observe(struct pool_map *map, const struct observation *observation)
{
    if (!OBSERVED(observation, boot) && !OBSERVED(observation, reconfig)) {
        return;
    }
    const struct ad *settings = observation->mail->ads[0];
    struct memberships *host = &map->hosts[observation->host];
    if (observation->daemon == DAEMON_STARTD) {
        resolve(map, settings, "COLLECTOR_HOST", &host->startd_reports_to);
    } else if (observation->daemon == DAEMON_SCHEDD) {
        resolve(map, settings, "COLLECTOR_HOST", &host->schedd_home);
        resolve(map, settings, "FLOCK_COLLECTOR_HOSTS", &host->schedd_flocks_to);
    } else if (observation->daemon == DAEMON_NEGOTIATOR) {
        resolve(map, settings, "COLLECTOR_HOST", &host->negotiator_reads);
    }
}

static bool overlap(const host_list *one, const host_list *other)
{
    ARRAY_EACH (one_host, *one) {
        ARRAY_EACH (other_host, *other) {
            if (*one_host == *other_host) {
                return true;
            }
        }
    }
    return false;
}

enum reach pool_reach(const struct pool_map *map, size_t schedd, size_t machine)
{
    const host_list *collectors = &map->hosts[machine].startd_reports_to;
    if (overlap(collectors, &map->hosts[schedd].schedd_home)) {
        return REACH_HOME;
    }
    return overlap(collectors, &map->hosts[schedd].schedd_flocks_to) ? REACH_BY_FLOCKING
                                                                     : REACH_NONE;
}

const char *pool_name(const struct pool_map *map, size_t machine)
{
    const host_list *collectors = &map->hosts[machine].startd_reports_to;
    return collectors->count ? collectors->items[0]->name : "";
}

bool negotiators_share_pool(const struct pool_map *map, size_t one, size_t other)
{
    return one == other ||
           overlap(&map->hosts[one].negotiator_reads, &map->hosts[other].negotiator_reads);
}
