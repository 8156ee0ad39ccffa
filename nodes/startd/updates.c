/* Telling the collectors. A change arms one timer for the whole startd, and each changed slot is
 * sent as it is when that fires, so a collector never sees a state that lasts under a second. */
#include "nodes/startd/state.h"

#define UPDATE_DELAY_US SECOND_US

void slot_changed(struct startd *startd, struct slot *slot)
{
    slot_forget_status(slot);
    slot_advertise_again(startd, slot);
}

void slot_advertise_again(struct startd *startd, struct slot *slot)
{
    slot_forget_ad(slot);
    slot->needs_update = true;
    startd->estimate.time = 0;
    if (is_draining(startd)) {
        drain_count(startd);
    }
    if (!node_timer_is_set(&startd->node, TIMER_SEND_UPDATES)) {
        node_set_timer(&startd->node, TIMER_SEND_UPDATES, startd->node.now_us + UPDATE_DELAY_US);
    }
}

static void send(struct startd *startd, struct adverts *adverts)
{
    collectors_update(&startd->collectors, &startd->node,
                      (Wire__Update){WIRE_TYPE(update), .kind = WIRE__AD_KIND__SLOT_ADS}, adverts);
    adverts_free(adverts);
}

void slot_withdraw(struct startd *startd, const struct slot *slot)
{
    struct adverts adverts = {0};
    adverts_add(&adverts, slot->name, NULL, NULL, 0);
    send(startd, &adverts);
}

static void add_if_changed(struct startd *startd, struct slot *slot, struct adverts *adverts)
{
    if (slot->needs_update) {
        slot->needs_update = false;
        adverts_add(adverts, slot->name, slot_ad(startd, slot), slot->claim_ids.items,
                    slot->claim_ids.count);
    }
}

void on_send_updates(struct node *node, const struct node_input *input)
{
    (void)input;
    struct startd *startd = (struct startd *)node;
    if (startd->asleep) {
        return;
    }
    ARRAY_EACH (slot, startd->every_slot) {
        if ((*slot)->needs_update) {
            PREFETCH((*slot)->name);
            PREFETCH((*slot)->claim_ids.items);
            PREFETCH((*slot)->status);
        }
    }
    struct adverts adverts = {0};
    ARRAY_EACH (slot, startd->slots) {
        add_if_changed(startd, *slot, &adverts);
        ARRAY_EACH (child, (*slot)->children) {
            add_if_changed(startd, *child, &adverts);
        }
    }
    send(startd, &adverts);
}
