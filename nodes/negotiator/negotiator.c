/* When cycles run, and the mail that moves one along. */
#include "nodes/negotiator/negotiator.h"

#include "nodes/negotiator/listing.h"
#include "nodes/negotiator/state.h"

static const char *constraint_in(const struct ad *settings, const char *knob)
{
    const char *text = setting_text(settings, knob);
    return text ? string_intern(text) : NULL;
}

static void configure(struct negotiator *negotiator)
{
    struct node *node = &negotiator->node;
    struct collectors *collectors = &negotiator->collectors;
    digests_free(negotiator);
    policy_read(&negotiator->policy, node->settings);
    significant_configure(&negotiator->significant, node->settings);
    accountant_configure(&negotiator->accountant, node);
    collectors_configure(collectors, node, setting_text(node->settings, "COLLECTOR_HOST"),
                         setting_text(node->settings, "COLLECTOR_HOST_FOR_NEGOTIATOR"));
    collectors->requests[WIRE__AD_KIND__SLOT_ADS] =
        (struct table_request){true, constraint_in(node->settings, "NEGOTIATOR_SLOT_CONSTRAINT")};
    collectors->requests[WIRE__AD_KIND__SUBMITTER_ADS] = (struct table_request){
        true, constraint_in(node->settings, "NEGOTIATOR_SUBMITTER_CONSTRAINT")};
}

static void update_priorities(struct negotiator *negotiator)
{
    accountant_update_priorities(&negotiator->accountant, node_unix_time(&negotiator->node));
    accountant_save(&negotiator->accountant, &negotiator->node);
}

static void reconfigure(struct negotiator *negotiator)
{
    negotiator->reconfig_pending = false;
    configure(negotiator);
    update_priorities(negotiator);
}

/* Schedds find the negotiator by this ad, to ask it for a cycle. */
static void advertise(struct negotiator *negotiator, bool running)
{
    struct node *node = &negotiator->node;
    struct ad *ad = ad_create(NULL);
    ad_set(ad, NAME("MyType"), STRING_VALUE("Negotiator"));
    ad_set(ad, NAME("Name"), STRING_VALUE(node->host));
    ad_set(ad, NAME("Machine"), STRING_VALUE(node->host));
    struct adverts adverts = {0};
    adverts_add(&adverts, node->host, running ? ad : NULL, NULL, 0);
    collectors_update(&negotiator->collectors, node,
                      (Wire__Update){WIRE_TYPE(update), .kind = WIRE__AD_KIND__NEGOTIATOR_ADS},
                      &adverts);
    adverts_free(&adverts);
    ad_release(ad);
}

static void on_advertise_timer(struct node *node, const struct node_input *input)
{
    struct negotiator *negotiator = (struct negotiator *)node;
    advertise(negotiator, true);
    node_set_timer(node, TIMER_ADVERTISE, input->now_us + negotiator->policy.update_interval_us);
}

static void ask_for_cycle(struct negotiator *negotiator)
{
    if (!negotiator->reschedule_pending) {
        negotiator->reschedule_pending = true;
        node_set_timer(&negotiator->node, TIMER_CYCLE, negotiator->node.now_us);
    }
}

static void record_missed_turns(struct negotiator *negotiator)
{
    ARRAY_EACH (submitter, negotiator->cycle.submitters) {
        if (submitter->has_idle_jobs && !submitter->had_turn) {
            node_record(
                &negotiator->node,
                PLAIN_MAIL(&(Wire__TurnMissed){
                    WIRE_TYPE(turn_missed), .cycle = negotiator->cycle_number,
                    .schedd = submitter->schedd, .submitter = submitter->customer->name,
                    .group = submitter->customer->group->name, .reason = submitter->why_no_turn}));
        }
    }
}

/* A cycle whose query failed does not count towards the delay before the next. */
static void end_cycle(struct negotiator *negotiator, bool completed)
{
    const struct policy *policy = &negotiator->policy;
    vtime_us end_us = node_free_at(&negotiator->node);
    vtime_us next_us = negotiator->cycle_start_us + policy->interval_us;
    record_missed_turns(negotiator);
    snapshot_free(&negotiator->cycle);
    negotiator->in_cycle = false;
    if (completed) {
        accountant_save(&negotiator->accountant, &negotiator->node);
        negotiator->last_start_us = negotiator->cycle_start_us;
        negotiator->last_end_us = end_us;
        next_us = vtime_later(next_us, end_us + policy->cycle_delay_us);
    }
    node_set_timer(&negotiator->node, TIMER_CYCLE, next_us);
    if (negotiator->reconfig_pending) {
        reconfigure(negotiator);
    }
    if (negotiator->reschedule_unread) {
        negotiator->reschedule_unread = false;
        ask_for_cycle(negotiator);
    }
}

static void on_cycle_timer(struct node *node, const struct node_input *input)
{
    struct negotiator *negotiator = (struct negotiator *)node;
    vtime_us earliest_us =
        vtime_later(negotiator->last_end_us + negotiator->policy.cycle_delay_us,
                    negotiator->last_start_us + negotiator->policy.shortest_interval_us);
    if (input->now_us < earliest_us) {
        node_set_timer(node, TIMER_CYCLE, earliest_us);
        return;
    }
    negotiator->in_cycle = true;
    negotiator->reschedule_pending = false;
    negotiator->cycle_start_us = input->now_us;
    if (!collectors_query(&negotiator->collectors, node)) {
        end_cycle(negotiator, false);
    }
}

static void on_reschedule(struct node *node, const struct node_input *input)
{
    (void)input;
    struct negotiator *negotiator = (struct negotiator *)node;
    if (negotiator->in_cycle) {
        negotiator->reschedule_unread = true;
    } else {
        ask_for_cycle(negotiator);
    }
}

static void on_collector_reply(struct node *node, const struct node_input *input)
{
    struct negotiator *negotiator = (struct negotiator *)node;
    struct collectors *collectors = &negotiator->collectors;
    enum query_progress progress = collectors_receive(collectors, node, input);
    if (progress == QUERY_FAILED) {
        end_cycle(negotiator, false);
    }
    if (progress != QUERY_ANSWERED) {
        return;
    }
    negotiator->cycle_number++;
    snapshot_take(negotiator, &collectors->views.items[collectors->asked]);
    if (!rounds_begin(negotiator)) {
        end_cycle(negotiator, true);
    }
}

static void on_schedd_reply(struct node *node, const struct node_input *input)
{
    struct negotiator *negotiator = (struct negotiator *)node;
    if (negotiator->cycle.pie.replies_awaited && !pie_receive(negotiator, input) &&
        !rounds_continue(negotiator)) {
        end_cycle(negotiator, true);
    }
}

static void on_accountant_file(struct node *node, const struct node_input *input)
{
    accountant_restore(&((struct negotiator *)node)->accountant, input->mail->body);
}

static void on_boot(struct node *node, const struct node_input *input)
{
    struct negotiator *negotiator = (struct negotiator *)node;
    const struct policy *policy = &negotiator->policy;
    configure(negotiator);
    node_replay_file(node, input,
                     (const struct mail_handler[]){
                         {&wire__accountant_file__descriptor, on_accountant_file}, {0}});
    update_priorities(negotiator);
    vtime_us period_us = vtime_later(
        policy->interval_us, vtime_later(policy->cycle_delay_us, policy->shortest_interval_us));
    vtime_us first_us = node_first_due(node, period_us);
    negotiator->last_start_us = node->settled ? first_us - period_us : -VTIME_NEVER;
    negotiator->last_end_us = negotiator->last_start_us;
    node_set_timer(node, TIMER_CYCLE, first_us);
    on_advertise_timer(node, input);
}

static void on_reconfig(struct node *node, const struct node_input *input)
{
    (void)input;
    struct negotiator *negotiator = (struct negotiator *)node;
    negotiator->reconfig_pending = true;
    if (!negotiator->in_cycle) {
        reconfigure(negotiator);
    }
}

static void on_stop(struct node *node, const struct node_input *input)
{
    (void)input;
    advertise((struct negotiator *)node, false);
}

static void release(struct node *node)
{
    struct negotiator *negotiator = (struct negotiator *)node;
    snapshot_free(&negotiator->cycle);
    digests_free(negotiator);
    policy_free(&negotiator->policy);
    collectors_free(&negotiator->collectors);
    accountant_free(&negotiator->accountant);
    significant_free(&negotiator->significant);
}

const struct role negotiator_role = {
    .size = sizeof(struct negotiator),
    .mail =
        (const struct mail_handler[]){
            {&wire__answer__descriptor, on_collector_reply},
            {&wire__requests__descriptor, on_schedd_reply},
            {&wire__reschedule__descriptor, on_reschedule},
            {&wire__query__descriptor, on_priority_query},
            {&wire__boot__descriptor, on_boot},
            {&wire__reconfig__descriptor, on_reconfig},
            {&wire__stop__descriptor, on_stop},
            {0},
        },
    .undelivered =
        (const struct mail_handler[]){
            {&wire__query__descriptor, on_collector_reply},
            {&wire__negotiate__descriptor, on_schedd_reply},
            {0},
        },
    .alarms =
        (input_handler *const[]){
            [TIMER_CYCLE] = on_cycle_timer,
            [TIMER_ADVERTISE] = on_advertise_timer,
            [TIMER_GIVE_UP_ON_SCHEDDS] = on_schedd_reply,
        },
    .release = release,
};
