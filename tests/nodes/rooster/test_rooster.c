#include "tests/support/timeline.h"

/* Both machines sleep, and only the slower can wake. */
static const char POOL[] =
    "format: 1\n"
    "until: 30m\n"
    "config: |\n"
    "  CONDOR_HOST = cm.example\n"
    "  FILESYSTEM_DOMAIN = example\n"
    "realms: {A: {}}\n"
    "hosts:\n"
    "  - {name: cm.example, daemons: [collector, negotiator, rooster]}\n"
    "  - {name: submit.example, daemons: [schedd]}\n"
    "  - {name: dead.example, daemons: [startd], cpus: 1, mips: 30000, power: offline, wakes: no}\n"
    "  - {name: sound.example, daemons: [startd], cpus: 1, power: offline}\n"
    "jobs:\n"
    "  - {at: 10m, schedd: submit.example, owner: ana, runtime: 1h, submit: queue 2}\n";

static void a_match_wakes_a_machine_at_the_next_poll(void **state)
{
    (void)state;
    json_t *trace = TRACE(scenario_file(POOL));
    assert_count(lines_during(lines_on(trace, "cm.example", "RoosterPolled"), 0, 600), 2);
    json_t *wakes = lines_on(trace, "sound.example", "Wake");
    assert_count(wakes, 1);
    assert_between(first_time(wakes), 600, 600 + 20 + 300);
    assert_between(first_time(lines_on(trace, "sound.example", "RunStarted")), first_time(wakes),
                   first_time(wakes) + 300);
}

static void one_that_cannot_wake_is_tried_at_every_poll(void **state)
{
    (void)state;
    json_t *trace = TRACE(scenario_file(POOL));
    assert_count(lines_during(lines_on(trace, "dead.example", "Wake"), 1200, 1800), 2);
    assert_count(lines_on(trace, "dead.example", "RunStarted"), 0);
}

static void a_dead_machine_that_ranks_first_can_use_up_the_limit(void **state)
{
    (void)state;
    const char *path = scenario_file(POOL);
    json_t *trace =
        TRACE(path, "--set", "ROOSTER_MAX_UNHIBERNATE=1", "--set", "ROOSTER_UNHIBERNATE_RANK=Mips");
    json_t *polls = lines_during(lines_on(trace, "cm.example", "RoosterPolled"), 1200, 1800);
    assert_string_equal(text_at(polls, "0.body.tried.0"), "dead.example");
    assert_string_equal(text_at(polls, "0.body.over_limit.0"), "sound.example");
    assert_count(lines_on(trace, "*", "RunStarted"), 0);

    trace = TRACE(path, "--set", "ROOSTER_MAX_UNHIBERNATE=1", "--set",
                  "ROOSTER_UNHIBERNATE_RANK=-Mips");
    assert_count(lines_on(trace, "*", "RunStarted"), 1);
}

static void its_constraint_may_wake_machines_that_nobody_wants(void **state)
{
    (void)state;
    json_t *trace =
        TRACE(scenario_file(POOL), "--set", "ROOSTER_UNHIBERNATE=Offline && Mips < 25000");
    assert_between(first_time(lines_on(trace, "sound.example", "Wake")), 0, 300);
    assert_count(lines_on(trace, "dead.example", "Wake"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_match_wakes_a_machine_at_the_next_poll),
        cmocka_unit_test(one_that_cannot_wake_is_tried_at_every_poll),
        cmocka_unit_test(a_dead_machine_that_ranks_first_can_use_up_the_limit),
        cmocka_unit_test(its_constraint_may_wake_machines_that_nobody_wants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
