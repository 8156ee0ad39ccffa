#include "sim/cli/sweep_flags.h"

#include "sim/cli/playing.h"
#include "sim/sweep/plan_document.h"

enum {
    DEFAULT_SEEDS = 5
};

/* The first of the flags that set what is played; NULL if none was given. */
static const char *planning_flag(const struct arguments *arguments)
{
    static const char *const names[] = {"vary",  "vary-job", "seeds",   "seed",
                                        "until", "set",      "set-job", "event"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (flag_given(arguments, names[i])) {
            return names[i];
        }
    }
    return NULL;
}

static const char *named_folder(const struct arguments *arguments)
{
    const char *folder = flag_value(arguments, "results");
    folder = folder ? folder : flag_value(arguments, "htcondor");
    return folder ? folder : flag_value(arguments, "collect");
}

static bool check_pairs(const struct arguments *arguments, struct error *error)
{
    static const char *const clashes[][2] = {
        {"htcondor", "collect"}, {"htcondor", "results"},  {"collect", "results"},
        {"htcondor", "csv"},     {"htcondor", "figure"},   {"htcondor", "processes"},
        {"only", "csv"},         {"only", "figure"},       {"only", "json"},
        {"json", "figure"},      {"collect", "processes"},
    };
    for (size_t i = 0; i < COUNT_OF(clashes); i++) {
        if (flag_given(arguments, clashes[i][0]) && flag_given(arguments, clashes[i][1])) {
            return FAIL(error, NOWHERE, "--%s and --%s do not go together", clashes[i][0],
                        clashes[i][1]);
        }
    }
    const char *csv = flag_value(arguments, "csv");
    if (csv && strcmp(csv, "-") == 0 && flag_given(arguments, "json")) {
        return FAIL(error, NOWHERE, "--csv - and --json cannot both have standard output");
    }
    return !flag_given(arguments, "only") || flag_given(arguments, "results") ||
           FAIL(error, NOWHERE, "--only needs --results, to say where its result goes");
}

bool sweep_flags_check(const struct arguments *arguments, struct error *error)
{
    if (!arguments->operands.count && !named_folder(arguments)) {
        error_set(error, NOWHERE, "sweep needs a SCENARIO");
        error_set_remedy(error, "`flocksim sweep --help` has examples.");
        return false;
    }
    if (!arguments->operands.count && planning_flag(arguments)) {
        error_set(error, NOWHERE, "--%s needs a SCENARIO", planning_flag(arguments));
        error_set_remedy(error, "Without one, the sweep is the one that its folder holds.");
        return false;
    }
    return check_pairs(arguments, error);
}

bool sweep_flags_number(const struct arguments *arguments, const char *flag, size_t most,
                        size_t *number, struct error *error)
{
    const char *text = flag_value(arguments, flag);
    if (!text) {
        return true;
    }
    char *end = NULL;
    *number = (size_t)strtol(text, &end, 10);
    return (!*end && *number >= 1 && *number <= most) ||
           FAIL(error, NOWHERE, "--%s needs a whole number from 1 to %zu, not \"%s\"", flag, most,
                text);
}

static bool make_plan(struct plan *plan, const struct arguments *arguments,
                      struct warnings *warnings, struct error *error)
{
    *plan = (struct plan){.overrides = overrides_given(arguments), .seed_count = DEFAULT_SEEDS};
    flag_values(arguments, "vary", &plan->varied_knobs);
    flag_values(arguments, "vary-job", &plan->varied_commands);
    return seeds_given(arguments, &plan->seed_count, error) &&
           plan_make(plan, arguments->operands.items[0], FLOCKSIM_VERSION, warnings, error);
}

/* The folder says what was played. A scenario, or flags too, must agree with it. */
static bool open_and_compare(struct sweep *sweep, const struct arguments *arguments,
                             struct error *error)
{
    struct plan expected;
    bool is_made = make_plan(&expected, arguments, NULL, error);
    json_t *document = json_incref(expected.document);
    plan_free(&expected);
    bool agrees = is_made && sweep_open(sweep, named_folder(arguments), error);
    const char *difference = agrees ? plan_difference(document, sweep->plan.document, false) : NULL;
    if (difference &&
        (planning_flag(arguments) || !plan_has_same_scenario(document, sweep->plan.document))) {
        agrees = FAIL(error, NOWHERE, "%s holds a sweep with %s", sweep->folder, difference);
        error_set_remedy(error, "To collect it all the same, give --collect alone.");
    }
    json_decref(document);
    return agrees;
}

bool sweep_flags_open(struct sweep *sweep, const struct arguments *arguments, struct error *error)
{
    const char *folder = named_folder(arguments);
    bool collects = flag_given(arguments, "collect");
    if (!arguments->operands.count) {
        return sweep_open(sweep, folder, error) &&
               (collects || plan_check_program(&sweep->plan, FLOCKSIM_VERSION, error));
    }
    if (collects) {
        return open_and_compare(sweep, arguments, error);
    }
    if (!make_plan(&sweep->plan, arguments, &sweep->warnings, error)) {
        return false;
    }
    if (!folder) {
        sweep_keep_in_cache(sweep);
    }
    return !flag_given(arguments, "results") || sweep_keep_in(sweep, folder, error);
}
