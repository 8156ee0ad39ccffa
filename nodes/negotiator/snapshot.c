/* The start of a cycle: from a collector's tables to the slots on offer and the submitters. */
#include "nodes/negotiator/state.h"

#include "nodes/node/ad_facts.h"

#include <float.h>

double slot_weight(struct negotiator *negotiator, const struct ad *slot)
{
    const struct policy *policy = &negotiator->policy;
    struct evaluator *evaluator = negotiator->node.evaluator;
    if (!policy->use_slot_weights) {
        return 1;
    }
    double weight = NAN;
    if (!policy->force_slot_weight) {
        weight = value_to_real(evaluate_attribute(evaluator, NAME("SlotWeight"), slot, NULL), NAN);
    }
    if (isnan(weight)) {
        weight = value_to_real(evaluate(evaluator, policy->slot_weight, slot, NULL), NAN);
    }
    return isfinite(weight) && weight >= 0 ? weight : 1;
}

/* The pool's size counts busy slots too. */
static void size_pool(struct negotiator *negotiator, const struct ad *slot, double weight)
{
    struct cycle *cycle = &negotiator->cycle;
    const struct policy *policy = &negotiator->policy;
    const struct expression *constraint = policy->pool_size_constraint;
    cycle->smallest_weight = fmin(cycle->smallest_weight, weight);
    if (!constraint ||
        value_is_true(evaluate(negotiator->node.evaluator, constraint, slot, NULL))) {
        bool counts_cores = !policy->use_slot_weights && ad_flag(slot, NAME("PartitionableSlot"));
        cycle->pool_weight += weight;
        cycle->pool_quota += counts_cores ? (double)ad_integer(slot, NAME("Cpus")) : weight;
    }
}

static bool is_claimed(const struct ad *slot)
{
    const char *state = ad_text(slot, NAME("State"));
    return strcmp(state, "Claimed") == 0 || strcmp(state, "Preempting") == 0;
}

static void bill_claim(struct negotiator *negotiator, const struct offer *offer)
{
    const struct ad *slot = offer->ad;
    struct accountant *accountant = &negotiator->accountant;
    limits_take(&negotiator->cycle.limits, ad_text(slot, NAME("ConcurrencyLimits")));
    limits_take(&negotiator->cycle.limits, ad_text(slot, NAME("PreemptingConcurrencyLimits")));
    if (negotiator->policy.discount_suspended &&
        strcmp(ad_text(slot, NAME("Activity")), "Suspended") == 0) {
        return;
    }
    const char *group = ad_text(slot, NAME("AccountingGroup"));
    const char *user = *group ? group : ad_text(slot, NAME("RemoteUser"));
    accountant_charge(accountant, accountant_customer(accountant, user), offer->listing->key,
                      offer->weight, node_unix_time(&negotiator->node));
}

/* Retirement time hides a job from the negotiator, unless it may preempt early. */
static bool is_out_of_reach(const struct policy *policy, const struct ad *claimed_slot)
{
    return !policy->consider_preemption ||
           (!policy->preempt_early &&
            ad_integer(claimed_slot, NAME("RetirementTimeRemaining")) > 0);
}

/* Owner and Drained slots are offered too: only their Requirements keep jobs off. */
static void take_slot(struct negotiator *negotiator, const struct listing *listing)
{
    struct cycle *cycle = &negotiator->cycle;
    struct offer offer = {
        .listing = listing, .ad = listing->ad, .weight = slot_weight(negotiator, listing->ad)};
    size_pool(negotiator, offer.ad, offer.weight);
    bool claimed = is_claimed(offer.ad);
    if (claimed) {
        bill_claim(negotiator, &offer);
        if (is_out_of_reach(&negotiator->policy, offer.ad)) {
            return;
        }
    }
    cycle->slots_left++;
    offer.offline = !claimed && ad_flag(offer.ad, NAME("Offline"));
    if ((listing->claim_count || offer.offline) &&
        (!claimed || preemption_prepare(negotiator, &offer))) {
        ad_retain(offer.ad);
        ARRAY_PUSH(cycle->offers, offer);
    }
}

static void take_submitter(struct negotiator *negotiator, const struct ad *ad)
{
    int64_t idle = ad_integer(ad, NAME("IdleJobs"));
    if (idle + ad_integer(ad, NAME("RunningJobs")) <= 0) {
        return;
    }
    struct submitter submitter = {
        .ad = ad,
        .customer = accountant_customer(&negotiator->accountant, ad_text(ad, NAME("Name"))),
        .schedd = ad_text(ad, NAME("ScheddName")),
        .pool = ad_text(ad, NAME("SubmitterTag")),
        .has_idle_jobs = idle > 0,
    };
    ARRAY_PUSH(negotiator->cycle.submitters, submitter);
}

static void note_policy_references(struct negotiator *negotiator, const struct ad *any_slot)
{
    const struct policy *policy = &negotiator->policy;
    const struct expression *const expressions[] = {policy->pre_job_rank, policy->post_job_rank,
                                                    policy->preemption_requirements,
                                                    policy->preemption_rank};
    for (size_t i = 0; i < COUNT_OF(expressions); i++) {
        significant_add_expression(&negotiator->significant, expressions[i], any_slot);
    }
    significant_add_expression(&negotiator->significant, policy->job_constraint, NULL);
}

void snapshot_take(struct negotiator *negotiator, const struct collector_view *view)
{
    struct cycle *cycle = &negotiator->cycle;
    int64_t now = node_unix_time(&negotiator->node);
    accountant_update_priorities(&negotiator->accountant, now);

    listing_list listings = {0};
    ad_table_list(&view->tables[WIRE__AD_KIND__SLOT_ADS], &listings);
    note_policy_references(negotiator, listings.count ? listings.items[0]->ad : NULL);
    cycle->smallest_weight = DBL_MAX;
    cycle->limits =
        (struct limits){.node = &negotiator->node, .settings = negotiator->policy.settings};
    accountant_begin_audit(&negotiator->accountant);
    ARRAY_EACH (listing, listings) {
        take_slot(negotiator, *listing);
    }
    accountant_end_audit(&negotiator->accountant, now);
    if (negotiator->policy.preempt_partitionable) {
        preemption_link_children(cycle);
    }

    listings.count = 0;
    ad_table_list(&view->tables[WIRE__AD_KIND__SUBMITTER_ADS], &listings);
    ARRAY_EACH (listing, listings) {
        take_submitter(negotiator, (*listing)->ad);
    }
    ARRAY_FREE(listings);

    node_record(
        &negotiator->node,
        PLAIN_MAIL(&(Wire__CycleStarted){
            WIRE_TYPE(cycle_started), .cycle = negotiator->cycle_number, .collector = view->address,
            .slots = (uint32_t)view->tables[WIRE__AD_KIND__SLOT_ADS].count,
            .submitters = (uint32_t)cycle->submitters.count}));
}

void snapshot_free(struct cycle *cycle)
{
    match_list_free(&cycle->match_list);
    rounds_free(&cycle->rounds);
    limits_free(&cycle->limits);
    ARRAY_EACH (offer, cycle->offers) {
        ad_release(offer->ad);
        ARRAY_FREE(offer->children);
    }
    ARRAY_EACH (submitter, cycle->submitters) {
        mail_destroy(submitter->requests);
    }
    ARRAY_FREE(cycle->offers);
    ARRAY_FREE(cycle->submitters);
    ARRAY_FREE(cycle->pie.asked);
    *cycle = (struct cycle){0};
}
