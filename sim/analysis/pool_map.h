/* Which machines belong to which pools. As in HTCondor, that follows from the configuration alone.
 */
#pragma once

#include "sim/engine/observer.h"
#include "sim/input/scenario/scenario.h"

struct pool_map;

struct pool_map *pool_map_create(const struct scenario *scenario);
void pool_map_destroy(struct pool_map *map);
/* Follows the daemons' boots and reconfigs. */
void pool_map_observe(struct pool_map *map, const struct observation *observation);

enum reach {
    REACH_NONE,
    REACH_HOME,
    REACH_BY_FLOCKING, /* Whatever the flock level. */
};

enum reach pool_reach(const struct pool_map *map, size_t schedd, size_t machine);
/* The machine's first collector. Interned. */
const char *pool_name(const struct pool_map *map, size_t machine);
/* Both hosts have run a negotiator. */
bool negotiators_share_pool(const struct pool_map *map, size_t one, size_t other);
