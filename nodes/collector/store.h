/* One table of a collector, with a journal, so that a query costs only what has changed. */
#pragma once

#include "nodes/node/ad_table.h"
#include "nodes/node/adverts.h"
#include "proto/classad/evaluate.h"

struct store {
    struct ad_table table;
    listing_list journal;  /* The changes that led to `version`, oldest first. */
    uint64_t version;      /* Starts at a value that no other life of the collector has used. */
    bool journals_repeats; /* Even an ad that is the same as before. */
};

/* A NULL ad withdraws the advert's key. */
void store_put(struct store *store, const Wire__Advert *advert, const struct ad *ad, int64_t heard);
/* Withdraws each ad that has outlived its ClassAdLifetime, or else `usual_lifetime`. */
void store_expire(struct store *store, int64_t unix_time, int64_t usual_lifetime);

/* Appends to `adverts` what the asker needs. The caller points the answer at them. */
Wire__TableAnswer store_answer(const struct store *store, const Wire__TableQuery *query,
                               struct evaluator *evaluator, struct adverts *adverts);
void store_free(struct store *store);
