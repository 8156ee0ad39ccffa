/* What the configuration says of each slot, read at start-up and at a reconfig. */
#include "nodes/startd/state.h"

void rules_free(struct slot_rules *rules)
{
    ad_release(rules->base_ad);
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++) {
        expression_release(rules->policies[policy]);
        expression_release(rules->vanilla_policies[policy]);
    }
    for (size_t i = 0; i < COUNT_OF(rules->rounding); i++) {
        expression_release(rules->rounding[i]);
    }
}

static void read_policies(const struct ad *settings, struct slot *slot)
{
    static const char *const KNOBS[POLICY_COUNT] = {
        [POLICY_IS_OWNER] = "IS_OWNER",       [POLICY_HIBERNATE] = "HIBERNATE",
        [POLICY_WANT_HOLD] = "WANT_HOLD",     [POLICY_WANT_HOLD_SUBCODE] = "WANT_HOLD_SUBCODE",
        [POLICY_PREEMPT] = "PREEMPT",         [POLICY_WANT_SUSPEND] = "WANT_SUSPEND",
        [POLICY_SUSPEND] = "SUSPEND",         [POLICY_CONTINUE] = "CONTINUE",
        [POLICY_WANT_VACATE] = "WANT_VACATE", [POLICY_KILL] = "KILL",
    };
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++) {
        slot->rules.policies[policy] =
            setting_expression(settings, knob_for_type(settings, slot->type, KNOBS[policy]));
        if (policy >= POLICY_PREEMPT) {
            slot->rules.vanilla_policies[policy] =
                setting_expression(settings, string_format("%s_VANILLA", KNOBS[policy]));
        }
    }
}

static bool is_never_true(struct node *node, const struct expression *policy)
{
    return expression_is_constant(policy) &&
           !value_is_true(evaluate(node->evaluator, policy, NULL, NULL));
}

static bool leaves_jobs_alone(struct node *node, const struct slot_rules *rules)
{
    bool alone = true;
    for (enum policy policy = POLICY_PREEMPT; alone && policy < POLICY_COUNT; policy++) {
        const struct expression *usual = rules->policies[policy];
        const struct expression *vanilla = rules->vanilla_policies[policy];
        alone = policy == POLICY_PREEMPT || policy == POLICY_SUSPEND
                    ? is_never_true(node, usual) && is_never_true(node, vanilla)
                    : expression_is_constant(usual) && expression_is_constant(vanilla);
    }
    return alone;
}

static bool is_zero(const struct ad *ad, const struct name *name)
{
    return value_to_real(ad_plain_value(ad, name), 1) == 0;
}

void rules_configure(struct startd *startd)
{
    static const char *const ROUNDING_KNOBS[] = {
        [RESOURCE_CPUS] = "MODIFY_REQUEST_EXPR_REQUESTCPUS",
        [RESOURCE_MEMORY] = "MODIFY_REQUEST_EXPR_REQUESTMEMORY",
        [RESOURCE_DISK] = "MODIFY_REQUEST_EXPR_REQUESTDISK",
    };
    const struct ad *settings = startd->node.settings;
    const struct ad *machine = machine_ad(startd);
    ARRAY_EACH (each, startd->slots) {
        struct slot *slot = *each;
        struct slot_rules *rules = &slot->rules;
        rules_free(rules);
        for (size_t i = 0; i < COUNT_OF(ROUNDING_KNOBS); i++) {
            rules->rounding[i] = setting_expression(
                settings, knob_for_type(settings, slot->type, ROUNDING_KNOBS[i]));
        }
        read_policies(settings, slot);
        rules->has_rank =
            setting_text(settings, knob_for_type(settings, slot->type, "RANK")) != NULL;
        rules->must_round = setting_boolean(settings, "MUST_MODIFY_REQUEST_EXPRS");
        rules->has_consumption_policy =
            slot->kind == SLOT_PARTITIONABLE &&
            setting_boolean(settings, knob_for_type(settings, slot->type, "CONSUMPTION_POLICY"));
        rules->base_ad = base_ad(startd, machine, slot);
        rules->has_lean_ads = startd->node.uses_lean_ads && is_zero(rules->base_ad, NAME("Rank")) &&
                              is_zero(rules->base_ad, NAME("MaxJobRetirementTime"));
        rules->leaves_jobs_alone = rules->has_lean_ads && leaves_jobs_alone(&startd->node, rules);
    }
    ad_release(machine);
}
