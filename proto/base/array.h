/* Growable arrays. A zeroed array is empty and ready for use. */
#pragma once

#include "proto/base/memory.h"

#include <string.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        size_t count;                                                                              \
        size_t capacity;                                                                           \
    }

__attribute__((returns_nonnull)) void *array_grow(void *items, size_t *capacity, size_t item_size);

/* Returns `items`, moved if need be so that it holds more than `count`. */
__attribute__((returns_nonnull)) static inline void *
array_make_room(void *items, size_t count, size_t *capacity, size_t item_size)
{
    return items && count < *capacity ? items : array_grow(items, capacity, item_size);
}

/* The item must not point into the same array, which may move. */
#define ARRAY_PUSH(array, ...)                                                                     \
    do {                                                                                           \
        (array).items = array_make_room((array).items, (array).count, &(array).capacity,           \
                                        sizeof *(array).items);                                    \
        (array).items[(array).count] = (__VA_ARGS__);                                              \
        (array).count++;                                                                           \
    } while (0)

#define ARRAY_LAST(array) ((array).items[(array).count - 1])

/* Keeps the order of the other items. */
#define ARRAY_REMOVE(array, index)                                                                 \
    do {                                                                                           \
        size_t index_ = (index);                                                                   \
        (array).count--;                                                                           \
        memmove((array).items + index_, (array).items + index_ + 1,                                \
                ((array).count - index_) * sizeof *(array).items);                                 \
    } while (0)

#define ARRAY_SORT(array, compare)                                                                 \
    do {                                                                                           \
        if ((array).count > 1) {                                                                   \
            qsort((array).items, (array).count, sizeof *(array).items, compare);                   \
        }                                                                                          \
    } while (0)

/* Points `item` at each item in turn. The array must not grow meanwhile. */
#define ARRAY_EACH(item, array)                                                                    \
    for (__typeof__(*(array).items) *(item) = (array).items;                                       \
         (item) && (item) < (array).items + (array).count; (item)++)

#define ARRAY_FREE(array)                                                                          \
    do {                                                                                           \
        free((array).items);                                                                       \
        (array).items = NULL;                                                                      \
        (array).count = (array).capacity = 0;                                                      \
    } while (0)

/* -1, 0 or 1, for the functions that sort. */
#define COMPARE(left, right) (((left) > (right)) - ((left) < (right)))
