#include "proto/base/array.h"

/* Most arrays stay short, and a large pool has one or more for each job. */
enum {
    FIRST_BYTES = 64
};

void *array_grow(void *items, size_t *capacity, size_t item_size)
{
    *capacity = *capacity ? 2 * *capacity : (FIRST_BYTES + item_size - 1) / item_size;
    return memory_resize(items, *capacity, item_size);
}
