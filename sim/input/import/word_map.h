/* A pointer and a count for each of some texts, in the order in which they came. Letter case does
 * not tell texts apart. A zeroed map is empty. */
#pragma once

#include "proto/base/array.h"

#include <stdbool.h>

struct word_entry {
    const char *word; /* Interned; as it was first spelt. */
    void *pointer;
    size_t count;
};

struct word_map {
    ARRAY(struct word_entry) entries;
    struct word_place *places;
};

/* Entries are valid until the next is added. */
struct word_entry *word_map_find(const struct word_map *map, const char *word);
/* Adds a zeroed entry if there is none. */
__attribute__((returns_nonnull)) struct word_entry *word_map_entry(struct word_map *map,
                                                                   const char *word);
/* The word with the highest count, and of those the first by name; NULL if the map is empty. */
const char *word_map_commonest(const struct word_map *map);
void word_map_free(struct word_map *map);
