/* flocksim run */
#include "sim/cli/commands.h"

#include "sim/cli/playing.h"
#include "sim/cli/run_output.h"
#include "sim/engine/engine.h"
#include "sim/input/file/output_file.h"
#include "sim/processes/process_driver.h"
#include "sim/report/progress.h"
#include "sim/report/run_data.h"
#include "sim/report/summary.h"

static const struct run_output *const OUTPUTS[] = {&csv_output, &trace_output, &user_log_output,
                                                   &html_output};

struct asked_output {
    const struct run_output *kind;
    const char *path;
    struct output_file *file;
    struct observer observer;
};

struct invocation {
    const struct arguments *arguments;
    struct scenario *scenario;
    ARRAY(struct asked_output) outputs;
    const char *flag_on_standard_output; /* NULL if the summary goes there. */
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

static bool claim_destination(struct invocation *invocation, const char *flag, const char *path,
                              struct error *error)
{
    if (strcmp(path, "-") == 0) {
        const char *other = invocation->flag_on_standard_output;
        invocation->flag_on_standard_output = flag;
        return !other || FAIL(error, NOWHERE, "only one of --%s and --%s can go to standard output",
                              other, flag);
    }
    ARRAY_EACH (other, invocation->outputs) {
        if (strcmp(other->path, path) == 0) {
            return FAIL(error, NOWHERE, "--%s and --%s name the same file", other->kind->flag,
                        flag);
        }
    }
    return true;
}

static bool open_outputs(struct invocation *invocation, struct error *error)
{
    if (flag_given(invocation->arguments, "json")) {
        invocation->flag_on_standard_output = "json";
    }
    for (size_t i = 0; i < COUNT_OF(OUTPUTS); i++) {
        const char *path = flag_value(invocation->arguments, OUTPUTS[i]->flag);
        if (!path) {
            continue;
        }
        if (!claim_destination(invocation, OUTPUTS[i]->flag, path, error)) {
            return false;
        }
        ARRAY_PUSH(invocation->outputs, (struct asked_output){.kind = OUTPUTS[i], .path = path});
    }
    ARRAY_EACH (output, invocation->outputs) {
        output->file = output_file_open(output->path, error);
        if (!output->file) {
            return false;
        }
    }
    return true;
}

static bool play(struct invocation *invocation, struct error *error)
{
    struct scenario *scenario = invocation->scenario;
    struct driver *driver = chosen_driver(invocation, error);
    if (!driver) {
        return false;
    }
    invocation->results = results_create(scenario);
    struct observer observers[2 + COUNT_OF(OUTPUTS)] = {results_observer(invocation->results),
                                                        progress_observer()};
    struct play play = {.scenario = scenario,
                        .driver = driver,
                        .observers = observers,
                        .observer_count = 2,
                        .allows_lean_ads = true,
                        .is_traced = flag_given(invocation->arguments, "trace"),
                        .warnings = &scenario->warnings};
    ARRAY_EACH (output, invocation->outputs) {
        if (output->kind->begin) {
            output->observer = output->kind->begin(scenario, output_file_stream(output->file));
            observers[play.observer_count++] = output->observer;
        }
        play.explains = play.explains || output->kind->explains;
    }
    const char *trace = flag_value(invocation->arguments, "trace");
    if (!trace || strcmp(trace, "-") != 0) {
        progress_begin((struct progress_plan){"run", 1, scenario->until_us});
    }
    bool played = engine_play(&play, error);
    progress_end();
    invocation->results->event_count = play.event_count;
    driver->destroy(driver);
    results_finish(invocation->results, play.end_us);
    return played;
}

static bool write_output(struct asked_output *output, const struct invocation *invocation,
                         struct error *error)
{
    const struct run_output *kind = output->kind;
    FILE *stream = output_file_stream(output->file);
    struct scenario_overrides overrides = overrides_given(invocation->arguments);
    bool written = kind->replay ? kind->replay(invocation->scenario, &overrides, stream, error)
                                : !kind->write || kind->write(output->observer.context,
                                                              invocation->results, stream, error);
    overrides_free(&overrides);
    if (!written) {
        return false;
    }
    bool committed = output_file_commit(output->file, error);
    output->file = NULL;
    return committed;
}

static bool write_results(struct invocation *invocation, struct error *error)
{
    ARRAY_EACH (output, invocation->outputs) {
        if (!write_output(output, invocation, error)) {
            return false;
        }
    }
    if (flag_given(invocation->arguments, "json")) {
        run_write_json(invocation->results, stdout);
    } else if (!invocation->flag_on_standard_output) {
        print_summary(invocation->results, stdout);
    }
    return true;
}

static void invocation_free(struct invocation *invocation)
{
    ARRAY_EACH (output, invocation->outputs) {
        if (output->observer.observe) {
            output->kind->destroy(output->observer.context);
        }
        output_file_discard(output->file);
    }
    ARRAY_FREE(invocation->outputs);
    results_destroy(invocation->results);
    scenario_destroy(invocation->scenario);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct invocation invocation = {.arguments = arguments,
                                    .scenario = load_given_scenario(arguments, &error)};
    if (!invocation.scenario) {
        return report_error(&error);
    }
    bool done = open_outputs(&invocation, &error) && play(&invocation, &error);
    report_warnings(&invocation.scenario->warnings);
    done = done && write_results(&invocation, &error);
    invocation_free(&invocation);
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
            {"user-log", "FILE", "Write HTCondor's job event log", 0},
            {"html", "FILE", "Write an interactive report, as one page", 0},
            {0},
        },
    .run = run,
};
