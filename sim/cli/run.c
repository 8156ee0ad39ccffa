/* flocksim run */
#include "sim/cli/commands.h"

#include "sim/cli/playing.h"
#include "sim/engine/engine.h"
#include "sim/input/file/output_file.h"
#include "sim/processes/process_driver.h"
#include "sim/report/run_data.h"
#include "sim/report/summary.h"
#include "sim/report/trace.h"

struct invocation {
    const struct arguments *arguments;
    struct scenario *scenario;
    struct output_file *trace;
    struct output_file *csv;
    struct results *results;
};

static struct driver *chosen_driver(const struct invocation *invocation, struct error *error)
{
    const char *processes = flag_value(invocation->arguments, "processes");
    bool in_process = flag_given(invocation->arguments, "in-process");
    if (in_process && processes) {
        error_set(error, NOWHERE, "--in-process and --processes contradict each other");
        return NULL;
    }
    char *end = NULL;
    long count = processes ? strtol(processes, &end, 10) : 0;
    if (processes && (*end || count < 1)) {
        error_set(error, NOWHERE, "--processes needs a whole number from 1, not \"%s\"", processes);
        return NULL;
    }
    return in_process ? direct_driver_create()
                      : process_driver_create(invocation->scenario, (size_t)count, error);
}

static bool open_if_asked(const struct arguments *arguments, const char *flag,
                          struct output_file **file, struct error *error)
{
    const char *path = flag_value(arguments, flag);
    *file = path ? output_file_open(path, error) : NULL;
    return *file || !path;
}

static bool play(struct invocation *invocation, struct error *error)
{
    struct driver *driver = chosen_driver(invocation, error);
    if (!driver) {
        return false;
    }
    invocation->results = results_create(invocation->scenario);
    struct trace trace = {invocation->scenario,
                          invocation->trace ? output_file_stream(invocation->trace) : NULL};
    struct observer observers[] = {results_observer(invocation->results), trace_observer(&trace)};
    struct play play = {.scenario = invocation->scenario,
                        .driver = driver,
                        .observers = observers,
                        .observer_count = invocation->trace ? 2 : 1,
                        .warnings = &invocation->scenario->warnings};
    bool played = engine_play(&play, error);
    driver->destroy(driver);
    results_finish(invocation->results, play.end_us);
    return played;
}

static bool commit(struct output_file **file, struct error *error)
{
    bool committed = output_file_commit(*file, error);
    *file = NULL;
    return committed;
}

static bool goes_to_standard_output(const struct arguments *arguments, const char *flag)
{
    const char *path = flag_value(arguments, flag);
    return path && strcmp(path, "-") == 0;
}

static bool check_destinations(const struct arguments *arguments, struct error *error)
{
    const char *trace = flag_value(arguments, "trace");
    const char *csv = flag_value(arguments, "csv");
    if (flag_given(arguments, "json") + goes_to_standard_output(arguments, "trace") +
            goes_to_standard_output(arguments, "csv") >
        1) {
        return FAIL(error, NOWHERE,
                    "only one of --json, --csv and --trace can go to standard output");
    }
    return !trace || !csv || strcmp(trace, csv) != 0 ||
           FAIL(error, NOWHERE, "--csv and --trace name the same file");
}

static bool write_results(struct invocation *invocation, struct error *error)
{
    const struct arguments *arguments = invocation->arguments;
    if (invocation->csv) {
        run_write_csv(invocation->results, output_file_stream(invocation->csv));
    }
    if (!commit(&invocation->trace, error) || !commit(&invocation->csv, error)) {
        return false;
    }
    if (flag_given(arguments, "json")) {
        run_write_json(invocation->results, stdout);
    } else if (!goes_to_standard_output(arguments, "trace") &&
               !goes_to_standard_output(arguments, "csv")) {
        print_summary(invocation->results, stdout);
    }
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct invocation invocation = {.arguments = arguments,
                                    .scenario = load_given_scenario(arguments, &error)};
    if (!invocation.scenario) {
        return report_error(&error);
    }
    bool done = check_destinations(arguments, &error) &&
                open_if_asked(arguments, "trace", &invocation.trace, &error) &&
                open_if_asked(arguments, "csv", &invocation.csv, &error) &&
                play(&invocation, &error);
    report_warnings(&invocation.scenario->warnings);
    done = done && write_results(&invocation, &error);

    output_file_discard(invocation.trace);
    output_file_discard(invocation.csv);
    results_destroy(invocation.results);
    scenario_destroy(invocation.scenario);
    return done ? EXIT_DONE : report_error(&error);
}

const struct command run_command = {
    .name = "run",
    .operands = "SCENARIO",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Play a scenario, from a file or shipped, and sum it up",
    .examples = "  flocksim run two-countries\n"
                "  flocksim run two-countries --set NEGOTIATOR_DEPTH_FIRST=true\n"
                "  flocksim run two-countries --set-job 'requirements=Realm == \"COUNTRY_B\"'\n"
                "  flocksim run mine.yaml --event '9m crash cm1.a.example' --csv jobs.csv\n",
    .flags =
        (const struct flag[]){
            PLAYING_FLAGS,
            {"processes", "N", "Share the hosts among N processes", 0},
            {"csv", "FILE", "Write a row for each run of each job", 0},
            {"trace", "FILE", "Write every message and decision, as JSON Lines", 0},
            {0},
        },
    .run = run,
};
