/* Which slot a request gets. The candidates are sorted once, on NEGOTIATOR_PRE_JOB_RANK, the job's
 * Rank, NEGOTIATOR_POST_JOB_RANK, the kind of preemption and PREEMPTION_RANK, and like jobs then
 * take them in that order. */
#include "nodes/negotiator/state.h"

#include "nodes/negotiator/tie_sort.h"
#include "nodes/node/resources.h"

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
                                .beyond_share = list->beyond_share.items,
                                .n_spared = list->spared.count,
                                .spared = list->spared.items,
                                .rank_only = list->rank_only};
    ads[0] = job;
    for (size_t i = 0; i < count; i++) {
        const struct candidate *candidate = list->order.items[i];
        rows[i] =
            (Wire__SlotsSorted__Candidate){WIRE_TYPE(slots_sorted__candidate),
                                           .pre_job_rank = candidate->keys[KEY_PRE_JOB_RANK],
                                           .rank = candidate->keys[KEY_RANK],
                                           .post_job_rank = candidate->keys[KEY_POST_JOB_RANK],
                                           .preemption = candidate->preemption,
                                           .preemption_rank = candidate->keys[KEY_PREEMPTION_RANK]};
        record.candidates[i] = &rows[i];
        ads[i + 1] = candidate_ad(candidate);
    }
    node_record(&negotiator->node, (struct mail){&record, ads, count + 1});
    arena_free(&arena);
}

static void clear(struct match_list *list)
{
    ARRAY_EACH (candidate, list->candidates) {
        candidate_free(candidate);
    }
    list->candidates.count = list->order.count = list->next = 0;
    list->beyond_share.count = list->spared.count = 0;
    list->submitter = NULL;
}

void match_list_free(struct match_list *list)
{
    clear(list);
    ARRAY_FREE(list->candidates);
    ARRAY_FREE(list->order);
    ARRAY_FREE(list->beyond_share);
    ARRAY_FREE(list->spared);
}

static void rebuild(struct negotiator *negotiator, const struct turn *turn,
                    const Wire__Request *request, const struct ad *job)
{
    struct match_list *list = &negotiator->cycle.match_list;
    clear(list);
    list->submitter = turn->submitter;
    list->autocluster = request->autocluster;
    list->rank_only = turn_is_rank_only(turn);
    candidates_gather(negotiator, turn, job);
    ARRAY_EACH (candidate, list->candidates) {
        ARRAY_PUSH(list->order, candidate);
    }
    tie_sort(list->order.items, list->order.count,
             negotiator->policy.cache_match_lists ? beats : beats_or_comes_first);
    if (negotiator->node.explains && (list->order.count || !list->rank_only)) {
        record_list(negotiator, request, job);
    }
}

/* An expression that is declared unstable is tried again, but only on the next candidate. */
static bool has_gone_stale(struct negotiator *negotiator, const struct ad *job)
{
    const struct policy *policy = &negotiator->policy;
    const struct match_list *list = &negotiator->cycle.match_list;
    if (list->next == list->order.count) {
        return !policy->preemption_requirements_stable;
    }
    const struct candidate *next = list->order.items[list->next];
    if (!next->offer->user) {
        return false;
    }
    if (!policy->preemption_requirements_stable && next->preemption == BY_PRIORITY &&
        !preemption_is_permitted(negotiator, next->offer, job)) {
        return true;
    }
    if (policy->preemption_rank_stable) {
        return false;
    }
    struct candidate afresh = *next;
    preemption_show_standing(afresh.offer);
    candidate_rank(negotiator, &afresh, job);
    return afresh.keys[KEY_PREEMPTION_RANK] != next->keys[KEY_PREEMPTION_RANK];
}

/* Unlike the scan, this test makes no exception for a machine's RANK. A submitter with no share
 * left thus preempts by RANK only once a turn for each kind of job. */
static bool is_still_within_share(const struct turn *turn, const struct candidate *candidate)
{
    return share_permits(turn->used_idle, turn->idle_limit, candidate->cost) ||
           (candidate->preemption != NO_PREEMPTION &&
            share_permits(turn->used, turn->limit, candidate->cost));
}

struct candidate *match_list_next(struct negotiator *negotiator, const struct turn *turn,
                                  const Wire__Request *request, const struct ad *job)
{
    struct match_list *list = &negotiator->cycle.match_list;
    list->full_limit = NULL;
    if (!limits_permit(negotiator, job, NULL)) {
        clear(list);
        return NULL;
    }
    if (!negotiator->policy.cache_match_lists || list->submitter != turn->submitter ||
        list->autocluster != request->autocluster || list->rank_only != turn_is_rank_only(turn) ||
        has_gone_stale(negotiator, job)) {
        rebuild(negotiator, turn, request, job);
        return list->order.count ? list->order.items[list->next++] : NULL;
    }
    while (list->next < list->order.count) {
        struct candidate *candidate = list->order.items[list->next++];
        if (!limits_permit(negotiator, job, candidate_ad(candidate))) {
            continue;
        }
        if (is_still_within_share(turn, candidate)) {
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
    const struct ad *remainder =
        !candidate->joined && offer->has_consumption_policy
            ? slot_after_consumption(negotiator->node.evaluator, offer->ad, job)
            : NULL;
    if (remainder) {
        ad_release(offer->ad);
        offer->ad = remainder;
        offer->weight = slot_weight(negotiator, remainder);
    }
    offer->matches++;
    /* Without a consumption policy even a partitionable slot is given out once a cycle. */
    offer->taken = !remainder || (!offer->offline && offer->matches == offer->listing->claim_count);
    if (offer->taken) {
        negotiator->cycle.slots_left--;
    } else if (negotiator->policy.cache_match_lists && candidate_fits(negotiator, candidate, job)) {
        candidate_rank(negotiator, candidate, job);
        put_back(&negotiator->cycle.match_list, candidate);
    }
}
