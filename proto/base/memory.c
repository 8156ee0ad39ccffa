#include "proto/base/memory.h"

#include <stdio.h>
#include <string.h>

void memory_exhausted(void)
{
    fputs("flocksim: out of memory\n", stderr);
    exit(3);
}

static void *checked(void *block)
{
    if (!block) {
        memory_exhausted();
    }
    return block;
}

void *memory_allocate(size_t count, size_t item_size)
{
    return checked(calloc(count ? count : 1, item_size));
}

void *memory_resize(void *block, size_t count, size_t item_size)
{
    size_t size = 0;
    if (__builtin_mul_overflow(count ? count : 1, item_size, &size)) {
        memory_exhausted();
    }
    return checked(block ? realloc(block, size) : malloc(size));
}

char *memory_copy_string(const char *string)
{
    return checked(strdup(string));
}
