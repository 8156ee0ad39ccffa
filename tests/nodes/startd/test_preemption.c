/* Evictions in favour of another job. */
#include "tests/support/one_machine.h"

/* Without the second knob, the negotiator itself waits until a job's retirement is over. */
#define PREFERS_BO                                                                                 \
    "RANK = (Owner == \"bo\") + 2 * (Owner == \"chen\")\nNEGOTIATOR_CONSIDER_EARLY_PREEMPTION = "  \
    "true\n"

/* Ana's job starts at once, for an hour. Bo's comes after five minutes. */
static const char *ana_then_bo(const char *config, const char *anas_submit)
{
    return one_machine(
        config, JOBS(batch("0s", "ana", "1h", anas_submit), batch("5m", "bo", "10m", "queue")));
}

static void the_machines_rank_evicts_and_the_job_runs_again_from_its_start(void **state)
{
    (void)state;
    json_t *result = RUN(ana_then_bo(ONE_SLOT PREFERS_BO, "queue"));
    json_t *evicted = run_of(result, 0, 0);
    assert_string_equal(history_of(result, 0), "evicted completed: completed");
    assert_string_equal(text_at(evicted, "rule"), "machine-rank");
    assert_string_equal(text_at(evicted, "knob"), "RANK");
    assert_string_equal(text_at(evicted, "displaced_by.id"), "2.0");
    assert_string_equal(text_at(evicted, "displaced_by.submitter"), "bo@submit.example");
    assert_between(number_at(evicted, "lost_core_seconds"), 4 * 295, 4 * 310);
    assert_between(start_of(result, 1, 0), end_of(result, 0, 0), 310);
    assert_between(end_of(result, 0, 1) - start_of(result, 0, 1), 3600, 3604);
}

static void an_evicted_job_counts_its_start(void **state)
{
    (void)state;
    json_t *result =
        RUN(ana_then_bo(ONE_SLOT PREFERS_BO, "requirements = NumJobStarts == 0\nqueue"));
    assert_string_equal(history_of(result, 0), "evicted: idle");
}

static json_t *two_slots_and_two_users(const char *anas_submit)
{
    return RUN(one_machine(
        "NUM_SLOTS_TYPE_1 = 2\nPRIORITY_HALFLIFE = 60\nPREEMPTION_REQUIREMENTS = RemoteUserPrio > "
        "1.2 * SubmitterUserPrio",
        JOBS(batch("0s", "ana", "1h", anas_submit), batch("10m", "bo", "5m", "queue"))));
}

static void a_better_priority_evicts(void **state)
{
    (void)state;
    json_t *evicted = runs_where(two_slots_and_two_users("queue 2"), 0, "outcome", "evicted");
    assert_count(evicted, 1);
    assert_string_equal(text_at(evicted, "0.rule"), "priority");
    assert_string_equal(text_at(evicted, "0.knob"), "PREEMPTION_REQUIREMENTS");
}

static void without_a_machine_rank_the_jobs_own_becomes_current_rank_and_shields_it(void **state)
{
    (void)state;
    assert_int_equal(
        count_runs(two_slots_and_two_users("rank = Mips\nqueue 2"), 0, "outcome", "evicted"), 0);
}

static void retirement_counts_from_the_jobs_start_and_includes_the_time_to_vacate(void **state)
{
    (void)state;
    static const struct {
        const char *config;
        const char *submit;
        double evicted_at;
    } CASES[] = {
        {"MaxJobRetirementTime = 1500", "queue", 900},
        {"MaxJobRetirementTime = 1500\nMachineMaxVacateTime = 100", "queue", 1400},
        {"MaxJobRetirementTime = 1500", "job_max_vacate_time = 10\nqueue", 1490},
        {"MaxJobRetirementTime = 1500", "job_max_vacate_time = 800\nqueue", 700},
        {"MaxJobRetirementTime = 1500", "max_job_retirement_time = 1000\nqueue", 400},
        {"MaxJobRetirementTime = 1500", "max_job_retirement_time = 9000\nqueue", 900},
        {"MaxJobRetirementTime = 9000 * (" ELAPSED " < 500)", "queue", 500},
        {"MaxJobRetirementTime = 800", "queue", 300},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *result =
            RUN(ana_then_bo(formatted(ONE_SLOT PREFERS_BO "%s", CASES[i].config), CASES[i].submit));
        assert_string_equal(text_at(run_of(result, 0, 0), "outcome"), "evicted");
        assert_between(end_of(result, 0, 0), CASES[i].evicted_at, CASES[i].evicted_at + 12);
    }
}

static void a_job_that_finishes_in_retirement_hands_over_its_slot(void **state)
{
    (void)state;
    json_t *result = RUN(ana_then_bo(ONE_SLOT PREFERS_BO
                                     "MaxJobRetirementTime = 9000\nREQUEST_CLAIM_TIMEOUT = 9000",
                                     "queue 2"));
    assert_string_equal(history_of(result, 0), "completed: completed");
    assert_between(start_of(result, 2, 0) - end_of(result, 0, 0), 0, 2);
    assert_true(start_of(result, 1, 0) > end_of(result, 2, 0));
}

static void a_request_that_times_out_lets_the_job_go_back_to_work(void **state)
{
    (void)state;
    const char *jobs = JOBS(batch("0s", "ana", "1h", "queue"),
                            batch("5m", "bo", "10m", "requirements = " ELAPSED " < 400\nqueue"));
    const char *path = one_machine(ONE_SLOT PREFERS_BO "MaxJobRetirementTime = 3000", jobs);
    json_t *given_up =
        lines_with(lines_of_type(TRACE(path), "JobUnplaced"), "body.reason", "CLAIM_TIMED_OUT");
    assert_between(first_time(given_up), 2100, 2110);
    assert_string_equal(history_of(RUN(path), 0), "completed: completed");
}

static void a_higher_rank_takes_the_turn_of_a_waiting_claim(void **state)
{
    (void)state;
    const char *jobs = JOBS(batch("0s", "ana", "1h", "queue"), batch("2m", "bo", "1m", "queue"),
                            batch("4m", "chen", "1m", "queue"));
    json_t *result = RUN(one_machine(ONE_SLOT PREFERS_BO "MaxJobRetirementTime = 1500", jobs));
    assert_string_equal(text_at(run_of(result, 0, 0), "displaced_by.id"), "3.0");
    assert_true(start_of(result, 1, 0) > end_of(result, 2, 0));
}

static void several_dynamic_slots_make_way_for_one_large_job(void **state)
{
    (void)state;
    const char *jobs = JOBS(batch("0s", "ana", "1h", "queue 4"),
                            batch("5m", "bo", "10m", "request_cpus = 3\nqueue"));
    json_t *result = RUN(one_machine(PREFERS_BO "ALLOW_PSLOT_PREEMPTION = true", jobs));
    assert_int_equal(count_runs(result, 0, "rule", "machine-rank"), 3);
    assert_between(start_of(result, 4, 0), 300, 305);
    assert_int_equal(count_runs(RUN(one_machine(PREFERS_BO, jobs)), 0, "outcome", "evicted"), 0);
}

static void a_claim_for_a_schedd_that_is_gone_lapses(void **state)
{
    (void)state;
    const char *path = ana_then_bo(ONE_SLOT PREFERS_BO "MaxJobRetirementTime = 1500", "queue");
    json_t *result = RUN(path, "--event", "10m crash submit", "--event", "20m start submit");
    assert_string_equal(history_of(result, 0), "evicted completed: completed");
    assert_string_equal(history_of(result, 1), "completed: completed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_machines_rank_evicts_and_the_job_runs_again_from_its_start),
        cmocka_unit_test(an_evicted_job_counts_its_start),
        cmocka_unit_test(a_better_priority_evicts),
        cmocka_unit_test(without_a_machine_rank_the_jobs_own_becomes_current_rank_and_shields_it),
        cmocka_unit_test(retirement_counts_from_the_jobs_start_and_includes_the_time_to_vacate),
        cmocka_unit_test(a_job_that_finishes_in_retirement_hands_over_its_slot),
        cmocka_unit_test(a_request_that_times_out_lets_the_job_go_back_to_work),
        cmocka_unit_test(a_higher_rank_takes_the_turn_of_a_waiting_claim),
        cmocka_unit_test(several_dynamic_slots_make_way_for_one_large_job),
        cmocka_unit_test(a_claim_for_a_schedd_that_is_gone_lapses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
