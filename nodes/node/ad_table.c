#include "nodes/node/ad_table.h"

#include "proto/base/shortcuts.h"

enum {
    LOOK_AHEAD = 24
};

void listing_release(struct listing *listing)
{
    if (--listing->references == 0) {
        ad_release(listing->ad);
        free(listing);
    }
}

static uint64_t hash_of(const char *key)
{
    uint64_t hash = 0;
    for (; *key; key++) {
        hash = 33 * hash + (unsigned char)*key;
    }
    return hash;
}

static struct table_row *row_at(const struct ad_table *table, uint32_t link)
{
    return &table->rows.items[link - 1];
}

/* The link that leads to the key's row, or the 0 at the end of its chain. */
static uint32_t *link_to(const struct ad_table *table, const char *key, uint64_t hash)
{
    uint32_t *link = &table->buckets[hash % table->bucket_count];
    for (; *link; link = &row_at(table, *link)->next) {
        const struct table_row *row = row_at(table, *link);
        if (row->hash == hash && strcmp(row->key, key) == 0) {
            break;
        }
    }
    return link;
}

static void push_front(struct ad_table *table, uint32_t link)
{
    uint32_t *bucket = &table->buckets[row_at(table, link)->hash % table->bucket_count];
    row_at(table, link)->next = *bucket;
    *bucket = link;
}

static void grow(struct ad_table *table)
{
    struct ad_table old = *table;
    table->bucket_count = 2 * old.bucket_count + 1;
    table->buckets = memory_allocate(table->bucket_count, sizeof *table->buckets);
    for (size_t i = 0; i < old.bucket_count; i++) {
        for (uint32_t link = old.buckets[i], next = 0; link; link = next) {
            next = row_at(table, link)->next;
            push_front(table, link);
        }
    }
    free(old.buckets);
}

static void insert(struct ad_table *table, struct table_row row)
{
    if (!table->first_free) {
        ARRAY_PUSH(table->rows, (struct table_row){0});
        table->first_free = (uint32_t)table->rows.count;
    }
    uint32_t link = table->first_free;
    table->first_free = row_at(table, link)->next;
    *row_at(table, link) = row;
    push_front(table, link);
    if (++table->count * 5 >= table->bucket_count * 4) {
        grow(table);
    }
}

static void withdraw(struct ad_table *table, uint32_t *link)
{
    uint32_t freed = *link;
    *link = row_at(table, freed)->next;
    *row_at(table, freed) = (struct table_row){.next = table->first_free};
    table->first_free = freed;
    table->count--;
}

static struct listing *listing_create(const char *key, const Wire__Advert *advert,
                                      const struct ad *ad)
{
    struct listing *listing =
        memory_resize(NULL, 1, sizeof *listing + advert->n_claims * sizeof(uint64_t));
    *listing = (struct listing){
        .references = ad ? 2 : 1, .key = key, .ad = ad_retain(ad), .claim_count = advert->n_claims};
    for (size_t i = 0; i < advert->n_claims; i++) {
        listing->claims[i] = advert->claims[i];
    }
    return listing;
}

static bool is_repeated(const struct listing *listing, const Wire__Advert *advert,
                        const struct ad *ad)
{
    bool is_same = takes_shortcuts && listing->ad == ad && listing->claim_count == advert->n_claims;
    for (size_t i = 0; is_same && i < advert->n_claims; i++) {
        is_same = listing->claims[i] == advert->claims[i];
    }
    return is_same;
}

struct listing *ad_table_apply(struct ad_table *table, const Wire__Advert *advert,
                               const struct ad *ad)
{
    static uint64_t last_serial;
    if (!table->bucket_count) {
        table->bucket_count = FIRST_BUCKET_COUNT;
        table->buckets = memory_allocate(FIRST_BUCKET_COUNT, sizeof *table->buckets);
    }
    uint64_t hash = hash_of(advert->key);
    uint32_t *link = link_to(table, advert->key, hash);
    struct table_row *old = *link ? row_at(table, *link) : NULL;
    if (old && is_repeated(old->listing, advert, ad)) {
        old->listing->references++;
        return old->listing;
    }
    const char *key = old ? old->key : string_intern(advert->key);
    struct listing *listing = listing_create(key, advert, ad);
    if (old) {
        listing_release(old->listing);
    }
    if (old && ad) {
        old->listing = listing;
        old->serial = ++last_serial;
    } else if (old) {
        withdraw(table, link);
    } else if (ad) {
        insert(table, (struct table_row){
                          .listing = listing, .key = key, .hash = hash, .serial = ++last_serial});
    }
    return listing;
}

void ad_table_look_ahead(const struct ad_table *table, Wire__Advert *const *adverts, size_t count,
                         size_t index)
{
    if (index % LOOK_AHEAD || count - index < 2 || !table->count) {
        return;
    }
    size_t ahead = count - index < LOOK_AHEAD ? count - index : LOOK_AHEAD;
    const uint32_t *buckets[LOOK_AHEAD];
    for (size_t i = 0; i < ahead; i++) {
        buckets[i] = &table->buckets[hash_of(adverts[index + i]->key) % table->bucket_count];
        PREFETCH(buckets[i]);
    }
    for (size_t i = 0; i < ahead; i++) {
        if (*buckets[i]) {
            const struct table_row *row = row_at(table, *buckets[i]);
            PREFETCH(row->listing);
            PREFETCH(row->key);
            PREFETCH(row->next ? row_at(table, row->next) : NULL);
        }
    }
}

struct listing *ad_table_find(const struct ad_table *table, const char *key)
{
    uint32_t link = table->bucket_count ? *link_to(table, key, hash_of(key)) : 0;
    return link ? row_at(table, link)->listing : NULL;
}

void ad_table_reset(struct ad_table *table, size_t bucket_count)
{
    ARRAY_EACH (row, table->rows) {
        if (row->listing) {
            listing_release(row->listing);
        }
    }
    ARRAY_FREE(table->rows);
    free(table->buckets);
    *table = (struct ad_table){.bucket_count = bucket_count};
    if (bucket_count) {
        table->buckets = memory_allocate(bucket_count, sizeof *table->buckets);
    }
}

uint32_t *ad_table_order(const struct ad_table *table)
{
    uint32_t *order = memory_allocate(table->count, sizeof *order);
    size_t count = 0;
    for (size_t i = 0; i < table->bucket_count; i++) {
        for (uint32_t link = table->buckets[i]; link; link = row_at(table, link)->next) {
            order[count++] = link - 1;
        }
    }
    return order;
}

void ad_table_list(const struct ad_table *table, listing_list *out)
{
    uint32_t *order = ad_table_order(table);
    for (size_t i = 0; i < table->count; i++) {
        ARRAY_PUSH(*out, table->rows.items[order[i]].listing);
    }
    free(order);
}
