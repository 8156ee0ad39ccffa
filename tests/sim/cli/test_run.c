/* What `run` prints and writes. */
#include "tests/support/runs.h"

#include <unistd.h>

#define MACHINE "  - {name: exec.example, realm: A, daemons: [startd], cpus: 2, mips: 40000}\n"
#define THREE_JOBS "jobs:\n  - {owner: ana, runtime: 5m, submit: queue 3}\n"

static size_t count_lines(const char *text, size_t *widest)
{
    size_t count = 0;
    for (*widest = 0; *text; count++) {
        size_t width = strcspn(text, "\n");
        *widest = width > *widest ? width : *widest;
        text += width + (text[width] == '\n');
    }
    return count;
}

static void expect_one_screen(const char *scenario)
{
    struct outcome outcome = FLOCKSIM("run", "--in-process", scenario);
    assert_status(outcome, 0);
    size_t widest = 0;
    assert_in_range(count_lines(outcome.output, &widest), 5, 24);
    assert_in_range(widest, 1, 100);
}

static void the_summary_agrees_with_the_json(void **state)
{
    (void)state;
    json_t *result = RUN("two-countries");
    const char *summary = FLOCKSIM("run", "--in-process", "two-countries").output;
    assert_contains(summary, formatted("  COUNTRY_A     %16zu  %16zu",
                                       count_runs(result, 0, "realm", "COUNTRY_A"),
                                       count_runs(result, 0, "realm", "COUNTRY_B")));
    assert_contains(
        summary, formatted("  leftover    %6zu", count_runs(result, ANY_BATCH, "via", "leftover")));
    assert_contains(summary, formatted("\n%zu of 400 starts passed over",
                                       count_runs(result, ANY_BATCH, "passed_over", "*")));
}

static void every_summary_fits_one_screen(void **state)
{
    (void)state;
    json_t *shipped = member(outcome_json(FLOCKSIM("list", "--json")), "scenarios");
    for (size_t i = 0; i < json_array_size(shipped); i++) {
        expect_one_screen(text_at(json_array_get(shipped, i), "name"));
    }
    const char *hosts = "";
    const char *jobs = "";
    for (int site = 0; site < 30; site++) {
        hosts = formatted(
            "%s  - {name: h%d.example, realm: SITE%d, daemons: [schedd, startd], cpus: 2}\n", hosts,
            site, site);
        jobs = formatted("%s  - {schedd: h%d.example, runtime: 1m, submit: queue 3}\n", jobs, site);
    }
    expect_one_screen(scenario_file(
        formatted("format: 1\nconfig: CONDOR_HOST = cm.example\nhosts:\n"
                  "  - {name: cm.example, realm: SITE0, daemons: [collector, negotiator]}\n"
                  "%sjobs:\n%s",
                  hosts, jobs)));
}

static void the_json_has_the_documented_fields(void **state)
{
    (void)state;
    json_t *result = RUN(scenario_file(ONE_POOL MACHINE THREE_JOBS), "--until", "7m");
    assert_string_equal(text_at(result, "jobs.2.id"), "1.2");
    assert_string_equal(text_at(result, "jobs.2.schedd"), "submit.example");
    assert_string_equal(text_at(result, "jobs.2.owner"), "ana");
    assert_between(number_at(result, "jobs.2.submitted"), 0, 0);
    assert_string_equal(text_at(result, "jobs.0.runs.0.pool"), "cm.example");
    assert_string_equal(text_at(result, "jobs.0.runs.0.realm"), "A");
    assert_string_equal(text_at(result, "jobs.0.runs.0.outcome"), "completed");
    assert_string_equal(text_at(result, "jobs.0.runs.0.via"), "negotiated");
    assert_string_equal(text_at(result, "jobs.1.runs.0.via"), "leftover");
    assert_string_equal(text_at(result, "jobs.2.runs.0.via"), "reused");
    assert_string_equal(text_at(result, "jobs.2.runs.0.outcome"), "running");
    assert_true(json_is_null(member(result, "jobs.2.runs.0.end")));
    assert_true(json_equal(member(result, "leaders"),
                           parse_json("[{\"host\":\"cm.example\",\"start\":0.0,\"end\":null}]")));
    assert_true(json_equal(member(result, "drains"), parse_json("[]")));
}

static void a_seed_repeats_and_another_differs(void **state)
{
    (void)state;
    const char *scenario = scenario_file(replaced(ONE_POOL MACHINE THREE_JOBS, "5m", "1m..9m"));
    assert_true(json_equal(RUN(scenario, "--seed", "7"), RUN(scenario, "--seed", "7")));
    assert_false(json_equal(member(RUN(scenario, "--seed", "7"), "jobs"),
                            member(RUN(scenario, "--seed", "8"), "jobs")));
}

static void a_runtime_can_scale_with_the_machine(void **state)
{
    (void)state;
    const char *text =
        replaced(ONE_POOL MACHINE THREE_JOBS, "runtime: 5m", "runtime: 5m, runtime_at_mips: 20000");
    json_t *run =
        member(RUN(scenario_file(formatted("%stiming: {job_exit: 0s}\n", text))), "jobs.0.runs.0");
    assert_between(number_at(run, "end") - number_at(run, "start"), 150, 150.01);
}

static void without_until_a_run_ends_an_hour_after_the_last_activity(void **state)
{
    (void)state;
    json_t *result =
        RUN(scenario_file(ONE_POOL MACHINE "jobs:\n  - {at: 3h, runtime: 5h, submit: queue}\n"));
    assert_between(number_at(result, "end") - number_at(result, "jobs.0.runs.0.end"), 3599.9,
                   3600.1);

    struct outcome stuck =
        FLOCKSIM("run", "--in-process", scenario_file(ONE_POOL MACHINE THREE_JOBS), "--set-job",
                 "request_cpus=99");
    assert_status(stuck, 0);
    assert_contains(stuck.output, "After 1h, of 3 jobs: 0 completed, 3 idle.");
}

static void the_csv_has_a_row_for_every_job_and_no_formula(void **state)
{
    (void)state;
    const char *scenario =
        scenario_file(replaced(ONE_POOL MACHINE THREE_JOBS, "owner: ana", "owner: -ana"));
    assert_status(FLOCKSIM("run", "--in-process", scenario, "--until", "2m", "--csv", "jobs.csv"),
                  0);
    const char *csv = read_file("jobs.csv");
    size_t widest = 0;
    assert_int_equal(count_lines(csv, &widest), 4);
    assert_contains(csv, "batch,id,schedd,owner,submit_realm,submitted,host,realm,pool,slot,start,"
                         "end,outcome,via,passed_over");
    assert_contains(
        csv,
        "\n0,1.1,submit.example,'-ana,A,0.000000,exec.example,A,cm.example,slot1_2@exec.example,");
    assert_contains(csv, "\n0,1.2,submit.example,'-ana,A,0.000000,,,,,,,idle,");
}

static void the_trace_tells_a_placement_in_order(void **state)
{
    (void)state;
    static const char *const STORY[] = {"Submit",     "Reschedule",   "Negotiate",   "Requests",
                                        "Match",      "RequestClaim", "ClaimReply",  "Activate",
                                        "RunStarted", "RunEnded",     "JobCompleted"};
    json_t *trace =
        TRACE(scenario_file(ONE_POOL MACHINE THREE_JOBS), "--set", "NEGOTIATOR_INTERVAL=3000");
    double previous = -1;
    for (size_t i = 0; i < COUNT_OF(STORY); i++) {
        double at = number_at(lines_of_type(trace, STORY[i]), "0.at");
        assert_true(at > previous);
        previous = at;
    }
    assert_string_equal(text_at(lines_of_type(trace, "Match"), "0.ads.0.Name"),
                        "slot1@exec.example");
    assert_string_equal(text_at(lines_of_type(trace, "Match"), "0.peer"), "cm.example");
}

static void a_failed_run_leaves_no_file_and_names_the_line(void **state)
{
    (void)state;
    const char *scenario = scenario_file(
        ONE_POOL MACHINE THREE_JOBS "config: |\n  SLOT_TYPE_1 = cpus=2\n  NUM_SLOTS_TYPE_1 = 2\n");
    struct outcome outcome = FLOCKSIM("run", scenario, "--trace", "failed.jsonl");
    assert_status(outcome, 2);
    assert_contains(outcome.errors,
                    ".yaml:13:22: error: the 2 slots of exec.example need 4 Cpus, but it has 2");
    assert_int_not_equal(access(formatted("%s/failed.jsonl", scratch_folder()), F_OK), 0);
}

static void bad_usage_is_named(void **state)
{
    (void)state;
    static const struct {
        const char *words[5];
        const char *message;
    } CASES[] = {
        {{"run"}, "run needs SCENARIO"},
        {{"rnu"}, "Did you mean `flocksim run`?"},
        {{"run", "rank-memory", "--sed", "2"}, "Did you mean --seed?"},
        {{"run", "rank-memory", "--seed"}, "--seed needs a value"},
        {{"run", "rank-memory", "extra"}, "did not expect \"extra\""},
        {{"run", "rank-memory", "--processes", "0"}, "--processes needs a whole number"},
        {{"run", "rank-memory", "--processes=2", "--in-process"}, "contradict"},
        {{"run", "rank-memory", "--json", "--csv=-"}, "standard output"},
        {{"run", "rank-memory", "--csv=a", "--trace=a"}, "the same file"},
        {{"run", "rank-memory", "--csv", "no/such/folder.csv"}, "no/such/folder.csv"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        struct outcome outcome = flocksim_wait(flocksim_start(CASES[i].words));
        assert_status(outcome, 2);
        assert_contains(outcome.errors, CASES[i].message);
    }
}

static void every_command_has_help_with_an_example(void **state)
{
    (void)state;
    const char *overview = FLOCKSIM("--help").output;
    size_t commands = 0;
    for (const char *line = strstr(overview, "...\n\n") + strlen("...\n\n"); *line == ' ';
         commands++) {
        const char *name = formatted("%.*s", (int)strcspn(line + 2, " "), line + 2);
        struct outcome help = FLOCKSIM(name, "--help");
        assert_status(help, 0);
        assert_contains(help.output, formatted("Examples:\n  flocksim %s", name));
        line = strchr(line, '\n') + 1;
    }
    assert_true(commands >= 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_summary_agrees_with_the_json),
        cmocka_unit_test(every_summary_fits_one_screen),
        cmocka_unit_test(the_json_has_the_documented_fields),
        cmocka_unit_test(a_seed_repeats_and_another_differs),
        cmocka_unit_test(a_runtime_can_scale_with_the_machine),
        cmocka_unit_test(without_until_a_run_ends_an_hour_after_the_last_activity),
        cmocka_unit_test(the_csv_has_a_row_for_every_job_and_no_formula),
        cmocka_unit_test(the_trace_tells_a_placement_in_order),
        cmocka_unit_test(a_failed_run_leaves_no_file_and_names_the_line),
        cmocka_unit_test(bad_usage_is_named),
        cmocka_unit_test(every_command_has_help_with_an_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
