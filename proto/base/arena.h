/* Memory that is given back all at once. A zeroed arena is empty and ready for use. */
#pragma once

#include <stddef.h>

struct arena {
    struct arena_block *newest;
};

/* Returns `count` zeroed items, aligned for any type. */
__attribute__((returns_nonnull)) void *arena_allocate(struct arena *arena, size_t count,
                                                      size_t item_size);
/* Both copies end in a NUL. */
__attribute__((returns_nonnull)) char *arena_copy_bytes(struct arena *arena, const char *bytes,
                                                        size_t length);
__attribute__((returns_nonnull)) char *arena_copy_string(struct arena *arena, const char *string);

/* Forgets every allocation but keeps the largest block, so that steady reuse allocates nothing. */
void arena_reset(struct arena *arena);
void arena_free(struct arena *arena);
