/* What `why` says when Rank is not the question. */
#include "tests/support/runs.h"

#define WHY(...) outcome_json(FLOCKSIM("why", "--json", __VA_ARGS__))
#define NO_LEFTOVERS "--set", "SCHEDD.CLAIM_PARTITIONABLE_LEFTOVERS=false"

static const char *pool_with(int cpus, const char *jobs)
{
    return scenario_file(formatted(
        ONE_POOL "  - {name: e.example, realm: A, daemons: [startd], cpus: %d}\njobs:\n%s", cpus,
        jobs));
}

static void a_slow_fill_is_put_down_to_leftovers(void **state)
{
    (void)state;
    const char *path = pool_with(8, "  - {runtime: 1h, submit: queue 8}\n");
    json_t *diagnosis = WHY(path, NO_LEFTOVERS);
    assert_string_equal(text_at(diagnosis, "notes.0.code"), "leftovers-off");
    assert_string_equal(text_at(diagnosis, "notes.0.settings.0.name"),
                        "CLAIM_PARTITIONABLE_LEFTOVERS");
    assert_contains(text_at(diagnosis, "summary"), "Job 1.7 waited 7m");
    assert_contains(text_at(WHY(path, "1.7", NO_LEFTOVERS), "remarks.0"), "With leftovers off");
    assert_int_equal(json_array_size(member(WHY(path), "notes")), 0);
}

static void a_full_machine_is_not_put_down_to_leftovers(void **state)
{
    (void)state;
    json_t *diagnosis = WHY(pool_with(1, "  - {runtime: 10m, submit: queue 3}\n"), NO_LEFTOVERS,
                            "--set", "CLAIM_WORKLIFE=0");
    assert_int_equal(json_array_size(member(diagnosis, "notes")), 0);
    assert_contains(text_at(diagnosis, "summary"), "Job 1.2 waited longest, for 2");
}

static void the_opening_counts_the_jobs_of_every_note(void **state)
{
    (void)state;
    const char *path = pool_with(2, "  - {runtime: 1h, submit: queue 5}\n"
                                    "  - {runtime: 1h, submit: \"request_cpus = 9\\nqueue 4\"}\n");
    assert_contains(text_at(WHY(path, "--until", "10m"), "summary"),
                    "The run ends with 7 of 9 jobs yet to run.");
}

static void the_opening_is_about_the_trouble(void **state)
{
    (void)state;
    const char *outage = text_at(WHY("had-failover"), "summary");
    assert_contains(outage, "had no negotiator");
    assert_lacks(outage, "Rank");
    assert_contains(text_at(WHY("group-quotas"), "summary"), "physics got less than its quota");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_slow_fill_is_put_down_to_leftovers),
        cmocka_unit_test(a_full_machine_is_not_put_down_to_leftovers),
        cmocka_unit_test(the_opening_counts_the_jobs_of_every_note),
        cmocka_unit_test(the_opening_is_about_the_trouble),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
