/* Hierarchical group quotas. Quotas go down the tree. What a group does not want of its quota goes
 * back up as surplus, and is offered at each level to those that accept it. */
#include "nodes/negotiator/groups.h"

#include "nodes/negotiator/tie_sort.h"

#include <float.h>
#include <math.h>

void quotas_assign(struct group *group, double total, bool may_oversubscribe)
{
    double static_sum = 0;
    double dynamic_sum = 0;
    ARRAY_EACH (child, group->children) {
        *((*child)->quota_is_static ? &static_sum : &dynamic_sum) += (*child)->quota_setting;
    }
    double for_static = may_oversubscribe && total > 0 ? static_sum : fmin(static_sum, total);
    double static_scale = static_sum > 0 ? for_static / static_sum : 0;
    double dynamic_scale = fmax(0, total - for_static) / fmax(1, dynamic_sum);

    double handed_down = 0;
    ARRAY_EACH (child, group->children) {
        double scale = (*child)->quota_is_static ? static_scale : dynamic_scale;
        quotas_assign(*child, (*child)->quota_setting * scale, may_oversubscribe);
        handed_down += (*child)->subtree_quota;
    }
    group->subtree_quota = total;
    group->quota = may_oversubscribe && group->parent ? total : fmax(0, total - handed_down);
}

/* One of those among whom a group divides something: a child's subtree, or its own submitters. */
struct claimant {
    struct group *child; /* NULL for its own submitters. */
    double quota;
    double wants;
    double gets;
    int64_t last_dealt;
};

typedef ARRAY(struct claimant) claimant_list;

/* The subtree as one claimant. Demand below a group that refuses surplus cannot be reached. */
static struct claimant subtree_claimant(struct group *group)
{
    double wants = fmax(0, group->demand - group->allocation);
    struct claimant whole = {.child = group,
                             .quota = group->subtree_quota,
                             .wants = wants,
                             .last_dealt = wants > 0 ? group->last_dealt : INT64_MAX};
    ARRAY_EACH (child, group->children) {
        if ((*child)->accepts_surplus) {
            struct claimant part = subtree_claimant(*child);
            whole.wants += part.wants;
            whole.last_dealt =
                part.last_dealt < whole.last_dealt ? part.last_dealt : whole.last_dealt;
        }
    }
    return whole;
}

static claimant_list claimants_at(const struct group *group)
{
    claimant_list claimants = {0};
    ARRAY_EACH (child, group->children) {
        if ((*child)->accepts_surplus) {
            ARRAY_PUSH(claimants, subtree_claimant(*child));
        }
    }
    ARRAY_PUSH(claimants, (struct claimant){.quota = group->quota,
                                            .wants = fmax(0, group->demand - group->allocation),
                                            .last_dealt = group->last_dealt});
    return claimants;
}

static double grant(struct claimant *claimant, double offered)
{
    double taken = fmin(offered, claimant->wants);
    claimant->gets += taken;
    claimant->wants -= taken;
    return taken;
}

static double pull_of(const struct claimant *claimant, bool by_quota)
{
    if (claimant->wants <= 0) {
        return 0;
    }
    return by_quota ? claimant->quota : 1;
}

/* What one claimant has no use for is split again among the rest. Returns what nobody took. */
static double split(const claimant_list *claimants, double amount, bool by_quota)
{
    while (amount > 0) {
        double total_pull = 0;
        ARRAY_EACH (claimant, *claimants) {
            total_pull += pull_of(claimant, by_quota);
        }
        if (total_pull <= 0) {
            return amount;
        }
        double taken = 0;
        bool any_sated = false;
        ARRAY_EACH (claimant, *claimants) {
            double offered = amount * (pull_of(claimant, by_quota) / total_pull);
            any_sated |= offered > claimant->wants;
            taken += grant(claimant, offered);
        }
        amount = any_sated ? amount - taken : 0;
    }
    return 0;
}

/* Each of these shares out what it can of `amount`, and returns the rest. */
typedef double sharing_rule(const claimant_list *claimants, double amount);

/* Those without a quota get only what the others leave. */
static double share_surplus(const claimant_list *claimants, double amount)
{
    double wanted = 0;
    ARRAY_EACH (claimant, *claimants) {
        wanted += claimant->wants;
    }
    if (amount < wanted) {
        return split(claimants, split(claimants, amount, true), false);
    }
    ARRAY_EACH (claimant, *claimants) {
        grant(claimant, claimant->wants);
    }
    return amount - wanted;
}

static bool is_dealt_first(const void *one_claimant, const void *other_claimant)
{
    const struct claimant *one = one_claimant;
    const struct claimant *other = other_claimant;
    if (one->last_dealt != other->last_dealt) {
        return one->last_dealt < other->last_dealt;
    }
    return one->quota != other->quota ? one->quota > other->quota : one->wants > other->wants;
}

/* Whole slots are dealt like cards, starting with whoever has waited longest for one. */
static double deal_slots(const claimant_list *claimants, double amount)
{
    ARRAY(void *) order = {0};
    ARRAY_EACH (claimant, *claimants) {
        ARRAY_PUSH(order, claimant);
    }
    tie_sort(order.items, order.count, is_dealt_first);
    for (bool dealt = true; dealt;) {
        dealt = false;
        for (size_t i = 0; i < order.count && amount >= 1; i++) {
            double taken = grant(order.items[i], 1);
            amount -= taken;
            dealt |= taken > 0;
        }
    }
    ARRAY_FREE(order);
    return amount;
}

/* Shares `amount` between the group and its children, who pass theirs on. Returns the rest. */
static double hand_down(struct group *group, double amount, sharing_rule *rule)
{
    claimant_list claimants = claimants_at(group);
    amount = rule(&claimants, amount);
    ARRAY_EACH (claimant, claimants) {
        if (claimant->gets <= 0) {
            continue;
        }
        if (claimant->child) {
            hand_down(claimant->child, claimant->gets, rule);
        } else {
            group->allocation += claimant->gets;
        }
        (claimant->child ? claimant->child : group)->was_dealt |= rule == deal_slots;
    }
    ARRAY_FREE(claimants);
    return amount;
}

/* Returns the surplus that the subtree has no use for. */
static double allocate(struct group *group)
{
    group->allocation = fmin(group->demand, group->quota);
    group->was_dealt = false;
    double surplus = group->quota - group->allocation;
    ARRAY_EACH (child, group->children) {
        surplus += allocate(*child);
    }
    return hand_down(group, surplus, share_surplus);
}

/* Rounds allocations down, and deals out the fractions. Returns those that the subtree left. */
static double round_to_slots(struct group *group)
{
    double fractions = group->allocation - floor(group->allocation);
    group->allocation = floor(group->allocation);
    ARRAY_EACH (child, group->children) {
        fractions += round_to_slots(*child);
    }
    return group->children.count ? hand_down(group, fractions, deal_slots) : fractions;
}

void quotas_allocate(const struct groups *groups, bool whole_slots)
{
    allocate(groups_root(groups));
    if (whole_slots) {
        round_to_slots(groups_root(groups));
    }
}

static double subtree_usage(const struct group *group)
{
    double usage = group->usage;
    ARRAY_EACH (child, group->children) {
        usage += subtree_usage(*child);
    }
    return usage;
}

double quotas_headroom(const struct group *group, const struct group **tightest)
{
    double least = DBL_MAX;
    for (; group; group = group->parent) {
        if (group->accepts_surplus) {
            continue;
        }
        double most = group->quota_is_static ? group->quota_setting : group->subtree_quota;
        double room = fmax(0, most - subtree_usage(group));
        if (room < least) {
            least = room;
            *tightest = group;
        }
    }
    return least;
}
