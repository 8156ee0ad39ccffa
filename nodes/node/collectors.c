#include "nodes/node/collectors.h"

#include "nodes/knob/address.h"
#include "proto/base/word_list.h"

void collectors_free(struct collectors *collectors)
{
    ARRAY_EACH (view, collectors->views) {
        for (size_t kind = 0; kind < AD_KIND_COUNT; kind++) {
            ad_table_reset(&view->tables[kind], 0);
        }
    }
    ARRAY_FREE(collectors->views);
    collectors->query_id = 0;
}

void collectors_configure(struct collectors *collectors, struct node *node, const char *addresses,
                          const char *first_choice)
{
    collectors_free(collectors);
    word_list listed = {0};
    word_list_split(&listed, addresses);
    for (int pass = 0; pass < 2; pass++) {
        ARRAY_EACH (address, listed) {
            bool chosen = first_choice && address_names_host(*address, address_host(first_choice));
            if (chosen == (pass == 0)) {
                ARRAY_PUSH(collectors->views, (struct collector_view){.address = *address});
            }
        }
    }
    ARRAY_FREE(listed);
    collectors->ask_in_order = setting_boolean(node->settings, "HAD_USE_PRIMARY");
}

void collectors_update(const struct collectors *collectors, struct node *node, Wire__Update update,
                       const struct adverts *adverts)
{
    if (!adverts->list.count) {
        return;
    }
    struct mail mail = adverts_as_update(adverts, &update);
    ARRAY_EACH (view, collectors->views) {
        node_post(node,
                  (struct route){.to = {view->address, DAEMON_COLLECTOR},
                                 .connection = CONNECTION_KEPT,
                                 .report_failure = update.flock_level > 0},
                  mail);
    }
}

static struct collector_view *choose_untried(struct collectors *collectors, struct node *node)
{
    size_t untried = 0;
    ARRAY_EACH (view, collectors->views) {
        untried += !view->tried;
    }
    size_t skip = collectors->ask_in_order ? 0 : random_below(&node->random, untried);
    ARRAY_EACH (view, collectors->views) {
        if (!view->tried && skip-- == 0) {
            return view;
        }
    }
    return NULL;
}

static bool ask_next(struct collectors *collectors, struct node *node)
{
    struct collector_view *view = choose_untried(collectors, node);
    if (!view) {
        collectors->query_id = 0;
        return false;
    }
    view->tried = true;
    collectors->asked = (size_t)(view - collectors->views.items);
    collectors->query_id = node_fresh_id(node);

    Wire__TableQuery tables[AD_KIND_COUNT];
    Wire__TableQuery *wanted[AD_KIND_COUNT];
    Wire__Query query = {WIRE_TYPE(query), .id = collectors->query_id, .tables = wanted};
    for (Wire__AdKind kind = 0; kind < AD_KIND_COUNT; kind++) {
        tables[kind] = (Wire__TableQuery){WIRE_TYPE(table_query), .kind = kind,
                                          .constraint = collectors->requests[kind].constraint,
                                          .known_version = view->versions[kind]};
        if (collectors->requests[kind].wanted) {
            wanted[query.n_tables++] = &tables[kind];
        }
    }
    node_post(node,
              (struct route){.to = {view->address, DAEMON_COLLECTOR},
                             .connection = CONNECTION_NEW,
                             .report_failure = true},
              PLAIN_MAIL(&query));
    return true;
}

bool collectors_query(struct collectors *collectors, struct node *node)
{
    ARRAY_EACH (view, collectors->views) {
        view->tried = false;
    }
    return ask_next(collectors, node);
}

static void take_answer(struct collector_view *view, const struct mail *mail)
{
    const Wire__Answer *answer = mail->body;
    const struct ad *const *next_ad = mail->ads;
    for (size_t i = 0; i < answer->n_tables; i++) {
        const Wire__TableAnswer *part = answer->tables[i];
        struct ad_table *table = &view->tables[part->kind];
        if (part->buckets) {
            ad_table_reset(table, part->buckets);
        }
        for (size_t j = 0; j < part->n_adverts; j++) {
            const Wire__Advert *advert = part->adverts[j];
            struct listing *listing = listing_create(advert, advert->withdrawn ? NULL : *next_ad++);
            ad_table_apply(table, listing);
            listing_release(listing);
        }
        view->versions[part->kind] = part->version;
    }
}

enum query_progress collectors_receive(struct collectors *collectors, struct node *node,
                                       const struct node_input *input)
{
    if (input->kind == INPUT_UNDELIVERED) {
        const Wire__Query *query = input->mail->body;
        if (query->id != collectors->query_id) {
            return QUERY_UNRELATED;
        }
        return ask_next(collectors, node) ? QUERY_GOES_ON : QUERY_FAILED;
    }
    const Wire__Answer *answer = input->mail->body;
    if (answer->id != collectors->query_id) {
        return QUERY_UNRELATED;
    }
    take_answer(&collectors->views.items[collectors->asked], input->mail);
    collectors->query_id = 0;
    return QUERY_ANSWERED;
}
