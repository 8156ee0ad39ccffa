#include "nodes/negotiator/policy.h"

#include "proto/classad/evaluate.h"

/* An empty PREEMPTION_REQUIREMENTS permits everything, and a constant must be the boolean true. */
static bool could_permit(const struct expression *requirements)
{
    if (!requirements || !expression_is_constant(requirements)) {
        return true;
    }
    struct evaluator *evaluator = evaluator_create(0);
    struct value constant = evaluate(evaluator, requirements, NULL, NULL);
    evaluator_destroy(evaluator);
    return constant.type == VALUE_BOOLEAN && constant.boolean;
}

static void read_preemption(struct policy *policy, const struct ad *settings)
{
    policy->consider_preemption = setting_boolean(settings, "NEGOTIATOR_CONSIDER_PREEMPTION");
    policy->preemption_requirements = setting_expression(settings, "PREEMPTION_REQUIREMENTS");
    policy->preemption_rank = setting_expression(settings, "PREEMPTION_RANK");
    policy->preempts_by_priority = could_permit(policy->preemption_requirements);
    policy->preempt_early = setting_boolean(settings, "NEGOTIATOR_CONSIDER_EARLY_PREEMPTION");
    policy->preempt_partitionable = setting_boolean(settings, "ALLOW_PSLOT_PREEMPTION");
    policy->preemption_requirements_stable =
        setting_boolean(settings, "PREEMPTION_REQUIREMENTS_STABLE");
    policy->preemption_rank_stable = setting_boolean(settings, "PREEMPTION_RANK_STABLE");
}

static void read_quotas(struct policy *policy, const struct ad *settings)
{
    policy->group_sort = setting_expression(settings, "GROUP_SORT_EXPR");
    policy->oversubscribe_quotas =
        setting_boolean(settings, "NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION");
    policy->strict_quotas = setting_boolean(settings, "NEGOTIATOR_STRICT_ENFORCE_QUOTA");
    policy->weighted_demand = setting_boolean(settings, "NEGOTIATOR_USE_WEIGHTED_DEMAND");
    policy->allocation_rounds = setting_integer(settings, "GROUP_QUOTA_MAX_ALLOCATION_ROUNDS");
    policy->round_robin_rate = setting_real(settings, "GROUP_QUOTA_ROUND_ROBIN_RATE");
}

void policy_read(struct policy *policy, const struct ad *settings)
{
    policy_free(policy);
    *policy = (struct policy){
        .settings = ad_retain(settings),
        .interval_us = vtime_later(setting_duration(settings, "NEGOTIATOR_INTERVAL"), SECOND_US),
        .cycle_delay_us = setting_duration(settings, "NEGOTIATOR_CYCLE_DELAY"),
        .shortest_interval_us = setting_duration(settings, "NEGOTIATOR_MIN_INTERVAL"),
        .update_interval_us =
            vtime_later(setting_duration(settings, "NEGOTIATOR_UPDATE_INTERVAL"), SECOND_US),
        .timeout_us = setting_duration(settings, "NEGOTIATOR_TIMEOUT"),
        .pre_job_rank = setting_expression(settings, "NEGOTIATOR_PRE_JOB_RANK"),
        .post_job_rank = setting_expression(settings, "NEGOTIATOR_POST_JOB_RANK"),
        .slot_weight = setting_expression(settings, "SLOT_WEIGHT"),
        .pool_size_constraint = setting_expression(settings, "NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT"),
        .job_constraint = setting_expression(settings, "NEGOTIATOR_JOB_CONSTRAINT"),
        .depth_first = setting_boolean(settings, "NEGOTIATOR_DEPTH_FIRST"),
        .cache_match_lists = setting_boolean(settings, "NEGOTIATOR_MATCHLIST_CACHING"),
        .prefetch_requests = setting_boolean(settings, "NEGOTIATOR_PREFETCH_REQUESTS"),
        .use_slot_weights = setting_boolean(settings, "NEGOTIATOR_USE_SLOT_WEIGHTS"),
        .force_slot_weight = setting_boolean(settings, "FORCE_NEGOTIATOR_SLOT_WEIGHT"),
        .ignore_user_priorities = setting_boolean(settings, "NEGOTIATOR_IGNORE_USER_PRIORITIES"),
        .discount_suspended = setting_boolean(settings, "NEGOTIATOR_DISCOUNT_SUSPENDED_RESOURCES"),
        .request_list_size = setting_integer(settings, "NEGOTIATOR_RESOURCE_REQUEST_LIST_SIZE"),
    };
    read_preemption(policy, settings);
    read_quotas(policy, settings);
}

void policy_free(struct policy *policy)
{
    expression_release(policy->pre_job_rank);
    expression_release(policy->post_job_rank);
    expression_release(policy->slot_weight);
    expression_release(policy->pool_size_constraint);
    expression_release(policy->job_constraint);
    expression_release(policy->preemption_requirements);
    expression_release(policy->preemption_rank);
    expression_release(policy->group_sort);
    ad_release(policy->settings);
}
