/* A scenario and a seed give one trace, byte for byte, however the hosts are run. */
#include "tests/support/testing.h"

static const char MANY_HOSTS[] =
    "format: 1\n"
    "title: More hosts than processes\n"
    "until: 6m\n"
    "config: CONDOR_HOST = cm.a.example\n"
    "realms: {A: {}, B: {}}\n"
    "links: [{between: [A, B], latency: 30ms}]\n"
    "hosts:\n"
    "  - {name: cm.a.example, realm: A, daemons: [collector, negotiator]}\n"
    "  - {name: submit.a.example, realm: A, daemons: [schedd]}\n"
    "  - {name: 'exec{1..60}.a.example', realm: A, daemons: [startd], cpus: 2}\n"
    "  - {name: 'exec{1..40}.b.example', realm: B, daemons: [startd], cpus: 2, mips: 30000}\n"
    "jobs:\n"
    "  - at: 0s\n"
    "    schedd: submit.a.example\n"
    "    owner: ana\n"
    "    runtime: 1m..3m\n"
    "    submit: |\n"
    "      rank = mips + random(3)\n"
    "      queue 250\n"
    "events:\n"
    "  - {at: 90s, crash: cm.a.example}\n"
    "  - {at: 100s, reconfig: exec7.b.example, config: START = false}\n"
    "  - {at: 2m, start: cm.a.example}\n";

/* Ranks whose every bit shows in the trace, and which protobuf is apt to change. */
static const char ODD_NUMBERS[] =
    "format: 1\n"
    "title: Negative zero and long fractions\n"
    "until: 2m\n"
    "config: |\n"
    "  CONDOR_HOST = cm.example\n"
    "  NEGOTIATOR_PRE_JOB_RANK = 0.0 * -Mips\n"
    "  NEGOTIATOR_POST_JOB_RANK = TARGET.Large % 1000\n"
    "realms: {A: {}}\n"
    "hosts:\n"
    "  - {name: cm.example, realm: A, daemons: [collector, negotiator, schedd]}\n"
    "  - {name: 'exec{1..3}.example', realm: A, daemons: [startd], cpus: 2}\n"
    "jobs:\n"
    "  - at: 0s\n"
    "    schedd: cm.example\n"
    "    owner: ana\n"
    "    runtime: 10s\n"
    "    submit: |\n"
    "      +Large = 9007199254740993\n"
    "      rank = (0.30000000000000004 - 0.3) * 1e20\n"
    "      queue 3\n";

static void assert_same_text(const char *expected, const char *actual, const char *what)
{
    size_t line_start = 0;
    for (size_t i = 0; expected[i] || actual[i]; i++) {
        if (expected[i] != actual[i]) {
            fail_msg("%s differs from that of --in-process:\n%.300s\n--- instead of ---\n%.300s",
                     what, actual + line_start, expected + line_start);
            return;
        }
        line_start = expected[i] == '\n' ? i + 1 : line_start;
    }
}

struct answer {
    const char *trace;
    const char *results;
    const char *warnings;
};

/* The flag, and then its value, may be NULL. */
static struct answer play(const char *scenario, const char *flag, const char *value)
{
    static int count;
    const char *trace = formatted("trace-%d.jsonl", ++count);
    struct outcome outcome = FLOCKSIM("run", scenario, "--json", "--trace", trace, flag, value);
    assert_status(outcome, 0);
    return (struct answer){read_file(trace), outcome.output, outcome.errors};
}

static void assert_one_answer(const char *scenario)
{
    struct answer direct = play(scenario, "--in-process", NULL);
    assert_true(json_array_size(parse_json_lines(direct.trace)) > 3);
    const char *const ways[][3] = {{"the default"}, {"--processes 3", "--processes", "3"}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        struct answer other = play(scenario, ways[i][1], ways[i][2]);
        const char *run = formatted("%s under %s", scenario, ways[i][0]);
        assert_same_text(direct.trace, other.trace, formatted("The trace of %s", run));
        assert_same_text(direct.results, other.results, formatted("The output of %s", run));
        /* This is also where a sanitizer in a host's process would speak. */
        assert_same_text(direct.warnings, other.warnings, formatted("The stderr of %s", run));
    }
}

static void every_shipped_scenario(void **state)
{
    (void)state;
    json_t *shipped = json_object_get(outcome_json(FLOCKSIM("list", "--json")), "scenarios");
    assert_true(json_array_size(shipped) >= 3);
    for (size_t i = 0; i < json_array_size(shipped); i++) {
        assert_one_answer(json_string_value(json_object_get(json_array_get(shipped, i), "name")));
    }
}

static void crashes_starts_and_reconfigs(void **state)
{
    (void)state;
    const char *const names[] = {"had-failover", "had-fail-back", "flock-home-manager-down",
                                 "rank-memory-reconfig"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_one_answer(formatted(FLOCKSIM_SOURCE "/tests/reference/pools/%s.yaml", names[i]));
    }
}

static void more_than_64_hosts(void **state)
{
    (void)state;
    assert_one_answer(scratch_write("many-hosts.yaml", MANY_HOSTS));
}

static void odd_numbers(void **state)
{
    (void)state;
    assert_one_answer(scratch_write("odd-numbers.yaml", ODD_NUMBERS));
}

static void another_seed_gives_another_trace(void **state)
{
    (void)state;
    assert_string_not_equal(play("rank-memory", "--seed", "5").trace,
                            play("rank-memory", "--seed", "6").trace);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shipped_scenario),
        cmocka_unit_test(crashes_starts_and_reconfigs),
        cmocka_unit_test(more_than_64_hosts),
        cmocka_unit_test(odd_numbers),
        cmocka_unit_test(another_seed_gives_another_trace),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
