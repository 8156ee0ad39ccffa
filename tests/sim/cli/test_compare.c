#include "tests/support/runs.h"

#define COMPARE_JSON(...) outcome_json(FLOCKSIM("compare", "--json", __VA_ARGS__))

static void the_spread_is_that_of_single_runs(void **state)
{
    (void)state;
    const char *path = recorded_scenario("pool-near-side-20ms");
    json_t *answer = COMPARE_JSON(path, "--seed", "4", "--seeds", "3", "--in-process", "--set",
                                  "NEGOTIATOR_DEPTH_FIRST=true");
    double sum = 0;
    double least = 1e9;
    double most = 0;
    for (int seed = 4; seed < 7; seed++) {
        assert_true(number_at(answer, formatted("seeds.%d", seed - 4)) == seed);
        double count = (double)count_runs(RUN(path, "--seed", formatted("%d", seed)), ANY_BATCH,
                                          "passed_over", "*");
        sum += count;
        least = count < least ? count : least;
        most = count > most ? count : most;
    }
    assert_true(least > 0);
    assert_float_equal(number_at(answer, "before.passed_over"), sum / 3, 1e-4);
    assert_true(number_at(answer, "before.least.passed_over") == least);
    assert_true(number_at(answer, "before.most.passed_over") == most);
    assert_true(number_at(answer, "after.most.passed_over") == 0);
    assert_true(number_at(answer, "after.from.COUNTRY_A.share_in.COUNTRY_B") == 1);
}

static void two_scenarios_stand_side_by_side(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("compare", "rank-memory", "protect-group", "--seeds", "2");
    assert_status(outcome, 0);
    const char *const parts[] = {"Before: rank-memory\nAfter:  protect-group\n",
                                 "seeds 1 to 2",
                                 "Starts on small.example",
                                 "Starts on owned1.example",
                                 "Longest wait",
                                 "Stranded core-hours",
                                 "Core-hours of work lost",
                                 "Group group_x: evictions"};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        assert_contains(outcome.output, parts[i]);
    }
    json_t *answer = COMPARE_JSON("rank-memory", "protect-group", "--seeds", "1");
    assert_true(number_at(answer, "after.evictions") ==
                (double)count_runs(RUN("protect-group"), ANY_BATCH, "outcome", "evicted"));
}

/* Worst fit puts the small job on the only machine that could have taken the big one. */
static void flipping_best_fit_strands_cores(void **state)
{
    (void)state;
    const char *path = scenario_file(
        ONE_POOL "  - {name: small.example, realm: A, daemons: [startd], cpus: 2}\n"
                 "  - {name: big.example, realm: A, daemons: [startd], cpus: 8}\n"
                 "jobs:\n"
                 "  - {owner: ana, runtime: 1h, submit: queue}\n"
                 "  - {at: 10m, owner: bo, runtime: 5m, submit: \"request_cpus = 8\\nqueue\"}\n");
    json_t *answer = COMPARE_JSON(path, "--set", "NEGOTIATOR_PRE_JOB_RANK=Cpus");
    assert_between(number_at(answer, "before.batch.1.longest_wait"), 0, 30);
    double wait = number_at(answer, "after.batch.1.longest_wait");
    assert_between(wait, 3000, 3100);
    assert_between(number_at(answer, "after.stranded"), 8 * (wait - 2), 8 * wait + 30);
}

static void a_job_that_never_starts_waits_to_the_end(void **state)
{
    (void)state;
    json_t *answer =
        COMPARE_JSON("rank-memory", "--until", "15m", "--set-job", "requirements=false");
    assert_true(number_at(answer, "before.started") == 5);
    assert_true(number_at(answer, "after.started") == 0);
    assert_between(number_at(answer, "after.longest_wait"), 899, 900);
}

static void mistakes_are_refused(void **state)
{
    (void)state;
    struct outcome alone = FLOCKSIM("compare", "rank-memory");
    assert_status(alone, 2);
    assert_contains(alone.errors, "nothing to compare");
    assert_status(FLOCKSIM("compare", "rank-memory", "nowhere"), 2);
    assert_status(FLOCKSIM("compare", "rank-memory", "rank-memory", "--seeds", "3x"), 2);
    assert_status(FLOCKSIM("compare", "rank-memory", "--event", "1m crash nobody"), 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_spread_is_that_of_single_runs),
        cmocka_unit_test(two_scenarios_stand_side_by_side),
        cmocka_unit_test(flipping_best_fit_strands_cores),
        cmocka_unit_test(a_job_that_never_starts_waits_to_the_end),
        cmocka_unit_test(mistakes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
