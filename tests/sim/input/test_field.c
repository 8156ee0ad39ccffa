/* Public files that other people wrote, if they lie beside the project; and what they call for. */
#include "tests/support/runs.h"

#include <glob.h>

#define FIELD FLOCKSIM_SOURCE "/../shared/field"
#define MACHINE "  - {name: e.example, realm: A, daemons: [startd], cpus: 8, gpus: 4}\n"

/* What a file may be refused for. Each is something that it needs and that did not come with it. */
static const char *const CAUSES[] = {
    "No such file or directory",
    "gives UNDEFINED, as flocksim reads no real environment",
    "is not set anywhere, so it expands to nothing",
    "but there is no such host",
};

/* Returns whether it loaded. */
static bool loads_or_names_its_cause(struct outcome outcome, const char *path)
{
    if (outcome.status == 0 || outcome.status == 1) {
        return true;
    }
    assert_status(outcome, 2);
    const char *error = strstr(outcome.errors, ": error: ");
    assert_non_null(error);
    assert_contains(outcome.errors, formatted("%s:", path));
    for (size_t i = 0; i < COUNT_OF(CAUSES); i++) {
        if (strstr(error, CAUSES[i])) {
            return false;
        }
    }
    fail_msg("no real cause: %s", outcome.errors);
    return false;
}

static void find_or_skip(const char *pattern, glob_t *files)
{
    if (glob(pattern, 0, NULL, files) != 0) {
        print_message("Skipped: nothing matches %s\n", pattern);
        skip();
    }
}

static struct outcome play(const char *text)
{
    return FLOCKSIM("run", "--in-process", "--until", "3m", scenario_file(text));
}

static void public_configuration_loads_or_says_why_not(void **state)
{
    (void)state;
    glob_t files;
    find_or_skip(FIELD "/config/*", &files);
    size_t played = 0;
    for (char **path = files.gl_pathv; *path; path++) {
        assert_true(loads_or_names_its_cause(FLOCKSIM("check", "--config", *path), *path));
        loads_or_names_its_cause(FLOCKSIM("config-val", "--config", *path, "START"), *path);
        played += loads_or_names_its_cause(
            play(formatted(ONE_POOL MACHINE "config_files: ['%s']\n"
                                            "jobs: [{runtime: 1m, submit: queue}]\n",
                           *path)),
            *path);
    }
    assert_true(played > files.gl_pathc / 2);
    globfree(&files);
}

static void public_submit_files_load_or_say_why_not(void **state)
{
    (void)state;
    glob_t files;
    find_or_skip(FIELD "/submit/*", &files);
    size_t played = 0;
    for (char **path = files.gl_pathv; *path; path++) {
        bool loads = loads_or_names_its_cause(FLOCKSIM("jobs", *path), *path);
        assert_true(loads_or_names_its_cause(FLOCKSIM("check", "--submit", *path), *path) == loads);
        const char *scenario =
            formatted(ONE_POOL MACHINE "jobs: [{runtime: 1m, submit_file: '%s'}]\n", *path);
        assert_true(loads_or_names_its_cause(play(scenario), *path) == loads);
        played += loads;
    }
    assert_true(played > files.gl_pathc / 2);
    globfree(&files);
}

static void jobs_of_unmodelled_universes_take_no_slot(void **state)
{
    (void)state;
    static const char *const COMMANDS[] = {
        "universe = grid\\ngrid_resource = batch slurm",
        "universe = local",
        "universe = scheduler\\nperiodic_release = true",
        "universe = parallel\\nmachine_count = 2",
        "+JobUniverse = 7",
        "+WantParallelScheduling = true\\nmachine_count = 1",
    };
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        const char *path =
            scenario_file(formatted(ONE_POOL MACHINE "jobs:\n"
                                                     "  - {runtime: 1m, submit: \"%s\\nqueue 2\"}\n"
                                                     "  - {runtime: 1m, submit: queue 3}\n",
                                    COMMANDS[i]));
        struct outcome outcome = FLOCKSIM("run", "--in-process", "--json", "--until", "10m", path);
        assert_contains(outcome.errors, "is not modelled: in a scenario its jobs stay held");
        json_t *result = outcome_json(outcome);
        assert_int_equal(json_array_size(member(result, "jobs")), 5);
        assert_int_equal(count_runs(result, 0, NULL, NULL), 0);
        assert_int_equal(count_runs(result, 1, NULL, NULL), 3);
    }
    const char *file = scratch_write("local.sub", "executable = a\nuniverse = local\nqueue\n");
    assert_string_equal(text_at(outcome_json(FLOCKSIM("jobs", "--json", file)), "0.JobStatus"),
                        "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(public_configuration_loads_or_says_why_not),
        cmocka_unit_test(public_submit_files_load_or_say_why_not),
        cmocka_unit_test(jobs_of_unmodelled_universes_take_no_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
