#include "nodes/node/ad_table.h"

struct listing *listing_create(const Wire__Advert *advert, const struct ad *ad)
{
    struct listing *listing =
        memory_allocate(1, sizeof *listing + advert->n_claims * sizeof(uint64_t));
    listing->references = 1;
    listing->key = string_intern(advert->key);
    listing->ad = ad_retain(ad);
    listing->claim_count = advert->n_claims;
    for (size_t i = 0; i < advert->n_claims; i++) {
        listing->claims[i] = advert->claims[i];
    }
    return listing;
}

void listing_release(struct listing *listing)
{
    if (--listing->references == 0) {
        ad_release(listing->ad);
        free(listing);
    }
}

static struct table_entry **bucket_for(const struct ad_table *table, const char *key)
{
    uint64_t hash = 0;
    for (; *key; key++) {
        hash = 33 * hash + (unsigned char)*key;
    }
    return &table->buckets[hash % table->bucket_count];
}

static void push_front(struct ad_table *table, struct table_entry *entry)
{
    struct table_entry **bucket = bucket_for(table, entry->listing->key);
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(struct ad_table *table)
{
    struct ad_table old = *table;
    table->bucket_count = 2 * old.bucket_count + 1;
    table->buckets = memory_allocate(table->bucket_count, sizeof *table->buckets);
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (struct table_entry *entry = old.buckets[i], *next = NULL; entry; entry = next) {
            next = entry->next;
            push_front(table, entry);
        }
    }
    free(old.buckets);
}

static void insert(struct ad_table *table, struct listing *listing)
{
    struct table_entry *entry = memory_allocate(1, sizeof *entry);
    entry->listing = listing;
    push_front(table, entry);
    if (++table->count * 5 >= table->bucket_count * 4) {
        grow(table);
    }
}

void ad_table_apply(struct ad_table *table, struct listing *listing)
{
    if (!table->bucket_count) {
        ad_table_reset(table, FIRST_BUCKET_COUNT);
    }
    struct table_entry **link = bucket_for(table, listing->key);
    while (*link && (*link)->listing->key != listing->key) {
        link = &(*link)->next;
    }
    struct table_entry *entry = *link;
    listing->references += listing->ad != NULL;
    if (!entry) {
        if (listing->ad) {
            insert(table, listing);
        }
        return;
    }
    listing_release(entry->listing);
    entry->listing = listing;
    if (!listing->ad) {
        *link = entry->next;
        free(entry);
        table->count--;
    }
}

struct listing *ad_table_find(const struct ad_table *table, const char *key)
{
    const struct table_entry *entry = table->bucket_count ? *bucket_for(table, key) : NULL;
    while (entry && strcmp(entry->listing->key, key) != 0) {
        entry = entry->next;
    }
    return entry ? entry->listing : NULL;
}

void ad_table_reset(struct ad_table *table, size_t bucket_count)
{
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (struct table_entry *entry = table->buckets[i], *next = NULL; entry; entry = next) {
            next = entry->next;
            listing_release(entry->listing);
            free(entry);
        }
    }
    free(table->buckets);
    *table = (struct ad_table){.bucket_count = bucket_count};
    if (bucket_count) {
        table->buckets = memory_allocate(bucket_count, sizeof *table->buckets);
    }
}

void ad_table_list(const struct ad_table *table, listing_list *out)
{
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (struct table_entry *entry = table->buckets[i]; entry; entry = entry->next) {
            ARRAY_PUSH(*out, entry->listing);
        }
    }
}
