/* The inside of an ad, shared with the evaluator so that a lookup is compiled in place. */
#pragma once

#include "proto/classad/ad.h"

struct layer_entry {
    uint32_t key; /* 0 in an empty entry. */
    uint32_t position;
};

typedef ARRAY(struct reference) reference_list;

enum {
    FILTER_WORDS = 4
};

struct ad {
    uint32_t holders;
    uint32_t count;
    /* A bit for each key here, modulo 256: most misses stop at it. */
    uint64_t filter[FILTER_WORDS];
    const struct ad *parent;
    /* One block: room for `capacity` attributes, then a hash table of twice as many entries. It
     * follows this struct until the layer outgrows it. */
    struct attribute *attributes;
    uint32_t capacity; /* 0 or a power of two. */
    bool hides_scopes; /* It or a parent has an attribute called MY or TARGET. */
    bool has_expressions;
    bool has_own_block;
    /* A bit for each position that holds an expression or a string of its own. The last bit stands
     * for all later positions too. */
    uint64_t owned;
    struct roll_up *roll_up;    /* Until its lists are made. */
    reference_list *references; /* Of its expressions, once they have been asked for. */
};

/* Makes the lists of a roll-up, and does nothing to any other layer. */
void roll_up_fill(const struct ad *layer);
/* Likewise, but only if `key` names one of them. */
bool roll_up_fill_for(const struct ad *layer, uint32_t key);
void roll_up_destroy(struct roll_up *roll_up);

static inline void layer_admit(struct ad *ad, uint32_t key)
{
    ad->filter[key / 64 % FILTER_WORDS] |= UINT64_C(1) << key % 64;
}

static inline bool layer_admits(const struct ad *ad, uint32_t key)
{
    return ad->filter[key / 64 % FILTER_WORDS] >> key % 64 & 1;
}

static inline struct layer_entry *layer_entries(const struct ad *ad)
{
    return (struct layer_entry *)(ad->attributes + ad->capacity);
}

static inline uint32_t layer_home_of(const struct ad *ad, uint32_t key)
{
    return (uint32_t)((key * UINT64_C(0x9e3779b97f4a7c15)) >> 32) & (ad->capacity * 2 - 1);
}

/* The entry that has `key`, or the empty one where it belongs. The layer must have capacity. */
static inline struct layer_entry *layer_entry_for(const struct ad *ad, uint32_t key)
{
    struct layer_entry *entries = layer_entries(ad);
    uint32_t mask = ad->capacity * 2 - 1;
    uint32_t index = layer_home_of(ad, key);
    while (entries[index].key != key && entries[index].key) {
        index = (index + 1) & mask;
    }
    return &entries[index];
}

static inline struct attribute *layer_find(const struct ad *ad, uint32_t key)
{
    if (!layer_admits(ad, key) || (!ad->count && !roll_up_fill_for(ad, key))) {
        return NULL;
    }
    const struct layer_entry *entry = layer_entry_for(ad, key);
    return entry->key ? &ad->attributes[entry->position] : NULL;
}

static inline const struct attribute *layers_find(const struct ad *ad, uint32_t key)
{
    for (; ad; ad = ad->parent) {
        const struct attribute *attribute = layer_find(ad, key);
        if (attribute) {
            return attribute;
        }
    }
    return NULL;
}
