#include "proto/wire/expression_cache.h"

#include "proto/base/hash.h"

#include <assert.h>

struct cached_expression {
    const struct expression *expression;
    UT_hash_handle hh;
    char source[];
};

static size_t entry_size(size_t source_length)
{
    return sizeof(struct cached_expression) + source_length + 1;
}

static void entry_destroy(struct cached_expression *entry)
{
    expression_release(entry->expression);
    free(entry);
}

/* uthash keeps its entries in the order in which they were added. */
static void drop_oldest(struct expression_cache *cache)
{
    struct cached_expression *oldest = cache->entries;
    assert(!oldest->hh.prev);
    cache->bytes -= entry_size(oldest->hh.keylen);
    HASH_DEL(cache->entries, oldest);
    entry_destroy(oldest);
}

const struct expression *expression_cache_parse(struct expression_cache *cache, const char *source,
                                                struct error *error)
{
    size_t length = strlen(source);
    struct cached_expression *entry = NULL;
    HASH_FIND(hh, cache->entries, source, length, entry);
    if (entry) {
        return entry->expression;
    }
    const struct expression *expression = expression_parse(source, NOWHERE, error);
    if (!expression) {
        return NULL;
    }
    cache->bytes += entry_size(length);
    while (cache->entries && cache->bytes > EXPRESSION_CACHE_BYTES) {
        drop_oldest(cache);
    }
    entry = memory_allocate(1, entry_size(length));
    entry->expression = expression;
    memcpy(entry->source, source, length + 1);
    HASH_ADD_KEYPTR(hh, cache->entries, entry->source, length, entry);
    return expression;
}

void expression_cache_free(struct expression_cache *cache)
{
    HASH_DESTROY(cache->entries, entry_destroy);
    cache->bytes = 0;
}
