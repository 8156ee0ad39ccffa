/* Which group negotiates next, and up to what limit. A round allocates the pool and serves the
 * groups in the order of GROUP_SORT_EXPR. What one could not use goes to others in the next round.
 * Without groups there is only the root, served once. */
#include "nodes/negotiator/state.h"

#include "nodes/negotiator/tie_sort.h"
#include "nodes/node/ad_facts.h"

#include <float.h>

/* Bounds on GROUP_QUOTA_MAX_ALLOCATION_ROUNDS, and on GROUP_QUOTA_ROUND_ROBIN_RATE's effect. */
enum {
    MOST_ROUNDS = 100,
    MOST_PASSES = 10000,
};

static double demand_of(const struct policy *policy, const struct ad *submitter)
{
    if (!policy->weighted_demand) {
        return (double)(ad_integer(submitter, NAME("IdleJobs")) +
                        ad_integer(submitter, NAME("RunningJobs")));
    }
    return value_to_real(ad_plain_value(submitter, NAME("WeightedIdleJobs")), 0) +
           value_to_real(ad_plain_value(submitter, NAME("WeightedRunningJobs")), 0);
}

static void form_teams(struct negotiator *negotiator)
{
    struct rounds *rounds = &negotiator->cycle.rounds;
    ARRAY_EACH (group, negotiator->accountant.groups.all) {
        (*group)->demand = 0;
        ARRAY_PUSH(rounds->teams, (struct team){.group = *group, .usage = (*group)->usage});
    }
    ARRAY_EACH (submitter, negotiator->cycle.submitters) {
        struct group *group = submitter->customer->group;
        group->demand += demand_of(&negotiator->policy, submitter->ad);
        ARRAY_PUSH(rounds->teams.items[group->index].submitters, submitter);
    }
    ARRAY_EACH (team, rounds->teams) {
        const struct group *group = team->group;
        for (size_t i = 0; group->autoregroup && i < team->submitters.count; i++) {
            ARRAY_PUSH(rounds->teams.items[0].submitters, team->submitters.items[i]);
        }
        team->report = (Wire__GroupServed){WIRE_TYPE(group_served),
                                           .cycle = negotiator->cycle_number,
                                           .group = group->name,
                                           .demand = group->demand,
                                           .usage_before = group->usage,
                                           .accepts_surplus = group->accepts_surplus,
                                           .autoregroup = group->autoregroup};
    }
}

/* Under autoregroup the root is a free-for-all, held last, over whatever is left. */
static bool is_free_for_all(const struct negotiator *negotiator, const struct group *group)
{
    return !group->parent && negotiator->accountant.groups.any_autoregroup;
}

static double sort_key_of(struct negotiator *negotiator, const struct group *group)
{
    if (is_free_for_all(negotiator, group)) {
        return INFINITY;
    }
    struct ad *ad = ad_create(NULL);
    ad_set(ad, NAME("AccountingGroup"), STRING_VALUE(group->name));
    ad_set(ad, NAME("GroupQuota"), REAL_VALUE(group->quota));
    ad_set(ad, NAME("GroupResourcesAllocated"), REAL_VALUE(group->allocation));
    ad_set(ad, NAME("GroupResourcesInUse"), REAL_VALUE(group->usage));
    double key = value_to_real(
        evaluate(negotiator->node.evaluator, negotiator->policy.group_sort, ad, NULL), NAN);
    ad_release(ad);
    return isnan(key) ? FLT_MAX : fmin(key, DBL_MAX);
}

static bool is_served_first(const void *one, const void *other)
{
    return ((const struct team *)one)->sort_key < ((const struct team *)other)->sort_key;
}

static void open_pass(struct negotiator *negotiator)
{
    struct rounds *rounds = &negotiator->cycle.rounds;
    double step = fmax(negotiator->policy.round_robin_rate, rounds->widest_gap / MOST_PASSES);
    rounds->gap_opened = fmin(rounds->gap_opened + step, rounds->widest_gap);
    rounds->next = 0;
    rounds->pass_served_anyone = false;
}

static void open_round(struct negotiator *negotiator)
{
    struct rounds *rounds = &negotiator->cycle.rounds;
    const struct groups *groups = &negotiator->accountant.groups;
    quotas_allocate(groups, !negotiator->policy.use_slot_weights);
    rounds->round++;
    rounds->widest_gap = rounds->gap_opened = 0;
    rounds->order.count = 0;
    ARRAY_EACH (team, rounds->teams) {
        struct group *group = team->group;
        if (is_free_for_all(negotiator, group)) {
            group->quota = group->allocation = negotiator->cycle.pool_quota;
        }
        double due = groups->any_accepts_surplus ? group->allocation : group->quota;
        rounds->widest_gap = fmax(rounds->widest_gap, due - team->usage);
        team->sort_key = sort_key_of(negotiator, group);
        team->report.allocation = fmax(team->report.allocation, group->allocation);
        ARRAY_PUSH(rounds->order, team);
    }
    tie_sort(rounds->order.items, rounds->order.count, is_served_first);
    open_pass(negotiator);
}

/* A group that fell short of its allocation now asks only for what it has. True if any did. */
static bool close_round(struct rounds *rounds)
{
    bool any_short = false;
    ARRAY_EACH (team, rounds->teams) {
        team->usage = team->group->usage;
        if (team->usage < team->group->allocation) {
            team->group->demand = team->usage;
            any_short = true;
        }
    }
    return any_short;
}

/* Returns whether there is another. */
static bool next_pass(struct negotiator *negotiator)
{
    struct rounds *rounds = &negotiator->cycle.rounds;
    if (rounds->pass_served_anyone && rounds->gap_opened < rounds->widest_gap) {
        open_pass(negotiator);
        return true;
    }
    if (!close_round(rounds) || rounds->round >= negotiator->policy.allocation_rounds ||
        rounds->round >= MOST_ROUNDS) {
        return false;
    }
    open_round(negotiator);
    return true;
}

/* Each pass lets every group close the same part of its gap. The limit is cut to a whole number, so
 * a quota of 0.9 gets nothing. */
static double limit_for(const struct negotiator *negotiator, struct team *team)
{
    const struct rounds *rounds = &negotiator->cycle.rounds;
    double target = fmax(team->group->allocation, team->group->quota);
    double opened = rounds->widest_gap > 0 ? rounds->gap_opened / rounds->widest_gap : 0;
    double limit = fmin(target, team->usage + fmax(0, target - team->usage) * opened);
    const struct group *tightest = NULL;
    double headroom = quotas_headroom(team->group, &tightest);
    if (negotiator->policy.strict_quotas && tightest && limit - team->usage > headroom) {
        limit = team->usage + headroom;
        team->report.capped_by = tightest->name;
    }
    team->report.limit = fmax(team->report.limit, trunc(limit));
    return trunc(limit);
}

static bool serve(struct negotiator *negotiator, struct team *team)
{
    const struct group *group = team->group;
    if (group->allocation <= 0) {
        pie_pass_over(&team->submitters, WIRE__TURN_MISSED__REASON__GROUP_HAS_NO_ALLOCATION);
        return false;
    }
    if (team->usage >= group->allocation && !negotiator->policy.consider_preemption) {
        pie_pass_over(&team->submitters, WIRE__TURN_MISSED__REASON__GROUP_AT_LIMIT);
        return false;
    }
    if (!team->submitters.count) {
        return false;
    }
    negotiator->cycle.rounds.pass_served_anyone = true;
    return pie_begin(negotiator, &team->submitters,
                     is_free_for_all(negotiator, group) ? NULL : group,
                     limit_for(negotiator, team));
}

static void close_groups(struct negotiator *negotiator)
{
    ARRAY_EACH (served, negotiator->cycle.rounds.order) {
        struct team *team = *served;
        struct group *group = team->group;
        if (group->was_dealt || group->demand <= 0) {
            group->last_dealt = node_unix_time(&negotiator->node);
        }
        group->previous_quota = team->report.quota = group->quota;
        team->report.usage_after = group->usage;
        node_record(&negotiator->node, PLAIN_MAIL(&team->report));
    }
}

bool rounds_continue(struct negotiator *negotiator)
{
    struct rounds *rounds = &negotiator->cycle.rounds;
    if (!groups_are_configured(&negotiator->accountant.groups)) {
        return false;
    }
    do {
        while (rounds->next < rounds->order.count) {
            if (serve(negotiator, rounds->order.items[rounds->next++])) {
                return true;
            }
        }
    } while (next_pass(negotiator));
    close_groups(negotiator);
    return false;
}

bool rounds_begin(struct negotiator *negotiator)
{
    struct cycle *cycle = &negotiator->cycle;
    const struct groups *groups = &negotiator->accountant.groups;
    form_teams(negotiator);
    if (!groups_are_configured(groups)) {
        return pie_begin(negotiator, &cycle->rounds.teams.items[0].submitters, NULL, DBL_MAX);
    }
    quotas_assign(groups_root(groups), cycle->pool_quota, negotiator->policy.oversubscribe_quotas);
    open_round(negotiator);
    return rounds_continue(negotiator);
}

void rounds_free(struct rounds *rounds)
{
    ARRAY_EACH (team, rounds->teams) {
        ARRAY_FREE(team->submitters);
    }
    ARRAY_FREE(rounds->teams);
    ARRAY_FREE(rounds->order);
}
