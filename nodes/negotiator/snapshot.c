/* The start of a cycle: from a collector's tables to the slots on offer and the submitters. */
#include "nodes/negotiator/state.h"

#include "nodes/node/ad_facts.h"

#include <float.h>

enum {
    LOOK_AHEAD = 12
};

static void make_offer(struct negotiator *negotiator, const struct listing *listing,
                       const struct digest *digest)
{
    struct offer offer = {.listing = listing,
                          .ad = ad_retain(listing->ad),
                          .weight = digest->weight,
                          .offline = digest->offline,
                          .has_consumption_policy = digest->has_consumption_policy};
    if (digest->claimed) {
        preemption_prepare(negotiator, &offer);
    }
    ARRAY_PUSH(negotiator->cycle.offers, offer);
}

static void take_slot(struct negotiator *negotiator, const struct table_row *row,
                      struct digest *digest, int64_t now)
{
    struct cycle *cycle = &negotiator->cycle;
    if (digest->serial != row->serial) {
        digest_refresh(negotiator, digest, row);
    }
    if (digest->weight < cycle->smallest_weight) {
        cycle->smallest_weight = digest->weight;
    }
    if (digest->counts_in_pool) {
        cycle->pool_weight += digest->weight;
        cycle->pool_quota += digest->quota;
    }
    if (digest->holds_limits) {
        const struct ad *slot = row->listing->ad;
        limits_take(&cycle->limits, ad_text(slot, NAME("ConcurrencyLimits")));
        limits_take(&cycle->limits, ad_text(slot, NAME("PreemptingConcurrencyLimits")));
    }
    if (digest->payer &&
        !accountant_confirm(&negotiator->accountant, digest->holding, digest->payer, row->key)) {
        digest->holding = accountant_charge(&negotiator->accountant, digest->payer, row->key,
                                            digest->weight, now);
    }
    cycle->slots_left += digest->within_reach;
    if (digest->on_offer) {
        make_offer(negotiator, row->listing, digest);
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
        .schedd = string_intern(ad_text(ad, NAME("ScheddName"))),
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

    const struct ad_table *slots = &view->tables[WIRE__AD_KIND__SLOT_ADS];
    struct digest *digests = digests_for(negotiator, view);
    uint32_t *order = ad_table_order(slots);
    cycle->smallest_weight = DBL_MAX;
    cycle->limits =
        (struct limits){.node = &negotiator->node, .settings = negotiator->policy.settings};
    accountant_begin_audit(&negotiator->accountant);
    for (size_t i = 0; i < slots->count; i++) {
        uint32_t coming = order[i + LOOK_AHEAD < slots->count ? i + LOOK_AHEAD : i];
        PREFETCH(&slots->rows.items[coming]);
        PREFETCH(&digests[coming]);
        take_slot(negotiator, &slots->rows.items[order[i]], &digests[order[i]], now);
    }
    note_policy_references(negotiator,
                           slots->count ? slots->rows.items[order[0]].listing->ad : NULL);
    free(order);
    accountant_end_audit(&negotiator->accountant, now);
    if (negotiator->policy.preempt_partitionable) {
        preemption_link_children(cycle);
    }

    listing_list listings = {0};
    ad_table_list(&view->tables[WIRE__AD_KIND__SUBMITTER_ADS], &listings);
    ARRAY_EACH (listing, listings) {
        take_submitter(negotiator, (*listing)->ad);
    }
    ARRAY_FREE(listings);

    node_record(&negotiator->node, PLAIN_MAIL(&(Wire__CycleStarted){
                                       WIRE_TYPE(cycle_started), .cycle = negotiator->cycle_number,
                                       .collector = view->address, .slots = (uint32_t)slots->count,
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
