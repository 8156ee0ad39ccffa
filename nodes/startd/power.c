/* Sleeping and waking. A sleeping machine stays a node, which grants nothing and sends no ads. */
#include "nodes/startd/state.h"

/* From the wake-up call until the startd is at work again. */
#define WAKING_US (30 * SECOND_US)

/* The names of S1 to S5. */
static const char SLEEP_STATES[] = "1 S1 standby sleep 2 S2 3 S3 ram mem suspend "
                                   "4 S4 disk hibernate 5 S5 shutdown off";

static void plan_check(struct startd *startd, bool at_any_phase)
{
    struct node *node = &startd->node;
    vtime_us interval_us = setting_duration(node->settings, "HIBERNATE_CHECK_INTERVAL");
    if (interval_us > 0) {
        node_set_timer(node, TIMER_POWER,
                       at_any_phase ? node_first_due(node, interval_us)
                                    : node->now_us + interval_us);
    }
}

void power_configure(struct startd *startd)
{
    if (!startd->asleep) {
        plan_check(startd, startd->node.now_us < 0);
    }
}

/* Running jobs are no obstacle unless HIBERNATE says so. */
static bool every_slot_would_sleep(struct startd *startd)
{
    word_list states = {0};
    word_list_split(&states, SLEEP_STATES);
    bool would = true;
    ARRAY_EACH (slot, startd->every_slot) {
        would = would &&
                word_list_contains(
                    &states, value_to_string(policy_value(startd, *slot, POLICY_HIBERNATE), ""));
    }
    ARRAY_FREE(states);
    return would;
}

static void kill_claim(struct startd *startd, struct slot *slot)
{
    preemption_cancel(startd, slot);
    if (slot->claim.id) {
        claim_kill(startd, slot,
                   (struct ending){.outcome = WIRE__OUTCOME__EVICTED,
                                   .rule = WIRE__RULE__MACHINE_POLICY,
                                   .knob = "HIBERNATE"});
    }
}

static void set_power(struct startd *startd, bool asleep)
{
    startd->asleep = asleep;
    node_record(&startd->node,
                PLAIN_MAIL(&(Wire__PowerChanged){WIRE_TYPE(power_changed), .asleep = asleep}));
    ARRAY_EACH (slot, startd->slots) {
        slot_renew_claim_ids(startd, *slot);
        slot_changed(startd, *slot);
        slot_record(startd, *slot);
    }
}

/* Unless they are marked Offline already, it is up to the collector to make offline ads of these.
 */
static void send_last_ads(struct startd *startd, const struct collectors *collectors, bool marked)
{
    struct adverts adverts = {0};
    ARRAY_EACH (slot, startd->slots) {
        struct ad *ad = ad_copy(slot_ad(startd, *slot));
        if (marked) {
            ad_set(ad, NAME("Offline"), BOOLEAN_VALUE(true));
        }
        adverts_add(&adverts, (*slot)->name, ad, (*slot)->claim_ids.items,
                    marked ? 0 : (*slot)->claim_ids.count);
        ad_release(ad);
    }
    collectors_update(
        collectors, &startd->node,
        (Wire__Update){WIRE_TYPE(update), .kind = WIRE__AD_KIND__SLOT_ADS, .hibernates = true},
        &adverts);
    adverts_free(&adverts);
}

void power_start_asleep(struct startd *startd)
{
    set_power(startd, true);
    send_last_ads(startd, &startd->collectors, true);
}

/* Only one collector is told. */
static void fall_asleep(struct startd *startd)
{
    slots_visit(startd, kill_claim);
    set_power(startd, true);
    struct collectors first = startd->collectors;
    first.views.count = first.views.count ? 1 : 0;
    send_last_ads(startd, &first, false);
}

void on_power_timer(struct node *node, const struct node_input *input)
{
    (void)input;
    struct startd *startd = (struct startd *)node;
    if (startd->asleep) {
        set_power(startd, false);
    } else if (setting_duration(node->settings, "HIBERNATE_CHECK_INTERVAL") > 0 &&
               every_slot_would_sleep(startd)) {
        fall_asleep(startd);
        return;
    }
    plan_check(startd, false);
}

void on_wake(struct node *node, const struct node_input *input)
{
    struct startd *startd = (struct startd *)node;
    if (startd->asleep && hardware_of(startd)->wakes && !node_timer_is_set(node, TIMER_POWER)) {
        node_set_timer(node, TIMER_POWER, input->now_us + WAKING_US);
    }
}
