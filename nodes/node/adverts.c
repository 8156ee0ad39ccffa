#include "nodes/node/adverts.h"

void adverts_add(struct adverts *adverts, const char *key, const struct ad *ad, uint64_t *claims,
                 size_t claim_count)
{
    Wire__Advert *advert = arena_allocate(&adverts->arena, 1, sizeof *advert);
    *advert = (Wire__Advert){WIRE_TYPE(advert), .key = key, .withdrawn = !ad};
    advert->claims = claims;
    advert->n_claims = claim_count;
    ARRAY_PUSH(adverts->list, advert);
    if (ad) {
        ARRAY_PUSH(adverts->ads, ad_retain(ad));
    }
}

struct mail adverts_as_update(const struct adverts *adverts, Wire__Update *update)
{
    update->adverts = adverts->list.items;
    update->n_adverts = adverts->list.count;
    return (struct mail){update, adverts->ads.items, adverts->ads.count};
}

void adverts_free(struct adverts *adverts)
{
    ARRAY_EACH (ad, adverts->ads) {
        ad_release(*ad);
    }
    ARRAY_FREE(adverts->ads);
    ARRAY_FREE(adverts->list);
    arena_free(&adverts->arena);
}
