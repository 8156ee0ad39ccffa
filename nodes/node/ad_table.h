/* A collector's table of ads, and a daemon's copy of one. It is laid out as HTCondor's hash table
 * is, because a query returns ads in that order and the order breaks ties between slots. */
#pragma once

#include "proto/wire/mail.h"

#define AD_KIND_COUNT (WIRE__AD_KIND__NEGOTIATOR_ADS + 1)

enum {
    FIRST_BUCKET_COUNT = 7
};

/* Immutable once made, and shared between a table and its journal. */
struct listing {
    size_t references;
    const char *key;     /* Interned. */
    const struct ad *ad; /* NULL stands for the withdrawal of the key. */
    size_t claim_count;
    uint64_t claims[];
};

struct listing *listing_create(const Wire__Advert *advert, const struct ad *ad);
void listing_release(struct listing *listing);

/* A zeroed table is empty and ready for use. */
struct ad_table {
    struct table_entry {
        struct listing *listing;
        struct table_entry *next;
    } * *buckets;
    size_t bucket_count;
    size_t count;
};

/* Adds, replaces or withdraws, and takes a reference of its own. */
void ad_table_apply(struct ad_table *table, struct listing *listing);
/* NULL if there is none. Lent until the table changes. */
struct listing *ad_table_find(const struct ad_table *table, const char *key);
/* Empties the table and sets its size; 0 frees it. */
void ad_table_reset(struct ad_table *table, size_t bucket_count);

typedef ARRAY(struct listing *) listing_list;
/* Appends the listings in the order of a query. They are lent until the table changes. */
void ad_table_list(const struct ad_table *table, listing_list *out);
