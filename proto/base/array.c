#include "proto/base/array.h"

void *array_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count < *capacity) {
        return items;
    }
    *capacity = count < 4 ? 4 : count * 2;
    return memory_resize(items, *capacity, item_size);
}
