#include "tests/support/timeline.h"

/* Two small machines are idle. Each large one runs a job, and large2 has run its own for less long.
 * Time 0 is on the hour. An evicted job does not start again. */
static const char POOL[] =
    "format: 1\n"
    "until: 1h\n"
    "start_time: 2025-03-01T10:00:00Z\n"
    "config: |\n"
    "  CONDOR_HOST = cm.example\n"
    "  FILESYSTEM_DOMAIN = example\n"
    "  UPDATE_INTERVAL = 60\n"
    "  DEFRAG_INTERVAL = 300\n"
    "realms: {A: {}, B: {}}\n"
    "hosts:\n"
    "  - {name: cm.example, realm: A, daemons: [collector, negotiator, defrag]}\n"
    "  - {name: submit.example, realm: A, daemons: [schedd]}\n"
    "  - {name: 'small{1..2}.example', realm: A, daemons: [startd], cpus: 2}\n"
    "  - {name: large1.example, realm: A, daemons: [startd], cpus: 8}\n"
    "  - {name: large2.example, realm: B, daemons: [startd], cpus: 8}\n"
    "jobs:\n"
    "  - {at: 0s, schedd: submit.example, owner: ana, runtime: 2h, submit: \"requirements = "
    "Machine "
    "== \\\"large1.example\\\" && NumJobStarts == 0\\nqueue\"}\n"
    "  - {at: 5m, schedd: submit.example, owner: ana, runtime: 2h, submit: \"requirements = "
    "Machine "
    "== \\\"large2.example\\\" && NumJobStarts == 0\\nqueue\"}\n";

#define RATE(rate)                                                                                 \
    "--event", formatted("600s reconfig cm DEFRAG_DRAINING_MACHINES_PER_HOUR=%d", rate)
#define POLLS(...)                                                                                 \
    lines_during(lines_on(TRACE(scenario_file(POOL), __VA_ARGS__), "cm.example", "DefragPolled"),  \
                 600, 1e6)

static void a_rate_is_split_over_polls_hours_and_days(void **state)
{
    (void)state;
    static const struct {
        const char *machines_per_hour;
        int interval;
        int per_poll;
        int per_hour;
        int per_day;
    } CASES[] = {
        {"5", 300, 0, 5, 0},   {"12", 300, 1, 0, 0}, {"7", 600, 1, 1, 0}, {"2.5", 600, 0, 2, 12},
        {"0.1", 600, 0, 0, 2}, {"120", 30, 1, 0, 0}, {"0", 600, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *polls = POLLS(
            "--until", "21m", "--set", formatted("DEFRAG_INTERVAL=%d", CASES[i].interval), "--set",
            formatted("DEFRAG_DRAINING_MACHINES_PER_HOUR=%s", CASES[i].machines_per_hour));
        assert_int_equal(number_at(polls, "0.body.per_poll"), CASES[i].per_poll);
        assert_int_equal(number_at(polls, "0.body.per_hour"), CASES[i].per_hour);
        assert_int_equal(number_at(polls, "0.body.per_day"), CASES[i].per_day);
    }
    assert_count(POLLS("--set", "DEFRAG_INTERVAL=0"), 0);
}

static void remainders_come_on_the_hour_and_at_midnight(void **state)
{
    (void)state;
    json_t *trace = TRACE(scenario_file(replaced(POOL, "T10:", "T22:")), "--until", "130m", "--set",
                          "DEFRAG_INTERVAL=600", "--set", "DEFRAG_DRAINING_MACHINES_PER_HOUR=8.5");
    json_t *polls = lines_on(trace, "cm.example", "DefragPolled");
    assert_int_equal(number_at(polls, "5.body.quota"), 1);
    assert_int_equal(number_at(polls, "6.body.quota"), 1 + 2);
    assert_int_equal(number_at(polls, "12.body.quota"), 1 + 2 + 12);
}

static void five_an_hour_leaves_eleven_polls_in_twelve_with_no_quota(void **state)
{
    (void)state;
    json_t *polls = POLLS(RATE(5), "--until", "4200s");
    assert_count(polls, 12);
    assert_count(lines_with(polls, "body.gate", "NO_QUOTA"), 11);
    json_t *open = lines_with(polls, "body.gate", "NONE");
    assert_between(first_time(open), 3600, 3901);
    assert_int_equal(number_at(open, "0.body.quota"), 5);
}

static void each_gate_stops_a_poll(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"DEFRAG_MAX_CONCURRENT_DRAINING=0", "NO_DRAINING_ALLOWED"},
        {"DEFRAG_MAX_WHOLE_MACHINES=0", "NO_WHOLE_MACHINES_WANTED"},
        {"DEFRAG_MAX_WHOLE_MACHINES=2", "ENOUGH_WHOLE"},
        {"DEFRAG_MAX_WHOLE_MACHINES=3", "NONE"},
        {"DEFRAG_INTERVAL=3601", "INTERVAL_OVER_AN_HOUR"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *polls = POLLS(RATE(12), "--until", "80m", "--set", CASES[i][0]);
        assert_string_equal(text_at(polls, "0.body.gate"), CASES[i][1]);
        assert_int_equal(number_at(polls, "0.body.drained"), strcmp(CASES[i][1], "NONE") == 0);
    }
}

static void a_failed_query_stops_it_too(void **state)
{
    (void)state;
    const char *apart =
        replaced(POOL, "negotiator, defrag]}",
                 "negotiator]}\n  - {name: aide.example, realm: B, daemons: [defrag]}");
    json_t *trace = TRACE(scenario_file(apart), "--set", "DEFRAG_DRAINING_MACHINES_PER_HOUR=12",
                          "--event", "0s partition A B");
    assert_count(lines_on(trace, "*", "Drain"), 0);
    assert_string_equal(text_at(lines_on(trace, "aide.example", "DefragPolled"), "0.body.gate"),
                        "QUERY_FAILED");
}

static void small_machines_count_as_whole_whatever_the_requirements(void **state)
{
    (void)state;
    json_t *polls = POLLS("--set", "DEFRAG_REQUIREMENTS=TotalCpus >= 8");
    assert_int_equal(number_at(polls, "0.body.whole"), 2);
    assert_int_equal(number_at(polls, "0.body.whole_but_unwanted"), 2);
    assert_int_equal(number_at(polls, "0.body.candidate_count"), 2);
    assert_int_equal(
        number_at(POLLS("--set", "DEFRAG_WHOLE_MACHINE_EXPR=Cpus >= 8"), "0.body.whole"), 0);
}

static void the_least_badput_goes_first_unless_a_rank_says_otherwise(void **state)
{
    (void)state;
    assert_string_equal(text_at(POLLS(RATE(12)), "0.body.candidates.0.host"), "large2.example");
    json_t *polls = POLLS(RATE(12), "--set", "DEFRAG_RANK=ExpectedMachineGracefulDrainingBadput");
    assert_string_equal(text_at(polls, "0.body.candidates.0.host"), "large1.example");
    assert_count(member(polls, "0.body.candidates"), 1);
}

static void the_limit_on_draining_holds_between_polls_but_not_within_one(void **state)
{
    (void)state;
    const char *limit = "DEFRAG_MAX_CONCURRENT_DRAINING=1";
    const char *retirement = "MaxJobRetirementTime=7200";
    json_t *polls = POLLS(RATE(12), "--set", limit, "--set", retirement);
    assert_string_equal(text_at(polls, "1.body.gate"), "ENOUGH_DRAINING");
    assert_int_equal(number_at(polls, "1.body.draining"), 1);
    polls = POLLS(RATE(24), "--set", limit, "--set", retirement);
    assert_int_equal(number_at(polls, "0.body.drained"), 2);
}

static void a_drain_is_cancelled_even_by_a_poll_with_no_quota(void **state)
{
    (void)state;
    json_t *trace = TRACE(scenario_file(POOL), RATE(12), "--set", "MaxJobRetirementTime=7200",
                          "--set", "DEFRAG_CANCEL_REQUIREMENTS=Cpus >= 7", "--event",
                          "900s reconfig cm DEFRAG_DRAINING_MACHINES_PER_HOUR=0");
    json_t *polls = lines_during(lines_on(trace, "cm.example", "DefragPolled"), 900, 1200);
    assert_string_equal(text_at(polls, "0.body.gate"), "NO_QUOTA");
    assert_count(member(polls, "0.body.cancelled"), 1);
    json_t *ends = lines_on(trace, text_at(polls, "0.body.cancelled.0"), "DrainEnded");
    assert_true(json_is_true(member(ends, "0.body.cancelled")));
    assert_count(lines_on(trace, "*", "RunEnded"), 0);
}

static void a_machine_out_of_reach_uses_no_quota(void **state)
{
    (void)state;
    json_t *polls = POLLS(RATE(12), "--event", "590s partition A B");
    assert_string_equal(text_at(polls, "0.body.candidates.0.outcome"), "UNREACHABLE");
    assert_string_equal(text_at(polls, "0.body.candidates.1.host"), "large1.example");
    assert_string_equal(text_at(polls, "0.body.candidates.1.outcome"), "DRAINED");
}

static void a_machine_that_has_moved_on_from_its_ad_refuses(void **state)
{
    (void)state;
    json_t *polls = POLLS("--set", "UPDATE_INTERVAL=100000", "--set", "CLASSAD_LIFETIME=200000",
                          "--event", "50m reconfig cm DEFRAG_DRAINING_MACHINES_PER_HOUR=12");
    assert_string_equal(text_at(lines_during(polls, 3000, 3600), "0.body.candidates.0.outcome"),
                        "REFUSED");
}

static void an_unknown_schedule_is_refused(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("run", "--in-process", scenario_file(POOL), "--set",
                                      "DEFRAG_DRAINING_SCHEDULE=peaceful");
    assert_status(outcome, 2);
    assert_contains(outcome.errors, "graceful, quick or fast");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rate_is_split_over_polls_hours_and_days),
        cmocka_unit_test(remainders_come_on_the_hour_and_at_midnight),
        cmocka_unit_test(five_an_hour_leaves_eleven_polls_in_twelve_with_no_quota),
        cmocka_unit_test(each_gate_stops_a_poll),
        cmocka_unit_test(a_failed_query_stops_it_too),
        cmocka_unit_test(small_machines_count_as_whole_whatever_the_requirements),
        cmocka_unit_test(the_least_badput_goes_first_unless_a_rank_says_otherwise),
        cmocka_unit_test(the_limit_on_draining_holds_between_polls_but_not_within_one),
        cmocka_unit_test(a_drain_is_cancelled_even_by_a_poll_with_no_quota),
        cmocka_unit_test(a_machine_out_of_reach_uses_no_quota),
        cmocka_unit_test(a_machine_that_has_moved_on_from_its_ad_refuses),
        cmocka_unit_test(an_unknown_schedule_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
