/* What the engine makes of cut links and of hosts that are down. */
#include "tests/support/timeline.h"

#define FAR_MACHINE ONE_POOL "  - {name: far.example, realm: B, daemons: [startd], cpus: 2}\n"
#define JOB_AT(time)                                                                               \
    "  - {at: " time ", schedd: submit.example, owner: ana, runtime: 1m, submit: queue}\n"

static json_t *updates_from_far(json_t *trace)
{
    return lines_with(lines_on(trace, "cm.example", "Update"), "peer", "far.example");
}

/* The tries come 0.2, 0.6, 1.4 ... 204.6 s after the first, and from then on every 120 s. */
static void mail_on_an_open_connection_waits_for_the_next_try(void **state)
{
    (void)state;
    static const struct {
        double healed_after;
        double arrives_after;
    } CASES[] = {{0.1, 0.2}, {1, 1.4}, {60, 102.2}, {210, 324.6}, {330, 444.6}};
    const char *path = scenario_file(FAR_MACHINE "until: 30m\n");
    double due = first_time(lines_during(updates_from_far(TRACE(path)), 100, 500));
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        json_t *trace = TRACE(path, "--event", "100s partition A B", "--event",
                              formatted("%.3fs heal A B", due + CASES[i].healed_after));
        double late = first_time(lines_during(updates_from_far(trace), 100, 1800)) - due;
        assert_between(late, CASES[i].arrives_after - 0.001, CASES[i].arrives_after + 0.001);
    }
}

static void nothing_that_waited_is_lost(void **state)
{
    (void)state;
    const char *path = scenario_file(FAR_MACHINE "until: 1h\n");
    json_t *cut = TRACE(path, "--event", "1m partition A B", "--event", "30m heal A B");
    assert_count(lines_during(updates_from_far(cut), 60, 1800), 0);
    assert_count(updates_from_far(cut), json_array_size(updates_from_far(TRACE(path))));
}

static void the_trace_shows_cuts_and_heals(void **state)
{
    (void)state;
    const char *trace = FLOCKSIM("run", scenario_file(FAR_MACHINE), "--in-process", "--trace", "-",
                                 "--event", "1m partition A B", "--event", "2m heal B A")
                            .output;
    assert_contains(trace, "\"kind\":\"partition\",\"realms\":[\"A\",\"B\"]}");
    assert_contains(trace, "\"kind\":\"heal\",\"realms\":[\"B\",\"A\"]}");
}

static void what_waits_dies_with_its_sender(void **state)
{
    (void)state;
    json_t *trace = TRACE(scenario_file(FAR_MACHINE "until: 1h\n"), "--event", "1m partition A B",
                          "--event", "20m crash far", "--event", "30m heal A B");
    assert_count(lines_during(updates_from_far(trace), 60, 3600), 0);
}

static void a_new_connection_is_retried_until_it_times_out(void **state)
{
    (void)state;
    const char *path =
        scenario_file(replaced(FAR_MACHINE "until: 10m\n", "[startd], cpus: 2", "[rooster]"));
    double due = first_time(lines_during(
        lines_with(lines_on(TRACE(path), "cm.example", "Query"), "peer", "far.example"), 0, 300));
    json_t *trace = TRACE(path, "--event", "0s partition A B");
    assert_between(first_time(undelivered_on(trace, "far.example", "Query")) - due, 59.9, 60.1);

    /* The tries come after 1, 3, 7 and 15 s. */
    trace =
        TRACE(path, "--event", "0s partition A B", "--event", formatted("%.3fs heal A B", due + 8));
    assert_count(undelivered_on(trace, "far.example", "Query"), 0);
    assert_between(first_time(lines_on(trace, "far.example", "Answer")) - due, 14.9, 15.1);
}

static void a_submission_waits_for_its_schedd(void **state)
{
    (void)state;
    const char *path = scenario_file(FAR_MACHINE "config: FILESYSTEM_DOMAIN = example\n"
                                                 "jobs:\n" JOB_AT("2m") JOB_AT("3m"));
    json_t *result = RUN(path, "--event", "1m crash submit", "--event", "3h start submit");
    assert_int_equal(count_runs(result, ANY_BATCH, "outcome", "completed"), 2);
    assert_between(number_at(result, "jobs.0.submitted"), 10800, 10801);

    result = RUN(path, "--event", "150s crash submit");
    assert_count(member(result, "jobs"), 1);
}

static void a_host_that_is_down_reads_its_new_configuration_as_it_starts(void **state)
{
    (void)state;
    json_t *trace =
        TRACE(scenario_file(FAR_MACHINE "until: 20m\n"), "--event", "1m crash cm", "--event",
              "2m reconfig cm NEGOTIATOR_INTERVAL=200", "--event", "3m start cm");
    assert_count(lines_on(trace, "cm.example", "Reconfig"), 0);
    json_t *cycles = lines_during(lines_on(trace, "cm.example", "CycleStarted"), 180, 1200);
    assert_between(number_at(cycles, "1.at") - first_time(cycles), 199, 202);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mail_on_an_open_connection_waits_for_the_next_try),
        cmocka_unit_test(nothing_that_waited_is_lost),
        cmocka_unit_test(the_trace_shows_cuts_and_heals),
        cmocka_unit_test(what_waits_dies_with_its_sender),
        cmocka_unit_test(a_new_connection_is_retried_until_it_times_out),
        cmocka_unit_test(a_submission_waits_for_its_schedd),
        cmocka_unit_test(a_host_that_is_down_reads_its_new_configuration_as_it_starts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
