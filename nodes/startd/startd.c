/* Start-up, reconfig and the periodic update. */
#include "nodes/startd/startd.h"

#include "nodes/startd/state.h"

static void configure(struct startd *startd)
{
    const struct ad *settings = startd->node.settings;
    collectors_configure(&startd->collectors, &startd->node,
                         setting_text(settings, "COLLECTOR_HOST"), NULL);
    startd->update_interval_us =
        vtime_later(setting_duration(settings, "UPDATE_INTERVAL"), SECOND_US);
    startd->polling_interval_us =
        vtime_later(setting_duration(settings, "POLLING_INTERVAL"), SECOND_US);
    startd->alive_interval_us =
        vtime_later(setting_duration(settings, "ALIVE_INTERVAL"), SECOND_US);
    startd->claim_worklife = setting_integer(settings, "CLAIM_WORKLIFE");
    startd->offers_leftovers = setting_boolean(settings, "CLAIM_PARTITIONABLE_LEFTOVERS");
    startd->publishes_children = setting_boolean(settings, "ADVERTISE_PSLOT_ROLLUP_INFORMATION");
    startd->job_attributes.count = 0;
    word_list_split(&startd->job_attributes, setting_text(settings, "SYSTEM_STARTD_JOB_ATTRS"));
    word_list_split(&startd->job_attributes, setting_text(settings, "STARTD_JOB_ATTRS"));
}

/* An unclaimed machine notices its owner only this often. */
static void review_slot(struct startd *startd, struct slot *slot)
{
    slot_advertise_again(startd, slot);
    if (slot->claim.id) {
        slot_review(startd, slot);
    } else {
        slot_settle(startd, slot);
    }
}

static void on_periodic_update(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    slots_visit(startd, review_slot);
    node_set_timer(node, TIMER_PERIODIC_UPDATE, input->now_us + startd->update_interval_us);
}

static void on_boot(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    const Wire__Boot *boot = input->mail->body;
    startd->boot = mail_copy(input->mail);
    configure(startd);
    slot_plans plans = {0};
    if (inventory_take(node, boot->hardware, &startd->inventory) &&
        layout_plan(node, &startd->inventory, &plans)) {
        slots_create(startd, &plans);
    }
    ARRAY_FREE(plans);
    slots_visit(startd, review_slot);
    if (boot->hardware->asleep) {
        power_start_asleep(startd);
    }
    power_configure(startd);
    node_set_timer(node, TIMER_PERIODIC_UPDATE,
                   node->settled ? node_first_due(node, startd->update_interval_us)
                                 : input->now_us + startd->update_interval_us);
}

static bool has_layout(const struct startd *startd, const slot_plans *plans)
{
    bool same = plans->count == startd->slots.count;
    for (size_t i = 0; same && i < plans->count; i++) {
        const struct slot_plan *plan = &plans->items[i];
        const struct slot *slot = startd->slots.items[i];
        same = plan->partitionable == (slot->kind == SLOT_PARTITIONABLE) &&
               amounts_fit(startd->inventory.set, &plan->size, &slot->size) &&
               amounts_fit(startd->inventory.set, &slot->size, &plan->size);
    }
    return same;
}

static void warn_of_new_layout(struct startd *startd)
{
    struct node *node = &startd->node;
    struct inventory inventory = {0};
    slot_plans plans = {0};
    if (inventory_take(node, hardware_of(startd), &inventory) &&
        layout_plan(node, &inventory, &plans) &&
        (inventory.set != startd->inventory.set || !has_layout(startd, &plans))) {
        node_warn(node, NULL, "Put the slot settings in the host's own config.",
                  "%s keeps its slots after the reconfig: as in HTCondor, new ones need a restart",
                  node->host);
    }
    ARRAY_FREE(plans);
}

static void on_reconfig(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    warn_of_new_layout(startd);
    configure(startd);
    rules_configure(startd);
    power_configure(startd);
    slots_visit(startd, slot_changed);
    on_periodic_update(node, input);
}

static void release(struct node *node)
{
    struct startd *startd = (struct startd *)node;
    slots_free(startd);
    collectors_free(&startd->collectors);
    ARRAY_FREE(startd->job_attributes);
    ARRAY_FREE(startd->exits);
    drain_free(&startd->drain);
    mail_destroy(startd->boot);
}

const struct role startd_role = {
    .size = sizeof(struct startd),
    .mail =
        (const struct mail_handler[]){
            {&wire__activate__descriptor, on_activate},
            {&wire__request_claim__descriptor, on_request_claim},
            {&wire__release_claim__descriptor, on_release_claim},
            {&wire__leases_renewed__descriptor, on_leases_renewed},
            {&wire__stop_job__descriptor, on_stop_job},
            {&wire__reconnect__descriptor, on_reconnect},
            {&wire__drain__descriptor, on_drain},
            {&wire__cancel_drain__descriptor, on_cancel_drain},
            {&wire__wake__descriptor, on_wake},
            {&wire__standing_claim__descriptor, on_standing_claim_asked},
            {&wire__boot__descriptor, on_boot},
            {&wire__reconfig__descriptor, on_reconfig},
            {0},
        },
    .undelivered =
        (const struct mail_handler[]){{&wire__alive__descriptor, on_alive_undelivered}, {0}},
    .alarms = (input_handler *const[]){[TIMER_SEND_UPDATES] = on_send_updates,
                                       [TIMER_PERIODIC_UPDATE] = on_periodic_update,
                                       [TIMER_POLL] = on_poll,
                                       [TIMER_LEASES] = on_lease_timer,
                                       [TIMER_POWER] = on_power_timer,
                                       [ALARM_STARTER] = on_starter_alarm},
    .release = release,
};
