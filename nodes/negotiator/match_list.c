/* Which slot a request gets: those that match both ways and fit the submitter's share, sorted on
 * NEGOTIATOR_PRE_JOB_RANK, then the job's Rank, then NEGOTIATOR_POST_JOB_RANK. */
#include "nodes/negotiator/state.h"

#include "nodes/negotiator/tie_sort.h"
#include "nodes/node/ad_facts.h"
#include "nodes/node/resources.h"

#include <float.h>

/* HTCondor rounds these two keys to single precision, which can make near values tie. */
static double negotiator_rank(struct evaluator *evaluator, const struct expression *rank,
                              const struct ad *slot, const struct ad *job)
{
    double key = value_to_real(evaluate(evaluator, rank, slot, job), NAN);
    return isnan(key) ? -DBL_MAX : (float)fmax(-FLT_MAX, fmin(key, FLT_MAX));
}

static bool beats(const void *one_candidate, const void *other_candidate)
{
    const struct candidate *one = one_candidate;
    const struct candidate *other = other_candidate;
    for (size_t key = 0; key < KEY_COUNT; key++) {
        if (one->keys[key] != other->keys[key]) {
            return one->keys[key] > other->keys[key];
        }
    }
    return false;
}

/* The only rounding of a share: a turn's first match may overshoot it, and later ones must fit. */
static bool share_permits(const struct turn *turn, double cost)
{
    return turn->used + cost <= turn->idle_limit || (turn->used <= 0 && turn->idle_limit > 0);
}

/* What a consumption policy leaves of the slot. NULL if the job does not match it. */
static const struct ad *remainder_after(struct evaluator *evaluator, const struct ad *slot,
                                        const struct ad *job)
{
    const struct resource_set *set = resource_set_of(slot);
    struct amounts consumed;
    if (!amounts_consumed(set, evaluator, slot, job, &consumed)) {
        return NULL;
    }
    struct ad *resized_job = ad_create(job);
    amounts_publish_as_requests(set, &consumed, resized_job);
    bool matches = ads_match(evaluator, slot, resized_job);
    ad_release(resized_job);
    if (!matches) {
        return NULL;
    }
    struct amounts left = amounts_in_slot(set, slot);
    amounts_add(set, &left, &consumed, -1);
    struct ad *remainder = ad_copy(slot);
    amounts_publish(set, &left, remainder);
    return remainder;
}

/* Fills in the candidate's cost and keys. False if the slot and the job do not match. */
static bool assess(struct negotiator *negotiator, struct candidate *candidate, const struct ad *job)
{
    struct evaluator *evaluator = negotiator->node.evaluator;
    const struct ad *slot = candidate->offer->ad;
    candidate->cost = candidate->offer->weight;
    if (slot_has_consumption_policy(slot)) {
        const struct ad *remainder = remainder_after(evaluator, slot, job);
        if (!remainder) {
            return false;
        }
        candidate->cost -= slot_weight(negotiator, remainder);
        ad_release(remainder);
    } else if (!ads_match(evaluator, slot, job)) {
        return false;
    }
    const struct policy *policy = &negotiator->policy;
    candidate->keys[KEY_PRE_JOB_RANK] = negotiator_rank(evaluator, policy->pre_job_rank, slot, job);
    candidate->keys[KEY_RANK] = rank_of(evaluator, job, slot);
    candidate->keys[KEY_POST_JOB_RANK] =
        negotiator_rank(evaluator, policy->post_job_rank, slot, job);
    return true;
}

static void gather(struct negotiator *negotiator, const struct turn *turn, const struct ad *job)
{
    struct match_list *list = &negotiator->cycle.match_list;
    list->candidates.count = list->order.count = list->next = 0;
    list->beyond_share.count = 0;
    ARRAY_EACH (offer, negotiator->cycle.offers) {
        struct candidate candidate = {.offer = offer};
        if (offer->taken || !assess(negotiator, &candidate, job)) {
            continue;
        }
        if (share_permits(turn, candidate.cost)) {
            ARRAY_PUSH(list->candidates, candidate);
        } else {
            ARRAY_PUSH(list->beyond_share, offer->listing->key);
        }
    }
}

/* Without a cache every match scans again, and the first of the best slots wins. */
static bool beats_or_comes_first(const void *one, const void *other)
{
    return beats(one, other) || (one < other && !beats(other, one));
}

static void record_list(struct negotiator *negotiator, const Wire__Request *request,
                        const struct ad *job)
{
    const struct match_list *list = &negotiator->cycle.match_list;
    size_t count = list->order.count;
    struct arena arena = {0};
    const struct ad **ads = arena_allocate(&arena, count + 1, sizeof *ads);
    Wire__SlotsSorted__Candidate *rows = arena_allocate(&arena, count, sizeof *rows);
    Wire__SlotsSorted record = {WIRE_TYPE(slots_sorted),
                                .cycle = negotiator->cycle_number,
                                .schedd = list->submitter->schedd,
                                .cluster = request->cluster,
                                .proc = request->proc,
                                .n_candidates = count,
                                .candidates = arena_allocate(&arena, count, sizeof rows),
                                .n_beyond_share = list->beyond_share.count,
                                .beyond_share = list->beyond_share.items};
    ads[0] = job;
    for (size_t i = 0; i < count; i++) {
        const struct candidate *candidate = list->order.items[i];
        rows[i] = (Wire__SlotsSorted__Candidate){
            WIRE_TYPE(slots_sorted__candidate), .pre_job_rank = candidate->keys[KEY_PRE_JOB_RANK],
            .rank = candidate->keys[KEY_RANK], .post_job_rank = candidate->keys[KEY_POST_JOB_RANK]};
        record.candidates[i] = &rows[i];
        ads[i + 1] = candidate->offer->ad;
    }
    node_record(&negotiator->node, (struct mail){&record, ads, count + 1});
    arena_free(&arena);
}

struct candidate *match_list_next(struct negotiator *negotiator, const struct turn *turn,
                                  const Wire__Request *request, const struct ad *job)
{
    struct match_list *list = &negotiator->cycle.match_list;
    bool caches = negotiator->policy.cache_match_lists;
    if (!caches || list->submitter != turn->submitter ||
        list->autocluster != request->autocluster) {
        gather(negotiator, turn, job);
        ARRAY_EACH (candidate, list->candidates) {
            ARRAY_PUSH(list->order, candidate);
        }
        tie_sort(list->order.items, list->order.count, caches ? beats : beats_or_comes_first);
        list->submitter = turn->submitter;
        list->autocluster = request->autocluster;
        if (negotiator->node.explains) {
            record_list(negotiator, request, job);
        }
    }
    while (list->next < list->order.count) {
        struct candidate *candidate = list->order.items[list->next++];
        if (share_permits(turn, candidate->cost)) {
            return candidate;
        }
        ARRAY_PUSH(list->beyond_share, candidate->offer->listing->key);
    }
    return NULL;
}

/* HTCondor moves the slot back past each one that it beats, not each one that beats it. Under the
 * default keys a slot that was just used therefore sinks to the end. */
static void put_back(struct match_list *list, struct candidate *candidate)
{
    size_t place = --list->next;
    for (; place + 1 < list->order.count && beats(candidate, list->order.items[place + 1]);
         place++) {
        list->order.items[place] = list->order.items[place + 1];
    }
    list->order.items[place] = candidate;
}

void match_list_take(struct negotiator *negotiator, struct candidate *candidate,
                     const struct ad *job)
{
    struct offer *offer = candidate->offer;
    const struct ad *remainder = slot_has_consumption_policy(offer->ad)
                                     ? remainder_after(negotiator->node.evaluator, offer->ad, job)
                                     : NULL;
    if (remainder) {
        ad_release(offer->ad);
        offer->ad = remainder;
        offer->weight = slot_weight(negotiator, remainder);
    }
    /* Without a consumption policy even a partitionable slot is given out once a cycle. */
    offer->taken = ++offer->claims_spent == offer->listing->claim_count || !remainder;
    if (offer->taken) {
        negotiator->cycle.slots_left--;
    } else if (negotiator->policy.cache_match_lists && assess(negotiator, candidate, job)) {
        put_back(&negotiator->cycle.match_list, candidate);
    }
}
