/* The part of a slot's ad that changes as it works. Most ads differ from the last only in their
 * clocks, so those have a thin layer of their own. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"
#include "proto/base/shortcuts.h"
#include "proto/classad/roll_up.h"

enum {
    MOST_GPUS_LISTED = 1024,
    /* The usual sizes of the layers. */
    STATUS_ATTRIBUTES = 32,
    CLOCK_ATTRIBUTES = 8,
    SECONDS_PER_DAY = 24 * 60 * 60,
    THURSDAY = 4, /* The first day of Unix time. */
};

static const char *const KIND_NAMES[] = {"Static", "Partitionable", "Dynamic"};
static const char *const STATE_NAMES[] = {"Owner", "Unclaimed", "Claimed", "Preempting", "Drained"};
static const char *const ACTIVITY_NAMES[] = {"Idle",      "Busy",     "Retiring",
                                             "Suspended", "Vacating", "Killing"};

/* These stay as they are in a collector's copy, which a negotiator may read minutes later. */
static void publish_clock(struct ad *ad, int64_t unix_time)
{
    int64_t since_a_sunday = unix_time + (int64_t)THURSDAY * SECONDS_PER_DAY;
    ad_set(ad, NAME("MyCurrentTime"), INTEGER_VALUE(unix_time));
    ad_set(ad, NAME("ClockDay"), INTEGER_VALUE(since_a_sunday / SECONDS_PER_DAY % 7));
    ad_set(ad, NAME("ClockMin"), INTEGER_VALUE(since_a_sunday % SECONDS_PER_DAY / 60));
}

static void publish_state(struct ad *ad, const struct slot *slot)
{
    double load =
        has_job(slot) && slot->activity != ACTIVITY_SUSPENDED ? slot->size.of[RESOURCE_CPUS] : 0;
    ad_set_lasting(ad, NAME("State"), STATE_NAMES[slot->state]);
    ad_set_lasting(ad, NAME("Activity"), ACTIVITY_NAMES[slot->activity]);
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

/* PartitionableSlot and DynamicSlot are undefined, not false, where they do not apply. */
static void publish_kind(struct ad *ad, const struct slot *slot)
{
    ad_set_lasting(ad, NAME("SlotType"), KIND_NAMES[slot->kind]);
    if (slot->kind == SLOT_DYNAMIC) {
        ad_set(ad, NAME("DynamicSlot"), BOOLEAN_VALUE(true));
        ad_set(ad, NAME("DSlotId"), INTEGER_VALUE(slot->dynamic_id));
    }
    if (slot->kind == SLOT_PARTITIONABLE) {
        ad_set(ad, NAME("PartitionableSlot"), BOOLEAN_VALUE(true));
        ad_set(ad, NAME("NumDynamicSlots"), INTEGER_VALUE((int64_t)slot->children.count));
    }
}

static const struct ad *status_of(const struct startd *startd, struct slot *slot)
{
    if (slot->status) {
        return slot->status;
    }
    struct ad *ad = ad_create_with_room(rules_of(slot)->base_ad, STATUS_ATTRIBUTES);
    ad_set_lasting(ad, NAME("Name"), slot->name);
    publish_kind(ad, slot);
    publish_size(ad, startd->inventory.set, slot);
    publish_state(ad, slot);
    publish_claims(ad, startd, slot);
    publish_drain(ad, startd);
    if (slot->state == STATE_PREEMPTING) {
        ad_set(ad, NAME("Requirements"), BOOLEAN_VALUE(false));
    }
    slot->status = ad;
    return ad;
}

static const struct ad *roll_up_of(const struct startd *startd, struct slot *slot)
{
    if (slot->roll_up) {
        return slot->roll_up;
    }
    const struct roll_up_column usual[] = {
        {NAME("ChildName"), NAME("Name")},
        {NAME("ChildDSlotId"), NAME("DSlotId")},
        {NAME("ChildState"), NAME("State")},
        {NAME("ChildActivity"), NAME("Activity")},
        {NAME("ChildEnteredCurrentState"), NAME("EnteredCurrentState")},
        {NAME("ChildCurrentRank"), NAME("CurrentRank")},
        {NAME("ChildRemoteUser"), NAME("RemoteUser")},
        {NAME("ChildRemoteOwner"), NAME("RemoteOwner")},
        {NAME("ChildAccountingGroup"), NAME("AccountingGroup")},
        {NAME("ChildRetirementTimeRemaining"), NAME("RetirementTimeRemaining")},
    };
    struct roll_up_column columns[COUNT_OF(usual) + MOST_RESOURCES];
    memcpy(columns, usual, sizeof usual);
    const struct resource_set *set = startd->inventory.set;
    for (size_t i = 0; i < set->count; i++) {
        columns[COUNT_OF(usual) + i] =
            (struct roll_up_column){set->items[i].children, set->items[i].name};
    }
    const struct ad **members = memory_resize(NULL, slot->children.count, sizeof *members);
    for (size_t i = 0; i < slot->children.count; i++) {
        members[i] = status_of(startd, slot->children.items[i]);
    }
    slot->roll_up = roll_up_create(
        status_of(startd, slot),
        (struct roll_up){columns, COUNT_OF(usual) + set->count, members, slot->children.count});
    free(members);
    return slot->roll_up;
}

/* The roll-up knows no clock, so its list holds only while no job has any time to retire. */
static void publish_child_retirement(struct ad *ad, struct startd *startd, const struct slot *slot)
{
    bool any_retires = !takes_shortcuts;
    ARRAY_EACH (child, slot->children) {
        if (!(*child)->ad) {
            slot_ad(startd, *child); /* That evaluates its retirement time. */
        }
        any_retires |= (*child)->claim.starter.retirement_seconds > 0;
    }
    if (!any_retires) {
        return;
    }
    struct value *items = memory_allocate(slot->children.count, sizeof *items);
    for (size_t i = 0; i < slot->children.count; i++) {
        items[i] = INTEGER_VALUE(retirement_left(startd, slot->children.items[i]));
    }
    ad_set_list(ad, NAME("ChildRetirementTimeRemaining"), items, slot->children.count);
    free(items);
}

static void forget(const struct ad **layer)
{
    ad_release(*layer);
    *layer = NULL;
}

void slot_forget_ad(struct slot *slot)
{
    forget(&slot->ad);
    if (slot->parent) {
        forget(&slot->parent->ad);
    }
}

void slot_forget_status(struct slot *slot)
{
    slot_forget_ad(slot);
    forget(&slot->status);
    forget(slot->parent ? &slot->parent->roll_up : &slot->roll_up);
}

/* Any job outranks a claim whose rank is below 0, and PREEMPTION_RANK then reads its clock. */
static bool is_lean(const struct slot *slot)
{
    return rules_of(slot)->has_lean_ads && !(slot->claim.rank < 0);
}

const struct ad *slot_ad(struct startd *startd, struct slot *slot)
{
    if (is_lean(slot)) {
        return status_of(startd, slot);
    }
    int64_t now = node_unix_time(&startd->node);
    if (slot->ad && slot->ad_time == now) {
        return slot->ad;
    }
    if (!takes_shortcuts) {
        forget(&slot->status);
        forget(&slot->roll_up);
    }
    bool rolls_up = slot->kind == SLOT_PARTITIONABLE && startd->publishes_children;
    struct ad *ad = ad_create_with_room(
        rolls_up ? roll_up_of(startd, slot) : status_of(startd, slot), CLOCK_ATTRIBUTES);
    ad_set(ad, NAME("TotalSlots"), INTEGER_VALUE((int64_t)startd->every_slot.count));
    publish_clock(ad, now);
    if (rolls_up) {
        publish_child_retirement(ad, startd, slot);
    }
    if (has_job(slot)) {
        publish_job_times(ad, startd, slot);
    }
    if (slot->kind != SLOT_DYNAMIC) {
        publish_drain_costs(ad, startd);
    }
    ad_release(slot->ad);
    slot->ad = ad;
    slot->ad_time = now;
    return ad;
}
