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

static struct appraisal *appraisal_of(struct room_finder *finder, const struct job_kind *kind,
                                      const struct roomy_slot *roomy)
{
    struct appraisal *appraisal = &kind->appraisals[roomy->number];
    if (appraisal->version != roomy->version) {
        *appraisal = appraise(finder, kind, roomy);
    }
    return appraisal;
}

static void raise_ceiling(struct ceiling *ceiling, const struct appraisal *appraisal,
                          vtime_us until_us)
{
    if (isnan(appraisal->rank)) {
        ceiling->rank = INFINITY;
    } else if (appraisal->refused_from_us <= until_us) {
        ceiling->from_us = vtime_later(ceiling->from_us, appraisal->refused_from_us);
    } else if (appraisal->rank > ceiling->rank) {
        ceiling->rank = appraisal->rank;
    }
}

/* Most starts pass nothing over. To be sure of that, it is enough to look at the slots that have
 * changed since a like job's search. */
static bool is_at_ceiling(struct room_finder *finder, struct job_kind *kind,
                          const struct slot_histories *slots, const struct room_search *search)
{
    struct ceiling *ceiling = &kind->ceiling;
    if (!takes_shortcuts || !ceiling->version ||
        slots->last_version - ceiling->version > RECENT_VERSIONS) {
        return false;
    }
    while (ceiling->version < slots->last_version && ceiling->rank <= search->rank) {
        const struct slot_history *slot = slots->recent[++ceiling->version % RECENT_VERSIONS];
        if (!slot->roomy_place) {
            continue;
        }
        struct appraisal *appraisal =
            appraisal_of(finder, kind, &slots->roomy.items[slot->roomy_place - 1]);
        if (appraisal->rank > search->rank && appraisal->refused_from_us > search->until_us &&
            refuses_kind(finder, kind, slot, search->until_us)) {
            appraisal->refused_from_us = search->until_us;
        }
        raise_ceiling(ceiling, appraisal, search->until_us);
    }
    return ceiling->rank <= search->rank && ceiling->from_us <= search->until_us;
}

static void try_slot(struct room_finder *finder, const struct job_kind *kind,
                     const struct roomy_slot *roomy, struct room_search *search)
{
    struct appraisal *appraisal = appraisal_of(finder, kind, roomy);
    double rank = isnan(appraisal->rank)
                      ? rank_of(finder->evaluator, search->job, roomy->slot->current->ad)
                      : appraisal->rank;
    if (!would_be_best(search, roomy, rank) || appraisal->refused_from_us <= search->until_us ||
        roomy->host == search->own_host || !search->is_within_reach(search->context, roomy->host)) {
        return;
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

void room_finder_search(struct room_finder *finder, const struct slot_histories *slots,
                        struct room_search *search)
{
    struct job_kind *kind = job_kind_of(&finder->kinds, search->job, slots->slot_count);
    if (is_at_ceiling(finder, kind, slots, search)) {
        return;
    }
    struct ceiling ceiling = {slots->last_version, -INFINITY, -VTIME_NEVER};
    ARRAY_EACH (roomy, slots->roomy) {
        try_slot(finder, kind, roomy, search);
        raise_ceiling(&ceiling, &kind->appraisals[roomy->number], search->until_us);
    }
    kind->ceiling = ceiling;
}
