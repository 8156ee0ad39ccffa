/* The negotiator's knobs, as read at start-up or at the last reconfig. */
#pragma once

#include "nodes/knob/settings.h"

struct policy {
    vtime_us interval_us;
    vtime_us cycle_delay_us;
    vtime_us shortest_interval_us;
    vtime_us update_interval_us;

    const struct expression *pre_job_rank; /* Each may be NULL. */
    const struct expression *post_job_rank;
    const struct expression *slot_weight;
    const struct expression *pool_size_constraint;
    const struct expression *job_constraint;

    bool consider_preemption;
    bool depth_first;
    bool cache_match_lists;
    bool prefetch_requests;
    bool use_slot_weights;
    bool force_slot_weight;
    bool ignore_user_priorities;
    int64_t request_list_size;
};

void policy_read(struct policy *policy, const struct ad *settings);
void policy_free(struct policy *policy);
