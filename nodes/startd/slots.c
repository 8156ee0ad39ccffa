/* The life of a slot. */
#include "nodes/startd/state.h"

#include <math.h>

enum {
    MOST_CLAIM_IDS = 10000
};

const struct slot_rules *rules_of(const struct slot *slot)
{
    return slot->parent ? &slot->parent->rules : &slot->rules;
}

void slot_renew_claim_ids(struct startd *startd, struct slot *slot)
{
    int64_t count = 1;
    if (slot->rules.has_consumption_policy) {
        const struct ad *settings = startd->node.settings;
        count = setting_integer(settings, knob_for_type(settings, slot->type, "NUM_CLAIMS"));
        count = count > 0 ? count : (int64_t)ceil(slot->size.of[RESOURCE_CPUS]);
    }
    slot->claim_ids.count = 0;
    for (int64_t i = 0; i < count && i < MOST_CLAIM_IDS; i++) {
        ARRAY_PUSH(slot->claim_ids, node_fresh_id(&startd->node));
    }
}

static struct slot *new_slot(struct startd *startd, struct slot model)
{
    struct slot *slot = memory_allocate(1, sizeof *slot);
    *slot = model;
    slot->free = slot->size;
    slot->state = STATE_UNCLAIMED;
    slot->entered_state = slot->entered_activity = node_unix_time(&startd->node);
    slot->review_us = VTIME_NEVER;
    ARRAY_PUSH(startd->every_slot, slot);
    return slot;
}

void slots_create(struct startd *startd, const slot_plans *plans)
{
    ARRAY_EACH (plan, *plans) {
        uint32_t id = (uint32_t)startd->slots.count + 1;
        struct slot model = {.kind = plan->partitionable ? SLOT_PARTITIONABLE : SLOT_STATIC,
                             .name = string_format("slot%u@%s", id, startd->node.host),
                             .id = id,
                             .type = plan->type,
                             .size = plan->size};
        ARRAY_PUSH(startd->slots, new_slot(startd, model));
    }
    rules_configure(startd);
    ARRAY_EACH (slot, startd->slots) {
        slot_renew_claim_ids(startd, *slot);
    }
}

static void free_slot(struct slot *slot)
{
    ARRAY_EACH (child, slot->children) {
        free_slot(*child);
    }
    ARRAY_FREE(slot->children);
    ARRAY_FREE(slot->claim_ids);
    rules_free(&slot->rules);
    claim_free(&slot->claim);
    claim_free(&slot->waiting);
    slot_forget_status(slot);
    free(slot);
}

void slots_free(struct startd *startd)
{
    ARRAY_EACH (slot, startd->slots) {
        free_slot(*slot);
    }
    ARRAY_FREE(startd->slots);
    ARRAY_FREE(startd->every_slot);
}

void slots_visit(struct startd *startd, void (*visit)(struct startd *startd, struct slot *slot))
{
    ARRAY_EACH (slot, startd->every_slot) {
        PREFETCH(*slot);
        PREFETCH(&(*slot)->claim.id);
        PREFETCH(&(*slot)->claim.starter);
    }
    ARRAY_EACH (slot, startd->slots) {
        visit(startd, *slot);
        for (size_t i = 0; i < (*slot)->children.count;) {
            size_t count_before = (*slot)->children.count;
            visit(startd, (*slot)->children.items[i]);
            i += (*slot)->children.count == count_before;
        }
    }
}

static bool offers(const struct slot *slot, uint64_t id)
{
    ARRAY_EACH (offered, slot->claim_ids) {
        if (*offered == id) {
            return true;
        }
    }
    return false;
}

struct slot *slot_with_claim_id(const struct startd *startd, uint64_t id)
{
    ARRAY_EACH (slot, startd->every_slot) {
        if ((*slot)->claim.id == id || (*slot)->waiting.id == id || offers(*slot, id)) {
            return *slot;
        }
    }
    return NULL;
}

struct slot *slot_claimed_as(const struct startd *startd, uint64_t id)
{
    ARRAY_EACH (slot, startd->every_slot) {
        if ((*slot)->claim.id == id) {
            return *slot;
        }
    }
    return NULL;
}

void slot_record(struct startd *startd, struct slot *slot)
{
    bool is_free = !slot->claim.id && !is_draining(startd) && !startd->asleep;
    node_record(&startd->node,
                MAIL_WITH_AD(slot_ad(startd, slot),
                             &(Wire__SlotChanged){WIRE_TYPE(slot_changed), .slot_id = slot->id,
                                                  .unclaimed = is_free}));
}

/* A dynamic slot takes the lowest number that is free, so names come round again. */
struct slot *slot_carve(struct startd *startd, struct slot *parent, const struct amounts *size,
                        uint64_t claim_id)
{
    uint32_t place = 0;
    while (place < parent->children.count &&
           parent->children.items[place]->dynamic_id == place + 1) {
        place++;
    }
    struct slot *child =
        new_slot(startd, (struct slot){.kind = SLOT_DYNAMIC,
                                       .name = string_format("slot%u_%u@%s", parent->id, place + 1,
                                                             startd->node.host),
                                       .id = parent->id,
                                       .dynamic_id = place + 1,
                                       .type = parent->type,
                                       .parent = parent,
                                       .size = *size});
    ARRAY_PUSH(parent->children, child);
    for (size_t i = parent->children.count - 1; i > place; i--) {
        parent->children.items[i] = parent->children.items[i - 1];
    }
    parent->children.items[place] = child;

    ARRAY_EACH (held, parent->claim_ids) {
        *held = *held == claim_id ? node_fresh_id(&startd->node) : *held;
    }
    amounts_add(startd->inventory.set, &parent->free, size, -1);
    slot_changed(startd, parent);
    return child;
}

static void delete_dynamic_slot(struct startd *startd, struct slot *slot)
{
    struct slot *parent = slot->parent;
    size_t place = 0;
    while (parent->children.items[place] != slot) {
        place++;
    }
    ARRAY_REMOVE(parent->children, place);
    amounts_add(startd->inventory.set, &parent->free, &slot->size, 1);
    place = 0;
    while (startd->every_slot.items[place] != slot) {
        place++;
    }
    ARRAY_REMOVE(startd->every_slot, place);
    slot_withdraw(startd, slot);
    free_slot(slot);
    slot_changed(startd, parent);
    slot_record(startd, parent);
}

void slot_enter(struct startd *startd, struct slot *slot, enum slot_state state,
                enum slot_activity activity)
{
    slot->entered_activity = node_unix_time(&startd->node);
    if (state != slot->state) {
        slot->entered_state = slot->entered_activity;
    }
    slot->state = state;
    slot->activity = activity;
    slot_changed(startd, slot);
}

void slot_settle(struct startd *startd, struct slot *slot)
{
    enum slot_state state = STATE_DRAINED;
    if (!is_draining(startd)) {
        state = value_is_true(policy_value(startd, slot, POLICY_IS_OWNER)) ? STATE_OWNER
                                                                           : STATE_UNCLAIMED;
    }
    if (state != slot->state) {
        /* The way out of Drained leads through Owner too. */
        if (state == STATE_OWNER || slot->state == STATE_DRAINED) {
            slot_renew_claim_ids(startd, slot);
        }
        slot_enter(startd, slot, state, state == STATE_DRAINED ? ACTIVITY_RETIRING : ACTIVITY_IDLE);
    }
    slot_record(startd, slot);
}

void slot_vacate(struct startd *startd, struct slot *slot)
{
    if (slot->kind == SLOT_DYNAMIC) {
        delete_dynamic_slot(startd, slot);
        return;
    }
    claim_free(&slot->claim);
    slot_renew_claim_ids(startd, slot);
    slot_enter(startd, slot, STATE_OWNER, ACTIVITY_IDLE);
    slot_settle(startd, slot);
}
