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

static const char *user_of(const struct ad *slot)
{
    const char *group = ad_text(slot, NAME("AccountingGroup"));
    return group[0] ? group : ad_text(slot, NAME("RemoteUser"));
}

/* The pool's size counts busy slots too. */
static void size_pool(struct negotiator *negotiator, const struct ad *slot, double weight)
{
    struct cycle *cycle = &negotiator->cycle;
    const struct expression *constraint = negotiator->policy.pool_size_constraint;
    cycle->smallest_weight = fmin(cycle->smallest_weight, weight);
    if (!constraint ||
        value_is_true(evaluate(negotiator->node.evaluator, constraint, slot, NULL))) {
        cycle->pool_weight += weight;
    }
}

static void take_slot(struct negotiator *negotiator, const struct listing *listing)
{
    struct cycle *cycle = &negotiator->cycle;
    struct accountant *accountant = &negotiator->accountant;
    double weight = slot_weight(negotiator, listing->ad);
    size_pool(negotiator, listing->ad, weight);

    if (!listing->claim_count) {
        accountant_charge(accountant, accountant_customer(accountant, user_of(listing->ad)),
                          listing->key, weight, node_unix_time(&negotiator->node));
        cycle->slots_left += negotiator->policy.consider_preemption;
        return;
    }
    ARRAY_PUSH(cycle->offers,
               (struct offer){.listing = listing, .ad = ad_retain(listing->ad), .weight = weight});
    cycle->slots_left++;
}

static void take_submitters(struct negotiator *negotiator, const listing_list *listings)
{
    struct cycle *cycle = &negotiator->cycle;
    cycle->all_submitters = memory_allocate(listings->count, sizeof *cycle->all_submitters);
    ARRAY_EACH (listing, *listings) {
        const struct ad *ad = (*listing)->ad;
        int64_t idle = ad_integer(ad, NAME("IdleJobs"));
        if (idle + ad_integer(ad, NAME("RunningJobs")) <= 0) {
            continue;
        }
        struct submitter *submitter = &cycle->all_submitters[cycle->submitters.count];
        *submitter = (struct submitter){
            .ad = ad,
            .customer = accountant_customer(&negotiator->accountant, ad_text(ad, NAME("Name"))),
            .schedd = ad_text(ad, NAME("ScheddName")),
            .pool = ad_text(ad, NAME("SubmitterTag")),
            .has_idle_jobs = idle > 0,
        };
        ARRAY_PUSH(cycle->submitters, submitter);
    }
}

static void note_policy_references(struct negotiator *negotiator, const struct ad *any_slot)
{
    const struct policy *policy = &negotiator->policy;
    significant_add_expression(&negotiator->significant, policy->pre_job_rank, any_slot);
    significant_add_expression(&negotiator->significant, policy->post_job_rank, any_slot);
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
    accountant_begin_audit(&negotiator->accountant);
    ARRAY_EACH (listing, listings) {
        take_slot(negotiator, *listing);
    }
    accountant_end_audit(&negotiator->accountant, now);

    listings.count = 0;
    ad_table_list(&view->tables[WIRE__AD_KIND__SUBMITTER_ADS], &listings);
    take_submitters(negotiator, &listings);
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
    ARRAY_EACH (offer, cycle->offers) {
        ad_release(offer->ad);
    }
    ARRAY_EACH (submitter, cycle->submitters) {
        mail_destroy(((struct submitter *)*submitter)->requests);
    }
    ARRAY_FREE(cycle->offers);
    ARRAY_FREE(cycle->submitters);
    ARRAY_FREE(cycle->match_list.candidates);
    ARRAY_FREE(cycle->match_list.order);
    ARRAY_FREE(cycle->match_list.beyond_share);
    free(cycle->all_submitters);
    *cycle = (struct cycle){0};
}
