#include "tests/support/runs.h"

#define ONE_JOB                                                                                    \
    "start_time: 2026-03-01 12:00:00\n" ONE_POOL                                                   \
    "  - {name: exec.example, realm: A, daemons: [startd], cpus: 2}\n"                             \
    "jobs:\n"                                                                                      \
    "  - {schedd: submit.example, runtime: 10m, submit: queue}\n"

#define LOG_OF(scenario, ...)                                                                      \
    (RUN(scenario_file(scenario), "--user-log", "events", __VA_ARGS__), read_file("events"))

/* The numbers of one job's events, in order. */
static const char *events_of(const char *log, const char *job)
{
    const char *numbers = "";
    const char *mark = formatted(" (%s.000) ", job);
    for (const char *found = log; (found = strstr(found, mark)); found++) {
        numbers = formatted("%s%s%.3s", numbers, numbers[0] ? " " : "", found - 3);
    }
    return numbers;
}

static void a_job_is_submitted_executed_and_terminated(void **state)
{
    (void)state;
    const char *log = LOG_OF(ONE_JOB, NULL);
    assert_string_equal(events_of(log, "001.000"), "000 001 005");
    assert_contains(log, "000 (001.000.000) 2026-03-01 12:00:00 Job submitted from host: <");
    assert_contains(log, "alias=exec.example>\n\tSlotName: slot1_1@exec.example\n...\n");
    assert_contains(log, "\t\tUsr 0 00:10:0");
}

static void policy_holds_releases_and_removes(void **state)
{
    (void)state;
    const char *log =
        LOG_OF(ONE_JOB, "--set-job", "periodic_hold=JobStatus == 2 && NumJobStarts == 1",
               "--set-job", "periodic_hold_subcode=7", "--set-job", "periodic_release=true",
               "--set-job", "periodic_remove=NumJobStarts == 2");
    assert_string_equal(events_of(log, "001.000"), "000 001 004 012 013 001 004 009");
    assert_contains(log, "Job was held.\n\tHeld by PeriodicHold\n\tCode 3 Subcode 7\n");
}

static void a_crash_disconnects_the_job(void **state)
{
    (void)state;
    assert_string_equal(
        events_of(LOG_OF(ONE_JOB, "--event", "3m crash exec", "--event", "4m start exec"),
                  "001.000"),
        "000 001 022 024 001 005");
    assert_string_equal(
        events_of(LOG_OF(ONE_JOB, "--event", "3m crash submit", "--event", "4m start submit"),
                  "001.000"),
        "000 001 022 023 005");
}

static void jobs_of_two_schedds_get_different_ids(void **state)
{
    (void)state;
    const char *two =
        replaced(ONE_JOB "  - {at: 1s, schedd: other.example, runtime: 1m, submit: queue}\n",
                 "jobs:\n", "  - {name: other.example, realm: A, daemons: [schedd]}\njobs:\n");
    const char *log = LOG_OF(two, NULL);
    assert_string_equal(events_of(log, "001.000"), "000 001 005");
    assert_string_equal(events_of(log, "1001.000"), "000 001 005");
    assert_contains(log, "\n    Queued as other.example#1.0\n");
}

static void a_job_that_runs_at_time_0_started_before_it(void **state)
{
    (void)state;
    const char *log = LOG_OF(
        replaced(ONE_JOB, "runtime: 10m,", "runtime: 4h, running: {host: exec.example, for: 3h},"),
        NULL);
    assert_string_equal(events_of(log, "001.000"), "000 001 005");
    assert_contains(log, "001 (001.000.000) 2026-03-01 09:00:00 ");
}

static void the_log_is_the_same_from_real_processes(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("run", scenario_file(ONE_JOB), "--user-log", "-");
    assert_status(outcome, 0);
    assert_string_equal(outcome.output, LOG_OF(ONE_JOB, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_is_submitted_executed_and_terminated),
        cmocka_unit_test(policy_holds_releases_and_removes),
        cmocka_unit_test(a_crash_disconnects_the_job),
        cmocka_unit_test(jobs_of_two_schedds_get_different_ids),
        cmocka_unit_test(a_job_that_runs_at_time_0_started_before_it),
        cmocka_unit_test(the_log_is_the_same_from_real_processes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
