#include "sim/analysis/better_room.h"

#include "nodes/node/ad_facts.h"
#include "proto/base/shortcuts.h"

void room_finder_init(struct room_finder *finder, uint64_t seed)
{
    *finder = (struct room_finder){.evaluator = evaluator_create(seed),
                                   .rehearsal = evaluator_create(seed)};
}

void room_finder_free(struct room_finder *finder)
{
    evaluator_destroy(finder->evaluator);
    evaluator_destroy(finder->rehearsal);
    job_kinds_free(&finder->kinds);
}

/* What the job would take of the slot: all of a static one. */
static struct amounts place_in(struct evaluator *evaluator, const struct slot_history *slot,
                               const struct ad *job)
{
    if (!slot->partitionable) {
        return amounts_in_slot(slot->set, slot->current->ad);
    }
    struct amounts place = amounts_requested(slot->set, evaluator, job, slot->current->ad);
    place.of[RESOURCE_CPUS] = fmax(1, ceil(place.of[RESOURCE_CPUS]));
    return place;
}

static bool has_room(struct evaluator *evaluator, const struct slot_history *slot,
                     const struct ad *job, vtime_us until_us, struct amounts *place)
{
    *place = place_in(evaluator, slot, job);
    struct amounts spare = slot_least_free(slot, until_us);
    amounts_add(slot->set, &spare, &slot->spoken_for, -1);
    return amounts_fit(slot->set, place, &spare) && ads_match(evaluator, slot->current->ad, job);
}

static struct appraisal appraise(struct room_finder *finder, const struct job_kind *kind,
                                 const struct roomy_slot *roomy)
{
    uint64_t unrepeatable = evaluator_unrepeatable_count(finder->rehearsal);
    double rank = rank_of(finder->rehearsal, kind->stand_in, roomy->slot->current->ad);
    bool is_shared =
        takes_shortcuts && unrepeatable == evaluator_unrepeatable_count(finder->rehearsal);
    return (struct appraisal){roomy->version, is_shared ? rank : NAN, VTIME_NEVER};
}

static bool refuses_kind(struct room_finder *finder, const struct job_kind *kind,
                         const struct slot_history *slot, vtime_us until_us)
{
    uint64_t unrepeatable = evaluator_unrepeatable_count(finder->rehearsal);
    struct amounts place;
    return takes_shortcuts &&
           !has_room(finder->rehearsal, slot, kind->stand_in, until_us, &place) &&
           unrepeatable == evaluator_unrepeatable_count(finder->rehearsal);
}

static bool would_be_best(const struct room_search *search, const struct roomy_slot *roomy,
                          double rank)
{
    const struct slot_history *best = search->best;
    if (rank != search->rank || !best) {
        return rank > search->rank;
    }
    return roomy->host != best->host ? roomy->host < best->host : roomy->number < best->number;
}

void room_finder_search(struct room_finder *finder, const struct slot_histories *slots,
                        struct room_search *search)
{
    const struct job_kind *kind = job_kind_of(&finder->kinds, search->job, slots->slot_count);
    ARRAY_EACH (roomy, slots->roomy) {
        struct appraisal *appraisal = &kind->appraisals[roomy->number];
        if (appraisal->version != roomy->version) {
            *appraisal = appraise(finder, kind, roomy);
        }
        double rank = isnan(appraisal->rank)
                          ? rank_of(finder->evaluator, search->job, roomy->slot->current->ad)
                          : appraisal->rank;
        if (!would_be_best(search, roomy, rank) || appraisal->refused_from_us <= search->until_us ||
            roomy->host == search->own_host ||
            !search->is_within_reach(search->context, roomy->host)) {
            continue;
        }
        struct amounts place;
        if (has_room(finder->evaluator, roomy->slot, search->job, search->until_us, &place)) {
            search->rank = rank;
            search->best = roomy->slot;
            search->place = place;
        } else if (refuses_kind(finder, kind, roomy->slot, search->until_us)) {
            appraisal->refused_from_us = search->until_us;
        }
    }
}
