#include "nodes/negotiator/tie_sort.h"

#include <stdlib.h>

enum {
    LONGEST_UNSPLIT = 16
};

static void swap(void **one, void **other)
{
    void *held = *one;
    *one = *other;
    *other = held;
}

static void **median(void **low, void **middle, void **high, sorts_before *before)
{
    if (before(*low, *middle)) {
        if (before(*middle, *high)) {
            return middle;
        }
        return before(*low, *high) ? high : low;
    }
    if (before(*low, *high)) {
        return low;
    }
    return before(*middle, *high) ? high : middle;
}

/* Both cursors stop at items that tie with the pivot, which is what shuffles ties. Returns the
 * length of the first part. */
static size_t split(void **items, size_t count, sorts_before *before)
{
    swap(&items[0], median(&items[1], &items[count / 2], &items[count - 1], before));
    size_t left = 1;
    size_t right = count;
    for (;; left++) {
        while (before(items[left], items[0])) {
            left++;
        }
        do {
            right--;
        } while (before(items[0], items[right]));
        if (left >= right) {
            return left;
        }
        swap(&items[left], &items[right]);
    }
}

static int compare(const void *one, const void *other, void *context)
{
    sorts_before *before = *(sorts_before **)context;
    const void *first = *(void *const *)one;
    const void *second = *(void *const *)other;
    return (int)before(second, first) - (int)before(first, second);
}

static void split_into_short_parts(void **items, size_t count, int depth_left, sorts_before *before)
{
    for (; count > LONGEST_UNSPLIT; depth_left--) {
        if (depth_left == 0) {
            /* The GNU library turns to a heap here; such lopsided input is too rare to follow it.
             */
            qsort_r(items, count, sizeof *items, compare, &before);
            return;
        }
        size_t first_part = split(items, count, before);
        split_into_short_parts(items + first_part, count - first_part, depth_left - 1, before);
        count = first_part;
    }
}

void tie_sort(void **items, size_t count, sorts_before *before)
{
    int depth = 0;
    for (size_t halved = count; halved > 1; halved /= 2) {
        depth += 2;
    }
    split_into_short_parts(items, count, depth, before);
    for (size_t i = 1; i < count; i++) {
        for (size_t j = i; j > 0 && before(items[j], items[j - 1]); j--) {
            swap(&items[j], &items[j - 1]);
        }
    }
}
