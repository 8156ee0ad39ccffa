/* The rules that move a flock level. */
#include "tests/support/one_machine.h"

/* Pools b and c have one machine each, like the home pool. */
static const char *three_pools(const char *config, const char *jobs)
{
    const char *pools = "";
    for (const char *name = "bc"; *name; name++) {
        pools = formatted(
            "%s  - {name: %c.example, realm: A, daemons: [collector, negotiator, startd], cpus: 4, "
            "config: \"CONDOR_HOST = %c.example\\nFLOCK_FROM = submit.example\"}\n",
            pools, *name, *name);
    }
    const char *text = one_machine_text(
        formatted("FILESYSTEM_DOMAIN = example\nSCHEDD.FLOCK_TO = b.example, c.example\n%s",
                  config),
        jobs);
    return scenario_file(replaced(text, "jobs:\n", formatted("%sjobs:\n", pools)));
}

static const char *levels(json_t *trace)
{
    json_t *changes = lines_of_type(trace, "FlockLevelChanged");
    const char *text = "";
    for (size_t i = 0; i < json_array_size(changes); i++) {
        json_t *change = member(json_array_get(changes, i), "body");
        text = formatted("%s%s:%g ", text, text_at(change, "rule"), number_at(change, "to"));
    }
    return text;
}

static const char *large_jobs(const char *at, int count)
{
    return batch(at, "ana", "1h", formatted("request_cpus = 4\nqueue %d", count));
}

static void an_unsatisfied_turn_adds_the_next_pool(void **state)
{
    (void)state;
    assert_string_equal(levels(TRACE(three_pools("", large_jobs("0s", 1)), "--until", "30m")), "");
    assert_string_equal(levels(TRACE(three_pools("", large_jobs("0s", 2)), "--until", "30m")),
                        "UNSATISFIED:1 ");
    assert_string_equal(levels(TRACE(three_pools("", large_jobs("0s", 3)), "--until", "30m")),
                        "UNSATISFIED:1 UNSATISFIED:2 ");
    assert_contains(
        levels(TRACE(three_pools("FLOCK_INCREMENT = 2", large_jobs("0s", 4)), "--until", "30m")),
        "UNSATISFIED:2 ");
}

static void only_a_satisfied_turn_lowers_the_level(void **state)
{
    (void)state;
    const char *jobs =
        JOBS(large_jobs("0s", 2), batch("2h", "ana", "1m", "requirements = Realm == \"B\"\nqueue"));
    json_t *trace = TRACE(three_pools("", jobs));
    json_t *lowered =
        lines_with(lines_of_type(trace, "FlockLevelChanged"), "body.rule", "SATISFIED");
    assert_between(first_time(lowered), 7200, 7205);
    assert_int_equal(number_at(lowered, "0.body.to"), 0);
}

static void a_silent_negotiator_raises_it_after_two_intervals(void **state)
{
    (void)state;
    const char *path = three_pools("", large_jobs("1m", 1));
    json_t *trace = TRACE(path, "--event", "10s crash cm", "--until", "30m");
    assert_string_equal(levels(trace), "NEGOTIATOR_SILENT:1 ");
    assert_between(first_time(lines_of_type(trace, "FlockLevelChanged")), 660, 965);
}

static void a_collector_that_is_down_is_skipped(void **state)
{
    (void)state;
    const char *path = three_pools("", large_jobs("1m", 2));
    assert_string_equal(levels(TRACE(path, "--event", "10s crash b.example", "--until", "30m")),
                        "UNSATISFIED:1 COLLECTOR_FAILED:2 ");
    assert_string_equal(text_at(run_of(RUN(path, "--event", "10s crash b.example"), 1, 0), "host"),
                        "c.example");
}

static void min_flock_level_is_where_it_starts(void **state)
{
    (void)state;
    const char *job = batch("0s", "ana", "1m", "requirements = Machine == \"c.example\"\nqueue");
    const char *path = three_pools("MIN_FLOCK_LEVEL = 2", job);
    assert_string_equal(levels(TRACE(path)), "");
    assert_between(start_of(RUN(path), 0, 0), 0, 5);
}

static void without_flock_by_default_a_job_names_its_pools(void **state)
{
    (void)state;
    static const struct {
        const char *flock_to;
        size_t starts_in_b;
    } CASES[] = {{"", 0}, {"b.example", 0}, {"default", 0}, {"default, b.example", 1}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const char *jobs =
            batch("0s", "ana", "1h",
                  formatted("+FlockTo = \"%s\"\nrequest_cpus = 4\nqueue 2", CASES[i].flock_to));
        assert_int_equal(
            count_runs(RUN(three_pools("FLOCK_BY_DEFAULT = false", jobs)), 0, "host", "b.example"),
            CASES[i].starts_in_b);
    }
}

static void a_pool_outside_the_list_earns_a_warning(void **state)
{
    (void)state;
    const char *path = three_pools("", batch("0s", "ana", "1m", "+FlockTo = \"d.example\"\nqueue"));
    assert_contains(FLOCKSIM("run", "--in-process", path).errors, "FlockTo names d.example");
}

static void a_restart_forgets_the_level(void **state)
{
    (void)state;
    json_t *trace = TRACE(three_pools("", large_jobs("0s", 4)), "--event", "10m crash submit",
                          "--event", "11m start submit", "--until", "20m");
    assert_int_equal(number_at(lines_during(lines_of_type(trace, "FlockLevelChanged"), 660, 1200),
                               "0.body.from"),
                     0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unsatisfied_turn_adds_the_next_pool),
        cmocka_unit_test(only_a_satisfied_turn_lowers_the_level),
        cmocka_unit_test(a_silent_negotiator_raises_it_after_two_intervals),
        cmocka_unit_test(a_collector_that_is_down_is_skipped),
        cmocka_unit_test(min_flock_level_is_where_it_starts),
        cmocka_unit_test(without_flock_by_default_a_job_names_its_pools),
        cmocka_unit_test(a_pool_outside_the_list_earns_a_warning),
        cmocka_unit_test(a_restart_forgets_the_level),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
