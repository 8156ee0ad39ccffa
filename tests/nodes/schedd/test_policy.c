/* Periodic hold, release and remove, and job transforms. */
#include "tests/support/one_machine.h"

#define LONG_ENOUGH "JobStatus == 2 && time() - EnteredCurrentStatus > 600"

static const char *an_hours_job(const char *config, const char *submit)
{
    return one_machine(config, batch("0s", "ana", "1h", submit));
}

static void a_running_job_is_stopped_at_the_next_look(void **state)
{
    (void)state;
    static const struct {
        const char *config;
        const char *submit;
        const char *history;
        const char *knob;
    } CASES[] = {
        {"", "periodic_hold = " LONG_ENOUGH, "held: held", "PeriodicHold"},
        {"", "periodic_remove = RemoteWallClockTime > 600", "removed: removed", "PeriodicRemove"},
        {"", "allowed_job_duration = 600", "held: held", "AllowedJobDuration"},
        {"", "+TimerRemove = 1740823800", "removed: removed", "TimerRemove"},
        {"SYSTEM_PERIODIC_HOLD = " LONG_ENOUGH, "", "held: held", "SYSTEM_PERIODIC_HOLD"},
        {"SYSTEM_PERIODIC_HOLD = " LONG_ENOUGH, "periodic_hold = " LONG_ENOUGH, "held: held",
         "PeriodicHold"},
        {"SYSTEM_PERIODIC_HOLD = " LONG_ENOUGH, "periodic_remove = " LONG_ENOUGH, "held: held",
         "SYSTEM_PERIODIC_HOLD"},
        {"SYSTEM_PERIODIC_REMOVE_NAMES = Long\nSYSTEM_PERIODIC_REMOVE_Long = " LONG_ENOUGH, "",
         "removed: removed", "SYSTEM_PERIODIC_REMOVE_Long"},
        {"MaxJobRetirementTime = 9000", "periodic_hold = " LONG_ENOUGH, "held: held",
         "PeriodicHold"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *result =
            RUN(an_hours_job(CASES[i].config, formatted("%s\nqueue", CASES[i].submit)));
        assert_string_equal(history_of(result, 0), CASES[i].history);
        assert_string_equal(text_at(run_of(result, 0, 0), "knob"), CASES[i].knob);
        assert_between(end_of(result, 0, 0), 600, 670);
    }
}

static void an_idle_job_is_held_and_later_removed(void **state)
{
    (void)state;
    const char *path = an_hours_job(
        "SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && time() - EnteredCurrentStatus > 300",
        "requirements = false\nperiodic_hold = time() - QDate > 100\nqueue");
    json_t *changes = lines_of_type(TRACE(path), "JobStatusChanged");
    assert_count(changes, 2);
    assert_between(number_at(changes, "0.at"), 120, 121);
    assert_between(number_at(changes, "1.at"), 480, 481);
    assert_contains(FLOCKSIM("run", "--in-process", path).output, "1 removed");
}

static void a_released_job_asks_for_a_cycle_and_runs_again(void **state)
{
    (void)state;
    json_t *result = RUN(an_hours_job("NEGOTIATOR_INTERVAL = 3000\nSYSTEM_PERIODIC_RELEASE = "
                                      "HoldReasonCode == 3 && HoldReasonSubCode == 42",
                                      "periodic_hold = NumJobStarts == 1 && " LONG_ENOUGH
                                      "\nperiodic_hold_subcode = 42\nqueue"));
    assert_string_equal(history_of(result, 0), "held completed: completed");
    assert_between(start_of(result, 0, 1) - end_of(result, 0, 0), 0, 65);
}

static void a_job_that_waits_for_its_claim_can_be_removed(void **state)
{
    (void)state;
    const char *jobs =
        JOBS(batch("0s", "ana", "1h", "queue"),
             batch("1m", "bo", "1m", "periodic_remove = time() - QDate > 300\nqueue"));
    json_t *result =
        RUN(one_machine(ONE_SLOT "RANK = Owner == \"bo\"\nMaxJobRetirementTime = 2000", jobs));
    assert_string_equal(history_of(result, 0), "completed: completed");
    assert_string_equal(history_of(result, 1), ": removed");
}

static void a_reconfig_brings_new_rules_to_old_jobs(void **state)
{
    (void)state;
    json_t *result = RUN(an_hours_job("", "queue"), "--event",
                         "1000s reconfig submit SYSTEM_PERIODIC_REMOVE=true");
    assert_between(end_of(result, 0, 0), 1000, 1065);
}

static void an_interval_of_zero_turns_them_off(void **state)
{
    (void)state;
    assert_string_equal(
        history_of(RUN(an_hours_job("PERIODIC_EXPR_INTERVAL = 0", "periodic_remove = true\nqueue")),
                   0),
        "completed: completed");
}

/* The machine takes the job only if `expected` is true of it. */
static const char *transformed(const char *statements, const char *expected)
{
    return an_hours_job(formatted("Site = north\nJOB_TRANSFORM_NAMES = Edit\nJOB_TRANSFORM_Edit "
                                  "@=end\n%s\n@end\nSTART = %s",
                                  statements, expected),
                        "+Old = 1 + 1\n+Team = \"red\"\nqueue");
}

static void a_transform_edits_the_job_as_it_is_queued(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"SET New Old * 2\nset Old = 5", "New == 10"},
        {"EVALSET New Old * 2\nSET Old 5", "New == 4"},
        {"EVALSET Team strcat(Team, \"dish\")", "Team == \"reddish\""},
        {"DEFAULT Old 7\nDEFAULT New 7", "Old == 2 && New == 7"},
        {"COPY Old New", "Old == 2 && New == 2"},
        {"RENAME Old New", "Old =?= undefined && New == 2"},
        {"# Gone.\n\nDELETE Old", "Old =?= undefined && Team == \"red\""},
        {"SET Old 5\nREQUIREMENTS Team == \"red\"", "Old == 5"},
        {"REQUIREMENTS Team == \"blue\"\nSET Old 5", "Old == 2"},
        {"SET New \"$(MY.Team).$(Site).$(Unset:none)\"", "New == \"red.north.none\""},
        {"four = $(MY.Old) + 2\nEVALMACRO five $(four) + 1\nSET New $(five) * 2", "New == 10"},
        {"late = $(MY.Old)\nSET Old 9\nSET New $(late)", "New == 9"},
        {"SET ClusterId 99\nDELETE ProcId\nSET Owner \"bo\"",
         "ClusterId == 1 && ProcId == 0 && Owner == \"ana\""},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct outcome outcome =
            FLOCKSIM("run", "--in-process", "--json", transformed(CASES[i][0], CASES[i][1]));
        assert_string_equal(outcome.errors, "");
        assert_string_equal(formatted("%s%s", CASES[i][0], history_of(outcome_json(outcome), 0)),
                            formatted("%scompleted: completed", CASES[i][0]));
    }
    assert_string_equal(history_of(RUN(transformed("SET Old 5", "Old == 2")), 0), ": idle");
}

static void transforms_apply_in_the_order_of_their_names(void **state)
{
    (void)state;
    const char *config =
        "JOB_TRANSFORM_NAMES = Group Size\nJOB_TRANSFORM_Size = SET RequestCpus ifThenElse(Wide, "
        "4, 1)\n"
        "JOB_TRANSFORM_Group = SET Wide true\nJOB_TRANSFORM_Unlisted = SET Wide false";
    assert_int_equal(
        count_runs(RUN(an_hours_job(config, "queue 4"), "--until", "10m"), 0, NULL, NULL), 1);
}

static void a_transform_that_is_not_modelled_is_left_out_whole(void **state)
{
    (void)state;
    static const char *const LINES[] = {
        "if defined MY.Team", "DELETE /^Ol/",   "SET New $INT(Site)", "SET New \"$$(Mips)\"",
        "[ set_New = 1; ]",   "SET New $(Site", "COPY Old",           "COPY Old, New",
        "list = $(list) more"};
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        struct outcome outcome =
            FLOCKSIM("run", "--in-process", "--json",
                     transformed(formatted("SET Old 5\n%s", LINES[i]), "Old == 2"));
        assert_contains(outcome.errors, formatted("'%s' is not modelled", LINES[i]));
        assert_string_equal(history_of(outcome_json(outcome), 0), "completed: completed");
    }
}

static void other_mistakes_earn_warnings(void **state)
{
    (void)state;
    assert_contains(
        FLOCKSIM("run", "--in-process", transformed("a = $(b)$(b)\nb = $(a)\nSET New $(a)", "true"))
            .errors,
        "is not a ClassAd expression");
    assert_contains(FLOCKSIM("run", "--in-process", transformed("SET New 1 +", "true")).errors,
                    "'1 +' is not a ClassAd expression");
    assert_contains(
        FLOCKSIM("run", "--in-process", an_hours_job("JOB_TRANSFORM_NAMES = Missing", "queue"))
            .errors,
        "JOB_TRANSFORM_Missing");
    assert_contains(
        FLOCKSIM("run", "--in-process",
                 an_hours_job("SYSTEM_PERIODIC_HOLD_NAMES = Bad\nSYSTEM_PERIODIC_HOLD_Bad = 1 +",
                              "queue"))
            .errors,
        "SYSTEM_PERIODIC_HOLD_Bad is not a ClassAd expression");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_running_job_is_stopped_at_the_next_look),
        cmocka_unit_test(an_idle_job_is_held_and_later_removed),
        cmocka_unit_test(a_released_job_asks_for_a_cycle_and_runs_again),
        cmocka_unit_test(a_job_that_waits_for_its_claim_can_be_removed),
        cmocka_unit_test(a_reconfig_brings_new_rules_to_old_jobs),
        cmocka_unit_test(an_interval_of_zero_turns_them_off),
        cmocka_unit_test(a_transform_edits_the_job_as_it_is_queued),
        cmocka_unit_test(transforms_apply_in_the_order_of_their_names),
        cmocka_unit_test(a_transform_that_is_not_modelled_is_left_out_whole),
        cmocka_unit_test(other_mistakes_earn_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
