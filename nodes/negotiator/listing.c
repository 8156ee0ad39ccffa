#include "nodes/negotiator/listing.h"

#include "nodes/negotiator/state.h"

static struct ad *accounting_ad(const struct negotiator *negotiator, const char *name,
                                const struct group *group, double in_use)
{
    struct ad *ad = ad_create(NULL);
    ad_set(ad, NAME("MyType"), STRING_VALUE("Accounting"));
    ad_set(ad, NAME("Name"), STRING_VALUE(name));
    ad_set(ad, NAME("NegotiatorName"), STRING_VALUE(negotiator->node.host));
    ad_set(ad, NAME("LastUpdate"), INTEGER_VALUE(negotiator->accountant.last_update));
    ad_set(ad, NAME("AccountingGroup"), STRING_VALUE(group->name));
    ad_set(ad, NAME("WeightedResourcesUsed"), REAL_VALUE(in_use));
    return ad;
}

static const struct ad *group_ad(const struct negotiator *negotiator, const struct group *group)
{
    struct ad *ad = accounting_ad(negotiator, group->name, group, group->usage);
    const char *surplus = group->accepts_surplus ? "byquota" : "no";
    double total_usage = 0;
    for (const struct customer *customer = negotiator->accountant.customers; customer;
         customer = customer->hh.next) {
        total_usage += customer->group == group ? customer->total_usage : 0;
    }
    ad_set(ad, NAME("WeightedAccumulatedUsage"), REAL_VALUE(total_usage));
    ad_set(ad, NAME("IsAccountingGroup"), BOOLEAN_VALUE(true));
    ad_set(ad, NAME("PriorityFactor"), REAL_VALUE(group->priority_factor));
    ad_set(ad, NAME("ConfigQuota"), REAL_VALUE(group->quota_setting));
    ad_set(ad, NAME("EffectiveQuota"), REAL_VALUE(group->quota));
    ad_set(ad, NAME("SubtreeQuota"), REAL_VALUE(group->subtree_quota));
    ad_set(ad, NAME("SurplusPolicy"), STRING_VALUE(group->autoregroup ? "regroup" : surplus));
    return ad;
}

static const struct ad *customer_ad(const struct negotiator *negotiator,
                                    const struct customer *customer)
{
    struct ad *ad =
        accounting_ad(negotiator, customer->name, customer->group, customer->weight_held);
    ad_set(ad, NAME("IsAccountingGroup"), BOOLEAN_VALUE(false));
    ad_set(ad, NAME("Priority"), REAL_VALUE(effective_priority(customer)));
    ad_set(ad, NAME("PriorityFactor"), REAL_VALUE(customer->factor));
    ad_set(ad, NAME("WeightedAccumulatedUsage"), REAL_VALUE(customer->total_usage));
    ad_set(ad, NAME("BeginUsageTime"), INTEGER_VALUE(customer->first_used));
    ad_set(ad, NAME("LastUsageTime"), INTEGER_VALUE(customer->last_used));
    return ad;
}

void on_priority_query(struct node *node, const struct node_input *input)
{
    const struct negotiator *negotiator = (const struct negotiator *)node;
    ARRAY(const struct ad *) ads = {0};
    ARRAY_EACH (group, negotiator->accountant.groups.all) {
        ARRAY_PUSH(ads, group_ad(negotiator, *group));
    }
    for (const struct customer *customer = negotiator->accountant.customers; customer;
         customer = customer->hh.next) {
        ARRAY_PUSH(ads, customer_ad(negotiator, customer));
    }
    node_reply(node, input,
               (struct mail){&(Wire__Answer){WIRE_TYPE(answer)}, ads.items, ads.count});
    ARRAY_EACH (ad, ads) {
        ad_release(*ad);
    }
    ARRAY_FREE(ads);
}
