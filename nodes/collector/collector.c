#include "nodes/collector/collector.h"

#include "nodes/collector/admission.h"
#include "nodes/collector/offline.h"
#include "nodes/collector/store.h"
#include "nodes/node/ad_facts.h"

enum {
    TIMER_SWEEP
};

struct collector {
    struct node node;
    struct store stores[AD_KIND_COUNT];
    const struct expression *requirements;
    vtime_us lifetime_us;
    bool logs_offline_ads;
};

static bool is_offline(const struct listing *listing)
{
    return listing && ad_flag(listing->ad, NAME("Offline"));
}

/* Whatever makes, changes or ends an offline ad also goes to the persistent log. */
static void put(struct collector *collector, Wire__AdKind kind, const Wire__Advert *advert,
                const struct ad *ad, int64_t heard)
{
    struct store *store = &collector->stores[kind];
    if (collector->logs_offline_ads && kind == WIRE__AD_KIND__SLOT_ADS &&
        (ad_flag(ad, NAME("Offline")) || is_offline(ad_table_find(&store->table, advert->key)))) {
        struct adverts entry = {0};
        adverts_add(&entry, advert->key, ad_flag(ad, NAME("Offline")) ? ad : NULL, advert->claims,
                    advert->n_claims);
        node_append_to_file(&collector->node, DISK_OFFLINE_ADS,
                            adverts_as_update(&entry, &(Wire__Update){WIRE_TYPE(update)}));
        adverts_free(&entry);
    }
    store_put(store, advert, ad, heard);
}

static void on_logged_ad(struct node *node, const struct node_input *input)
{
    const Wire__Update *entry = input->mail->body;
    store_put(&((struct collector *)node)->stores[entry->kind], entry->adverts[0],
              input->mail->ad_count ? input->mail->ads[0] : NULL, node_unix_time(node));
}

static void accept_ad(struct collector *collector, const Wire__Update *update,
                      const Wire__Advert *advert, const struct ad *ad)
{
    struct node *node = &collector->node;
    if (collector->requirements &&
        !value_is_true(evaluate(node->evaluator, collector->requirements, NULL, ad))) {
        return;
    }
    if (node->uses_lean_ads && update->kind == WIRE__AD_KIND__SLOT_ADS && !update->hibernates) {
        put(collector, update->kind, advert, ad, node_unix_time(node));
        return;
    }
    struct ad *stamped = ad_create_with_room(ad, 1);
    ad_set(stamped, NAME("LastHeardFrom"), INTEGER_VALUE(node_unix_time(node)));
    if (update->hibernates && (keeps_offline_ads(node) || ad_flag(ad, NAME("Offline")))) {
        mark_offline(node, stamped);
    }
    put(collector, update->kind, advert, stamped, node_unix_time(node));
    ad_release(stamped);
}

static void merge_ad(struct collector *collector, Wire__AdKind kind, const char *key,
                     const struct ad *additions)
{
    struct listing *listing = ad_table_find(&collector->stores[kind].table, key);
    if (!listing) {
        return;
    }
    struct ad *merged = ad_copy(listing->ad);
    attribute_list attributes = {0};
    ad_list_attributes(additions, &attributes);
    ARRAY_EACH (attribute, attributes) {
        ad_set_attribute(merged, (*attribute)->name, *attribute);
    }
    ARRAY_FREE(attributes);
    put(collector, kind,
        &(Wire__Advert){WIRE_TYPE(advert), .key = key, .claims = listing->claims,
                        .n_claims = listing->claim_count},
        merged, listing->heard);
    ad_release(merged);
}

static void deny(struct node *node, const struct node_input *input)
{
    const Wire__Update *update = input->mail->body;
    const char **keys = memory_allocate(update->n_adverts, sizeof *keys);
    for (size_t i = 0; i < update->n_adverts; i++) {
        keys[i] = update->adverts[i]->key;
    }
    Wire__UpdateDenied denial = {WIRE_TYPE(update_denied), .flock_level = update->flock_level,
                                 .n_keys = update->n_adverts, .keys = keys};
    node_reply(node, input, PLAIN_MAIL(&denial));
    free(keys);
}

static void on_update(struct node *node, const struct node_input *input)
{
    struct collector *collector = (struct collector *)node;
    const Wire__Update *update = input->mail->body;
    if (update->flock_level && !admits_flocking_from(node, input->peer.host)) {
        deny(node, input);
        return;
    }
    const struct ad *const *next_ad = input->mail->ads;
    for (size_t i = 0; i < update->n_adverts; i++) {
        ad_table_look_ahead(&collector->stores[update->kind].table, update->adverts,
                            update->n_adverts, i);
        if (update->adverts[i]->withdrawn) {
            put(collector, update->kind, update->adverts[i], NULL, node_unix_time(node));
        } else if (update->merges) {
            merge_ad(collector, update->kind, update->adverts[i]->key, *next_ad++);
        } else {
            accept_ad(collector, update, update->adverts[i], *next_ad++);
        }
    }
}

bool collector_only_files(const struct ad *settings, bool keeps_files, const struct mail *mail)
{
    return MAIL_IS(mail, update) && !((const Wire__Update *)mail->body)->flock_level &&
           !keeps_files && !*ad_text(settings, NAME("COLLECTOR_REQUIREMENTS"));
}

/* A query does not check age: a dead daemon's ad is served until a sweep removes it. */
static void on_query(struct node *node, const struct node_input *input)
{
    struct collector *collector = (struct collector *)node;
    const Wire__Query *query = input->mail->body;
    struct adverts adverts = {0};
    Wire__TableAnswer tables[AD_KIND_COUNT];
    Wire__TableAnswer *parts[AD_KIND_COUNT];
    for (size_t i = 0; i < query->n_tables; i++) {
        tables[i] = store_answer(&collector->stores[query->tables[i]->kind], query->tables[i],
                                 node->evaluator, &adverts);
        parts[i] = &tables[i];
    }
    size_t first_advert = 0;
    for (size_t i = 0; i < query->n_tables; i++) {
        tables[i].adverts = tables[i].n_adverts ? &adverts.list.items[first_advert] : NULL;
        first_advert += tables[i].n_adverts;
    }
    Wire__Answer answer = {WIRE_TYPE(answer), .id = query->id, .n_tables = query->n_tables,
                           .tables = parts};
    node_reply(node, input, (struct mail){&answer, adverts.ads.items, adverts.ads.count});
    adverts_free(&adverts);
}

static void on_sweep(struct node *node, const struct node_input *input)
{
    struct collector *collector = (struct collector *)node;
    for (size_t kind = 0; kind < AD_KIND_COUNT; kind++) {
        store_expire(&collector->stores[kind], node_unix_time(node),
                     collector->lifetime_us / SECOND_US);
    }
    node_set_timer(node, TIMER_SWEEP, input->now_us + collector->lifetime_us);
}

static void configure(struct collector *collector)
{
    const struct ad *settings = collector->node.settings;
    expression_release(collector->requirements);
    collector->requirements = setting_expression(settings, "COLLECTOR_REQUIREMENTS");
    collector->lifetime_us = vtime_later(setting_duration(settings, "CLASSAD_LIFETIME"), SECOND_US);
    collector->logs_offline_ads =
        collector->node.keeps_files && keeps_offline_ads(&collector->node);
}

static void on_boot(struct node *node, const struct node_input *input)
{
    struct collector *collector = (struct collector *)node;
    configure(collector);
    for (size_t kind = 0; kind < AD_KIND_COUNT; kind++) {
        ad_table_reset(&collector->stores[kind].table, FIRST_BUCKET_COUNT);
        collector->stores[kind].version = node_fresh_id(node);
        collector->stores[kind].journals_repeats =
            ((const Wire__Boot *)input->mail->body)->is_traced;
    }
    node_replay_file(node, input,
                     (const struct mail_handler[]){{&wire__update__descriptor, on_logged_ad}, {0}});
    node_set_timer(node, TIMER_SWEEP, node_first_due(node, collector->lifetime_us));
}

static void on_reconfig(struct node *node, const struct node_input *input)
{
    struct collector *collector = (struct collector *)node;
    configure(collector);
    node_set_timer(node, TIMER_SWEEP, input->now_us + collector->lifetime_us);
}

static void release(struct node *node)
{
    struct collector *collector = (struct collector *)node;
    for (size_t kind = 0; kind < AD_KIND_COUNT; kind++) {
        store_free(&collector->stores[kind]);
    }
    expression_release(collector->requirements);
}

const struct role collector_role = {
    .size = sizeof(struct collector),
    .mail =
        (const struct mail_handler[]){
            {&wire__update__descriptor, on_update},
            {&wire__query__descriptor, on_query},
            {&wire__boot__descriptor, on_boot},
            {&wire__reconfig__descriptor, on_reconfig},
            {0},
        },
    .alarms = (input_handler *const[]){[TIMER_SWEEP] = on_sweep},
    .release = release,
};
