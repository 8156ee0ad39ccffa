/* Gathers adverts, and the ads that go with them, for an Update or an Answer. */
#pragma once

#include "proto/wire/mail.h"

/* Starts zeroed. */
struct adverts {
    ARRAY(Wire__Advert *) list;
    ARRAY(const struct ad *) ads;
    struct arena arena;
};

/* A NULL ad withdraws the key. The key and the claims are lent, and the ad is retained. */
void adverts_add(struct adverts *adverts, const char *key, const struct ad *ad, uint64_t *claims,
                 size_t claim_count);
/* Fills in the update's adverts and returns it as mail, lent until the adverts are freed. */
struct mail adverts_as_update(const struct adverts *adverts, Wire__Update *update);
void adverts_free(struct adverts *adverts);
