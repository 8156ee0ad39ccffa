/* What becomes of a job when its machine, its schedd or the link between them fails. */
#include "tests/support/one_machine.h"

static const char *job_of(const char *runtime, const char *submit)
{
    return one_machine("", batch("0s", "ana", runtime, submit));
}

static double requeued_at(json_t *trace, const char *reason)
{
    return first_time(lines_with(lines_of_type(trace, "JobUnplaced"), "body.reason", reason));
}

static void a_job_on_a_dead_machine_waits_out_its_lease(void **state)
{
    (void)state;
    const char *path = job_of("2h", "queue");
    json_t *result = RUN(path, "--event", "1000s crash exec", "--until", "30m");
    assert_string_equal(history_of(result, 0), "lost: running");
    assert_int_equal(end_of(result, 0, 0), 1000);
    assert_between(requeued_at(TRACE(path, "--event", "1000s crash exec"), "LEASE_EXPIRED"), 3100,
                   3405);
}

static void a_restarted_machine_says_that_the_job_is_gone(void **state)
{
    (void)state;
    const char *path = job_of("2h", "queue");
    json_t *trace = TRACE(path, "--event", "1000s crash exec", "--event", "1100s start exec");
    assert_between(requeued_at(trace, "NOT_FOUND"), 1000 + 8 + 16 + 32 + 64, 1121);
    assert_string_equal(
        history_of(RUN(path, "--event", "1000s crash exec", "--event", "1100s start exec"), 0),
        "lost completed: completed");
}

static void a_job_outlives_a_cut_that_is_shorter_than_its_lease(void **state)
{
    (void)state;
    json_t *result =
        RUN(job_of("2h", "queue"), "--event", "1000s partition A B", "--event", "2700s heal A B");
    assert_string_equal(history_of(result, 0), "completed: completed");
}

static void after_a_longer_cut_the_machine_has_killed_it_before_the_schedd_gives_up(void **state)
{
    (void)state;
    const char *path = job_of("2h", "job_lease_duration = 600\nqueue");
    json_t *result = RUN(path, "--event", "1000s partition A B", "--event", "3000s heal A B");
    assert_string_equal(history_of(result, 0), "lost completed: completed");
    assert_string_equal(text_at(run_of(result, 0, 0), "knob"), "JobLeaseDuration");
    assert_between(end_of(result, 0, 0), 1400, 1600);
    json_t *trace = TRACE(path, "--event", "1000s partition A B", "--event", "3000s heal A B");
    assert_between(requeued_at(trace, "LEASE_EXPIRED") - end_of(result, 0, 0), 0.5, 3);
}

static void a_job_that_ends_during_a_cut_completes_only_if_the_link_heals_in_time(void **state)
{
    (void)state;
    const char *path = job_of("20m", "queue");
    assert_string_equal(
        history_of(RUN(path, "--event", "1000s partition A B", "--event", "2000s heal A B"), 0),
        "completed: completed");
    assert_string_equal(
        history_of(RUN(path, "--event", "1000s partition A B", "--event", "4000s heal A B"), 0),
        "lost completed: completed");
}

static void a_restarted_schedd_keeps_its_queue_and_its_running_jobs(void **state)
{
    (void)state;
    const char *jobs = JOBS(batch("0s", "ana", "1m", "queue"), batch("2m", "ana", "15m", "queue"),
                            batch("2m", "ana", "2h", "request_cpus = 3\nqueue"),
                            batch("3m", "bo", "1m", "request_cpus = 4\nqueue"),
                            batch("3m", "bo", "1m", "hold = true\nqueue"));
    json_t *result =
        RUN(one_machine("", jobs), "--event", "10m crash submit", "--event", "30m start submit");
    for (int job = 0; job < 4; job++) {
        assert_string_equal(history_of(result, job), "completed: completed");
    }
    assert_between(end_of(result, 1, 0), 1020, 1030);
    assert_string_equal(history_of(result, 4), ": held");
}

static void renewals_are_on_disk_too(void **state)
{
    (void)state;
    json_t *result =
        RUN(job_of("3h", "queue"), "--event", "2h crash submit", "--event", "130m start submit");
    assert_string_equal(history_of(result, 0), "completed: completed");
}

static void a_schedd_that_is_down_for_longer_than_the_lease_runs_its_jobs_again(void **state)
{
    (void)state;
    json_t *result = RUN(job_of("2h", "queue"), "--event", "1000s crash submit", "--event",
                         "4000s start submit");
    assert_string_equal(history_of(result, 0), "lost completed: completed");
    assert_between(end_of(result, 0, 0), 3100, 3400);
    assert_between(start_of(result, 0, 1), 4000, 4070);
}

static void the_machine_drops_a_claim_that_a_restarted_schedd_has_forgotten(void **state)
{
    (void)state;
    const char *jobs = JOBS(batch("0s", "ana", "1m", "keep_claim_idle = 9000\nqueue"),
                            batch("4m", "bo", "1m", "queue"));
    json_t *result = RUN(one_machine(ONE_SLOT, jobs), "--event", "2m crash submit", "--event",
                         "3m start submit");
    assert_between(start_of(result, 1, 0), 300, 370);
}

static void a_request_across_a_cut_times_out(void **state)
{
    (void)state;
    const char *path =
        one_machine("STARTD_CONTACT_TIMEOUT = 30", batch("1m", "ana", "1m", "queue"));
    assert_between(
        requeued_at(TRACE(path, "--event", "30s partition A B", "--until", "5m"), "CLAIM_REFUSED"),
        90, 93);
}

static void jobs_for_a_schedd_that_stays_down_count_as_idle(void **state)
{
    (void)state;
    const char *jobs =
        JOBS(batch("1m", "ana", "1m", "queue"),
             replaced(batch("2m", "bo", "1m", "queue"), "submit.example", "other.example"));
    const char *text = replaced(one_machine_text("", jobs), "jobs:\n",
                                "  - {name: other.example, realm: A, daemons: [schedd]}\njobs:\n");
    json_t *result = RUN(scenario_file(text), "--event", "10s crash submit");
    assert_string_equal(history_of(result, 0), ": idle");
    assert_string_equal(history_of(result, 1), "completed: completed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_job_on_a_dead_machine_waits_out_its_lease),
        cmocka_unit_test(a_restarted_machine_says_that_the_job_is_gone),
        cmocka_unit_test(a_job_outlives_a_cut_that_is_shorter_than_its_lease),
        cmocka_unit_test(after_a_longer_cut_the_machine_has_killed_it_before_the_schedd_gives_up),
        cmocka_unit_test(a_job_that_ends_during_a_cut_completes_only_if_the_link_heals_in_time),
        cmocka_unit_test(a_restarted_schedd_keeps_its_queue_and_its_running_jobs),
        cmocka_unit_test(renewals_are_on_disk_too),
        cmocka_unit_test(a_schedd_that_is_down_for_longer_than_the_lease_runs_its_jobs_again),
        cmocka_unit_test(the_machine_drops_a_claim_that_a_restarted_schedd_has_forgotten),
        cmocka_unit_test(a_request_across_a_cut_times_out),
        cmocka_unit_test(jobs_for_a_schedd_that_stays_down_count_as_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
