#include "proto/base/arena.h"

#include "proto/base/memory.h"

#include <stdalign.h>
#include <stdint.h>
#include <string.h>

enum {
    FIRST_BLOCK_BYTES = 256
};

struct arena_block {
    struct arena_block *older;
    size_t used;
    size_t capacity;
    alignas(max_align_t) char bytes[];
};

/* Each block is larger than the last, so the newest is the one worth keeping. */
static struct arena_block *add_block(struct arena *arena, size_t needed)
{
    size_t previous = arena->newest ? arena->newest->capacity : 0;
    size_t capacity = needed + FIRST_BLOCK_BYTES + previous + previous / 2;
    struct arena_block *block = memory_resize(NULL, 1, sizeof *block + capacity);
    block->older = arena->newest;
    block->used = 0;
    block->capacity = capacity;
    arena->newest = block;
    return block;
}

void *arena_allocate(struct arena *arena, size_t count, size_t item_size)
{
    size_t size = 0;
    if (__builtin_mul_overflow(count, item_size, &size) || size > SIZE_MAX / 4) {
        memory_exhausted();
    }
    size = (size + alignof(max_align_t) - 1) / alignof(max_align_t) * alignof(max_align_t);
    struct arena_block *block = arena->newest;
    if (!block || block->capacity - block->used < size) {
        block = add_block(arena, size);
    }
    void *start = block->bytes + block->used;
    block->used += size;
    return memset(start, 0, size);
}

char *arena_copy_bytes(struct arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_allocate(arena, length + 1, 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

char *arena_copy_string(struct arena *arena, const char *string)
{
    return arena_copy_bytes(arena, string, strlen(string));
}

static void free_blocks(struct arena_block *block)
{
    while (block) {
        struct arena_block *older = block->older;
        free(block);
        block = older;
    }
}

void arena_reset(struct arena *arena)
{
    if (arena->newest) {
        free_blocks(arena->newest->older);
        arena->newest->older = NULL;
        arena->newest->used = 0;
    }
}

void arena_free(struct arena *arena)
{
    free_blocks(arena->newest);
    arena->newest = NULL;
}
