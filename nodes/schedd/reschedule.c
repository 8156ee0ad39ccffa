/* Asking negotiators for a cycle. The schedd first has to find them, through a collector. */
#include "nodes/schedd/state.h"

#include "nodes/knob/address.h"

static void send_to(struct schedd *schedd, const char *negotiator)
{
    node_post(&schedd->node,
              (struct route){.to = {negotiator, DAEMON_NEGOTIATOR}, .connection = CONNECTION_NEW},
              PLAIN_MAIL(&(Wire__Reschedule){WIRE_TYPE(reschedule)}));
}

void reschedule_send(struct schedd *schedd)
{
    for (uint32_t level = 0; level < schedd->pools.count && level <= schedd->highest_level_seen;
         level++) {
        struct pool *pool = &schedd->pools.items[level];
        if (pool->lookup == NEGOTIATOR_FOUND || (level == HOME_LEVEL && pool->negotiator)) {
            send_to(schedd, pool->negotiator);
        } else if (pool->lookup == NEGOTIATOR_UNKNOWN) {
            collectors_query(&pool->collectors, &schedd->node);
        }
    }
}

/* At home it is whichever the collector lists first, perhaps a dead one. */
static const char *negotiator_listed(const struct pool *pool)
{
    const struct collector_view *view = &pool->collectors.views.items[pool->collectors.asked];
    listing_list listings = {0};
    ad_table_list(&view->tables[WIRE__AD_KIND__NEGOTIATOR_ADS], &listings);
    const char *found = NULL;
    ARRAY_EACH (listing, listings) {
        if (!found &&
            (!pool->negotiator || address_names_host(pool->negotiator, (*listing)->key))) {
            found = (*listing)->key;
        }
    }
    ARRAY_FREE(listings);
    return found;
}

void on_negotiator_lookup(struct node *node, const struct node_input *input)
{
    struct schedd *schedd = (struct schedd *)node;
    ARRAY_EACH (pool, schedd->pools) {
        enum query_progress progress = collectors_receive(&pool->collectors, node, input);
        if (progress == QUERY_UNRELATED || progress == QUERY_GOES_ON) {
            continue;
        }
        const char *found = progress == QUERY_ANSWERED ? negotiator_listed(pool) : NULL;
        if (found) {
            send_to(schedd, found);
        }
        /* Abroad the result is kept until a reconfig, even a failure, so a failover is missed. */
        if (pool->tag[0]) {
            pool->lookup = found ? NEGOTIATOR_FOUND : NEGOTIATOR_MISSING;
        }
    }
}
