/* Allocation that cannot fail: running out of memory ends the program with status 3. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* A large pool's state is far larger than the processor's caches. Asking for several addresses
 * ahead of their use lets the waits overlap. Any address will do, even NULL. */
#define PREFETCH(address) __builtin_prefetch(address)

_Noreturn void memory_exhausted(void);

/* Returns `count` zeroed items. */
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t item_size);
__attribute__((returns_nonnull)) void *memory_resize(void *block, size_t count, size_t item_size);
__attribute__((returns_nonnull)) char *memory_copy_string(const char *string);
