/* Whether a job may take a slot from its user. A machine's RANK that prefers the job always may.
 * Otherwise PREEMPTION_REQUIREMENTS decides: nothing built in compares the two users' priorities.
 */
#include "nodes/negotiator/state.h"

#include "nodes/negotiator/tie_sort.h"
#include "nodes/node/ad_facts.h"
#include "nodes/node/resources.h"

/* Whoever is already waiting to take the slot over counts as its user. */
static const char *user_to_preempt(const struct ad *slot)
{
    const struct name *const names[] = {NAME("PreemptingAccountingGroup"), NAME("PreemptingUser"),
                                        NAME("AccountingGroup"), NAME("RemoteUser")};
    const char *user = "";
    for (size_t i = 0; i < COUNT_OF(names) && !*user; i++) {
        user = ad_text(slot, names[i]);
    }
    return user;
}

static double number_in(const struct ad *ad, const struct name *name, double otherwise)
{
    return value_to_real(ad_plain_value(ad, name), otherwise);
}

static double rank_to_beat(const struct ad *slot)
{
    return number_in(slot, NAME("PreemptingRank"), number_in(slot, NAME("CurrentRank"), 0));
}

bool preemption_is_possible(const struct negotiator *negotiator, const struct ad *slot)
{
    const struct attribute *rank = ad_find(slot, NAME("Rank"));
    return negotiator->policy.preempts_by_priority ||
           (rank && (rank->expression || value_to_real(rank->value, 0) > rank_to_beat(slot)));
}

void preemption_prepare(struct negotiator *negotiator, struct offer *offer)
{
    const struct policy *policy = &negotiator->policy;
    const struct ad *slot = offer->ad;
    offer->current_rank = rank_to_beat(slot);
    offer->user = accountant_customer(&negotiator->accountant, user_to_preempt(slot));
    offer->user_usage_shown = NAN;
    offer->rolled_up = policy->preempt_partitionable && ad_flag(slot, NAME("DynamicSlot")) &&
                       ad_flag(slot, NAME("PslotRollupInformation"));
}

void preemption_show_standing(struct offer *offer)
{
    const struct customer *user = offer->user;
    const struct group *group = user->group;
    if (offer->user_usage_shown == user->weight_held && offer->group_usage_shown == group->usage) {
        return;
    }
    offer->user_usage_shown = user->weight_held;
    offer->group_usage_shown = group->usage;
    struct ad *ad = ad_create(offer->listing->ad);
    ad_set(ad, NAME("CurrentRank"), REAL_VALUE(offer->current_rank));
    ad_set(ad, NAME("RemoteUserPrio"), REAL_VALUE((float)effective_priority(user)));
    ad_set(ad, NAME("RemoteUserResourcesInUse"), REAL_VALUE(user->weight_held));
    if (!isnan(group->previous_quota)) {
        ad_set(ad, NAME("RemoteGroup"), STRING_VALUE(group->name));
        ad_set(ad, NAME("RemoteGroupResourcesInUse"), REAL_VALUE(group->usage));
        ad_set(ad, NAME("RemoteGroupQuota"), REAL_VALUE(group->previous_quota));
    }
    ad_release(offer->ad);
    offer->ad = ad;
}

bool preemption_is_permitted(struct negotiator *negotiator, struct offer *offer,
                             const struct ad *job)
{
    const struct expression *requirements = negotiator->policy.preemption_requirements;
    if (!requirements) {
        return true;
    }
    preemption_show_standing(offer);
    struct value verdict = evaluate(negotiator->node.evaluator, requirements, offer->ad, job);
    return verdict.type == VALUE_BOOLEAN && verdict.boolean;
}

static bool priority_may_apply(const struct negotiator *negotiator, const struct turn *turn,
                               const struct offer *offer)
{
    return negotiator->policy.preempts_by_priority && !turn_is_rank_only(turn) &&
           offer->user != turn->submitter->customer;
}

preemption_rule preemption_judge(struct negotiator *negotiator, const struct turn *turn,
                                 struct offer *offer, const struct ad *job, bool *spared)
{
    preemption_show_standing(offer);
    /* A RANK that is not a number is neither higher nor equal, so it allows neither kind. */
    double rank = value_to_real(
        evaluate_attribute(negotiator->node.evaluator, NAME("Rank"), offer->ad, job), NAN);
    if (rank > offer->current_rank) {
        return BY_MACHINE_RANK;
    }
    if (!priority_may_apply(negotiator, turn, offer)) {
        return NO_PREEMPTION;
    }
    *spared = !preemption_is_permitted(negotiator, offer, job);
    return !*spared && rank == offer->current_rank ? BY_PRIORITY : NO_PREEMPTION;
}

/* ---- ALLOW_PSLOT_PREEMPTION ---- */

static int compare_places(const void *one_offer, const void *other_offer)
{
    const struct offer *one = *(const struct offer *const *)one_offer;
    const struct offer *other = *(const struct offer *const *)other_offer;
    const char *one_name = one->listing->key;
    const char *other_name = other->listing->key;
    int order = strcmp(slot_name_host(one_name), slot_name_host(other_name));
    order = order ? order : COMPARE(slot_name_id(one_name), slot_name_id(other_name));
    return order ? order
                 : COMPARE(ad_integer(one->ad, NAME("DSlotId")),
                           ad_integer(other->ad, NAME("DSlotId")));
}

static bool is_ranked_lower(const void *one, const void *other)
{
    return ((const struct offer *)one)->current_rank < ((const struct offer *)other)->current_rank;
}

static bool is_child_of(const struct offer *child, const struct offer *parent)
{
    const char *child_name = child->listing->key;
    const char *parent_name = parent->listing->key;
    return slot_name_id(child_name) == slot_name_id(parent_name) &&
           strcmp(slot_name_host(child_name), slot_name_host(parent_name)) == 0;
}

/* Even early preemption does not reach a child that has retirement time left. */
static bool could_make_way(const struct offer *offer)
{
    return offer->rolled_up && ad_integer(offer->ad, NAME("RetirementTimeRemaining")) <= 0 &&
           strcmp(ad_text(offer->ad, NAME("State")), "Preempting") != 0;
}

void preemption_link_children(struct cycle *cycle)
{
    ARRAY(struct offer *) family = {0};
    ARRAY_EACH (offer, cycle->offers) {
        if (could_make_way(offer) || ad_flag(offer->ad, NAME("PartitionableSlot"))) {
            ARRAY_PUSH(family, offer);
        }
    }
    ARRAY_SORT(family, compare_places); /* Each parent is then followed by its children. */
    struct offer *parent = NULL;
    ARRAY_EACH (member, family) {
        if (!(*member)->rolled_up) {
            parent = *member;
        } else if (parent && is_child_of(*member, parent)) {
            ARRAY_PUSH(parent->children, *member);
        }
    }
    ARRAY_EACH (member, family) {
        tie_sort((*member)->children.items, (*member)->children.count, is_ranked_lower);
    }
    ARRAY_FREE(family);
}

static void join_child(struct candidate *candidate, struct offer *child)
{
    const struct resource_set *set = resource_set_of(candidate->offer->ad);
    struct amounts amounts = amounts_in_slot(set, candidate_ad(candidate));
    struct amounts freed = amounts_in_slot(set, child->ad);
    amounts_add(set, &amounts, &freed, 1);
    struct ad *joined = ad_create(candidate->offer->ad);
    amounts_publish(set, &amounts, joined);
    /* It has no RemoteOwner, so the default sort keys take it for an idle slot. */
    ad_set(joined, NAME("RemoteUser"), STRING_VALUE(child->user->name));
    ad_release(candidate->joined);
    candidate->joined = joined;
    ARRAY_PUSH(candidate->joined_children, child);
}

/* Here an empty PREEMPTION_REQUIREMENTS forbids, where elsewhere it permits. */
static preemption_rule judge_child(struct negotiator *negotiator, const struct turn *turn,
                                   struct offer *child, const struct ad *job, double rank)
{
    if (child->taken || rank < child->current_rank) {
        return NO_PREEMPTION;
    }
    if (rank > child->current_rank) {
        return BY_MACHINE_RANK;
    }
    bool permitted = negotiator->policy.preemption_requirements &&
                     priority_may_apply(negotiator, turn, child) &&
                     preemption_is_permitted(negotiator, child, job);
    return permitted ? BY_PRIORITY : NO_PREEMPTION;
}

bool preemption_join(struct negotiator *negotiator, const struct turn *turn,
                     struct candidate *candidate, const struct ad *job)
{
    const struct offer *parent = candidate->offer;
    double rank = rank_of(negotiator->node.evaluator, parent->ad, job);
    for (size_t i = 0; i < parent->children.count; i++) {
        struct offer *child = parent->children.items[i];
        preemption_rule rule = judge_child(negotiator, turn, child, job, rank);
        if (rule == NO_PREEMPTION) {
            continue;
        }
        candidate->preemption = rule; /* Those preempted by priority come last. */
        join_child(candidate, child);
        if (candidate_fits(negotiator, candidate, job)) {
            /* As in HTCondor, they are spent for this cycle even if another slot wins. */
            ARRAY_EACH (joined, candidate->joined_children) {
                (*joined)->taken = true;
            }
            return true;
        }
    }
    return false;
}
