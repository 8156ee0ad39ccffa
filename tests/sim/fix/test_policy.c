/* Fixes for sleeping machines, defrag, evictions, quotas and outages. */
#include "fixing.h"

static const char GROUP_GOAL[] = "group.group_x.evictions == 0";

static void no_job_waits_on_a_sleeper_while_others_have_room(void **state)
{
    (void)state;
    assert_int_equal(count_runs(RUN("offline-first"), 0, NULL, NULL), 0);
    json_t *best = best_fix(FIX("offline-first"));
    assert_string_equal(
        lines_of(best),
        "NEGOTIATOR_PRE_JOB_RANK = $(NEGOTIATOR_PRE_JOB_RANK) - 1.0e10 * (Offline =?= True)\n");
    assert_true(number_at(best, "before.stalled") == 4);
    json_t *result = RUN("fixed.yaml", "--seed", "77");
    assert_int_equal(count_runs(result, ANY_BATCH, "outcome", "completed"), 6);
    for (int job = 0; job < 4; job++) {
        assert_between(number_at(result, formatted("jobs.%d.runs.0.start", job)), 0, 60);
    }
}

static void a_sort_key_that_binds_loosely_gets_brackets(void **state)
{
    (void)state;
    json_t *best =
        best_fix(FIX("offline-first", "--set", "NEGOTIATOR_PRE_JOB_RANK=Memory < 10000"));
    assert_contains(lines_of(best), "= ($(NEGOTIATOR_PRE_JOB_RANK)) - 1.0e10");
}

static void the_big_job_starts_and_finishes(void **state)
{
    (void)state;
    json_t *best = best_fix(FIX("defrag-largest"));
    assert_contains(lines_of(best), "DEFRAG_WHOLE_MACHINE_EXPR = (Cpus >= 96");
    assert_contains(lines_of(best),
                    "$(DEFRAG_REQUIREMENTS) && TotalCpus >= 96 && max(ChildCpus) < 96");
    assert_contains(lines_of(best), "DEFRAG_DRAINING_MACHINES_PER_HOUR = 12");
    assert_true(number_at(best, "before.batch.1.started") == 0);
    assert_contains(joined(member(best, "costs")), "the work lost from 0 core-hours");
    assert_contains(joined(member(best, "costs")), "idle in drains");
    assert_contains(joined(member(best, "costs")), "fewer jobs have started");
    json_t *result = RUN("fixed.yaml", "--seed", "77");
    assert_int_equal(count_runs(result, 1, NULL, NULL), 1);
    assert_int_equal(count_runs(result, 1, "outcome", "completed"), 1);
}

static void a_big_job_that_defrag_evicts_is_spared(void **state)
{
    (void)state;
    const char *path = recorded_scenario("defrag-whole-means-large");
    assert_true(count_runs(RUN(path), 1, "outcome", "evicted") > 0);
    assert_string_equal(lines_of(best_fix(FIX(path))),
                        "DEFRAG_REQUIREMENTS = $(DEFRAG_REQUIREMENTS) && max(ChildCpus) < 6\n");
    assert_int_equal(count_runs(RUN("fixed.yaml", "--until", "10m"), 1, "outcome", "completed"), 1);
}

static size_t evictions_of_x(json_t *result)
{
    return count_runs(result, 1, "outcome", "evicted");
}

static void a_named_group_is_evicted_by_no_route(void **state)
{
    (void)state;
    assert_true(evictions_of_x(RUN("protect-group")) > 0);
    json_t *answer = FIX("protect-group", "--goal", GROUP_GOAL);
    json_t *result = RUN("fixed.yaml", "--seed", "77");
    assert_int_equal(evictions_of_x(result), 0);
    assert_int_equal(count_runs(result, 1, "outcome", "completed"), 30);
    assert_contains(lines_of(best_fix(answer)), "MaxJobRetirementTime = ifThenElse(");
    assert_contains(joined(member(best_fix(answer), "costs")), "For chen, the mean wait rises");

    const char *guards = lines_of(member(answer, "fixes.1"));
    assert_contains(guards, "PREEMPTION_REQUIREMENTS = $(PREEMPTION_REQUIREMENTS) && !");
    assert_contains(guards, "ChildAccountingGroup");
    assert_contains(guards, "1000000, $(RANK))");
    assert_contains(guards, "PREEMPT = $(PREEMPT) && !");
    assert_true(number_at(answer, "fixes.1.after.most.group.group_x.evictions") == 0);

    assert_contains(lines_of(member(answer, "failures.0")), "PREEMPTION_RANK");
    assert_contains(lines_of(member(answer, "failures.0")), "DEFRAG_RANK");
}

static void an_owner_or_a_subgroup_can_be_named(void **state)
{
    (void)state;
    json_t *answer = FIX("protect-group", "--goal", "owner.ana.evictions == 0");
    assert_int_equal(json_array_size(member(answer, "fixes")), 2);
    assert_int_equal(evictions_of_x(RUN("fixed.yaml", "--seed", "77")), 0);

    const char *path =
        scenario_file(replaced(shipped("protect-group"), "= group_x", "= physics.x"));
    assert_contains(lines_of(best_fix(FIX(path, "--goal", "group[\"physics.x\"].lost_work == 0"))),
                    "physics[.]x");
    FIX(path, "--goal", "group.physics.evictions == 0");
    assert_int_equal(evictions_of_x(RUN("fixed.yaml", "--seed", "77")), 0);
}

static void jobs_that_started_only_by_evicting_may_wait(void **state)
{
    (void)state;
    json_t *best = best_fix(FIX("protect-group", "--until", "30m", "--goal", GROUP_GOAL));
    assert_int_equal(evictions_of_x(RUN("fixed.yaml")), 0);
    assert_contains(joined(member(best, "costs")), "fewer jobs have started by the end");
    assert_status(FLOCKSIM("fix", "protect-group", "--until", "30m", "--seeds", "1"), 1);
}

/* Every other route is closed, so that only the one that the rank belongs to is left. */
static json_t *run_with_only(const char *route_off, const char *setting)
{
    return RUN("protect-group", "--set", "PREEMPT=false", "--set", "RANK=0", "--set", route_off,
               "--set", setting);
}

static void a_rank_alone_does_not_protect_the_group(void **state)
{
    (void)state;
    const char *no_defrag = "DEFRAG_DRAINING_MACHINES_PER_HOUR=0";
    json_t *ranked = run_with_only(
        no_defrag, "PREEMPTION_RANK=-1.0e20 * regexp(\"^group_x\", MY.AccountingGroup)");
    assert_true(evictions_of_x(ranked) > 0);
    assert_true(count_runs(ranked, 0, "outcome", "evicted") > 0);
    assert_int_equal(
        evictions_of_x(run_with_only(no_defrag, "PREEMPTION_REQUIREMENTS=$(PREEMPTION_REQUIREMENTS)"
                                                " && !regexp(\"^group_x\", MY.AccountingGroup)")),
        0);

    const char *no_preemption = "PREEMPTION_REQUIREMENTS=false";
    assert_true(
        evictions_of_x(run_with_only(
            no_preemption,
            "DEFRAG_RANK=-1.0e12 * (regexpMember(\"^group_x\", ChildAccountingGroup) =?= true)")) >
        0);
    assert_int_equal(
        evictions_of_x(run_with_only(
            no_preemption,
            "DEFRAG_REQUIREMENTS=regexpMember(\"^group_x\", ChildAccountingGroup) =!= true")),
        0);
}

static void a_group_below_its_quota_gets_it_sooner(void **state)
{
    (void)state;
    const char *path = scenario_file(
        ONE_POOL
        "  - {name: exec.example, realm: A, daemons: [startd], cpus: 8}\n"
        "config: |\n"
        "  GROUP_NAMES = early, late\n"
        "  GROUP_QUOTA_early = 4\n"
        "  GROUP_QUOTA_late = 4\n"
        "  GROUP_ACCEPT_SURPLUS = true\n"
        "jobs:\n"
        "  - {owner: ana, runtime: 3m, submit: \"accounting_group = early\\nqueue 80\"}\n"
        "  - {at: 2m, owner: bo, runtime: 3m, submit: \"accounting_group = late\\nqueue 4\"}\n");
    assert_true(number_at(RUN(path), "jobs.83.runs.0.start") > 1200);
    json_t *answer = FIX(path);
    assert_contains(lines_of(member(answer, "fixes.1")), "SubmitterGroupQuota");
    assert_contains(joined(member(answer, "fixes.1.costs")), "For ana, the number of evictions");
    assert_string_equal(lines_of(best_fix(answer)), "CLAIM_PARTITIONABLE_LEFTOVERS = false\n");
    assert_between(number_at(RUN("fixed.yaml"), "jobs.83.runs.0.start"), 120, 900);
}

static void lent_quota_is_kept_free_or_taken_back(void **state)
{
    (void)state;
    json_t *answer = FIX("group-quotas");
    assert_string_equal(lines_of(best_fix(answer)), "GROUP_ACCEPT_SURPLUS_biology = false\n");
    assert_contains(joined(member(answer, "fixes.1.costs")), "the work lost");
    json_t *physics = runs_where(RUN("fixed.yaml", "--seed", "77"), 2, NULL, NULL);
    assert_between(number_at(physics, "59.start"), 1800, 1900);
}

static void stale_ads_are_forgotten_sooner(void **state)
{
    (void)state;
    json_t *best = best_fix(FIX("had-split-brain"));
    assert_contains(lines_of(best), "CLASSAD_LIFETIME = 150\nUPDATE_INTERVAL = 60\n");
    assert_true(number_at(best, "after.batch.2.mean_wait") <
                number_at(best, "before.batch.2.mean_wait") / 4);
}

static void an_outage_is_shortened_as_far_as_settings_can(void **state)
{
    (void)state;
    json_t *best = best_fix(FIX("had-failover"));
    assert_string_equal(lines_of(best), "HAD_CONNECTION_TIMEOUT = 2\n");
    assert_string_equal(text_at(best, "changes.0.then"), "restart");
    assert_true(number_at(best, "after.batch.1.mean_wait") <
                0.7 * number_at(best, "before.batch.1.mean_wait"));
    assert_string_equal(lines_of(best_fix(FIX(recorded_scenario("flock-home-manager-down")))),
                        "MIN_FLOCK_LEVEL = 1\n");
    assert_status(FLOCKSIM("fix", recorded_scenario("had-link-down"), "--seeds", "1"), 1);
}

static void a_goal_on_waits_turns_leftovers_back_on(void **state)
{
    (void)state;
    const char *path =
        scenario_file(ONE_POOL "  - {name: e.example, realm: A, daemons: [startd], cpus: 8}\n"
                               "config: CLAIM_PARTITIONABLE_LEFTOVERS = false\n"
                               "jobs: [{runtime: 1h, submit: queue 8}]\n");
    assert_contains(lines_of(best_fix(FIX(path, "--goal", "longest_wait < 90"))),
                    "CLAIM_PARTITIONABLE_LEFTOVERS = true");
}

static void a_run_that_ends_soon_is_fixed_within_it(void **state)
{
    (void)state;
    assert_contains(lines_of(best_fix(FIX(recorded_scenario("flock-overflow")))), "QDate > 45");
    assert_contains(lines_of(best_fix(FIX(recorded_scenario("pool-no-leftovers")))),
                    "CLAIM_PARTITIONABLE_LEFTOVERS = true");
    struct outcome outcome =
        FLOCKSIM("fix", recorded_scenario("pool-no-leftovers"), "--who", "user", "--seeds", "2");
    assert_status(outcome, 1);
    assert_contains(outcome.output, "try a later --until");
}

static void a_longer_lease_saves_the_jobs_across_a_cut(void **state)
{
    (void)state;
    const char *path =
        scenario_file(ONE_POOL "  - {name: far.example, realm: B, daemons: [startd], cpus: 2}\n"
                               "jobs: [{runtime: 2h, submit: queue 2}]\n"
                               "events: [{at: 5m, partition: [A, B]}, {at: 65m, heal: [A, B]}]\n");
    assert_int_equal(count_runs(RUN(path), 0, "outcome", "lost"), 2);
    assert_string_equal(lines_of(best_fix(FIX(path))), "job_lease_duration = 7200\n");
    assert_int_equal(count_runs(RUN("fixed.yaml"), 0, "outcome", "lost"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_job_waits_on_a_sleeper_while_others_have_room),
        cmocka_unit_test(a_sort_key_that_binds_loosely_gets_brackets),
        cmocka_unit_test(the_big_job_starts_and_finishes),
        cmocka_unit_test(a_big_job_that_defrag_evicts_is_spared),
        cmocka_unit_test(a_named_group_is_evicted_by_no_route),
        cmocka_unit_test(an_owner_or_a_subgroup_can_be_named),
        cmocka_unit_test(jobs_that_started_only_by_evicting_may_wait),
        cmocka_unit_test(a_rank_alone_does_not_protect_the_group),
        cmocka_unit_test(a_group_below_its_quota_gets_it_sooner),
        cmocka_unit_test(lent_quota_is_kept_free_or_taken_back),
        cmocka_unit_test(stale_ads_are_forgotten_sooner),
        cmocka_unit_test(an_outage_is_shortened_as_far_as_settings_can),
        cmocka_unit_test(a_goal_on_waits_turns_leftovers_back_on),
        cmocka_unit_test(a_run_that_ends_soon_is_fixed_within_it),
        cmocka_unit_test(a_longer_lease_saves_the_jobs_across_a_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
