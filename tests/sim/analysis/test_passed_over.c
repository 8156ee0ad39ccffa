/* What counts as passing over a better machine, and what does not. */
#include "tests/support/runs.h"

/* The default first key prefers the slow machine, which has fewer cores or less memory. */
#define SLOW                                                                                       \
    "  - {name: slow.example, realm: A, daemons: [startd], cpus: 2, memory: 8GB, mips: 100}\n"
#define FAST                                                                                       \
    "  - {name: fast.example, realm: B, daemons: [startd], cpus: 2, memory: 9GB, mips: 300}\n"
#define MIDDLE "  - {name: middle.example, realm: B, daemons: [startd], cpus: 8, mips: 200}\n"

static const char *batch(const char *at, const char *runtime, const char *commands)
{
    return formatted("  - {at: %s, runtime: %s, submit: \"rank = mips\\n%s\"}\n", at, runtime,
                     commands);
}

static const char *pool_with(const char *machines, const char *batches)
{
    return scenario_file(formatted(ONE_POOL "%suntil: 30m\njobs:\n%s", machines, batches));
}

static size_t passed_over(json_t *result, int batch_index, const char *host)
{
    return count_runs(result, batch_index, "passed_over", host);
}

static void names_the_best_of_the_free_machines(void **state)
{
    (void)state;
    json_t *result = RUN(pool_with(SLOW MIDDLE FAST, batch("0s", "5m", "queue")));
    assert_string_equal(text_at(result, "jobs.0.runs.0.host"), "slow.example");
    assert_string_equal(text_at(result, "jobs.0.runs.0.passed_over"), "fast.example");
}

static void an_equal_rank_is_not_better(void **state)
{
    (void)state;
    json_t *result =
        RUN(pool_with(SLOW FAST, batch("0s", "5m", "queue")), "--set-job", "rank=TotalCpus");
    assert_true(json_is_null(member(result, "jobs.0.runs.0.passed_over")));
}

static void a_machine_must_match_both_ways(void **state)
{
    (void)state;
    const char *scenario = pool_with(SLOW FAST, batch("0s", "5m", "queue"));
    assert_int_equal(passed_over(RUN(scenario, "--set", "B:START=false"), 0, "*"), 0);
    assert_int_equal(passed_over(RUN(scenario, "--set-job", "requirements=Mips < 200"), 0, "*"), 0);
}

static void room_that_is_taken_within_a_minute_does_not_count(void **state)
{
    (void)state;
    const char *filler = "requirements = Mips > 100\\nqueue 2";
    const char *first = batch("0s", "10m", "queue");
    json_t *soon = RUN(pool_with(SLOW FAST, formatted("%s%s", first, batch("25s", "10m", filler))));
    json_t *later = RUN(pool_with(SLOW FAST, formatted("%s%s", first, batch("2m", "10m", filler))));
    assert_int_equal(passed_over(soon, 0, "*"), 0);
    assert_int_equal(passed_over(later, 0, "fast.example"), 1);
}

static void the_room_need_only_last_as_long_as_a_short_job(void **state)
{
    (void)state;
    const char *batches = formatted("%s%s", batch("0s", "1s", "queue"),
                                    batch("40s", "10m", "requirements = Mips > 100\\nqueue 2"));
    assert_int_equal(passed_over(RUN(pool_with(SLOW FAST, batches)), 0, "fast.example"), 1);
}

static void a_spare_place_counts_for_the_earliest_job_while_it_runs(void **state)
{
    (void)state;
    const char *machines =
        replaced(SLOW FAST, "cpus: 2, memory: 9GB", "cpus: 2, memory: 9GB, disk: 1500MB");
    const char *first_two =
        formatted("%s%s", batch("0s", "5m", "queue"), batch("2m", "1m", "queue"));
    json_t *result =
        RUN(pool_with(machines, formatted("%s%s", first_two, batch("10m", "5m", "queue"))));
    assert_int_equal(count_runs(result, ANY_BATCH, "host", "slow.example"), 3);
    assert_int_equal(passed_over(result, 0, "fast.example"), 1);
    assert_int_equal(passed_over(result, 1, "*"), 0);
    assert_int_equal(passed_over(result, 2, "fast.example"), 1);
}

static void a_static_slot_is_one_place(void **state)
{
    (void)state;
    json_t *result = RUN(pool_with(SLOW FAST, batch("0s", "5m", "queue 2")), "--set",
                         "SLOT_TYPE_0_PARTITIONABLE=false", "--set", "B:NUM_SLOTS=1");
    assert_int_equal(count_runs(result, 0, "host", "slow.example"), 2);
    assert_int_equal(passed_over(result, 0, "fast.example"), 1);
}

static void a_flock_pool_counts_though_it_was_never_asked(void **state)
{
    (void)state;
    const char *scenario = recorded_scenario("flock-home-first");
    assert_int_equal(passed_over(RUN(scenario), 0, "exec?.b.example"), 6);
    assert_int_equal(passed_over(RUN(scenario, "--set", "FLOCK_TO="), 0, "*"), 0);
}

static void a_reused_claim_is_ranked_as_its_whole_machine(void **state)
{
    (void)state;
    const char *machines =
        "  - {name: large.example, realm: A, daemons: [startd], cpus: 1, memory: 64GB}\n"
        "  - {name: small.example, realm: B, daemons: [startd], cpus: 8, memory: 16GB}\n";
    json_t *result = RUN(pool_with(machines, batch("0s", "2m", "queue 3")), "--set-job",
                         "rank=Memory", "--set", "MAX_JOBS_RUNNING=1");
    assert_int_equal(count_runs(result, 0, "host", "large.example"), 3);
    assert_int_equal(count_runs(result, 0, "via", "reused"), 2);
    assert_int_equal(passed_over(result, 0, "*"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_best_of_the_free_machines),
        cmocka_unit_test(an_equal_rank_is_not_better),
        cmocka_unit_test(a_machine_must_match_both_ways),
        cmocka_unit_test(room_that_is_taken_within_a_minute_does_not_count),
        cmocka_unit_test(the_room_need_only_last_as_long_as_a_short_job),
        cmocka_unit_test(a_spare_place_counts_for_the_earliest_job_while_it_runs),
        cmocka_unit_test(a_static_slot_is_one_place),
        cmocka_unit_test(a_flock_pool_counts_though_it_was_never_asked),
        cmocka_unit_test(a_reused_claim_is_ranked_as_its_whole_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
