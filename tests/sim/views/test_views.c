/* status, q and userprio, through the commands. */
#include "tests/support/runs.h"

#include <math.h>

#define SMALL_POOL                                                                                 \
    ONE_POOL "  - {name: a.example, realm: A, daemons: [startd], cpus: 2, memory: 8GB}\n"          \
             "  - {name: b.example, realm: B, daemons: [startd], cpus: 2, memory: 4GB}\n"          \
             "jobs:\n"                                                                             \
             "  - {owner: ana, runtime: 10m, submit: queue 5}\n"                                   \
             "  - {at: 2m, owner: bo, runtime: 10m, submit: \"hold = true\\nqueue\"}\n"

static const char *printed(struct outcome outcome)
{
    assert_status(outcome, 0);
    return outcome.output;
}

#define SHOWN(view, ...) printed(FLOCKSIM(view, scenario_file(SMALL_POOL), __VA_ARGS__))

static void flags_are_read_as_the_real_tools_read_them(void **state)
{
    (void)state;
    const char *expected = "slot1@b.example 4096\n";
    assert_string_equal(SHOWN("status", "-af", "Name", "Memory", "-const", "Realm == \"B\""),
                        expected);
    assert_string_equal(SHOWN("status", "b", "--autoformat", "Name", "-af", "Memory"), expected);
    assert_string_equal(
        SHOWN("status", "-sort", "Memory", "-lim", "1", "--at=0", "-af", "Name", "Memory"),
        expected);
    assert_string_equal(SHOWN("status", "SLOT1@a.example", "-af:h", "Cpus * 2", "Realm"),
                        "Cpus * 2 Realm\n4        A    \n");
    assert_string_equal(SHOWN("status", "a.example", "-l", "-att", "cpus,Realm"),
                        "Cpus = 2\nRealm = \"A\"\n\n");
    assert_string_equal(SHOWN("status", "-se"), SHOWN("status", "--server"));
    assert_int_equal(json_array_size(parse_json(SHOWN("status", "-json", "-constraint", "false"))),
                     0);
}

static void a_bad_request_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const CASES[][5] = {
        {"status", "-co", "x", NULL, "-co could be -constraint or -compact or -collector"},
        {"status", "-compcat", NULL, NULL, "Did you mean -compact?"},
        {"status", "-constraint", NULL, NULL, "-constraint needs EXPR"},
        {"status", "-constraint", "Cpus >", NULL, "<-constraint>:1:"},
        {"status", "-af:z", "Name", NULL, "no modifier \"z\""},
        {"status", "-long:json", NULL, NULL, "takes nothing after a colon"},
        {"status", "-json", "-xml", NULL, "contradict each other"},
        {"status", "-schedd", "-server", NULL, "-schedd shows no slots"},
        {"status", "-pool", "a.example", NULL, "a.example has no collector"},
        {"status", "--at", "soon", NULL, "\"soon\" is not a duration"},
        {"status", "--event=1m crash cm", "--at=2m", NULL, "cm.example is down"},
        {"q", "-name", "sumbit.example", NULL, "Did you mean submit.example?"},
        {"q", "--event=1m crash submit", "--at=2m", NULL, "the schedd on submit.example is down"},
        {"q", "-better", NULL, NULL, "`why` explains"},
        {"status", "-format", NULL, NULL, "Choose the values with -af"},
        {"q", "-limit", "0", NULL, "-limit needs a whole number"},
        {"userprio", "-name", "submit", NULL, "has no negotiator"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct outcome outcome =
            FLOCKSIM(CASES[i][0], scenario_file(SMALL_POOL), CASES[i][1], CASES[i][2]);
        assert_status(outcome, 2);
        assert_string_equal(outcome.output, "");
        assert_contains(outcome.errors, CASES[i][4]);
    }
}

static void the_queue_is_that_of_the_run(void **state)
{
    (void)state;
    json_t *result = RUN(scenario_file(SMALL_POOL), "--until", "5m");
    json_t *jobs = parse_json(SHOWN("q", "--at", "5m", "-run", "-json"));
    assert_int_equal(json_array_size(jobs), 4);
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        assert_contains(text_at(jobs, formatted("%zu.RemoteHost", i)),
                        formatted("@%s", text_at(result, formatted("jobs.%zu.runs.0.host", i))));
    }
    assert_string_equal(SHOWN("q", "--at", "5m", "1.4", "bo", "-af:j", "JobStatus"),
                        "1.4 1\n2.0 5\n");
    assert_string_equal(SHOWN("q", "--at", "1m", "2", "-af", "Owner"), "");
    const char *later = SHOWN("q", "--at", "15m");
    assert_contains(later, "      4      1      _      _      5 1.4\n");
    assert_contains(later, "2 jobs; 0 completed, 0 removed, 0 idle, 1 running, 1 held");
}

static void jobs_that_were_not_asked_for_are_not_done(void **state)
{
    (void)state;
    assert_contains(SHOWN("q", "--at", "5m", "1.0"), "      _      1      _      5 1.0\n");
    assert_contains(SHOWN("q", "--at", "5m", "-run", "-batch"),
                    "      _      4      _      5 1.0-3\n");
    assert_contains(SHOWN("q", "--at", "15m", "ana"), "      4      1      _      5 1.4\n");
}

static void an_empty_answer_says_why(void **state)
{
    (void)state;
    const char *path = scenario_file(SMALL_POOL);
    assert_contains(FLOCKSIM("status", path, "-constraint", "State == Claimed").errors,
                    "-constraint names Claimed, which these ads lack");
    assert_lacks(FLOCKSIM("status", path, "-constraint", "MY.Cpus < CurrentTime").errors, "lack");
    assert_contains(FLOCKSIM("q", path, "--at", "1m", "2.0", "-long").errors,
                    "no such job is in the queue at 1m");
}

static void the_collector_keeps_a_crashed_machine_until_its_ad_expires(void **state)
{
    (void)state;
    assert_string_equal(
        SHOWN("status", "b", "--event", "1m crash b", "--at", "10m", "-af", "State"),
        "Unclaimed\nClaimed\nClaimed\n");
    assert_string_equal(
        SHOWN("status", "b", "--event", "1m crash b", "--at", "40m", "-af", "State"), "");
}

static void each_pool_is_shown_alone(void **state)
{
    (void)state;
    struct outcome home = FLOCKSIM("status", "two-countries-flocked", "-af", "Realm");
    assert_contains(home.output, "COUNTRY_A");
    assert_lacks(home.output, "COUNTRY_B");
    assert_contains(home.errors, "-pool cm.b.example");
    const char *abroad = printed(
        FLOCKSIM("status", "two-countries-flocked", "-pool", "cm.b.example:9618", "-af", "Realm"));
    assert_contains(abroad, "COUNTRY_B");
    assert_lacks(abroad, "COUNTRY_A");
}

static const char *managers_at(const char *time)
{
    return printed(FLOCKSIM("status", "had-failover", "--at", time, "-any", "-constraint",
                            "MyType == \"Negotiator\" || HadIsActive == \"True\"", "-af", "Name"));
}

static void the_managers_ads_follow_a_failover(void **state)
{
    (void)state;
    assert_string_equal(managers_at("5m"), "cm1.example\ncondor@cm1.example\n");
    assert_contains(managers_at("24m"), "cm2.example\ncondor@cm2.example\n");
    assert_lacks(managers_at("24m"), "condor@cm1.example");
}

/* With 4 cores held and a half-life of 2 minutes, the real priority is 4 - 3.5 / 2^(minutes / 2).
 */
static void priorities_and_usage_follow_what_was_held(void **state)
{
    (void)state;
    json_t *accounts = parse_json(
        SHOWN("userprio", "--at", "8m", "--set", "PRIORITY_HALFLIFE=120", "ana", "-json"));
    double minutes = number_at(accounts, "0.WeightedAccumulatedUsage") / 4 / 60;
    double expected = 1000 * (4 - 3.5 / pow(2, minutes / 2));
    assert_between(minutes, 6, 8);
    assert_between(number_at(accounts, "0.Priority"), expected - 50, expected + 50);
    assert_contains(SHOWN("userprio", "--at", "8m"), "   1000.00      4 ");
    assert_contains(SHOWN("userprio", "--at", "8m", "-long"), "Name2 = \"ana@submit.example\"\n");
    const char *groups =
        printed(FLOCKSIM("userprio", "group-quotas", "--at", "20m", "-quotas", "-allusers"));
    assert_contains(groups, "\nphysics                      60.00      0.50 no ");
    assert_lacks(groups, "@");
}

static void users_text_cannot_drive_the_terminal(void **state)
{
    (void)state;
    static const char *const FORMS[][2] = {{"-long"},       {"-json"},         {"-xml"},
                                           {"-af", "Note"}, {"-af:h", "Note"}, {"-nobatch"},
                                           {"-batch"}};
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        const char *output =
            SHOWN("q", "--set-job", "+Note=\"\x1b[2J\"", "--set-job", "batch_name=\x1b[2J",
                  "--set-job", "arguments=\x1b[2J", FORMS[i][0], FORMS[i][1]);
        assert_contains(output, "[2J");
        assert_lacks(output, "\x1b");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_are_read_as_the_real_tools_read_them),
        cmocka_unit_test(a_bad_request_is_refused_with_its_cause),
        cmocka_unit_test(the_queue_is_that_of_the_run),
        cmocka_unit_test(jobs_that_were_not_asked_for_are_not_done),
        cmocka_unit_test(an_empty_answer_says_why),
        cmocka_unit_test(the_collector_keeps_a_crashed_machine_until_its_ad_expires),
        cmocka_unit_test(each_pool_is_shown_alone),
        cmocka_unit_test(the_managers_ads_follow_a_failover),
        cmocka_unit_test(priorities_and_usage_follow_what_was_held),
        cmocka_unit_test(users_text_cannot_drive_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
