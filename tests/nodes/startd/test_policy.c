/* PREEMPT, SUSPEND and their kin. */
#include "tests/support/one_machine.h"

#define AFTER_TEN_MINUTES "PREEMPT = TotalJobRunTime > 600\n"
#define ONCE "requirements = NumJobStarts == 0\n"
#define OWNER_IS_BACK "(" ELAPSED " > 600 && " ELAPSED " < 900)"

static json_t *an_hours_job(const char *config, const char *submit)
{
    return RUN(one_machine(config, batch("0s", "ana", "1h", submit)));
}

static void preempt_evicts_at_the_next_poll(void **state)
{
    (void)state;
    json_t *result = an_hours_job(AFTER_TEN_MINUTES, ONCE "queue");
    assert_string_equal(history_of(result, 0), "evicted: idle");
    assert_string_equal(text_at(run_of(result, 0, 0), "rule"), "machine-policy");
    assert_string_equal(text_at(run_of(result, 0, 0), "knob"), "PREEMPT");
    assert_between(end_of(result, 0, 0), 603, 612);
    assert_between(
        end_of(an_hours_job(AFTER_TEN_MINUTES "POLLING_INTERVAL = 250", ONCE "queue"), 0, 0), 603,
        754);
}

static void start_turning_false_evicts_nothing(void **state)
{
    (void)state;
    assert_string_equal(history_of(an_hours_job("START = " ELAPSED " < 60", "queue"), 0),
                        "completed: completed");
}

static void the_vanilla_form_comes_first(void **state)
{
    (void)state;
    assert_string_equal(
        history_of(an_hours_job(AFTER_TEN_MINUTES "PREEMPT_VANILLA = false", "queue"), 0),
        "completed: completed");
    assert_string_equal(
        history_of(an_hours_job(AFTER_TEN_MINUTES "PREEMPT_VANILLA = NoSuchThing", ONCE "queue"),
                   0),
        "evicted: idle");
}

static void a_reconfig_can_evict_at_once(void **state)
{
    (void)state;
    json_t *result = RUN(one_machine("", batch("0s", "ana", "1h", ONCE "queue")), "--event",
                         "1000s reconfig exec PREEMPT=true");
    assert_between(end_of(result, 0, 0), 1000, 1004);
}

static void preempt_cannot_be_taken_back_during_retirement(void **state)
{
    (void)state;
    json_t *result =
        an_hours_job("PREEMPT = " OWNER_IS_BACK "\nMaxJobRetirementTime = 2000", "queue");
    assert_string_equal(history_of(result, 0), "evicted completed: completed");
    assert_between(end_of(result, 0, 0), 1400, 1412);
}

static void want_hold_holds_the_job_instead(void **state)
{
    (void)state;
    const char *config = AFTER_TEN_MINUTES "WANT_HOLD = true\nWANT_HOLD_SUBCODE = 7";
    json_t *result = an_hours_job(config, "queue");
    assert_string_equal(history_of(result, 0), "held: held");
    assert_string_equal(text_at(run_of(result, 0, 0), "knob"), "WANT_HOLD");
    result = an_hours_job(
        config,
        "periodic_release = HoldReasonCode == 21 && HoldReasonSubCode == 7 && NumHolds < 2\nqueue");
    assert_string_equal(history_of(result, 0), "held held: held");
}

static void a_suspended_job_makes_no_progress(void **state)
{
    (void)state;
    json_t *result = an_hours_job(
        "WANT_SUSPEND = true\nSUSPEND = " OWNER_IS_BACK "\nCONTINUE = !$(SUSPEND)", "queue");
    assert_string_equal(history_of(result, 0), "completed: completed");
    assert_between(end_of(result, 0, 0) - start_of(result, 0, 0), 3895, 3910);
}

static void with_want_suspend_only_a_suspended_job_is_preempted(void **state)
{
    (void)state;
    assert_string_equal(history_of(an_hours_job("WANT_SUSPEND = true\nPREEMPT = true", "queue"), 0),
                        "completed: completed");
    json_t *result =
        an_hours_job("WANT_SUSPEND = true\nSUSPEND = " ELAPSED " > 600\nCONTINUE = false\n"
                     "PREEMPT = Activity == \"Suspended\" && time() - EnteredCurrentActivity > 100",
                     ONCE "queue");
    assert_between(end_of(result, 0, 0), 703, 716);
}

static void a_job_that_is_slow_to_exit_is_killed(void **state)
{
    (void)state;
    static const struct {
        const char *config;
        double lingers;
    } CASES[] = {
        {"", 400},
        {"MachineMaxVacateTime = 200", 200},
        {"KILL = time() - EnteredCurrentActivity >= 50", 50},
        {"WANT_VACATE = false", 0},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *result = an_hours_job(formatted(AFTER_TEN_MINUTES "%s", CASES[i].config),
                                      ONCE "+EmulatedExitDelay = 400\nqueue");
        assert_between(end_of(result, 0, 0) - CASES[i].lingers, 603, 616);
    }
}

static void a_run_that_would_never_end_is_stopped_with_a_warning(void **state)
{
    (void)state;
    static const char *const CONFIGS[] = {"PREEMPT = TotalJobRunTime > 600\nPOLLING_INTERVAL = 300",
                                          "WANT_SUSPEND = true\nSUSPEND = true\nCONTINUE = false"};
    for (size_t i = 0; i < COUNT_OF(CONFIGS); i++) {
        struct outcome outcome = FLOCKSIM(
            "run", "--in-process", one_machine(CONFIGS[i], batch("0s", "ana", "1h", "queue")));
        assert_status(outcome, 0);
        assert_contains(outcome.errors, "none finished");
    }
}

static void the_summary_reports_the_work_lost(void **state)
{
    (void)state;
    struct outcome outcome =
        FLOCKSIM("run", "--in-process",
                 one_machine(AFTER_TEN_MINUTES, batch("0s", "ana", "1h", ONCE "queue 3")));
    assert_contains(outcome.output,
                    "  machine-policy     3              0.5  evicted by the machine's");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(preempt_evicts_at_the_next_poll),
        cmocka_unit_test(start_turning_false_evicts_nothing),
        cmocka_unit_test(the_vanilla_form_comes_first),
        cmocka_unit_test(a_reconfig_can_evict_at_once),
        cmocka_unit_test(preempt_cannot_be_taken_back_during_retirement),
        cmocka_unit_test(want_hold_holds_the_job_instead),
        cmocka_unit_test(a_suspended_job_makes_no_progress),
        cmocka_unit_test(with_want_suspend_only_a_suspended_job_is_preempted),
        cmocka_unit_test(a_job_that_is_slow_to_exit_is_killed),
        cmocka_unit_test(a_run_that_would_never_end_is_stopped_with_a_warning),
        cmocka_unit_test(the_summary_reports_the_work_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
