/* Rooster remembers nothing and never learns whether a machine woke: one that cannot is tried again
 * at every poll, and counts against the limit each time. */
#include "nodes/rooster/rooster.h"

#include "nodes/node/collectors.h"
#include "nodes/node/machines.h"

enum {
    TIMER_POLL
};

struct rooster {
    struct node node;
    struct collectors collectors;
    vtime_us interval_us;
};

static void wake_machines(struct rooster *rooster, const struct ad_table *slots)
{
    struct node *node = &rooster->node;
    const struct expression *rank = setting_expression(node->settings, "ROOSTER_UNHIBERNATE_RANK");
    const struct expression *wanted = setting_expression(node->settings, "ROOSTER_UNHIBERNATE");
    picked_machines machines = machines_pick(slots, wanted, rank, node->evaluator);
    size_t limit = (size_t)setting_integer(node->settings, "ROOSTER_MAX_UNHIBERNATE");
    size_t woken = limit && limit < machines.count ? limit : machines.count;

    const char **hosts = memory_allocate(machines.count + 1, sizeof *hosts);
    for (size_t i = 0; i < machines.count; i++) {
        hosts[i] = machines.items[i].host;
        if (i < woken) {
            node_post(node,
                      (struct route){.to = {hosts[i], DAEMON_STARTD}, .connection = CONNECTION_NEW},
                      PLAIN_MAIL(&(Wire__Wake){WIRE_TYPE(wake)}));
        }
    }
    node_record(node, PLAIN_MAIL(&(Wire__RoosterPolled){
                          WIRE_TYPE(rooster_polled), .n_tried = woken, .tried = hosts,
                          .n_over_limit = machines.count - woken, .over_limit = hosts + woken}));
    free(hosts);
    ARRAY_FREE(machines);
    expression_release(wanted);
    expression_release(rank);
}

static void on_query_news(struct node *node, const struct node_input *input)
{
    struct rooster *rooster = (struct rooster *)node;
    enum query_progress progress = collectors_receive(&rooster->collectors, node, input);
    if (progress == QUERY_ANSWERED) {
        wake_machines(rooster, collectors_answer(&rooster->collectors, WIRE__AD_KIND__SLOT_ADS));
    } else if (progress == QUERY_FAILED) {
        node_record(node, PLAIN_MAIL(&(Wire__RoosterPolled){WIRE_TYPE(rooster_polled),
                                                            .query_failed = true}));
    }
}

static void on_poll(struct node *node, const struct node_input *input)
{
    struct rooster *rooster = (struct rooster *)node;
    if (!rooster->interval_us) {
        return;
    }
    node_set_timer(node, TIMER_POLL, input->now_us + rooster->interval_us);
    if (!rooster->collectors.query_id) {
        collectors_query(&rooster->collectors, node);
    }
}

static void configure(struct node *node, const struct node_input *input)
{
    struct rooster *rooster = (struct rooster *)node;
    collectors_configure(&rooster->collectors, node, setting_text(node->settings, "COLLECTOR_HOST"),
                         NULL);
    const char *constraint = setting_text(node->settings, "ROOSTER_UNHIBERNATE");
    rooster->collectors.requests[WIRE__AD_KIND__SLOT_ADS] =
        (struct table_request){true, string_intern(constraint ? constraint : "false")};

    vtime_us interval_us = setting_duration(node->settings, "ROOSTER_INTERVAL");
    if (interval_us && interval_us != rooster->interval_us) {
        bool settled = node->settled && MAIL_IS(input->mail, boot);
        node_set_timer(node, TIMER_POLL,
                       settled ? node_first_due(node, interval_us) : input->now_us + interval_us);
    }
    rooster->interval_us = interval_us;
}

static void release(struct node *node)
{
    collectors_free(&((struct rooster *)node)->collectors);
}

const struct role rooster_role = {
    .size = sizeof(struct rooster),
    .mail =
        (const struct mail_handler[]){
            {&wire__answer__descriptor, on_query_news},
            {&wire__boot__descriptor, configure},
            {&wire__reconfig__descriptor, configure},
            {0},
        },
    .undelivered = (const struct mail_handler[]){{&wire__query__descriptor, on_query_news}, {0}},
    .alarms = (input_handler *const[]){[TIMER_POLL] = on_poll},
    .release = release,
};
