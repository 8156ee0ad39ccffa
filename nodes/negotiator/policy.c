#include "nodes/negotiator/policy.h"

void policy_read(struct policy *policy, const struct ad *settings)
{
    policy_free(policy);
    *policy = (struct policy){
        .interval_us = vtime_later(setting_duration(settings, "NEGOTIATOR_INTERVAL"), SECOND_US),
        .cycle_delay_us = setting_duration(settings, "NEGOTIATOR_CYCLE_DELAY"),
        .shortest_interval_us = setting_duration(settings, "NEGOTIATOR_MIN_INTERVAL"),
        .update_interval_us =
            vtime_later(setting_duration(settings, "NEGOTIATOR_UPDATE_INTERVAL"), SECOND_US),
        .pre_job_rank = setting_expression(settings, "NEGOTIATOR_PRE_JOB_RANK"),
        .post_job_rank = setting_expression(settings, "NEGOTIATOR_POST_JOB_RANK"),
        .slot_weight = setting_expression(settings, "SLOT_WEIGHT"),
        .pool_size_constraint = setting_expression(settings, "NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT"),
        .job_constraint = setting_expression(settings, "NEGOTIATOR_JOB_CONSTRAINT"),
        .consider_preemption = setting_boolean(settings, "NEGOTIATOR_CONSIDER_PREEMPTION"),
        .depth_first = setting_boolean(settings, "NEGOTIATOR_DEPTH_FIRST"),
        .cache_match_lists = setting_boolean(settings, "NEGOTIATOR_MATCHLIST_CACHING"),
        .prefetch_requests = setting_boolean(settings, "NEGOTIATOR_PREFETCH_REQUESTS"),
        .use_slot_weights = setting_boolean(settings, "NEGOTIATOR_USE_SLOT_WEIGHTS"),
        .force_slot_weight = setting_boolean(settings, "FORCE_NEGOTIATOR_SLOT_WEIGHT"),
        .ignore_user_priorities = setting_boolean(settings, "NEGOTIATOR_IGNORE_USER_PRIORITIES"),
        .request_list_size = setting_integer(settings, "NEGOTIATOR_RESOURCE_REQUEST_LIST_SIZE"),
    };
}

void policy_free(struct policy *policy)
{
    expression_release(policy->pre_job_rank);
    expression_release(policy->post_job_rank);
    expression_release(policy->slot_weight);
    expression_release(policy->pool_size_constraint);
    expression_release(policy->job_constraint);
}
