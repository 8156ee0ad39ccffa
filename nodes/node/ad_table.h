/* A collector's table of ads, and a daemon's copy of one. It is laid out as HTCondor's hash table
 * is, because a query returns ads in that order and the order breaks ties between slots. */
#pragma once

#include "proto/wire/mail.h"

#define AD_KIND_COUNT (WIRE__AD_KIND__NEGOTIATOR_ADS + 1)

enum {
    FIRST_BUCKET_COUNT = 7
};

/* Shared between a table and its journal. Only `heard` changes once it is made. */
struct listing {
    size_t references;
    const char *key;     /* Interned. */
    const struct ad *ad; /* NULL stands for the withdrawal of the key. */
    int64_t heard;       /* A collector's stand-in for LastHeardFrom, which a lean ad lacks. */
    size_t claim_count;
    uint64_t claims[];
};

void listing_release(struct listing *listing);

/* A key keeps its row for as long as it is in the table. A link is a row's index plus 1, or 0. */
struct table_row {
    struct listing *listing; /* NULL in a free row. */
    const char *key;
    uint64_t hash;
    uint64_t serial; /* Tells this listing from every other, in any table. Never 0. */
    uint32_t next;   /* In its bucket, or among the free rows. */
};

/* A zeroed table is empty and ready for use. */
struct ad_table {
    uint32_t *buckets;
    size_t bucket_count;
    ARRAY(struct table_row) rows;
    uint32_t first_free;
    size_t count;
};

/* Adds or replaces the ad of the advert's key or, with NULL, withdraws it. Returns the change as a
 * listing, for the caller to release: the one that was there, if that has the same ad and claims.
 */
struct listing *ad_table_apply(struct ad_table *table, const Wire__Advert *advert,
                               const struct ad *ad);
/* Call it before applying each of many adverts, with its index. It changes nothing but speed. */
void ad_table_look_ahead(const struct ad_table *table, Wire__Advert *const *adverts, size_t count,
                         size_t index);
/* NULL if there is none. Lent until the table changes. */
struct listing *ad_table_find(const struct ad_table *table, const char *key);
/* Empties the table and sets its size; 0 frees it. */
void ad_table_reset(struct ad_table *table, size_t bucket_count);

/* The index of each row in use, in the order of a query. The caller frees it. */
uint32_t *ad_table_order(const struct ad_table *table);

typedef ARRAY(struct listing *) listing_list;
/* Appends the listings in the order of a query. They are lent until the table changes. */
void ad_table_list(const struct ad_table *table, listing_list *out);
