/* The shell's commands that only look. Those that explain see the run up to the present. */
#include "sim/cli/shell_verbs.h"

#include "sim/cli/commands.h"
#include "sim/cli/eval.h"
#include "sim/diagnosis/telling.h"
#include "sim/report/run_data.h"
#include "sim/report/summary.h"
#include "sim/shell/clock.h"
#include "sim/shell/looking.h"

static bool explain_run(const struct session *session, bool as_json, struct error *error)
{
    struct scenario_overrides ending = {.until = clock_exact(session_now(session))};
    struct diagnosis diagnosis = {0};
    bool done =
        diagnose_source(&diagnosis, &session->stage->place.version->source, &ending, error) &&
        diagnosis_uncover(&diagnosis, &ending, error);
    if (done && as_json) {
        print_json(diagnosis_json(&diagnosis));
    } else if (done) {
        diagnosis_print(&diagnosis, stdout);
    }
    diagnosis_free(&diagnosis);
    return done;
}

static bool why(struct session *session, const struct arguments *arguments, struct error *error)
{
    const char *not_host = flag_value(arguments, "not");
    bool as_json = flag_given(arguments, "json");
    if (!arguments->operands.count) {
        return not_host ? FAIL(error, NOWHERE, "-not needs a job")
                        : explain_run(session, as_json, error);
    }
    struct story story = {0};
    struct scenario *scenario = session_scenario_so_far(session, error);
    bool done =
        scenario && story_tell(&story, scenario, arguments->operands.items[0], not_host, error);
    if (done && as_json) {
        print_json(story_json(&story));
    } else if (done) {
        story_print(&story, stdout);
    }
    story_free(&story);
    return done;
}

static bool summary(struct session *session, const struct arguments *arguments, struct error *error)
{
    struct trial trial = {0};
    struct scenario *scenario = session_scenario_so_far(session, error);
    bool done = scenario && trial_play(&trial, scenario, NULL, error);
    if (done && flag_given(arguments, "json")) {
        trial.results->event_count = session->stage->moment.event_count;
        run_write_json(trial.results, stdout);
    } else if (done) {
        print_summary(trial.results, stdout);
    }
    trial_free(&trial);
    return done;
}

/* Leaves `ad` alone if the flag is not given. */
static bool find_ad(const struct session *session, const struct arguments *arguments,
                    const char *flag, const struct ad **ad, struct error *error)
{
    const char *name = flag_value(arguments, flag);
    *ad = name ? session_find_ad(session, name, error) : *ad;
    return !name || *ad;
}

static bool eval(struct session *session, const struct arguments *arguments, struct error *error)
{
    const struct location start = {"<expression>", 1, 1};
    const struct ad *my = NULL;
    const struct ad *target = NULL;
    const struct expression *expression =
        expression_parse(arguments->operands.items[0], start, error);
    bool ready = expression && find_ad(session, arguments, "my", &my, error) &&
                 find_ad(session, arguments, "target", &target, error);
    if (ready) {
        struct evaluator *evaluator = evaluator_create(session->stage->scenario->seed);
        evaluator_set_time(evaluator,
                           moment_unix_time(&session->stage->moment, session_now(session)));
        struct explanation explanation = {0};
        struct value value = explain(evaluator, expression, my, target, &explanation);
        print_evaluation(value, flag_given(arguments, "explain") ? &explanation : NULL,
                         flag_given(arguments, "json"));
        expression_warn(expression, start, &session->news);
        explanation_free(&explanation);
        evaluator_destroy(evaluator);
    }
    expression_release(expression);
    ad_release(my);
    ad_release(target);
    return ready;
}

static bool hosts(struct session *session, const struct arguments *arguments, struct error *error)
{
    (void)arguments;
    (void)error;
    session_print_hosts(session, stdout);
    return true;
}

static bool actions(struct session *session, const struct arguments *arguments, struct error *error)
{
    (void)arguments;
    (void)error;
    session_print_actions(session, stdout);
    return true;
}

static bool show(struct session *session, const struct arguments *arguments, struct error *error)
{
    (void)arguments;
    (void)error;
    struct text text = {0};
    text_append_printable_lines(&text, session->stage->place.version->source.text);
    fputs(text_string(&text), stdout);
    text_free(&text);
    return true;
}

static bool status(struct session *session, const struct arguments *arguments, struct error *error)
{
    return view_moment(arguments, &session->stage->moment, print_status, error);
}

static bool queue(struct session *session, const struct arguments *arguments, struct error *error)
{
    return view_moment(arguments, &session->stage->moment, print_queue, error);
}

static bool userprio(struct session *session, const struct arguments *arguments,
                     struct error *error)
{
    return view_moment(arguments, &session->stage->moment, print_priorities, error);
}

const struct verb VIEWING_VERBS[] = {
    {{"status", "[NAME...]", 0, SIZE_MAX, "Show the slots, as condor_status does",
      .examples = "  status -compact\n  status -af Name Cpus -constraint Realm==\"COUNTRY_B\"\n"},
     status,
     .completion = COMPLETE_HOSTS,
     .view = &status_command},
    {{"q", "[JOB_OR_OWNER...]", 0, SIZE_MAX, "Show the queues, as condor_q does",
      .examples = "  q -run\n  q 1.0 -long\n"},
     queue,
     .view = &q_command},
    {{"userprio", "[USER...]", 0, SIZE_MAX, "Show users' priorities, as condor_userprio does",
      .examples = "  userprio -allusers\n"},
     userprio,
     .view = &userprio_command},
    {.act = NULL},
};

const struct verb LOOKING_VERBS[] = {
    {{"why", "[JOB]", 0, 1, "Explain the run so far, or one job",
      "  why\n  why 1.0\n  why 1.0 -not linux01.b.example\n",
      .flags = (const struct flag[]){{"not", "HOST", "Why did the job not run on that machine?", 0},
                                     {"json", NULL, "Print JSON", 0},
                                     {0}}},
     .act = why},
    {{"eval", "EXPRESSION", 1, 1, "Evaluate an expression, with the present ads of jobs and slots",
      "  eval -my 1.0 -target large.example Rank\n"
      "  eval -explain -my slot1@large.example -target 1.0 Requirements\n",
      .flags =
          (const struct flag[]){{"my", "JOB_OR_HOST", "The job, slot or machine that MY names", 0},
                                {"target", "JOB_OR_HOST", "The one that TARGET names", 0},
                                {"explain", NULL, "Also print the value of each part", 0},
                                {"json", NULL, "Print JSON", 0},
                                {0}}},
     eval,
     .takes_rest_of_line = true},
    {{"summary", "", 0, 0, "Sum up the run so far, as `flocksim run` does", "  summary\n",
      .flags = (const struct flag[]){{"json", NULL, "Print JSON", 0}, {0}}},
     .act = summary},
    {{"hosts", "", 0, 0, "List the hosts, and say which are up", .examples = "  hosts\n"},
     .act = hosts},
    {{"history", "", 0, 0, "List the actions taken", .examples = "  history\n"}, .act = actions},
    {{"show", "", 0, 0, "Print the scenario with them: messages call it " CHANGED_SCENARIO,
      .examples = "  show\n"},
     .act = show},
    {.act = NULL},
};
