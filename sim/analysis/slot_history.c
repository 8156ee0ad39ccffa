#include "sim/analysis/slot_history.h"

#include "nodes/node/ad_facts.h"

void slot_histories_init(struct slot_histories *histories, size_t host_count)
{
    *histories = (struct slot_histories){
        .host_count = host_count, .hosts = memory_allocate(host_count, sizeof *histories->hosts)};
}

static void moment_destroy(struct slot_moment *moment)
{
    if (moment) {
        ad_release(moment->ad);
        free(moment);
    }
}

void slot_histories_free(struct slot_histories *histories)
{
    slot_histories_advance(histories, VTIME_NEVER);
    for (size_t host = 0; host < histories->host_count; host++) {
        ARRAY_EACH (slot, histories->hosts[host]) {
            moment_destroy((*slot)->current);
            free(*slot);
        }
        ARRAY_FREE(histories->hosts[host]);
    }
    free(histories->hosts);
    ARRAY_FREE(histories->roomy);
}

static void add_moment(struct slot_histories *histories, struct slot_history *slot, vtime_us at_us,
                       const struct ad *ad, const struct amounts *room)
{
    size_t room_size = slot->set->count * sizeof *room->of;
    struct slot_moment *moment = memory_resize(NULL, 1, sizeof *moment + room_size);
    *moment = (struct slot_moment){
        .from_us = at_us, .ad = ad_retain(ad), .slot = slot, .resource_count = slot->set->count};
    memcpy(moment->free, room->of, room_size);
    if (slot->latest) {
        slot->latest->next = moment;
    }
    slot->latest = moment;
    *(histories->first_due ? &histories->last_due->next_due : &histories->first_due) = moment;
    histories->last_due = moment;
}

void slot_histories_add(struct slot_histories *histories, const struct observation *observation)
{
    const Wire__SlotChanged *change = observation->mail->body;
    const struct ad *ad = observation->mail->ads[0];
    slot_history_list *slots = &histories->hosts[observation->host];
    if (change->slot_id > slots->count) {
        struct slot_history *added = memory_allocate(1, sizeof *added);
        *added = (struct slot_history){.host = observation->host,
                                       .slot_id = change->slot_id,
                                       .number = (uint32_t)histories->slot_count++};
        ARRAY_PUSH(*slots, added);
    }
    struct slot_history *slot = slots->items[change->slot_id - 1];
    if (!slot->is_laid_out) {
        slot->is_laid_out = true;
        slot->set = resource_set_of(ad);
        slot->partitionable = ad_flag(ad, NAME("PartitionableSlot"));
    }
    struct amounts room =
        change->unclaimed ? amounts_in_slot(slot->set, ad) : (struct amounts){{0}};
    add_moment(histories, slot, observation->at_us, ad, &room);
}

void slot_histories_crash(struct slot_histories *histories, size_t host, vtime_us at_us)
{
    ARRAY_EACH (slot, histories->hosts[host]) {
        add_moment(histories, *slot, at_us, (*slot)->latest->ad, &(struct amounts){{0}});
        (*slot)->is_laid_out = false;
    }
}

static void strike_off(struct slot_histories *histories, struct slot_history *slot)
{
    struct roomy_slot last = histories->roomy.items[--histories->roomy.count];
    histories->roomy.items[slot->roomy_place - 1] = last;
    last.slot->roomy_place = slot->roomy_place;
    slot->roomy_place = 0;
}

static void review_room(struct slot_histories *histories, struct slot_history *slot)
{
    if (slot->current->free[RESOURCE_CPUS] <= slot->spoken_for.of[RESOURCE_CPUS]) {
        if (slot->roomy_place) {
            strike_off(histories, slot);
        }
        return;
    }
    if (!slot->roomy_place) {
        ARRAY_PUSH(histories->roomy,
                   (struct roomy_slot){slot, .number = slot->number, .host = (uint32_t)slot->host});
        slot->roomy_place = histories->roomy.count;
    }
    histories->roomy.items[slot->roomy_place - 1].version = ++histories->last_version;
    histories->recent[histories->last_version % RECENT_VERSIONS] = slot;
}

void slot_histories_advance(struct slot_histories *histories, vtime_us to_us)
{
    while (histories->first_due && histories->first_due->from_us <= to_us) {
        struct slot_moment *moment = histories->first_due;
        histories->first_due = moment->next_due;
        moment_destroy(moment->slot->current);
        moment->slot->current = moment;
        review_room(histories, moment->slot);
    }
}

void slot_speak_for(struct slot_histories *histories, struct slot_history *slot,
                    const struct amounts *place, double times)
{
    amounts_add(slot->set, &slot->spoken_for, place, times);
    review_room(histories, slot);
}

struct amounts slot_least_free(const struct slot_history *slot, vtime_us to_us)
{
    const struct slot_moment *moment = slot->current;
    struct amounts least = {{0}};
    memcpy(least.of, moment->free, moment->resource_count * sizeof *least.of);
    while ((moment = moment->next) && moment->from_us <= to_us) {
        for (size_t i = 0; i < slot->set->count; i++) {
            least.of[i] = i < moment->resource_count ? fmin(least.of[i], moment->free[i]) : 0;
        }
    }
    return least;
}
