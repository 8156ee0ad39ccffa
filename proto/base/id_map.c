#include "proto/base/id_map.h"

#include "proto/base/memory.h"

enum {
    FIRST_CAPACITY = 16
};

static size_t home_of(const struct id_map *map, uint64_t key)
{
    uint64_t mixed = (key ^ key >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    return (size_t)(mixed >> 32) & (map->capacity - 1);
}

/* Where the key is, or the empty place where it belongs. */
static size_t place_of(const struct id_map *map, uint64_t key)
{
    size_t place = home_of(map, key);
    while (map->entries[place].key && map->entries[place].key != key) {
        place = (place + 1) & (map->capacity - 1);
    }
    return place;
}

uint64_t id_map_get(const struct id_map *map, uint64_t key)
{
    return map->count ? map->entries[place_of(map, key)].value : 0;
}

static void grow(struct id_map *map)
{
    struct id_map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = memory_allocate(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.entries[i].key) {
            map->entries[place_of(map, old.entries[i].key)] = old.entries[i];
        }
    }
    free(old.entries);
}

void id_map_put(struct id_map *map, uint64_t key, uint64_t value)
{
    if (2 * map->count >= map->capacity) {
        grow(map);
    }
    struct id_entry *entry = &map->entries[place_of(map, key)];
    map->count += !entry->key;
    *entry = (struct id_entry){key, value};
}

/* Later entries that were pushed past the hole move back into it, so no search stops short. */
void id_map_remove(struct id_map *map, uint64_t key)
{
    if (!id_map_get(map, key)) {
        return;
    }
    size_t mask = map->capacity - 1;
    size_t hole = place_of(map, key);
    for (size_t next = (hole + 1) & mask; map->entries[next].key; next = (next + 1) & mask) {
        size_t pushed = (next - home_of(map, map->entries[next].key)) & mask;
        if (pushed >= ((next - hole) & mask)) {
            map->entries[hole] = map->entries[next];
            hole = next;
        }
    }
    map->entries[hole] = (struct id_entry){0};
    map->count--;
}

void id_map_free(struct id_map *map)
{
    free(map->entries);
    *map = (struct id_map){0};
}
