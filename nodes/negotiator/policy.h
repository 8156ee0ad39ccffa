/* The negotiator's knobs, as read at start-up or at the last reconfig. */
#pragma once

#include "nodes/knob/settings.h"

struct policy {
    const struct ad *settings; /* Retained, for knobs whose names come from jobs. */

    vtime_us interval_us;
    vtime_us cycle_delay_us;
    vtime_us shortest_interval_us;
    vtime_us update_interval_us;
    vtime_us timeout_us;

    const struct expression *pre_job_rank; /* Each may be NULL. */
    const struct expression *post_job_rank;
    const struct expression *slot_weight;
    const struct expression *pool_size_constraint;
    const struct expression *job_constraint;
    const struct expression *preemption_requirements;
    const struct expression *preemption_rank;
    const struct expression *group_sort;

    bool depth_first;
    bool cache_match_lists;
    bool prefetch_requests;
    bool use_slot_weights;
    bool force_slot_weight;
    bool ignore_user_priorities;
    bool discount_suspended;
    int64_t request_list_size;

    bool consider_preemption;
    bool preempts_by_priority; /* PREEMPTION_REQUIREMENTS could be true. */
    bool preempt_early;
    bool preempt_partitionable;
    bool preemption_requirements_stable;
    bool preemption_rank_stable;

    bool oversubscribe_quotas;
    bool strict_quotas;
    bool weighted_demand;
    int64_t allocation_rounds;
    double round_robin_rate;
};

void policy_read(struct policy *policy, const struct ad *settings);
void policy_free(struct policy *policy);
