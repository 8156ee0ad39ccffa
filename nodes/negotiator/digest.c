/* What a cycle needs to know of each slot. Few ads change from one cycle to the next, so each is
 * read once. */
#include "nodes/negotiator/state.h"

#include "nodes/node/ad_facts.h"
#include "nodes/node/resources.h"
#include "proto/base/shortcuts.h"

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
static void read_size(struct negotiator *negotiator, const struct ad *slot, struct digest *digest)
{
    const struct policy *policy = &negotiator->policy;
    const struct expression *constraint = policy->pool_size_constraint;
    digest->weight = slot_weight(negotiator, slot);
    digest->counts_in_pool =
        !constraint || value_is_true(evaluate(negotiator->node.evaluator, constraint, slot, NULL));
    bool counts_cores = !policy->use_slot_weights && ad_flag(slot, NAME("PartitionableSlot"));
    digest->quota = counts_cores ? (double)ad_integer(slot, NAME("Cpus")) : digest->weight;
}

static bool is_claimed(const struct ad *slot)
{
    const char *state = ad_text(slot, NAME("State"));
    return strcmp(state, "Claimed") == 0 || strcmp(state, "Preempting") == 0;
}

static struct customer *payer_for(struct negotiator *negotiator, const struct ad *claimed_slot)
{
    if (negotiator->policy.discount_suspended &&
        strcmp(ad_text(claimed_slot, NAME("Activity")), "Suspended") == 0) {
        return NULL;
    }
    const char *group = ad_text(claimed_slot, NAME("AccountingGroup"));
    return accountant_customer(&negotiator->accountant,
                               *group ? group : ad_text(claimed_slot, NAME("RemoteUser")));
}

/* Retirement time hides a job from the negotiator, unless it may preempt early. */
static bool is_out_of_reach(const struct policy *policy, const struct ad *claimed_slot)
{
    return !policy->consider_preemption ||
           (!policy->preempt_early &&
            ad_integer(claimed_slot, NAME("RetirementTimeRemaining")) > 0);
}

/* Owner and Drained slots are offered too: only their Requirements keep jobs off. */
static void read_use(struct negotiator *negotiator, const struct listing *listing,
                     struct digest *digest)
{
    const struct ad *slot = listing->ad;
    digest->claimed = is_claimed(slot);
    digest->has_consumption_policy = slot_has_consumption_policy(slot);
    if (!digest->claimed) {
        digest->within_reach = true;
        digest->offline = ad_flag(slot, NAME("Offline"));
        digest->on_offer = listing->claim_count || digest->offline;
        return;
    }
    digest->payer = payer_for(negotiator, slot);
    digest->holds_limits = *ad_text(slot, NAME("ConcurrencyLimits")) ||
                           *ad_text(slot, NAME("PreemptingConcurrencyLimits"));
    digest->within_reach = !is_out_of_reach(&negotiator->policy, slot);
    digest->on_offer =
        digest->within_reach && listing->claim_count && preemption_is_possible(negotiator, slot);
}

static void warn_of_ignored_attributes(struct negotiator *negotiator, const struct ad *slot)
{
    const struct name *const ignored[] = {NAME("NegotiatorRequirements"), NAME("WantAdRevaluate"),
                                          NAME("GhostMultiplier")};
    for (size_t i = 0; i < COUNT_OF(ignored); i++) {
        if (!(negotiator->warned_of >> i & 1) && ad_find(slot, ignored[i])) {
            negotiator->warned_of |= 1U << i;
            node_warn(
                &negotiator->node, "", "",
                "the slot attribute %s is not modelled, so a real pool may place jobs differently",
                ignored[i]->text);
        }
    }
}

void digest_refresh(struct negotiator *negotiator, struct digest *digest,
                    const struct table_row *row)
{
    const struct evaluator *evaluator = negotiator->node.evaluator;
    uint64_t unrepeatable = evaluator_unrepeatable_count(evaluator);
    *digest = (struct digest){.holding = digest->holding};
    significant_add_slot(&negotiator->significant, row->listing->ad);
    warn_of_ignored_attributes(negotiator, row->listing->ad);
    read_size(negotiator, row->listing->ad, digest);
    read_use(negotiator, row->listing, digest);
    if (takes_shortcuts && unrepeatable == evaluator_unrepeatable_count(evaluator)) {
        digest->serial = row->serial;
    }
}

struct digest *digests_for(struct negotiator *negotiator, const struct collector_view *view)
{
    size_t index = (size_t)(view - negotiator->collectors.views.items);
    while (negotiator->digests.count <= index) {
        ARRAY_PUSH(negotiator->digests, (digest_list){0});
    }
    digest_list *digests = &negotiator->digests.items[index];
    while (digests->count < view->tables[WIRE__AD_KIND__SLOT_ADS].rows.count) {
        ARRAY_PUSH(*digests, (struct digest){0});
    }
    return digests->items;
}

void digests_free(struct negotiator *negotiator)
{
    ARRAY_EACH (digests, negotiator->digests) {
        ARRAY_FREE(*digests);
    }
    ARRAY_FREE(negotiator->digests);
}
