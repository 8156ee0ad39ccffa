#include "proto/classad/ad_pool.h"

#include "proto/base/hash.h"

#include <assert.h>

struct pooled_layer {
    const struct ad *layer;
    uint64_t digest;
    struct pooled_layer *next_alike; /* With the same digest. */
    UT_hash_handle hh;
};

static struct pooled_layer *pool;

static uint64_t digest_of(const struct attribute *attributes, size_t count)
{
    uint64_t digest = count;
    for (const struct attribute *each = attributes; each < attributes + count; each++) {
        const char *text = each->expression ? expression_source(each->expression)
                                            : value_to_string(each->value, "");
        unsigned text_hash = 0;
        HASH_VALUE(text, strlen(text), text_hash);
        digest = digest * 1000003 + text_hash + (uint64_t)value_to_integer(each->value, 0);
    }
    return digest;
}

static bool holds_same(const struct ad *layer, const struct attribute *attributes, size_t count)
{
    size_t own_count = 0;
    const struct attribute *own = ad_layer(layer, &own_count);
    bool same = own_count == count;
    for (size_t i = 0; same && i < count; i++) {
        same =
            own[i].name == attributes[i].name && attributes_are_identical(&own[i], &attributes[i]);
    }
    return same;
}

const struct ad *ad_pooled(const struct ad *layer)
{
    assert(!ad_parent(layer));
    size_t count = 0;
    const struct attribute *attributes = ad_layer(layer, &count);
    uint64_t digest = digest_of(attributes, count);
    struct pooled_layer *first = NULL;
    HASH_FIND(hh, pool, &digest, sizeof digest, first);
    for (const struct pooled_layer *known = first; known; known = known->next_alike) {
        if (holds_same(known->layer, attributes, count)) {
            return known->layer;
        }
    }
    struct pooled_layer *added = memory_allocate(1, sizeof *added);
    *added = (struct pooled_layer){.layer = ad_retain(layer), .digest = digest};
    if (first) {
        added->next_alike = first->next_alike;
        first->next_alike = added;
    } else {
        HASH_ADD(hh, pool, digest, sizeof added->digest, added);
    }
    return layer;
}
