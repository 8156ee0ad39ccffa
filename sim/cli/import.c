/* flocksim import: a scenario from the dumps and files of a live pool. */
#include "sim/cli/commands.h"

#include "sim/input/file/output_file.h"
#include "sim/input/import/import.h"
#include "sim/report/phrases.h"

#include <sys/stat.h>

static const char *const NOTE_KEYS[NOTE_KIND_COUNT] = {"found", "assumed", "ignored"};
static const char *const NOTE_HEADINGS[NOTE_KIND_COUNT] = {"Found", "Assumed", "Ignored"};

static void print_report(const struct import_result *result, const char *path, FILE *stream)
{
    for (enum note_kind kind = 0; kind < NOTE_KIND_COUNT; kind++) {
        fprintf(stream, "%s\n%s", NOTE_HEADINGS[kind],
                result->notes[kind].count ? "" : "  nothing\n");
        ARRAY_EACH (sentence, result->notes[kind]) {
            fprintf(stream, "  %s\n", *sentence);
        }
        fputc('\n', stream);
    }
    if (strcmp(path, "-") != 0) {
        fprintf(stream, "Wrote %s. Next: flocksim run %s, then why and fix.\n", printable(path),
                printable(path));
    }
}

static void print_report_json(const struct import_result *result, const char *path)
{
    json_t *report = json_object();
    json_object_set_new(report, "output", json_text(path));
    for (enum note_kind kind = 0; kind < NOTE_KIND_COUNT; kind++) {
        json_t *sentences = json_array();
        ARRAY_EACH (sentence, result->notes[kind]) {
            json_array_append_new(sentences, json_text(*sentence));
        }
        json_object_set_new(report, NOTE_KEYS[kind], sentences);
    }
    print_json(report);
}

static bool is_same_file(const char *one, const char *other)
{
    struct stat first;
    struct stat second;
    return stat(one, &first) == 0 && stat(other, &second) == 0 && S_ISREG(first.st_mode) &&
           first.st_dev == second.st_dev && first.st_ino == second.st_ino;
}

static bool check_flags(const struct arguments *arguments, const char *output, struct error *error)
{
    if (!flag_given(arguments, "status") || !output) {
        error_set(error, NOWHERE, "import needs %s",
                  flag_given(arguments, "status") ? "-o FILE, for the scenario"
                                                  : "--status FILE, for the pool's machines");
        error_set_remedy(error, "For example: condor_status -any -long | flocksim import --status "
                                "- -o mine.yaml");
        return false;
    }
    if (strcmp(output, "-") == 0 && flag_given(arguments, "json")) {
        return FAIL(error, NOWHERE, "--json and -o - cannot both have standard output");
    }
    size_t standard_inputs = 0;
    ARRAY_EACH (given, arguments->flags) {
        if (!given->flag->value || given->flag->letter == 'o') {
            continue;
        }
        const char *colon = strchr(given->value, ':');
        const char *path = colon ? colon + 1 : given->value;
        standard_inputs += strcmp(path, "-") == 0;
        if (is_same_file(given->value, output) || is_same_file(path, output)) {
            return FAIL(error, NOWHERE, "-o would overwrite the file of --%s", given->flag->name);
        }
    }
    return standard_inputs < 2 || FAIL(error, NOWHERE, "only one file can be standard input");
}

static bool write_scenario(const struct text *scenario, const char *path, struct error *error)
{
    struct output_file *file = output_file_open(path, error);
    if (!file) {
        return false;
    }
    fputs(text_string(scenario), output_file_stream(file));
    return output_file_commit(file, error);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct import_request request = {.realm_attribute = flag_value(arguments, "realm-attr"),
                                     .steady = flag_given(arguments, "steady"),
                                     .anonymize = flag_given(arguments, "anonymize")};
    const struct {
        const char *flag;
        word_list *values;
    } lists[] = {
        {"status", &request.status},   {"config", &request.config},     {"queue", &request.queue},
        {"history", &request.history}, {"userprio", &request.userprio}, {"submit", &request.submit},
        {"swf", &request.swf}};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        flag_values(arguments, lists[i].flag, lists[i].values);
    }
    const char *path = flag_value(arguments, "output");
    struct import_result result = {0};
    struct error error;
    bool done = check_flags(arguments, path, &error) && import_pool(&request, &result, &error) &&
                write_scenario(&result.scenario, path, &error);
    report_warnings(&result.warnings);
    if (done && flag_given(arguments, "json")) {
        print_report_json(&result, path);
    } else if (done) {
        print_report(&result, path, strcmp(path, "-") == 0 ? stderr : stdout);
    }
    import_result_free(&result);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        ARRAY_FREE(*lists[i].values);
    }
    return done ? EXIT_DONE : report_error(&error);
}

static const struct flag FLAGS[] = {
    {"status", "FILE", "condor_status -any -long (or -json, -xml); one for each pool", 0},
    {"config", "[WHERE:]PATH",
     "condor_config_val -dump or -summary, a file or a config.d folder. WHERE is a host, a "
     "pattern, a realm or a daemon",
     0},
    {"queue", "FILE", "condor_q -allusers -long (or -json, -xml)", 0},
    {"history", "FILE", "condor_history -long (or -json, -jsonl, -xml); replays the past", 0},
    {"userprio", "FILE", "condor_userprio -allusers -long", 0},
    {"submit", "[SCHEDD:]FILE", "A submit file, whose jobs are added", 0},
    {"swf", "FILE", "A trace in the Standard Workload Format", 0},
    {"realm-attr", "NAME", "The attribute that names a slot's realm; otherwise its domain does", 0},
    {"steady", NULL, "Keep the queue as deep as it was", 0},
    {"anonymize", NULL, "Rename hosts, users, groups and custom attributes", 0},
    {"output", "FILE", "Where the scenario goes; - for standard output", 'o'},
    {"json", NULL, "Print what was found, assumed and ignored as JSON", 0},
    {0},
};

const struct command import_command = {
    .name = "import",
    .operands = "",
    .summary = "Write a scenario from a live pool's dumps",
    .examples =
        "  flocksim import --status pool.long --queue queue.long -o mine.yaml\n"
        "  flocksim import --status a.long --status b.long.gz --history history.long \\\n"
        "      --config submit.dump --config negotiator:cm/config.d -o mine.yaml\n"
        "  condor_status -any -long | flocksim import --status - --submit job.sub -o mine.yaml\n",
    .flags = FLAGS,
    .run = run,
};
