#include "sim/analysis/slot_history.h"

#include "nodes/node/ad_facts.h"

void slot_histories_init(struct slot_histories *histories, size_t host_count)
{
    *histories = (struct slot_histories){
        .host_count = host_count, .hosts = memory_allocate(host_count, sizeof *histories->hosts)};
}

void slot_histories_free(struct slot_histories *histories)
{
    for (size_t host = 0; host < histories->host_count; host++) {
        ARRAY_EACH (slot, histories->hosts[host]) {
            ARRAY_EACH (moment, (*slot)->moments) {
                ad_release(moment->ad);
            }
            ARRAY_FREE((*slot)->moments);
            free(*slot);
        }
        ARRAY_FREE(histories->hosts[host]);
    }
    free(histories->hosts);
    ARRAY_FREE(histories->roomy);
}

static void forget_before(struct slot_history *slot, vtime_us forgotten_us)
{
    while (slot->moments.count > 1 && slot->moments.items[1].from_us < forgotten_us) {
        ad_release(slot->moments.items[0].ad);
        ARRAY_REMOVE(slot->moments, 0);
    }
}

void slot_histories_add(struct slot_histories *histories, const struct observation *observation,
                        vtime_us forgotten_us)
{
    const Wire__SlotChanged *change = observation->mail->body;
    const struct ad *ad = observation->mail->ads[0];
    slot_history_list *slots = &histories->hosts[observation->host];
    if (change->slot_id > slots->count) {
        struct slot_history *added = memory_allocate(1, sizeof *added);
        *added = (struct slot_history){.host = observation->host, .slot_id = change->slot_id};
        ARRAY_PUSH(*slots, added);
    }
    struct slot_history *slot = slots->items[change->slot_id - 1];
    if (!slot->is_laid_out) {
        slot->is_laid_out = true;
        slot->set = resource_set_of(ad);
        slot->partitionable = ad_flag(ad, NAME("PartitionableSlot"));
    }
    struct slot_moment moment = {.from_us = observation->at_us, .ad = ad_retain(ad)};
    if (change->unclaimed) {
        moment.free = amounts_in_slot(slot->set, ad);
    }
    ARRAY_PUSH(slot->moments, moment);
    forget_before(slot, forgotten_us);
    if (moment.free.of[RESOURCE_CPUS] > 0 && !slot->listed_as_roomy) {
        slot->listed_as_roomy = true;
        ARRAY_PUSH(histories->roomy, slot);
    }
}

void slot_histories_crash(struct slot_histories *histories, size_t host, vtime_us at_us)
{
    ARRAY_EACH (each, histories->hosts[host]) {
        struct slot_history *slot = *each;
        struct slot_moment down = {.from_us = at_us, .ad = ad_retain(ARRAY_LAST(slot->moments).ad)};
        ARRAY_PUSH(slot->moments, down);
        slot->is_laid_out = false;
    }
}

void slot_histories_prune(struct slot_histories *histories, vtime_us from_us)
{
    size_t kept = 0;
    ARRAY_EACH (slot, histories->roomy) {
        const struct slot_moment *latest = &ARRAY_LAST((*slot)->moments);
        (*slot)->listed_as_roomy = latest->from_us > from_us || latest->free.of[RESOURCE_CPUS] > 0;
        if ((*slot)->listed_as_roomy) {
            histories->roomy.items[kept++] = *slot;
        }
    }
    histories->roomy.count = kept;
}

const struct slot_moment *slot_at(const struct slot_history *slot, vtime_us at_us)
{
    for (size_t i = slot->moments.count; i-- > 0;) {
        if (slot->moments.items[i].from_us <= at_us) {
            return &slot->moments.items[i];
        }
    }
    return NULL;
}

struct amounts slot_least_free(const struct slot_history *slot, vtime_us from_us, vtime_us to_us)
{
    const struct slot_moment *moment = slot_at(slot, from_us);
    if (!moment) {
        return (struct amounts){{0}};
    }
    struct amounts least = moment->free;
    for (; moment <= &ARRAY_LAST(slot->moments) && moment->from_us <= to_us; moment++) {
        for (size_t i = 0; i < slot->set->count; i++) {
            least.of[i] = fmin(least.of[i], moment->free.of[i]);
        }
    }
    return least;
}
