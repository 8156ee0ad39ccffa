/* The negotiator sorts with C++'s std::sort, which is not stable, so the winner among tied slots
 * depends on the algorithm. This one leaves ties as the GNU library's introsort does. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef bool sorts_before(const void *one, const void *other);

/* Sorts pointers by what they point to. */
void tie_sort(void **items, size_t count, sorts_before *before);
