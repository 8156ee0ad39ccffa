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

static bool is_avoided(const struct collector_view *view, const struct node *node)
{
    return view->failure_us && node->now_us < view->avoided_until_us;
}

/* One that is being avoided is struck off unasked, unless it is the last. */
static struct collector_view *choose_untried(struct collectors *collectors, struct node *node)
{
    size_t untried = 0;
    ARRAY_EACH (view, collectors->views) {
        untried += !view->tried;
    }
    for (; untried; untried--) {
        size_t skip = collectors->ask_in_order ? 0 : random_below(&node->random, untried);
        struct collector_view *view = collectors->views.items;
        while (view->tried || skip-- > 0) {
            view++;
        }
        view->tried = true;
        if (untried == 1 || !is_avoided(view, node)) {
            return view;
        }
    }
    return NULL;
}

/* A daemon spends no more than a hundredth of its time on a collector that fails. */
static void avoid_asked(struct collectors *collectors, const struct node *node)
{
    struct collector_view *view = &collectors->views.items[collectors->asked];
    vtime_us took_us = node->now_us - collectors->asked_us;
    view->failure_us = view->failure_us ? (2 * took_us + 3 * view->failure_us) / 5 : took_us;
    view->avoided_until_us =
        collectors->asked_us +
        vtime_earlier(100 * view->failure_us,
                      setting_duration(node->settings, "DEAD_COLLECTOR_MAX_AVOIDANCE_TIME"));
}

static bool ask_next(struct collectors *collectors, struct node *node)
{
    struct collector_view *view = choose_untried(collectors, node);
    if (!view) {
        collectors->query_id = 0;
        return false;
    }
    collectors->asked_us = node_free_at(node);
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
    vtime_us timeout_us = vtime_later(setting_duration(node->settings, "QUERY_TIMEOUT"), SECOND_US);
    node_post(node,
              (struct route){.to = {view->address, DAEMON_COLLECTOR},
                             .connection = CONNECTION_NEW,
                             .report_failure = true,
                             .timeout_us = timeout_us},
              PLAIN_MAIL(&query));
    node_await_answer(node, PLAIN_MAIL(&query), collectors->asked_us + timeout_us);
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
    view->failure_us = 0;
    const struct ad *const *next_ad = mail->ads;
    for (size_t i = 0; i < answer->n_tables; i++) {
        const Wire__TableAnswer *part = answer->tables[i];
        struct ad_table *table = &view->tables[part->kind];
        if (part->buckets) {
            ad_table_reset(table, part->buckets);
        }
        for (size_t j = 0; j < part->n_adverts; j++) {
            ad_table_look_ahead(table, part->adverts, part->n_adverts, j);
            const Wire__Advert *advert = part->adverts[j];
            listing_release(ad_table_apply(table, advert, advert->withdrawn ? NULL : *next_ad++));
        }
        view->versions[part->kind] = part->version;
    }
}

enum query_progress collectors_receive(struct collectors *collectors, struct node *node,
                                       const struct node_input *input)
{
    if (input->kind != INPUT_MAIL) {
        const Wire__Query *query = input->mail->body;
        if (query->id != collectors->query_id) {
            return QUERY_UNRELATED;
        }
        avoid_asked(collectors, node);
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

const struct ad_table *collectors_answer(const struct collectors *collectors, Wire__AdKind kind)
{
    return &collectors->views.items[collectors->asked].tables[kind];
}
