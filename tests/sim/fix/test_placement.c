/* Fixes for jobs that do not go where their Rank says. Each is checked by a run of what was
 * written, under a seed that the search did not see. */
#include "fixing.h"

#define MACHINES                                                                                   \
    "  - {name: \"slow{1..2}.example\", realm: A, daemons: [startd], cpus: 4, mips: 20000}\n"      \
    "  - {name: \"fast{1..2}.example\", realm: B, daemons: [startd], cpus: 8, mips: 30000}\n"
#define RANKING_JOBS "jobs:\n  - runtime: 5m\n    submit: |\n      rank = mips\n      queue 8\n"

static const char TWO_SIZES[] = ONE_POOL MACHINES RANKING_JOBS;

static json_t *run_fixed(void)
{
    return RUN("fixed.yaml", "--seed", "77");
}

static void check_both_sides(size_t jobs_each)
{
    json_t *result = run_fixed();
    for (int batch = 0; batch < 2; batch++) {
        assert_int_equal(count_runs(result, batch, NULL, NULL), jobs_each);
        assert_true(20 * count_runs(result, batch, "passed_over", "*") <= jobs_each);
    }
}

static void depth_first_ends_the_race_in_one_pool(void **state)
{
    (void)state;
    json_t *answer = FIX("two-countries");
    json_t *best = best_fix(answer);
    assert_string_equal(lines_of(best), "NEGOTIATOR_DEPTH_FIRST = true\n");
    assert_string_equal(text_at(best, "who"), "admin");
    assert_string_equal(text_at(best, "changes.0.where"), "cm{1..2}.a.example");
    assert_string_equal(text_at(best, "changes.0.then"), "reconfig");
    assert_between(number_at(best, "before.passed_over"), 200, 300);
    assert_contains(joined(member(best, "costs")), "cross the link to COUNTRY_B");
    assert_contains(joined(member(answer, "remains")), "Starts that pass over a better machine");
    assert_contains(joined(member(answer, "remains")), "--portable");
    assert_lacks(read_file("fixed.yaml"), "OpSys ==");
    check_both_sides(200);
}

static void flocked_pools_are_joined_or_held_out_for(void **state)
{
    (void)state;
    json_t *answer = FIX("two-countries-flocked");
    assert_string_equal(text_at(answer, "fixes.0.who"), "user");
    assert_contains(lines_of(member(answer, "fixes.0")), "time() - QDate");
    assert_contains(joined(member(answer, "fixes.0.costs")), "For ana, the mean wait rises");
    assert_string_equal(lines_of(best_fix(answer)), "CONDOR_HOST = cm1.a.example, cm2.a.example\n"
                                                    "FLOCK_TO =\n"
                                                    "NEGOTIATOR_DEPTH_FIRST = true\n");
    check_both_sides(300);
    json_t *result = run_fixed();
    assert_int_equal(count_runs(result, ANY_BATCH, "pool", "cm1.a.example"), 600);
}

static void a_user_alone_fills_the_faster_pool_first(void **state)
{
    (void)state;
    json_t *answer = FIX("two-countries-flocked", "--who", "user");
    assert_int_equal(json_array_size(member(answer, "fixes")), 1);
    assert_lacks(read_file("fixed.yaml"), "Added by flocksim");
    json_t *result = run_fixed();
    for (int batch = 0; batch < 2; batch++) {
        assert_int_equal(count_runs(result, batch, "realm", "COUNTRY_B"), 224);
        assert_int_equal(count_runs(result, batch, "host", "linux1[1-6].a.example"), 76);
    }
}

static void rank_by_memory_is_followed_once_best_fit_goes(void **state)
{
    (void)state;
    json_t *answer = FIX("rank-memory");
    assert_string_equal(lines_of(best_fix(answer)),
                        "NEGOTIATOR_PRE_JOB_RANK = (10000000 * My.Rank) + (1000000 * (RemoteOwner "
                        "=?= undefined))\n");
    assert_int_equal(count_runs(run_fixed(), 0, "host", "large.example"), 5);
    FIX("rank-memory", "--who", "user");
    assert_contains(read_file("fixed.yaml"), "requirements = TARGET.TotalMemory >= ");
    assert_int_equal(count_runs(run_fixed(), 0, "host", "large.example"), 5);
}

static void stacked_causes_get_a_combined_fix(void **state)
{
    (void)state;
    json_t *answer = FIX(scenario_file(TWO_SIZES));
    assert_contains(lines_of(best_fix(answer)), "NEGOTIATOR_PRE_JOB_RANK");
    assert_contains(lines_of(best_fix(answer)), "NEGOTIATOR_DEPTH_FIRST");
    assert_int_equal(json_array_size(member(answer, "fixes.0.changes")), 1);
    assert_int_equal(count_runs(run_fixed(), 0, "realm", "B"), 8);
}

static void three_renamed_pools_are_fixed_too(void **state)
{
    (void)state;
    const char *text = read_file(recorded_scenario("flock-list-order"));
    text = replaced(replaced(text, "COUNTRY_", "SITE"), ".example", ".test");
    text = replaced(replaced(text, "cpus: 8", "cpus: 12"), "until: 200s", "until: 20m");
    json_t *answer = FIX(scenario_file(text));
    assert_int_equal(json_array_size(member(answer, "fixes")), 2);
    assert_int_equal(count_runs(run_fixed(), 0, "realm", "SITEC"), 11);
}

static void a_sites_own_sort_key_is_kept(void **state)
{
    (void)state;
    const char *path = scenario_file(TWO_SIZES);
    json_t *answer =
        FIX(path, "--set", "cm:NEGOTIATOR_PRE_JOB_RANK=500 * (OpSys == \"LINUX\") - Cpus");
    assert_contains(lines_of(best_fix(answer)),
                    "NEGOTIATOR_PRE_JOB_RANK = (500 * (OpSys == \"LINUX\"))\n");
    assert_contains(lines_of(best_fix(answer)),
                    "NEGOTIATOR_POST_JOB_RANK = $(NEGOTIATOR_POST_JOB_RANK) - (Cpus)\n");
    assert_int_equal(count_runs(run_fixed(), 0, "realm", "B"), 8);

    answer = FIX(path, "--set", "NEGOTIATOR.NEGOTIATOR_PRE_JOB_RANK=Realm == \"A\"");
    assert_contains(lines_of(best_fix(answer)), "NEGOTIATOR.NEGOTIATOR_PRE_JOB_RANK = 0\n");
    assert_contains(lines_of(best_fix(answer)), "_JOB_RANK) + (Realm == \"A\")\n");
}

static void a_jobs_own_requirements_are_kept(void **state)
{
    (void)state;
    const char *text =
        replaced(TWO_SIZES, "queue 8",
                 "requirements = Machine != \"fast1.example\" || false\n      queue 8");
    FIX(scenario_file(text), "--who", "user");
    assert_contains(read_file("fixed.yaml"), "requirements = ($(requirements)) && (TARGET.Mips");
    assert_int_equal(count_runs(run_fixed(), 0, "host", "fast2.example"), 8);
}

static void a_rank_of_several_attributes_is_tested_as_a_whole(void **state)
{
    (void)state;
    const char *text = ONE_POOL
        "  - {name: one.example, realm: A, daemons: [startd], cpus: 2, mips: 30, kflops: 10}\n"
        "  - {name: other.example, realm: A, daemons: [startd], cpus: 2, mips: 10, kflops: 30}\n"
        "  - {name: both.example, realm: A, daemons: [startd], cpus: 8, mips: 25, kflops: "
        "25}\n" RANKING_JOBS;
    FIX(scenario_file(replaced(text, "= mips", "= mips + kflops")), "--who", "user");
    assert_contains(read_file("fixed.yaml"), "requirements = MY.Rank >= 45 ||");
    assert_int_equal(count_runs(run_fixed(), 0, "host", "both.example"), 8);
}

static void a_padded_string_is_trimmed_where_it_stands(void **state)
{
    (void)state;
    json_t *best = best_fix(FIX(recorded_scenario("pool-realm-typo")));
    assert_string_equal(lines_of(best),
                        "Rank = mips + ( 10000 * (TARGET.Realm == \"COUNTRY_B\"))\n");
    assert_string_equal(
        read_file("fixed.yaml"),
        replaced(read_file(recorded_scenario("pool-realm-typo")), " COUNTRY_B \"", "COUNTRY_B\""));
    assert_int_equal(count_runs(run_fixed(), 0, "realm", "COUNTRY_B"), 2);

    FIX(scenario_file(TWO_SIZES), "--set-job", "rank=Realm == \" B\"");
    assert_int_equal(count_runs(run_fixed(), 0, "realm", "B"), 8);
}

static void platforms_and_file_systems_widen_only_when_told(void **state)
{
    (void)state;
    const char *const names[] = {"pool-submit-side-opsys", "pool-filesystem-domain"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        struct outcome refused = FLOCKSIM("fix", recorded_scenario(names[i]));
        assert_status(refused, 1);
        assert_contains(refused.output, "No fix was found");
        assert_contains(refused.output, "--portable");
        FIX(recorded_scenario(names[i]), "--portable");
        json_t *result = run_fixed();
        assert_true(count_runs(result, 0, "realm", "COUNTRY_B") >= 2);
        assert_int_equal(count_runs(result, 0, "realm", "COUNTRY_A"), 0);
    }
}

static void holding_out_keeps_the_platforms_that_were_added(void **state)
{
    (void)state;
    const char *text = replaced(TWO_SIZES, "mips: 30000}", "mips: 30000, opsys: WINDOWS}");
    json_t *best = best_fix(FIX(scenario_file(text), "--portable", "--who", "user"));
    assert_contains(lines_of(best),
                    "\"WINDOWS\"\nrequirements = ($(requirements:true)) && (TARGET.Mips");
    assert_int_equal(count_runs(run_fixed(), 0, "realm", "B"), 8);
}

static void a_rank_on_the_system_does_not_widen_it(void **state)
{
    (void)state;
    const char *text =
        replaced(TWO_SIZES, "mips: 30000}\n",
                 "mips: 30000, config: \"OPSYSANDVER = New\"}\n"
                 "  - {name: win.example, realm: B, daemons: [startd], cpus: 1, opsys: WINDOWS}\n");
    json_t *answer =
        FIX(scenario_file(replaced(text, "= mips", "= OpSysAndVer == \"New\"")), "--who", "user");
    assert_lacks(lines_of(best_fix(answer)), "OpSys");
}

static void busy_machines_can_only_be_waited_for(void **state)
{
    (void)state;
    const char *path = scenario_file(
        ONE_POOL MACHINES
        "jobs:\n"
        "  - {owner: bo, runtime: 10m, submit: \"requirements = Realm == \\\"B\\\"\\nqueue 16\"}\n"
        "  - {at: 2m, owner: ana, runtime: 5m, submit: \"rank = mips\\nqueue 2\"}\n");
    json_t *best = best_fix(FIX(path));
    assert_string_equal(lines_of(best), "requirements = TARGET.Mips >= 25000\n");
    assert_contains(joined(member(best, "costs")), "For ana, the mean wait rises");
    assert_int_equal(count_runs(run_fixed(), 1, "realm", "B"), 2);

    struct outcome too_soon = FLOCKSIM("fix", path, "--until", "5m", "--write", "never.yaml");
    assert_status(too_soon, 1);
    assert_contains(too_soon.output, "only 16 jobs start");
    assert_contains(too_soon.output, "Nothing was written");
    assert_status(FLOCKSIM("run", "never.yaml"), 2);
}

/* Were it judged by its own requirements, holding out for anything would pass nothing over. */
static void a_fix_is_judged_by_the_original_requirements(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("fix", scenario_file(TWO_SIZES), "--seeds", "1", "--goal",
                                      "share_in.A == 1 && passed_over == 0");
    assert_status(outcome, 1);
    assert_contains(outcome.output, "Insist on A (passed_over is 8)");
}

static void nothing_wrong_needs_no_fix(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("fix", recorded_scenario("pool-rank-decides"));
    assert_status(outcome, 0);
    assert_contains(outcome.output, "Nothing needs fixing");
    assert_int_equal(json_array_size(member(FIX(recorded_scenario("pool-rank-decides")), "fixes")),
                     0);

    outcome = FLOCKSIM("fix", scenario_file(TWO_SIZES), "--set-job", "request_cpus=99");
    assert_status(outcome, 1);
    assert_contains(outcome.output, "never-fits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depth_first_ends_the_race_in_one_pool),
        cmocka_unit_test(flocked_pools_are_joined_or_held_out_for),
        cmocka_unit_test(a_user_alone_fills_the_faster_pool_first),
        cmocka_unit_test(rank_by_memory_is_followed_once_best_fit_goes),
        cmocka_unit_test(stacked_causes_get_a_combined_fix),
        cmocka_unit_test(three_renamed_pools_are_fixed_too),
        cmocka_unit_test(a_sites_own_sort_key_is_kept),
        cmocka_unit_test(a_jobs_own_requirements_are_kept),
        cmocka_unit_test(a_rank_of_several_attributes_is_tested_as_a_whole),
        cmocka_unit_test(a_padded_string_is_trimmed_where_it_stands),
        cmocka_unit_test(platforms_and_file_systems_widen_only_when_told),
        cmocka_unit_test(holding_out_keeps_the_platforms_that_were_added),
        cmocka_unit_test(a_rank_on_the_system_does_not_widen_it),
        cmocka_unit_test(busy_machines_can_only_be_waited_for),
        cmocka_unit_test(a_fix_is_judged_by_the_original_requirements),
        cmocka_unit_test(nothing_wrong_needs_no_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
