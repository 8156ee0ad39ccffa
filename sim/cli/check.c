/* `flocksim check`: mistakes that can be seen without a run. */
#include "sim/check/check.h"
#include "sim/cli/commands.h"
#include "sim/cli/playing.h"
#include "sim/report/colour.h"
#include "sim/report/phrases.h"

#include <stdio.h>

static json_t *number_or_null(int number)
{
    return number ? json_integer(number) : json_null();
}

static void print_findings_json(const finding_list *findings)
{
    json_t *list = json_array();
    ARRAY_EACH (finding, *findings) {
        const struct error *problem = &finding->problem;
        json_array_append_new(
            list, json_pack("{ss so so so so so}", "code", finding->code, "file",
                            problem->where.file ? json_text(problem->where.file) : json_null(),
                            "line", number_or_null(problem->where.line), "column",
                            number_or_null(problem->where.column), "message",
                            json_text(problem->message), "remedy", json_text(problem->remedy)));
    }
    print_json(json_pack("{so}", "findings", list));
}

static void print_findings(const finding_list *findings)
{
    struct text lines = {0};
    ARRAY_EACH (finding, *findings) {
        error_format(&finding->problem, coloured(stdout, COLOUR_DOUBTFUL, finding->code), &lines);
    }
    if (findings->count) {
        printf("%s\n%s.\n", text_string(&lines), counted(findings->count, "finding"));
    } else {
        puts("No findings.");
    }
    text_free(&lines);
}

static bool check_usage(const struct arguments *arguments, struct error *error)
{
    static const char *const SCENARIO_FLAGS[] = {"set", "set-job", "event", "seed"};
    if (arguments->operands.count) {
        return true;
    }
    if (!flag_given(arguments, "config") && !flag_given(arguments, "submit")) {
        error_set(error, NOWHERE, "there is nothing to check");
        error_set_remedy(error, "Give a scenario, --config PATH or --submit FILE.");
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(SCENARIO_FLAGS); i++) {
        if (flag_given(arguments, SCENARIO_FLAGS[i])) {
            return FAIL(error, NOWHERE, "--%s changes a scenario, and none is given",
                        SCENARIO_FLAGS[i]);
        }
    }
    return true;
}

static bool check_all(const struct arguments *arguments, finding_list *findings,
                      struct error *error)
{
    struct scenario_overrides overrides = overrides_given(arguments);
    struct warnings gaps = {0};
    word_list configs = {0};
    word_list submits = {0};
    flag_values(arguments, "config", &configs);
    flag_values(arguments, "submit", &submits);
    bool checked = !arguments->operands.count ||
                   check_scenario(arguments->operands.items[0], &overrides, findings, error);
    if (checked && (configs.count || submits.count)) {
        checked = check_files(&configs, &submits, findings, &gaps, error);
    }
    report_warnings(&gaps);
    warnings_free(&gaps);
    ARRAY_FREE(configs);
    ARRAY_FREE(submits);
    overrides_free(&overrides);
    return checked;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error = {0};
    finding_list findings = {0};
    bool checked = check_usage(arguments, &error) && check_all(arguments, &findings, &error);
    if (checked) {
        (flag_given(arguments, "json") ? print_findings_json : print_findings)(&findings);
    }
    enum exit_status answer = findings.count ? EXIT_ANSWER_IS_NO : EXIT_DONE;
    ARRAY_FREE(findings);
    return checked ? answer : report_error(&error);
}

const struct command check_command = {
    .name = "check",
    .operands = "[SCENARIO]",
    .most_operands = 1,
    .summary = "Find mistakes in a scenario or in HTCondor's files, without a run",
    .examples =
        "  flocksim check two-countries --set-job 'rank=10000 * (Realm == \" COUNTRY_B \")'\n"
        "  flocksim check --config /etc/condor/config.d\n"
        "  flocksim check --config submit-host.config --submit job.sub\n",
    .flags =
        (const struct flag[]){
            {"config", "PATH", .help = "A file or config.d folder of one host; may repeat"},
            {"submit", "FILE", .help = "A submit file; may repeat"},
            {"seed", "N", .help = "Make the scenario's random choices from this seed"},
            {"set", "[WHERE:]KNOB=VALUE", .help = "Set a knob of the scenario"},
            {"set-job", "COMMAND=VALUE", .help = "Set a submit command in each of its batches"},
            {"event", "'TIME WHAT'", .help = "Add an event to it"},
            {"json", .help = "Print the findings as JSON"},
            {0},
        },
    .run = run,
};
