/* The shipped scenarios about outages and pool policy show their symptom, and do what their
 * comments invite the reader to try. */
#include "tests/support/timeline.h"

static const char *const SEEDS[] = {"1", "2", "3"};

static const char LARGE_ONLY[] =
    "DEFRAG_REQUIREMENTS=PartitionableSlot && Offline=!=True && TotalCpus >= 96";
#define WHOLE_MEANS_LARGE                                                                          \
    "--set", "DEFRAG_WHOLE_MACHINE_EXPR=Cpus >= 96", "--set", "DEFRAG_DRAINING_MACHINES_PER_HOUR=12"

static double first_start(json_t *result, int batch)
{
    return number_at(runs_where(result, batch, NULL, NULL), "0.start");
}

static void a_failover_delays_only_new_jobs(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        json_t *result = RUN("had-failover", "--seed", SEEDS[i]);
        assert_int_equal(count_runs(result, ANY_BATCH, NULL, NULL), 32);
        assert_int_equal(count_runs(result, ANY_BATCH, "outcome", "completed"), 32);
        assert_between(first_start(result, 1), 720 + 63, 720 + 126 + 5);
        assert_count(member(result, "leaders"), 3);
    }
    assert_between(first_start(RUN("had-failover", "--set", "HAD_CONNECTION_TIMEOUT=2"), 1),
                   720 + 27, 720 + 54 + 5);
    assert_count(member(RUN("had-failover", "--set", "HAD_USE_PRIMARY=false"), "leaders"), 2);
}

static void stale_ads_hold_jobs_up_during_a_split(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        json_t *result = RUN("had-split-brain", "--seed", SEEDS[i]);
        assert_true(json_is_null(member(result, "leaders.0.end")));
        assert_between(number_at(result, "leaders.1.end"), 2100, 2100 + 64);
        assert_int_equal(count_runs(result, 0, "outcome", "completed"), 1);
        assert_between(first_start(result, 1), 900, 960);
        assert_true(first_start(result, 2) > 1200);
    }
    json_t *result =
        RUN("had-split-brain", "--set", "CLASSAD_LIFETIME=120", "--set", "UPDATE_INTERVAL=60");
    assert_between(first_start(result, 2), 900, 1000);
}

static void sleepers_starve_jobs_until_offline_counts_first(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        assert_int_equal(count_runs(RUN("offline-first", "--seed", SEEDS[i]), 0, NULL, NULL), 0);
    }
    json_t *result =
        RUN("offline-first", "--set",
            "NEGOTIATOR_PRE_JOB_RANK=$(NEGOTIATOR_PRE_JOB_RANK) - 1.0e10 * (Offline =?= True)");
    assert_int_equal(count_runs(result, 0, "host", "awake*"), 4);

    const char *waking = replaced(FLOCKSIM("show", "offline-first").output, ", wakes: false", "");
    assert_int_equal(count_runs(RUN(scenario_file(waking)), 0, "host", "asleep*"), 4);
}

static void defrag_drains_nothing_for_two_reasons(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        json_t *trace = TRACE("defrag-largest", "--seed", SEEDS[i]);
        json_t *polls = lines_on(trace, "cm.example", "DefragPolled");
        assert_count(lines_with(polls, "body.gate", "NO_QUOTA"), 33);
        assert_count(lines_with(polls, "body.gate", "ENOUGH_WHOLE"), 3);
        assert_int_equal(count_runs(RUN("defrag-largest", "--seed", SEEDS[i]), 1, NULL, NULL), 0);
    }
}

static void the_big_job_finishes_only_if_defrag_spares_it(void **state)
{
    (void)state;
    json_t *result = RUN("defrag-largest", WHOLE_MEANS_LARGE, "--set", LARGE_ONLY);
    assert_true(count_runs(result, 1, "outcome", "evicted") > 0);
    assert_int_equal(count_runs(result, 1, "outcome", "completed"), 0);

    result = RUN("defrag-largest", WHOLE_MEANS_LARGE, "--set",
                 formatted("%s && max(ChildCpus) < 96", LARGE_ONLY));
    assert_int_equal(count_runs(result, 1, NULL, NULL), 1);
    assert_int_equal(count_runs(result, 1, "outcome", "completed"), 1);
}

enum {
    GROUP_X = 1 /* Its batch. */
};

static void the_group_is_evicted_by_all_four_routes(void **state)
{
    (void)state;
    static const char *const RULES[] = {"priority", "machine-rank", "drain", "machine-policy"};
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        json_t *result = RUN("protect-group", "--seed", SEEDS[i]);
        for (size_t rule = 0; rule < COUNT_OF(RULES); rule++) {
            assert_true(count_runs(result, GROUP_X, "rule", RULES[rule]) > 0);
        }
    }
}

static void retirement_time_protects_it(void **state)
{
    (void)state;
    json_t *result = RUN("protect-group", "--set",
                         "MaxJobRetirementTime=ifThenElse(TARGET.Experiment =?= \"X\", 86400, 0)");
    assert_int_equal(count_runs(result, GROUP_X, NULL, NULL), 30);
    assert_int_equal(count_runs(result, GROUP_X, "outcome", "completed"), 30);
}

static void a_rank_only_orders_the_victims(void **state)
{
    (void)state;
    assert_int_equal(count_runs(RUN("protect-group"), 0, "rule", "priority"), 0);
    json_t *result = RUN(
        "protect-group", "--set",
        "PREEMPTION_RANK=ifThenElse(regexp(\"^group_x[.]\", MY.AccountingGroup), 0, 1)", "--set",
        "DEFRAG_RANK=ifThenElse(regexpMember(\"^group_x[.]\", ChildAccountingGroup), 0, 1)");
    assert_int_equal(count_runs(result, 0, "rule", "priority"), 2);
    assert_true(count_runs(result, GROUP_X, "rule", "priority") > 0);
    assert_true(count_runs(result, GROUP_X, "rule", "drain") > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failover_delays_only_new_jobs),
        cmocka_unit_test(stale_ads_hold_jobs_up_during_a_split),
        cmocka_unit_test(sleepers_starve_jobs_until_offline_counts_first),
        cmocka_unit_test(defrag_drains_nothing_for_two_reasons),
        cmocka_unit_test(the_big_job_finishes_only_if_defrag_spares_it),
        cmocka_unit_test(the_group_is_evicted_by_all_four_routes),
        cmocka_unit_test(retirement_time_protects_it),
        cmocka_unit_test(a_rank_only_orders_the_victims),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
