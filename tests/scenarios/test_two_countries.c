/* The shipped Rank scenarios show their symptom, lose it with its cause, and do what their comments
 * invite the reader to try. */
#include "tests/support/runs.h"

static const char *const SEEDS[] = {"1", "2", "3", "4", "5"};
static const char *const REALMS[] = {"COUNTRY_A", "COUNTRY_B"};
static const char BONUS_FOR_B[] = "rank=mips + 100000 * (TARGET.Realm == \"COUNTRY_B\")";

static const char NO_BEST_FIT[] = "cm.example:NEGOTIATOR_PRE_JOB_RANK=(10000000 * My.Rank) + "
                                  "(1000000 * (RemoteOwner =?= UNDEFINED))";

static const char *shipped_text(const char *name)
{
    struct outcome shown = FLOCKSIM("show", name);
    assert_status(shown, 0);
    return shown.output;
}

/* Batch 0 is submitted in A, and batch 1 in B. */
static double share_that_stayed(json_t *result, int batch)
{
    return (double)count_runs(result, batch, "realm", REALMS[batch]) /
           (double)count_runs(result, batch, NULL, NULL);
}

static void expect_share_that_stays(const char *scenario, double least, double most)
{
    for (size_t i = 0; i < COUNT_OF(SEEDS); i++) {
        json_t *result = RUN(scenario, "--seed", SEEDS[i]);
        assert_int_equal(count_runs(result, ANY_BATCH, "outcome", "completed"),
                         json_array_size(member(result, "jobs")));
        assert_between(share_that_stayed(result, 0), least, most);
        assert_between(share_that_stayed(result, 1), least, most);
    }
}

static void most_but_not_all_stay_in_one_pool(void **state)
{
    (void)state;
    expect_share_that_stays("two-countries", 0.7, 0.9);
}

static void most_but_not_all_stay_in_flocked_pools(void **state)
{
    (void)state;
    expect_share_that_stays("two-countries-flocked", 0.7, 0.9);
}

static void one_pool_splits_evenly_without_link_delay(void **state)
{
    (void)state;
    const char *text = replaced(shipped_text("two-countries"), "latency: 100ms", "latency: 0ms");
    expect_share_that_stays(scenario_file(text), 0.42, 0.58);
}

static void flocked_pools_keep_their_jobs_even_without_link_delay(void **state)
{
    (void)state;
    const char *text =
        replaced(shipped_text("two-countries-flocked"), "latency: 100ms", "latency: 0ms");
    expect_share_that_stays(scenario_file(text), 0.7, 0.9);
}

static void flocked_pools_split_evenly_once_joined_without_link_delay(void **state)
{
    (void)state;
    const char *text =
        replaced(shipped_text("two-countries-flocked"), "latency: 100ms", "latency: 0ms");
    text =
        replaced(text, "CONDOR_HOST = cm.b.example", "CONDOR_HOST = cm1.a.example, cm2.a.example");
    text = replaced(text, "      FLOCK_TO = ", "      # FLOCK_TO = ");
    text = replaced(text, "  - {name: cm.b.example,", "  # {name: cm.b.example,");
    expect_share_that_stays(scenario_file(text), 0.42, 0.58);
}

static void a_bonus_for_the_other_side_changes_nothing(void **state)
{
    (void)state;
    assert_between(share_that_stayed(RUN("two-countries", "--set-job", BONUS_FOR_B), 0), 0.7, 0.9);
    assert_between(share_that_stayed(RUN("two-countries-flocked", "--set-job", BONUS_FOR_B), 0),
                   0.7, 0.9);
}

static void windows_machines_get_no_linux_job(void **state)
{
    (void)state;
    assert_int_equal(count_runs(RUN("two-countries"), ANY_BATCH, "host", "win*"), 0);
}

static void depth_first_sends_both_batches_to_the_faster_side(void **state)
{
    (void)state;
    json_t *result = RUN("two-countries", "--set", "NEGOTIATOR_DEPTH_FIRST=true");
    assert_int_equal(count_runs(result, ANY_BATCH, "realm", "COUNTRY_B"), 400);
}

static void the_second_batch_waits_for_the_backup_manager(void **state)
{
    (void)state;
    json_t *result = RUN("two-countries", "--event", "9m50s crash cm1.a.example");
    assert_string_equal(text_at(result, "leaders.1.host"), "cm2.a.example");
    double takeover = number_at(result, "leaders.1.start");
    assert_between(takeover, 590 + 63, 590 + 127);
    assert_between(number_at(runs_where(result, 1, NULL, NULL), "0.start"), takeover,
                   takeover + 10);
    assert_int_equal(count_runs(result, 1, "outcome", "completed"), 200);
}

static void a_batch_that_fits_at_home_never_leaves(void **state)
{
    (void)state;
    const char *text = replaced(shipped_text("two-countries-flocked"), "queue 300", "queue 200");
    assert_int_equal(count_runs(RUN(scenario_file(text)), 0, "realm", "COUNTRY_A"), 200);
}

static void holding_out_fills_the_other_pool_first(void **state)
{
    (void)state;
    json_t *result = RUN("two-countries-flocked", "--set-job",
                         "requirements=Realm == \"COUNTRY_B\" || time() - QDate > 120");
    assert_int_equal(count_runs(result, 0, "realm", "COUNTRY_B"), 256);
    assert_int_equal(count_runs(result, 0, "realm", "COUNTRY_A"), 44);
}

static void nothing_overflows_without_permission(void **state)
{
    (void)state;
    struct outcome outcome =
        FLOCKSIM("run", "two-countries-flocked", "--in-process", "--json", "--set", "FLOCK_FROM=");
    assert_contains(outcome.errors,
                    "cm.b.example refuses the jobs that flock from submit.a.example");
    assert_int_equal(count_runs(outcome_json(outcome), 0, "realm", "COUNTRY_A"), 300);
    assert_int_equal(count_runs(outcome_json(outcome), 0, "via", "reused"), 44);
}

static void rank_by_memory_works_only_without_best_fit(void **state)
{
    (void)state;
    assert_int_equal(count_runs(RUN("rank-memory"), 0, "host", "small.example"), 5);
    json_t *result = RUN("rank-memory", "--set", NO_BEST_FIT);
    assert_int_equal(count_runs(result, 0, "host", "large.example"), 5);
    result = RUN("rank-memory", "--set-job", "requirements=TotalMemory >= 100000");
    assert_int_equal(count_runs(result, 0, "host", "large.example"), 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_but_not_all_stay_in_one_pool),
        cmocka_unit_test(most_but_not_all_stay_in_flocked_pools),
        cmocka_unit_test(one_pool_splits_evenly_without_link_delay),
        cmocka_unit_test(flocked_pools_keep_their_jobs_even_without_link_delay),
        cmocka_unit_test(flocked_pools_split_evenly_once_joined_without_link_delay),
        cmocka_unit_test(a_bonus_for_the_other_side_changes_nothing),
        cmocka_unit_test(windows_machines_get_no_linux_job),
        cmocka_unit_test(depth_first_sends_both_batches_to_the_faster_side),
        cmocka_unit_test(the_second_batch_waits_for_the_backup_manager),
        cmocka_unit_test(a_batch_that_fits_at_home_never_leaves),
        cmocka_unit_test(holding_out_fills_the_other_pool_first),
        cmocka_unit_test(nothing_overflows_without_permission),
        cmocka_unit_test(rank_by_memory_works_only_without_best_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
