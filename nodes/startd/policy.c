/* The states of a claimed slot. A real startd polls them every POLLING_INTERVAL. This one skips the
 * polls that could change nothing, and acts at the same ones. */
#include "nodes/startd/state.h"

#include "nodes/node/ad_facts.h"

enum {
    VANILLA_UNIVERSE = 5
};

/* Most policies are a constant, which is not worth making the slot's ad for. */
static struct value evaluate_on(struct startd *startd, struct slot *slot,
                                const struct expression *expression)
{
    return evaluate(startd->node.evaluator, expression,
                    expression_is_constant(expression) ? NULL : slot_ad(startd, slot),
                    slot->claim.job);
}

struct value policy_value(struct startd *startd, struct slot *slot, enum policy policy)
{
    const struct slot_rules *rules = rules_of(slot);
    const struct ad *job = slot->claim.job;
    if (rules->vanilla_policies[policy] &&
        ad_integer(job, NAME("JobUniverse")) == VANILLA_UNIVERSE) {
        struct value value = evaluate_on(startd, slot, rules->vanilla_policies[policy]);
        if (value_is_number(value)) {
            return value;
        }
    }
    return evaluate_on(startd, slot, rules->policies[policy]);
}

static bool holds(struct startd *startd, struct slot *slot, enum policy policy)
{
    return value_is_true(policy_value(startd, slot, policy));
}

static bool is_in_retirement(const struct startd *startd, const struct slot *slot)
{
    return slot->waiting.id || slot->claim.must_retire || is_draining(startd);
}

/* The worklife never interrupts a job, and never ends a claim before its first. */
bool claim_is_over(struct startd *startd, struct slot *slot)
{
    const struct claim *claim = &slot->claim;
    int64_t age = node_unix_time(&startd->node) - claim->start;
    if (claim->is_backfill && !claim->was_activated && !slot->waiting.id &&
        age < setting_integer(startd->node.settings, "MAX_DRAINING_ACTIVATION_DELAY")) {
        return false;
    }
    bool worn_out =
        claim->was_activated && startd->claim_worklife >= 0 && age > startd->claim_worklife;
    return worn_out || is_in_retirement(startd, slot) || holds(startd, slot, POLICY_IS_OWNER);
}

static struct ending policy_ending(struct startd *startd, struct slot *slot)
{
    struct ending ending = {
        .outcome = WIRE__OUTCOME__EVICTED, .rule = WIRE__RULE__MACHINE_POLICY, .knob = "PREEMPT"};
    if (holds(startd, slot, POLICY_WANT_HOLD)) {
        ending.outcome = WIRE__OUTCOME__HELD;
        ending.knob = "WANT_HOLD";
        ending.hold_subcode =
            (int32_t)value_to_integer(policy_value(startd, slot, POLICY_WANT_HOLD_SUBCODE), 0);
    }
    return ending;
}

static void evict(struct startd *startd, struct slot *slot)
{
    if (slot->claim.must_retire || holds(startd, slot, POLICY_PREEMPT)) {
        bool gently = holds(startd, slot, POLICY_WANT_VACATE);
        run_stop(startd, slot, gently ? ACTIVITY_VACATING : ACTIVITY_KILLING,
                 policy_ending(startd, slot));
    } else if (slot->waiting.id) {
        run_stop(startd, slot, ACTIVITY_VACATING,
                 preemption_ending(startd, slot, slot->waiting.schedd, slot->waiting.job));
    } else {
        run_stop(startd, slot, ACTIVITY_VACATING, DRAIN_ENDING);
    }
}

/* With WANT_SUSPEND, PREEMPT is tested only once the job has been suspended. */
static void review_job(struct startd *startd, struct slot *slot)
{
    bool suspended = slot->activity == ACTIVITY_SUSPENDED;
    bool wants_suspend = holds(startd, slot, POLICY_WANT_SUSPEND);
    bool newly_preempted = !slot->claim.must_retire && (suspended || !wants_suspend) &&
                           holds(startd, slot, POLICY_PREEMPT);
    slot->claim.must_retire |= newly_preempted;
    bool retiring = is_in_retirement(startd, slot);
    enum slot_activity working = retiring ? ACTIVITY_RETIRING : ACTIVITY_BUSY;
    if (retiring && retirement_wait(startd, slot) == 0) {
        evict(startd, slot);
    } else if (suspended) {
        if (newly_preempted || holds(startd, slot, POLICY_CONTINUE)) {
            run_continue(startd, slot, working);
        }
    } else if (wants_suspend && holds(startd, slot, POLICY_SUSPEND)) {
        run_suspend(startd, slot);
    } else if (slot->activity != working) {
        slot_enter(startd, slot, STATE_CLAIMED, working);
    }
}

static bool attribute_varies(const struct name *name, const struct ad *my, const struct ad *target)
{
    const struct attribute *attribute = ad_find(my, name);
    return attribute && varies_with_time(attribute->expression, my, target);
}

static bool policy_varies(struct startd *startd, struct slot *slot)
{
    const struct slot_rules *rules = rules_of(slot);
    const struct ad *ad = slot_ad(startd, slot);
    const struct ad *job = slot->claim.job;
    for (enum policy policy = POLICY_PREEMPT; policy < POLICY_COUNT; policy++) {
        if (varies_with_time(rules->policies[policy], ad, job) ||
            varies_with_time(rules->vanilla_policies[policy], ad, job)) {
            return true;
        }
    }
    return is_in_retirement(startd, slot) &&
           (attribute_varies(NAME("MaxJobRetirementTime"), ad, job) ||
            attribute_varies(NAME("MaxJobRetirementTime"), job, ad) ||
            attribute_varies(NAME("MachineMaxVacateTime"), ad, job) ||
            attribute_varies(NAME("Start"), ad, job));
}

void poll_at(struct startd *startd, vtime_us due_us)
{
    if (due_us + SHORTEST_DELAY_US < startd->node.timers_us[TIMER_POLL]) {
        node_set_timer(&startd->node, TIMER_POLL, due_us);
    }
}

/* At the first poll that is at least so far off. */
static void review_after(struct startd *startd, struct slot *slot, int64_t seconds)
{
    vtime_us interval_us = startd->polling_interval_us;
    vtime_us earliest_us = (vtime_whole_seconds(startd->node.now_us) + seconds) * SECOND_US;
    slot->review_us = (earliest_us + interval_us - 1) / interval_us * interval_us;
    poll_at(startd, slot->review_us);
}

/* A schedd uses or releases a claim at once, unless its last job asked to keep it. */
static void review_idle_claim(struct startd *startd, struct slot *slot)
{
    if (claim_is_over(startd, slot)) {
        claim_kill(startd, slot, (struct ending){0});
    } else if (is_draining(startd) || ad_find(slot->claim.job, NAME("KeepClaimIdle"))) {
        review_after(startd, slot, 1);
    }
}

void slot_review(struct startd *startd, struct slot *slot)
{
    slot->review_us = VTIME_NEVER;
    if (!slot->claim.id || slot->claim.starter.phase == STARTER_EXITING) {
        return;
    }
    if (!has_job(slot)) {
        review_idle_claim(startd, slot);
        return;
    }
    if (slot->activity == ACTIVITY_BUSY && rules_of(slot)->leaves_jobs_alone &&
        !is_in_retirement(startd, slot)) {
        return;
    }
    enum slot_activity before = slot->activity;
    if (slot->state == STATE_CLAIMED) {
        review_job(startd, slot);
    } else if (slot->activity == ACTIVITY_VACATING && holds(startd, slot, POLICY_KILL)) {
        run_stop(startd, slot, ACTIVITY_KILLING, slot->claim.starter.ending);
    }
    if (slot->activity != before || policy_varies(startd, slot)) {
        review_after(startd, slot, 1);
    } else if (slot->state == STATE_CLAIMED && is_in_retirement(startd, slot)) {
        review_after(startd, slot, retirement_wait(startd, slot));
    }
}

/* In a drain one job's exit can shorten the time of all the others. */
static void review_if_due(struct startd *startd, struct slot *slot)
{
    if (slot->review_us <= startd->node.now_us || is_draining(startd)) {
        slot_review(startd, slot);
    } else {
        poll_at(startd, slot->review_us);
    }
}

void on_poll(struct node *node, const struct node_input *input)
{
    (void)input;
    struct startd *startd = (struct startd *)node;
    slots_visit(startd, review_if_due);
    drain_end_if_complete(startd);
}
