/* Sleeping and waking. */
#include "tests/support/one_machine.h"

#define SLEEPS_WHEN(condition)                                                                     \
    "HIBERNATE_CHECK_INTERVAL = 60\nHIBERNATE = ifThenElse(" condition ", \"RAM\", \"NONE\")\n"
#define SLEEPS_EARLY SLEEPS_WHEN("State == \"Unclaimed\" && " ELAPSED " < 1000")
#define KEEPS_OFFLINE_ADS "COLLECTOR_PERSISTENT_AD_LOG = offline.log\n"

static json_t *power_changes(const char *path)
{
    return lines_of_type(TRACE(path, "--until", "2h"), "PowerChanged");
}

static void a_match_to_its_offline_ad_wakes_a_machine(void **state)
{
    (void)state;
    const char *path =
        one_machine(SLEEPS_EARLY KEEPS_OFFLINE_ADS, batch("20m", "ana", "1m", "queue"));
    json_t *changes = power_changes(path);
    assert_count(changes, 2);
    assert_between(number_at(changes, "0.at"), 0, 60);
    double awake = number_at(changes, "1.at");
    assert_between(awake, 1230, 1535);
    assert_between(start_of(RUN(path), 0, 0), awake, awake + 65);
}

static void without_a_persistent_log_nothing_wakes_it(void **state)
{
    (void)state;
    const char *path = one_machine(SLEEPS_EARLY, batch("2m", "ana", "1m", "queue"));
    assert_count(power_changes(path), 1);
    json_t *refusals =
        lines_with(lines_of_type(TRACE(path), "JobUnplaced"), "body.reason", "CLAIM_REFUSED");
    assert_between(first_time(refusals), 120, 125);
    assert_string_equal(history_of(RUN(path), 0), ": idle");
}

static void one_slot_keeps_the_machine_up(void **state)
{
    (void)state;
    const char *path = one_machine(SLEEPS_WHEN("State == \"Unclaimed\" && " ELAPSED " > 30"),
                                   batch("0s", "ana", "30m", "queue"));
    assert_between(first_time(power_changes(path)), 1800, 1870);
}

static void only_the_name_of_a_sleep_state_counts(void **state)
{
    (void)state;
    static const struct {
        const char *value;
        size_t changes;
    } CASES[] = {{"\"S4\"", 1}, {"\"Disk\"", 1}, {"\"3\"", 1}, {"3", 0},
                 {"\"0\"", 0},  {"\"nap\"", 0},  {"true", 0}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *config =
            formatted("HIBERNATE_CHECK_INTERVAL = 60\nHIBERNATE = %s", CASES[i].value);
        assert_count(power_changes(one_machine(config, batch("3h", "ana", "1m", "queue"))),
                     CASES[i].changes);
    }
    assert_count(
        power_changes(one_machine("HIBERNATE = \"RAM\"", batch("3h", "ana", "1m", "queue"))), 0);
}

static void going_to_sleep_kills_jobs_whatever_their_retirement(void **state)
{
    (void)state;
    json_t *result = RUN(one_machine(SLEEPS_WHEN(ELAPSED " > 600") "MaxJobRetirementTime = 9000",
                                     batch("0s", "ana", "1h", "queue")));
    assert_string_equal(history_of(result, 0), "evicted: idle");
    assert_string_equal(text_at(run_of(result, 0, 0), "knob"), "HIBERNATE");
    assert_between(end_of(result, 0, 0), 600, 662);
}

static void a_machine_that_starts_asleep_may_fail_to_wake(void **state)
{
    (void)state;
    const char *text = one_machine_text("", batch("0s", "ana", "1m", "queue"));
    json_t *result = RUN(scenario_file(replaced(text, "cpus: 4", "cpus: 4, power: offline")));
    assert_between(start_of(result, 0, 0), 30, 400);
    result = RUN(scenario_file(replaced(text, "cpus: 4", "cpus: 4, power: offline, wakes: false")));
    assert_string_equal(history_of(result, 0), ": idle");
}

static void a_machine_that_is_asleep_or_out_of_reach_is_not_passed_over(void **state)
{
    (void)state;
    const char *text = replaced(
        one_machine_text("NEGOTIATOR_PRE_JOB_RANK = -Mips",
                         batch("1m", "ana", "5m", "rank = Mips\nqueue")),
        "jobs:\n",
        "  - {name: fast.example, realm: C, daemons: [startd], cpus: 4, mips: 90000}\njobs:\n");
    assert_int_equal(count_runs(RUN(scenario_file(text)), 0, "passed_over", "fast.example"), 1);
    assert_int_equal(
        count_runs(RUN(scenario_file(text), "--event", "90s crash fast"), 0, "passed_over", "*"),
        0);
    assert_int_equal(
        count_runs(RUN(scenario_file(replaced(text, "mips: 90000", "mips: 90000, power: offline"))),
                   0, "passed_over", "*"),
        0);
    assert_int_equal(
        count_runs(RUN(scenario_file(text), "--event", "10s partition A C"), 0, "passed_over", "*"),
        0);
    assert_int_equal(count_runs(RUN(scenario_file(text), "--event", "10s partition A C", "--event",
                                    "20s heal C A"),
                                0, "passed_over", "*"),
                     1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_to_its_offline_ad_wakes_a_machine),
        cmocka_unit_test(without_a_persistent_log_nothing_wakes_it),
        cmocka_unit_test(one_slot_keeps_the_machine_up),
        cmocka_unit_test(only_the_name_of_a_sleep_state_counts),
        cmocka_unit_test(going_to_sleep_kills_jobs_whatever_their_retirement),
        cmocka_unit_test(a_machine_that_starts_asleep_may_fail_to_wake),
        cmocka_unit_test(a_machine_that_is_asleep_or_out_of_reach_is_not_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
