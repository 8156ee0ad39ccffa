/* Which slots a job could have: those that match both ways, are idle or may be preempted, and fit
 * the submitter's share and the job's concurrency limits. Also the keys that they are sorted on. */
#include "nodes/negotiator/state.h"

#include "nodes/node/ad_facts.h"
#include "nodes/node/resources.h"

#include <float.h>

static const size_t LOOK_AHEAD = 4;

const struct ad *slot_after_consumption(struct evaluator *evaluator, const struct ad *slot,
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

bool candidate_fits(struct negotiator *negotiator, struct candidate *candidate,
                    const struct ad *job)
{
    struct evaluator *evaluator = negotiator->node.evaluator;
    const struct ad *slot = candidate_ad(candidate);
    candidate->cost = candidate->joined ? slot_weight(negotiator, slot) : candidate->offer->weight;
    if (!candidate->offer->has_consumption_policy) {
        return ads_match(evaluator, slot, job);
    }
    const struct ad *remainder = slot_after_consumption(evaluator, slot, job);
    if (!remainder) {
        return false;
    }
    candidate->cost -= slot_weight(negotiator, remainder);
    ad_release(remainder);
    return true;
}

/* HTCondor rounds its own keys to single precision, which can make near values tie. */
static double negotiator_rank(struct evaluator *evaluator, const struct expression *rank,
                              const struct ad *slot, const struct ad *job, double if_undefined)
{
    double key = value_to_real(evaluate(evaluator, rank, slot, job), NAN);
    return isnan(key) ? if_undefined : (float)fmax(-FLT_MAX, fmin(key, FLT_MAX));
}

void candidate_rank(struct negotiator *negotiator, struct candidate *candidate,
                    const struct ad *job)
{
    static const double GENTLENESS[] = {
        [NO_PREEMPTION] = 2, [BY_MACHINE_RANK] = 1, [BY_PRIORITY] = 0};
    struct evaluator *evaluator = negotiator->node.evaluator;
    const struct policy *policy = &negotiator->policy;
    const struct ad *slot = candidate_ad(candidate);
    double *keys = candidate->keys;
    keys[KEY_PRE_JOB_RANK] = negotiator_rank(evaluator, policy->pre_job_rank, slot, job, -DBL_MAX);
    keys[KEY_RANK] = rank_of(evaluator, job, slot);
    keys[KEY_POST_JOB_RANK] =
        negotiator_rank(evaluator, policy->post_job_rank, slot, job, -DBL_MAX);
    keys[KEY_GENTLENESS] = GENTLENESS[candidate->preemption];
    keys[KEY_PREEMPTION_RANK] =
        candidate->preemption == NO_PREEMPTION
            ? 0
            : negotiator_rank(evaluator, policy->preemption_rank, slot, job, -INFINITY);
}

void candidate_free(struct candidate *candidate)
{
    ad_release(candidate->joined);
    ARRAY_FREE(candidate->joined_children);
}

bool limits_permit(struct negotiator *negotiator, const struct ad *job, const struct ad *slot)
{
    struct cycle *cycle = &negotiator->cycle;
    struct value list =
        evaluate_attribute(negotiator->node.evaluator, NAME("ConcurrencyLimits"), job, slot);
    const struct limit *full = limits_first_full(&cycle->limits, value_to_string(list, ""));
    if (full) {
        cycle->match_list.full_limit = full;
    }
    return !full;
}

static bool could_have_busy(struct negotiator *negotiator, const struct turn *turn,
                            struct candidate *candidate, const struct ad *job)
{
    struct match_list *list = &negotiator->cycle.match_list;
    bool spared = false;
    candidate->preemption = preemption_judge(negotiator, turn, candidate->offer, job, &spared);
    if (spared && (negotiator->node.explains || !list->spared.count) &&
        candidate_fits(negotiator, candidate, job)) {
        ARRAY_PUSH(list->spared, candidate->offer->listing->key);
    }
    return candidate->preemption != NO_PREEMPTION && candidate_fits(negotiator, candidate, job);
}

/* A partitionable slot's children are in danger only if the job does not fit beside them. */
static bool could_have_idle(struct negotiator *negotiator, const struct turn *turn,
                            struct candidate *candidate, const struct ad *job)
{
    if (!candidate->offer->children.count) {
        return !turn_is_rank_only(turn) && candidate_fits(negotiator, candidate, job);
    }
    return candidate_fits(negotiator, candidate, job)
               ? !turn_is_rank_only(turn)
               : preemption_join(negotiator, turn, candidate, job);
}

/* A machine's RANK overrides fair share. */
static bool is_within_share(struct match_list *list, const struct turn *turn,
                            const struct candidate *candidate)
{
    bool within = candidate->preemption == BY_MACHINE_RANK ||
                  (candidate->preemption == BY_PRIORITY
                       ? share_permits(turn->used, turn->limit, candidate->cost)
                       : share_permits(turn->used_idle, turn->idle_limit, candidate->cost));
    if (!within) {
        ARRAY_PUSH(list->beyond_share, candidate->offer->listing->key);
    }
    return within;
}

static void look_ahead(const struct cycle *cycle, const struct offer *offer)
{
    size_t left = cycle->offers.count - (size_t)(offer - cycle->offers.items);
    if (left > 2 * LOOK_AHEAD) {
        PREFETCH(offer[2 * LOOK_AHEAD].ad);
        ad_prefetch(offer[LOOK_AHEAD].ad, NAME("Cpus"));
    }
}

void candidates_gather(struct negotiator *negotiator, const struct turn *turn, const struct ad *job)
{
    struct match_list *list = &negotiator->cycle.match_list;
    const struct attribute *limits = ad_find(job, NAME("ConcurrencyLimits"));
    bool limits_vary = limits && limits->expression;
    ARRAY_EACH (offer, negotiator->cycle.offers) {
        look_ahead(&negotiator->cycle, offer);
        if (offer->taken || offer->rolled_up) {
            continue;
        }
        struct candidate candidate = {.offer = offer};
        if ((offer->user ? could_have_busy : could_have_idle)(negotiator, turn, &candidate, job) &&
            is_within_share(list, turn, &candidate) &&
            (!limits_vary || limits_permit(negotiator, job, candidate_ad(&candidate)))) {
            candidate_rank(negotiator, &candidate, job);
            ARRAY_PUSH(list->candidates, candidate);
        } else if (candidate.joined) {
            candidate_free(&candidate);
        }
    }
}
