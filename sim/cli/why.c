/* flocksim why */
#include "sim/cli/commands.h"

#include "sim/cli/playing.h"
#include "sim/diagnosis/telling.h"
#include "sim/report/progress.h"

static enum exit_status explain_run(const struct arguments *arguments)
{
    const char *name = arguments->operands.items[0];
    struct scenario_overrides overrides = overrides_given(arguments);
    struct diagnosis diagnosis = {0};
    struct error error;
    show_progress_of_trials("why");
    bool done = diagnose(&diagnosis, name, &overrides, &error) &&
                diagnosis_uncover(&diagnosis, &overrides, &error);
    progress_end();
    if (diagnosis.trial.scenario) {
        report_warnings(&diagnosis.trial.scenario->warnings);
    }
    if (done && flag_given(arguments, "json")) {
        print_json(diagnosis_json(&diagnosis));
    } else if (done) {
        diagnosis_print(&diagnosis, stdout);
    }
    diagnosis_free(&diagnosis);
    overrides_free(&overrides);
    return done ? EXIT_DONE : report_error(&error);
}

static enum exit_status explain_job(const struct arguments *arguments)
{
    struct story story = {0};
    struct error error;
    struct scenario *scenario = load_given_scenario(arguments, &error);
    show_progress_of_trials("why");
    bool done = scenario && story_tell(&story, scenario, arguments->operands.items[1],
                                       flag_value(arguments, "not"), &error);
    progress_end();
    if (story.inquiry.trial.scenario) {
        report_warnings(&story.inquiry.trial.scenario->warnings);
    }
    if (done && flag_given(arguments, "json")) {
        print_json(story_json(&story));
    } else if (done) {
        story_print(&story, stdout);
    }
    story_free(&story);
    return done ? EXIT_DONE : report_error(&error);
}

static enum exit_status run(const struct arguments *arguments)
{
    if (arguments->operands.count > 1) {
        return explain_job(arguments);
    }
    if (flag_given(arguments, "not")) {
        struct error error;
        error_set(&error, NOWHERE, "--not needs a job");
        error_set_remedy(&error, "For example: flocksim why SCENARIO 1.0 --not HOST");
        return report_error(&error);
    }
    return explain_run(arguments);
}

const struct command why_command = {
    .name = "why",
    .operands = "SCENARIO [JOB]",
    .fewest_operands = 1,
    .most_operands = 2,
    .summary = "Explain where a run's jobs went, or tell one job's story",
    .examples = "  flocksim why two-countries\n"
                "  flocksim why rank-memory 1.0\n"
                "  flocksim why two-countries submit.a.example#1.40 --not linux01.b.example\n",
    .flags =
        (const struct flag[]){
            PLAYING_FLAGS,
            {"not", "HOST", "With a JOB: why did it not run on that machine?", 0},
            {0},
        },
    .run = run,
};
