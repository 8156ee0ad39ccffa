/* Allocation that cannot fail: running out of memory ends the program with status 3. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

_Noreturn void memory_exhausted(void);

/* Returns `count` zeroed items. */
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t item_size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t item_size);
__attribute__((returns_nonnull)) char *memory_copy_string(const char *string);
