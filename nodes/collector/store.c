#include "nodes/collector/store.h"

#include "nodes/node/ad_facts.h"

enum {
    SHORTEST_JOURNAL = 64
};

static void forget_oldest(struct store *store, size_t count)
{
    for (size_t i = 0; i < store->journal.count; i++) {
        if (i < count) {
            listing_release(store->journal.items[i]);
        } else {
            store->journal.items[i - count] = store->journal.items[i];
        }
    }
    store->journal.count -= count;
}

void store_put(struct store *store, const Wire__Advert *advert, const struct ad *ad, int64_t heard)
{
    struct listing *listing = ad_table_apply(&store->table, advert, ad);
    bool is_news = !listing->heard;
    listing->heard = heard;
    if (!is_news && !store->journals_repeats) {
        listing_release(listing);
        return;
    }
    ARRAY_PUSH(store->journal, listing);
    store->version++;
    /* Whoever is further behind than the table is long does better with the whole table. */
    if (store->journal.count > 2 * (store->table.count + SHORTEST_JOURNAL)) {
        forget_oldest(store, store->journal.count / 2);
    }
}

void store_expire(struct store *store, int64_t unix_time, int64_t usual_lifetime)
{
    listing_list listings = {0};
    ad_table_list(&store->table, &listings);
    ARRAY_EACH (listing, listings) {
        const struct ad *ad = (*listing)->ad;
        int64_t lifetime =
            value_to_integer(ad_plain_value(ad, NAME("ClassAdLifetime")), usual_lifetime);
        int64_t heard =
            value_to_integer(ad_plain_value(ad, NAME("LastHeardFrom")), (*listing)->heard);
        if (unix_time - heard > lifetime) {
            store_put(store, &(Wire__Advert){WIRE_TYPE(advert), .key = (*listing)->key}, NULL,
                      unix_time);
        }
    }
    ARRAY_FREE(listings);
}

static void add_listing(struct adverts *adverts, struct listing *listing)
{
    adverts_add(adverts, listing->key, listing->ad, listing->claims, listing->claim_count);
}

/* Last first: a new key goes to the front of its chain, so the asker's copy ends in our order. */
static void add_whole_table(const struct store *store, const char *constraint_text,
                            struct evaluator *evaluator, struct adverts *adverts)
{
    const struct expression *constraint =
        constraint_text[0] ? expression_parse_trusted(constraint_text) : NULL;
    listing_list listings = {0};
    ad_table_list(&store->table, &listings);
    for (size_t i = listings.count; i-- > 0;) {
        struct listing *listing = listings.items[i];
        if (!constraint || value_is_true(evaluate(evaluator, constraint, listing->ad, NULL))) {
            add_listing(adverts, listing);
        }
    }
    ARRAY_FREE(listings);
    expression_release(constraint);
}

Wire__TableAnswer store_answer(const struct store *store, const Wire__TableQuery *query,
                               struct evaluator *evaluator, struct adverts *adverts)
{
    Wire__TableAnswer answer = {WIRE_TYPE(table_answer), .kind = query->kind};
    size_t adverts_before = adverts->list.count;
    uint64_t behind = store->version - query->known_version;
    bool constrained = query->constraint[0] != '\0';
    if (constrained || !query->known_version || behind > store->journal.count) {
        answer.buckets = (uint32_t)store->table.bucket_count;
        add_whole_table(store, query->constraint, evaluator, adverts);
    } else {
        for (size_t i = store->journal.count - behind; i < store->journal.count; i++) {
            add_listing(adverts, store->journal.items[i]);
        }
    }
    /* A filtered copy cannot be brought up to date from the journal. */
    answer.version = constrained ? 0 : store->version;
    answer.n_adverts = adverts->list.count - adverts_before;
    return answer;
}

void store_free(struct store *store)
{
    forget_oldest(store, store->journal.count);
    ARRAY_FREE(store->journal);
    ad_table_reset(&store->table, 0);
}
