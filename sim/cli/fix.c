/* flocksim fix */
#include "sim/cli/commands.h"

#include "sim/cli/playing.h"
#include "sim/fix/fix_report.h"
#include "sim/report/phrases.h"
#include "sim/report/progress.h"

#include <strings.h>

enum {
    DEFAULT_SEEDS = 8
};

static bool read_request(const struct arguments *arguments, struct fix_request *request,
                         struct error *error)
{
    const char *who = flag_value(arguments, "who");
    const char *path = flag_value(arguments, "write");
    request->scenario = arguments->operands.items[0];
    request->goal = flag_value(arguments, "goal");
    request->user_only = who && strcasecmp(who, "user") == 0;
    request->portable = flag_given(arguments, "portable");
    request->seed_count = DEFAULT_SEEDS;
    if (who && !request->user_only && strcasecmp(who, "admin") != 0) {
        return FAIL(error, NOWHERE, "--who takes user or admin, not \"%s\"", who);
    }
    if (path && strcmp(path, "-") == 0 && flag_given(arguments, "json")) {
        return FAIL(error, NOWHERE, "--json and --write - cannot share standard output");
    }
    return seeds_given(arguments, &request->seed_count, error);
}

static enum exit_status answer(const struct arguments *arguments, const struct repair *repair)
{
    const char *path = flag_value(arguments, "write");
    bool is_met = repair->best || repair->is_already_met;
    struct error error;
    if (path && is_met && !repair_write(repair, path, &error)) {
        return report_error(&error);
    }
    bool has_output = !path || strcmp(path, "-") != 0;
    bool as_json = flag_given(arguments, "json");
    if (as_json) {
        print_figures(repair_json(repair));
    } else {
        print_repair(repair, has_output ? stdout : stderr);
    }
    FILE *stream = has_output && !as_json ? stdout : stderr;
    if (path && !is_met) {
        fprintf(stream, "Nothing was written.\n");
    } else if (path && has_output) {
        fprintf(stream, "Wrote %s %s, and played it.\n", printable(path),
                repair->best ? "with the best fix" : "with no fix");
    }
    return is_met ? EXIT_DONE : EXIT_ANSWER_IS_NO;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct scenario_overrides overrides = overrides_given(arguments);
    struct repair repair = {.request.overrides = &overrides};
    show_progress_of_trials("fix");
    bool done = read_request(arguments, &repair.request, &error) && repair_find(&repair, &error);
    progress_end();
    if (repair.scenario) {
        report_warnings(&repair.scenario->warnings);
    }
    enum exit_status status = done ? answer(arguments, &repair) : report_error(&error);
    repair_free(&repair);
    overrides_free(&overrides);
    return status;
}

const struct command fix_command = {
    .name = "fix",
    .operands = "SCENARIO",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Find changes that work, by playing them",
    .examples =
        "  flocksim fix two-countries --write fixed.yaml\n"
        "  flocksim fix two-countries-flocked --who user\n"
        "  flocksim fix two-countries --goal 'share_in.COUNTRY_B >= 0.9 && longest_wait < 120'\n"
        "  flocksim fix protect-group --goal 'group.group_x.evictions == 0'\n"
        "\n"
        "  A goal tests figures: started, completed, starts, passed_over, passed_over_share,\n"
        "  median_wait, longest_wait, evictions, lost_work, share_in.REALM and more. For some\n"
        "  jobs only, put batch[N], owner.NAME, group.NAME or from.REALM and a dot in front.\n"
        "  `flocksim compare --json` prints them all, and docs/fix.md explains them.\n",
    .flags =
        (const struct flag[]){
            PLAYING_FLAGS,
            {"goal", "EXPR", "What must hold afterwards; by default, that the symptom is gone", 0},
            {"who", "user|admin", "With user, change only submit files", 0},
            {"portable", NULL, "The jobs can run on any platform and file system", 0},
            {"seeds", "N", "Play each candidate under N seeds (8)", 0},
            {"write", "FILE", "Save the scenario with the best fix", 0},
            {0},
        },
    .run = run,
};
