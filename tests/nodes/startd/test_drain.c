/* A machine that is drained once, in its eleventh minute. */
#include "tests/support/one_machine.h"

#define RETIRES "MaxJobRetirementTime = 2000\nMachineMaxVacateTime = 100\n"
#define TAKES_BACKFILL "DEFRAG_DRAINING_START_EXPR = Killable =?= true\n"
#define ONCE "requirements = NumJobStarts == 0\n"

static const char *drained(const char *config, const char *jobs)
{
    return one_machine(
        formatted(
            "UPDATE_INTERVAL = 30\nDEFRAG_INTERVAL = 60\nDEFRAG_DRAINING_MACHINES_PER_HOUR = 60\n"
            "DEFRAG_REQUIREMENTS = " ELAPSED " >= 600 && LastDrainStartTime =?= undefined\n%s",
            config),
        jobs);
}

static double drain_start(json_t *result)
{
    assert_count(member(result, "drains"), 1);
    return number_at(result, "drains.0.start");
}

static void with_no_retirement_a_graceful_drain_evicts_at_once(void **state)
{
    (void)state;
    json_t *result = RUN(drained("", batch("0s", "ana", "1h", "request_cpus = 2\nqueue")));
    assert_string_equal(history_of(result, 0), "evicted completed: completed");
    assert_string_equal(text_at(run_of(result, 0, 0), "rule"), "drain");
    assert_between(end_of(result, 0, 0) - drain_start(result), 0, 4);
    assert_between(number_at(result, "drains.0.end") - end_of(result, 0, 0), 0, 1);
    assert_between(number_at(result, "drains.0.badput_core_seconds") /
                       (end_of(result, 0, 0) - start_of(result, 0, 0)),
                   1.99, 2.01);
}

static void each_job_gets_its_own_retirement_and_freed_cores_stand_idle(void **state)
{
    (void)state;
    const char *path =
        drained(RETIRES,
                JOBS(batch("0s", "ana", "1h", ONCE "queue"), batch("5m", "ana", "1h", ONCE "queue"),
                     batch("0s", "bo", "15m", "queue"), batch("15m", "chen", "1m", "queue")));
    json_t *result = RUN(path);
    assert_between(end_of(result, 0, 0), 1900, 1912);
    assert_string_equal(history_of(result, 1), "completed: completed");
    assert_between(end_of(result, 2, 0), 2200, 2212);
    double end = number_at(result, "drains.0.end");
    assert_between(start_of(result, 3, 0), end, end + 65);
    double idle =
        (end - drain_start(result)) + (end - end_of(result, 0, 0)) + (end - end_of(result, 1, 0));
    assert_between(number_at(result, "drains.0.idle_core_seconds"), idle - 1, idle + 1);
    assert_int_equal(number_at(result, "drains.0.evictions"), 2);
    assert_contains(FLOCKSIM("run", "--in-process", path).output,
                    "1 drain of exec.example left cores idle for 0.9 core-hours.");
}

static void a_claim_is_not_reused_during_a_drain(void **state)
{
    (void)state;
    json_t *result = RUN(drained(RETIRES "CLAIM_WORKLIFE = -1",
                                 batch("0s", "ana", "15m", "request_cpus = 4\nqueue 2")));
    assert_string_equal(history_of(result, 0), "completed: completed");
    assert_string_equal(text_at(run_of(result, 1, 0), "via"), "negotiated");
    assert_int_equal(number_at(result, "drains.0.badput_core_seconds"), 0);
}

static void quick_waits_for_a_job_to_exit_and_fast_does_not(void **state)
{
    (void)state;
    const char *job = batch("0s", "ana", "1h", "+EmulatedExitDelay = 60\nqueue");
    json_t *quick = RUN(drained(RETIRES "DEFRAG_DRAINING_SCHEDULE = quick", job));
    json_t *fast = RUN(drained(RETIRES "DEFRAG_DRAINING_SCHEDULE = fast", job));
    assert_between(end_of(quick, 0, 0) - drain_start(quick), 60, 64);
    assert_between(end_of(fast, 0, 0) - drain_start(fast), 0, 4);
    assert_string_equal(text_at(fast, "drains.0.schedule"), "fast");
}

static void backfill_runs_until_the_drain_is_done_and_never_prolongs_it(void **state)
{
    (void)state;
    json_t *result = RUN(drained(RETIRES TAKES_BACKFILL,
                                 JOBS(batch("0s", "ana", "20m", "queue"),
                                      batch("12m", "bo", "1h", ONCE "+Killable = true\nqueue"),
                                      batch("12m", "chen", "1m", "queue"))));
    assert_string_equal(history_of(result, 0), "completed: completed");
    assert_string_equal(history_of(result, 1), "evicted: idle");
    assert_between(start_of(result, 1, 0), 720, 725);
    assert_between(end_of(result, 1, 0) - end_of(result, 0, 0), 0, 4);
    assert_true(start_of(result, 2, 0) > number_at(result, "drains.0.end"));
}

static void a_job_that_the_drains_start_accepts_stays_as_long_as_any_other(void **state)
{
    (void)state;
    json_t *result = RUN(
        drained(RETIRES TAKES_BACKFILL, JOBS(batch("0s", "ana", "1h", "+Killable = true\nqueue"),
                                             batch("50s", "bo", "1h", "queue"))));
    assert_between(end_of(result, 0, 0), 1950, 1965);
}

static void a_cancelled_drain_lets_retiring_jobs_go_on(void **state)
{
    (void)state;
    json_t *result = RUN(drained(RETIRES "DEFRAG_CANCEL_REQUIREMENTS = " ELAPSED " > 900",
                                 batch("0s", "ana", "1h", "queue")));
    assert_string_equal(history_of(result, 0), "completed: completed");
    assert_true(json_is_true(member(result, "drains.0.cancelled")));
    assert_between(number_at(result, "drains.0.end"), 900, 962);
}

static void the_machine_advertises_what_a_drain_would_cost_and_did(void **state)
{
    (void)state;
    const char *expected = "requirements = ExpectedMachineGracefulDrainingBadput == 2 * 2000 && "
                           "ExpectedMachineQuickDrainingCompletion == MyCurrentTime + 100\nqueue";
    const char *spent = "requirements = TotalMachineDrainingBadput >= 2 * 1900 && "
                        "TotalMachineDrainingUnclaimedTime > 2 * 1200\nqueue";
    json_t *result = RUN(drained(
        RETIRES, JOBS(batch("0s", "ana", "1h", ONCE "request_cpus = 2\nqueue"),
                      batch("1m", "bo", "1m", expected), batch("1m", "chen", "1m", spent))));
    assert_between(start_of(result, 1, 0), 60, 65);
    assert_true(start_of(result, 2, 0) > number_at(result, "drains.0.end"));
}

static void a_crash_ends_a_drain(void **state)
{
    (void)state;
    json_t *result =
        RUN(drained(RETIRES, batch("0s", "ana", "1h", "queue")), "--event", "15m crash exec");
    assert_int_equal(number_at(result, "drains.0.end"), 900);
    assert_string_equal(history_of(result, 0), "lost: idle");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_no_retirement_a_graceful_drain_evicts_at_once),
        cmocka_unit_test(each_job_gets_its_own_retirement_and_freed_cores_stand_idle),
        cmocka_unit_test(a_claim_is_not_reused_during_a_drain),
        cmocka_unit_test(quick_waits_for_a_job_to_exit_and_fast_does_not),
        cmocka_unit_test(backfill_runs_until_the_drain_is_done_and_never_prolongs_it),
        cmocka_unit_test(a_job_that_the_drains_start_accepts_stays_as_long_as_any_other),
        cmocka_unit_test(a_cancelled_drain_lets_retiring_jobs_go_on),
        cmocka_unit_test(the_machine_advertises_what_a_drain_would_cost_and_did),
        cmocka_unit_test(a_crash_ends_a_drain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
