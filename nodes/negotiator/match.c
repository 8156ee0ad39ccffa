/* What follows once a slot is chosen: the record, the message to the schedd, and the bill. */
#include "nodes/negotiator/state.h"

#include "nodes/node/ad_facts.h"

void tell_schedd(struct negotiator *negotiator, const struct submitter *submitter, struct mail mail)
{
    node_post(&negotiator->node,
              (struct route){.to = {submitter->schedd, DAEMON_SCHEDD},
                             .connection = CONNECTION_KEPT,
                             .timeout_us = negotiator->policy.timeout_us},
              mail);
}

static uint64_t claim_of(const struct offer *offer)
{
    return offer->offline ? 0 : offer->listing->claims[offer->matches];
}

static Wire__SlotMatched__Victim victim_in(const struct offer *offer)
{
    return (Wire__SlotMatched__Victim){WIRE_TYPE(slot_matched__victim),
                                       .slot = offer->listing->key,
                                       .submitter = offer->user->name,
                                       .job = ad_text(offer->ad, NAME("JobId")),
                                       .schedd = ad_text(offer->ad, NAME("RemoteScheddName")),
                                       .priority = effective_priority(offer->user),
                                       .machine_rank = offer->current_rank};
}

static void record_match(struct negotiator *negotiator, const struct submitter *submitter,
                         const Wire__Request *request, const struct candidate *candidate)
{
    const struct offer *offer = candidate->offer;
    size_t victim_count = offer->user ? 1 : candidate->joined_children.count;
    struct arena arena = {0};
    Wire__SlotMatched record = {WIRE_TYPE(slot_matched),
                                .cycle = negotiator->cycle_number,
                                .schedd = submitter->schedd,
                                .cluster = request->cluster,
                                .proc = request->proc,
                                .slot = offer->listing->key,
                                .claim = claim_of(offer),
                                .pre_job_rank = candidate->keys[KEY_PRE_JOB_RANK],
                                .rank = candidate->keys[KEY_RANK],
                                .post_job_rank = candidate->keys[KEY_POST_JOB_RANK],
                                .submitter = submitter->customer->name,
                                .cost = candidate->cost,
                                .offline = offer->offline,
                                .preemption = candidate->preemption,
                                .preemption_rank = candidate->keys[KEY_PREEMPTION_RANK],
                                .n_victims = victim_count};
    if (victim_count) {
        record.victims = arena_allocate(&arena, victim_count, sizeof *record.victims);
    }
    for (size_t i = 0; i < victim_count; i++) {
        record.victims[i] = arena_allocate(&arena, 1, sizeof *record.victims[i]);
        *record.victims[i] = victim_in(offer->user ? offer : candidate->joined_children.items[i]);
    }
    node_record(&negotiator->node, PLAIN_MAIL(&record));
    arena_free(&arena);
}

/* The schedd learns from the slot's ad on what terms it has the slot. */
static const struct ad *with_terms(const struct ad *slot, const struct ad *job, const char *limits)
{
    struct ad *ad = ad_create(slot);
    ad_set(ad, NAME("RemoteGroup"), ad_plain_value(job, NAME("SubmitterGroup")));
    ad_set(ad, NAME("RemoteNegotiatingGroup"),
           ad_plain_value(job, NAME("SubmitterNegotiatingGroup")));
    ad_set(ad, NAME("RemoteAutoregroup"), ad_plain_value(job, NAME("SubmitterAutoregroup")));
    if (limits) {
        ad_set(ad, NAME("MatchedConcurrencyLimits"), STRING_VALUE(limits));
    }
    return ad;
}

static void send_match(struct negotiator *negotiator, const struct submitter *submitter,
                       const Wire__Request *request, const struct candidate *candidate,
                       const struct ad *slot)
{
    ARRAY(uint64_t) preempted = {0};
    ARRAY_EACH (child, candidate->joined_children) {
        ARRAY_PUSH(preempted, claim_of(*child));
    }
    Wire__Match match = {WIRE_TYPE(match),
                         .submitter = submitter->customer->name,
                         .pool = submitter->pool,
                         .cluster = request->cluster,
                         .proc = request->proc,
                         .claim = claim_of(candidate->offer),
                         .cycle = negotiator->cycle_number,
                         .n_preempted_claims = preempted.count,
                         .preempted_claims = preempted.items};
    tell_schedd(negotiator, submitter, MAIL_WITH_AD(slot, &match));
    ARRAY_FREE(preempted);
}

/* Marks a sleeping slot as wanted, and its machine's first slot too, for Unhibernate to see. */
static void ask_to_wake(struct negotiator *negotiator, struct offer *offer,
                        const Wire__Request *request)
{
    const char *name = offer->listing->key;
    struct value now = INTEGER_VALUE(node_unix_time(&negotiator->node));
    offer->jobs_asking += request->count;
    struct ad *for_slot = ad_create(NULL);
    ad_set(for_slot, NAME("MachineLastMatchTime"), now);
    ad_set(for_slot, NAME("MachineMatchCount"), INTEGER_VALUE(offer->jobs_asking));
    struct ad *for_first = ad_create(NULL);
    ad_set(for_first, name_intern(string_format("slot%u_MachineLastMatchTime", slot_name_id(name))),
           now);

    struct adverts adverts = {0};
    adverts_add(&adverts, name, for_slot, NULL, 0);
    adverts_add(&adverts, string_format("slot1@%s", slot_name_host(name)), for_first, NULL, 0);
    collectors_update(
        &negotiator->collectors, &negotiator->node,
        (Wire__Update){WIRE_TYPE(update), .kind = WIRE__AD_KIND__SLOT_ADS, .merges = true},
        &adverts);
    adverts_free(&adverts);
    ad_release(for_slot);
    ad_release(for_first);
}

/* A partitionable slot is billed whole until the next cycle sees what was really carved from it. */
static void charge(struct negotiator *negotiator, struct turn *turn,
                   const struct candidate *candidate)
{
    const struct offer *offer = candidate->offer;
    const char *slot = offer->listing->key;
    if (offer->matches) {
        slot = string_format("%s#%zu", slot, offer->matches);
    }
    accountant_charge(&negotiator->accountant, turn->submitter->customer, slot, candidate->cost,
                      node_unix_time(&negotiator->node));
    turn->used += candidate->cost;
    turn->used_idle += candidate->preemption == NO_PREEMPTION ? candidate->cost : 0;
    negotiator->cycle.pie.left -= candidate->cost;
}

void match_make(struct negotiator *negotiator, struct turn *turn, const Wire__Request *request,
                const struct candidate *candidate, const struct ad *job)
{
    struct value stated = evaluate_attribute(negotiator->node.evaluator, NAME("ConcurrencyLimits"),
                                             job, candidate_ad(candidate));
    const char *limits = stated.type == VALUE_STRING ? limits_normalised(stated.string) : NULL;
    limits_take(&negotiator->cycle.limits, limits ? limits : "");

    node_spend(&negotiator->node, COST_MATCH);
    record_match(negotiator, turn->submitter, request, candidate);
    if (candidate->offer->offline) {
        ask_to_wake(negotiator, candidate->offer, request);
    }
    const struct ad *slot = with_terms(candidate_ad(candidate), job, limits);
    send_match(negotiator, turn->submitter, request, candidate, slot);
    ad_release(slot);
    charge(negotiator, turn, candidate);
}
