/* The part of a slot's ad that changes as it works. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

#include <time.h>

enum {
    MOST_GPUS_LISTED = 1024
};

static const char *const KIND_NAMES[] = {"Static", "Partitionable", "Dynamic"};
static const char *const STATE_NAMES[] = {"Owner", "Unclaimed", "Claimed", "Preempting", "Drained"};
static const char *const ACTIVITY_NAMES[] = {"Idle",      "Busy",     "Retiring",
                                             "Suspended", "Vacating", "Killing"};

/* These stay as they are in a collector's copy, which a negotiator may read minutes later. */
static void publish_clock(struct ad *ad, int64_t unix_time)
{
    time_t time = unix_time;
    struct tm calendar = {0};
    gmtime_r(&time, &calendar);
    ad_set(ad, NAME("MyCurrentTime"), INTEGER_VALUE(unix_time));
    ad_set(ad, NAME("ClockDay"), INTEGER_VALUE(calendar.tm_wday));
    ad_set(ad, NAME("ClockMin"), INTEGER_VALUE((int64_t)calendar.tm_hour * 60 + calendar.tm_min));
}

static void publish_state(struct ad *ad, const struct slot *slot)
{
    double load =
        has_job(slot) && slot->activity != ACTIVITY_SUSPENDED ? slot->size.of[RESOURCE_CPUS] : 0;
    ad_set(ad, NAME("State"), STRING_VALUE(STATE_NAMES[slot->state]));
    ad_set(ad, NAME("Activity"), STRING_VALUE(ACTIVITY_NAMES[slot->activity]));
    ad_set(ad, NAME("EnteredCurrentState"), INTEGER_VALUE(slot->entered_state));
    ad_set(ad, NAME("EnteredCurrentActivity"), INTEGER_VALUE(slot->entered_activity));
    ad_set(ad, NAME("CurrentRank"), REAL_VALUE(slot->claim.rank));
    ad_set(ad, NAME("LoadAvg"), REAL_VALUE(load));
    ad_set(ad, NAME("CondorLoadAvg"), REAL_VALUE(load));
}

static void publish_available_gpus(struct ad *ad)
{
    int64_t count = ad_integer(ad, NAME("GPUs"));
    struct text list = {0};
    text_append(&list, "{");
    for (int64_t i = 0; i < count && i < MOST_GPUS_LISTED; i++) {
        text_append(&list, i ? ",GPUs_Device" : "GPUs_Device");
    }
    text_append(&list, "}");
    const struct expression *expression = expression_parse_trusted(list.bytes);
    ad_set_expression(ad, NAME("AvailableGPUs"), expression);
    expression_release(expression);
    text_free(&list);
}

static void publish_size(struct ad *ad, const struct resource_set *set, const struct slot *slot)
{
    amounts_publish(set, &slot->free, ad);
    for (size_t i = 0; i < set->count; i++) {
        ad_set(ad, set->items[i].slot_total, amount_value(slot->size.of[i]));
    }
    if (ad_find(ad, NAME("GPUs_Device"))) {
        publish_available_gpus(ad);
    }
}

static void publish_child_list(struct ad *ad, const struct slot *slot, const struct name *list,
                               const struct name *attribute, struct value *scratch)
{
    for (size_t i = 0; i < slot->children.count; i++) {
        scratch[i] = ad_plain_value(slot->children.items[i]->ad, attribute);
    }
    ad_set_list(ad, list, scratch, slot->children.count);
}

static void publish_children(struct ad *ad, struct startd *startd, const struct slot *slot)
{
    const struct name *const lists[][2] = {
        {NAME("ChildName"), NAME("Name")},
        {NAME("ChildDSlotId"), NAME("DSlotId")},
        {NAME("ChildState"), NAME("State")},
        {NAME("ChildActivity"), NAME("Activity")},
        {NAME("ChildEnteredCurrentState"), NAME("EnteredCurrentState")},
        {NAME("ChildCurrentRank"), NAME("CurrentRank")},
        {NAME("ChildRemoteUser"), NAME("RemoteUser")},
        {NAME("ChildRemoteOwner"), NAME("RemoteOwner")},
        {NAME("ChildAccountingGroup"), NAME("AccountingGroup")},
    };
    ARRAY_EACH (child, slot->children) {
        if (!(*child)->ad) {
            slot_ad(startd, *child);
        }
    }
    struct value *scratch = memory_allocate(slot->children.count, sizeof *scratch);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        publish_child_list(ad, slot, lists[i][0], lists[i][1], scratch);
    }
    for (size_t i = 0; i < slot->children.count; i++) {
        scratch[i] = INTEGER_VALUE(retirement_left(startd, slot->children.items[i]));
    }
    ad_set_list(ad, NAME("ChildRetirementTimeRemaining"), scratch, slot->children.count);
    const struct resource_set *set = startd->inventory.set;
    for (size_t i = 0; i < set->count; i++) {
        publish_child_list(ad, slot, set->items[i].children, set->items[i].name, scratch);
    }
    free(scratch);
}

/* PartitionableSlot and DynamicSlot are undefined, not false, where they do not apply. */
static void publish_kind(struct ad *ad, struct startd *startd, const struct slot *slot)
{
    ad_set(ad, NAME("SlotType"), STRING_VALUE(KIND_NAMES[slot->kind]));
    if (slot->kind == SLOT_DYNAMIC) {
        ad_set(ad, NAME("DynamicSlot"), BOOLEAN_VALUE(true));
        ad_set(ad, NAME("DSlotId"), INTEGER_VALUE(slot->dynamic_id));
    }
    if (slot->kind == SLOT_PARTITIONABLE) {
        ad_set(ad, NAME("PartitionableSlot"), BOOLEAN_VALUE(true));
        ad_set(ad, NAME("NumDynamicSlots"), INTEGER_VALUE((int64_t)slot->children.count));
        if (startd->publishes_children) {
            publish_children(ad, startd, slot);
        }
    }
}

const struct ad *slot_ad(struct startd *startd, struct slot *slot)
{
    int64_t now = node_unix_time(&startd->node);
    if (slot->ad && slot->ad_time == now) {
        return slot->ad;
    }
    struct ad *ad = ad_create(rules_of(slot)->base_ad);
    ad_set(ad, NAME("Name"), STRING_VALUE(slot->name));
    ad_set(ad, NAME("TotalSlots"), INTEGER_VALUE((int64_t)startd->every_slot.count));
    publish_kind(ad, startd, slot);
    publish_size(ad, startd->inventory.set, slot);
    publish_state(ad, slot);
    publish_clock(ad, now);
    publish_claims(ad, startd, slot);
    publish_drain(ad, startd, slot);
    if (slot->state == STATE_PREEMPTING) {
        ad_set(ad, NAME("Requirements"), BOOLEAN_VALUE(false));
    }
    ad_release(slot->ad);
    slot->ad = ad;
    slot->ad_time = now;
    return ad;
}
