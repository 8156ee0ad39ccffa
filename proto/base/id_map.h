/* A flat hash table from numbers or addresses to numbers, for hot paths. It keeps no order, and a
 * lookup reads one cache line where uthash reads several. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Starts zeroed. No key is 0, and a value of 0 stands for none. */
struct id_map {
    struct id_entry {
        uint64_t key;
        uint64_t value;
    } * entries;
    size_t capacity; /* 0 or a power of two. */
    size_t count;
};

uint64_t id_map_get(const struct id_map *map, uint64_t key);
/* For a map whose values are addresses. */
static inline void *id_map_get_address(const struct id_map *map, uint64_t key)
{
    return (void *)(uintptr_t)id_map_get(map, key); // NOLINT(performance-no-int-to-ptr)
}
void id_map_put(struct id_map *map, uint64_t key, uint64_t value);
/* The key need not be there. */
void id_map_remove(struct id_map *map, uint64_t key);
/* Leaves it empty and ready for use. */
void id_map_free(struct id_map *map);
