#include "sim/sweep/plan.h"

#include "sim/input/file/lookup.h"
#include "sim/sweep/plan_document.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

static const char *trimmed(const char *start, const char *end)
{
    while (start < end && isspace((unsigned char)*start)) {
        start++;
    }
    while (end > start && isspace((unsigned char)end[-1])) {
        end--;
    }
    return name_intern_bytes(start, (size_t)(end - start))->text;
}

static struct axis *axis_named(struct plan *plan, const char *name, bool is_of_jobs)
{
    ARRAY_EACH (axis, plan->axes) {
        if (axis->is_of_jobs == is_of_jobs && strcasecmp(axis->name, name) == 0) {
            return axis;
        }
    }
    const char *label = is_of_jobs ? string_format("job %s", name) : name;
    ARRAY_PUSH(plan->axes, (struct axis){name, label, .is_of_jobs = is_of_jobs});
    return &ARRAY_LAST(plan->axes);
}

static bool add_value(struct plan *plan, const char *assignment, bool is_of_jobs,
                      struct error *error)
{
    const char *equals = strchr(assignment, '=');
    if (!equals || !*trimmed(assignment, equals)) {
        const char *flag = is_of_jobs ? "--vary-job" : "--vary";
        const char *name = is_of_jobs ? "request_cpus" : "NEGOTIATOR_INTERVAL";
        error_set(error, NOWHERE, "%s needs NAME=VALUE, not \"%s\"", flag, assignment);
        error_set_remedy(error, "Give it once for each value: %s %s=2 %s %s=8", flag, name, flag,
                         name);
        return false;
    }
    struct axis *axis = axis_named(plan, trimmed(assignment, equals), is_of_jobs);
    const char *value = trimmed(equals + 1, equals + strlen(equals));
    ARRAY_EACH (known, axis->values) {
        if (*known == value) {
            return true;
        }
    }
    ARRAY_PUSH(axis->values, value);
    return true;
}

static bool add_values(struct plan *plan, const word_list *assignments, bool is_of_jobs,
                       struct error *error)
{
    ARRAY_EACH (assignment, *assignments) {
        if (!add_value(plan, *assignment, is_of_jobs, error)) {
            return false;
        }
    }
    return true;
}

bool plan_lay_out(struct plan *plan, struct error *error)
{
    if (!add_values(plan, &plan->varied_knobs, false, error) ||
        !add_values(plan, &plan->varied_commands, true, error)) {
        return false;
    }
    plan->combination_count = 1;
    plan->run_count = plan->seed_count;
    for (size_t i = 0; i < plan->axes.count && plan->run_count <= MOST_RUNS; i++) {
        plan->combination_count *= plan->axes.items[i].values.count;
        plan->run_count *= plan->axes.items[i].values.count;
    }
    if (plan->run_count > MOST_RUNS) {
        error_set(error, NOWHERE, "this sweep would take more than %d runs", MOST_RUNS);
        error_set_remedy(error, "Vary fewer values, or use fewer seeds.");
    }
    return plan->run_count <= MOST_RUNS;
}

size_t plan_stride(const struct plan *plan, size_t axis)
{
    size_t stride = 1;
    for (size_t later = axis + 1; later < plan->axes.count; later++) {
        stride *= plan->axes.items[later].values.count;
    }
    return stride;
}

const char *plan_value(const struct plan *plan, size_t combination, size_t axis)
{
    const word_list *values = &plan->axes.items[axis].values;
    return values->items[combination / plan_stride(plan, axis) % values->count];
}

size_t plan_combination(const struct plan *plan, size_t run)
{
    return run / plan->seed_count;
}

uint64_t plan_seed(const struct plan *plan, size_t run)
{
    return (plan->first_seed + run % plan->seed_count) & INT64_MAX;
}

static const char *assignment_in(const struct plan *plan, size_t run, size_t axis)
{
    return string_format("%s=%s", plan->axes.items[axis].name,
                         plan_value(plan, plan_combination(plan, run), axis));
}

const char *plan_describe_run(const struct plan *plan, size_t run)
{
    const char *settings = "";
    for (size_t axis = 0; axis < plan->axes.count; axis++) {
        settings = string_format("%s%s, ", settings, assignment_in(plan, run, axis));
    }
    return string_format("%sseed %" PRIu64, settings, plan_seed(plan, run));
}

static word_list copy_of(const word_list *words)
{
    word_list copy = {0};
    ARRAY_EACH (word, *words) {
        ARRAY_PUSH(copy, *word);
    }
    return copy;
}

struct scenario_overrides plan_overrides(const struct plan *plan, size_t run)
{
    struct scenario_overrides overrides = {
        .seed = string_format("%" PRIu64, plan_seed(plan, run)),
        .until = plan->overrides.until,
        .knobs = copy_of(&plan->overrides.knobs),
        .commands = copy_of(&plan->overrides.commands),
        .events = copy_of(&plan->overrides.events),
    };
    for (size_t axis = 0; axis < plan->axes.count; axis++) {
        word_list *list =
            plan->axes.items[axis].is_of_jobs ? &overrides.commands : &overrides.knobs;
        ARRAY_PUSH(*list, assignment_in(plan, run, axis));
    }
    return overrides;
}

void plan_free_overrides(struct scenario_overrides *overrides)
{
    ARRAY_FREE(overrides->knobs);
    ARRAY_FREE(overrides->commands);
    ARRAY_FREE(overrides->events);
}

void plan_relabel(const struct plan *plan, size_t run, struct error *problem)
{
    for (size_t axis = 0; problem->where.file && axis < plan->axes.count; axis++) {
        const char *rest =
            string_format("%s '%.200s'", plan->axes.items[axis].is_of_jobs ? "-job" : "",
                          assignment_in(plan, run, axis));
        if (strcmp(problem->where.file, string_format("--set%s", rest)) == 0) {
            problem->where.file = string_format("--vary%s", rest);
        }
    }
}

/* The first combination stands in for the scenario, which may not load without one. */
static bool open_scenario(struct plan *plan, const char *name, struct error *error)
{
    struct scenario_overrides overrides = plan_overrides(plan, 0);
    overrides.seed = plan->overrides.seed;
    struct scenario *scenario = scenario_load(name, &overrides, error);
    plan_free_overrides(&overrides);
    if (!scenario) {
        plan_relabel(plan, 0, error);
        return false;
    }
    plan->source = scenario->source;
    plan->source.text = string_intern(scenario->source.text);
    plan->first_seed = scenario->seed;
    scenario_destroy(scenario);
    return true;
}

static bool check_run(const struct plan *plan, size_t run, struct warnings *warnings,
                      struct error *error)
{
    struct scenario_overrides overrides = plan_overrides(plan, run);
    struct scenario *scenario = scenario_load_source(&plan->source, &overrides, error);
    plan_free_overrides(&overrides);
    if (!scenario) {
        plan_relabel(plan, run, error);
        error_prefix(error, "with %.300s: ", plan_describe_run(plan, run));
        return false;
    }
    ARRAY_EACH (warning, scenario->warnings.list) {
        struct error relabelled = *warning;
        plan_relabel(plan, run, &relabelled);
        warnings_add(warnings, &relabelled);
    }
    scenario_destroy(scenario);
    return true;
}

static bool mentions_chance(const word_list *texts)
{
    ARRAY_EACH (text, *texts) {
        if (strcasestr(*text, "random")) {
            return true;
        }
    }
    return false;
}

/* Through $RANDOM_CHOICE and the like, the seed can decide which files are read. */
static bool loading_may_depend_on_seed(const struct plan *plan)
{
    bool may = strcasestr(plan->source.text, "random") || mentions_chance(&plan->varied_knobs) ||
               mentions_chance(&plan->varied_commands) || mentions_chance(&plan->overrides.knobs) ||
               mentions_chance(&plan->overrides.commands);
    for (const struct lookup_answer *answer = NULL;
         !may && (answer = lookup_next_answer(answer));) {
        may = mentions_chance(&answer->words);
    }
    return may;
}

static bool check_runs(const struct plan *plan, struct warnings *warnings, struct error *error)
{
    bool loads = true;
    for (size_t run = 0; loads && run < plan->run_count; run += plan->seed_count) {
        loads = check_run(plan, run, warnings, error);
    }
    bool checks_each_seed = loading_may_depend_on_seed(plan);
    for (size_t run = 0; loads && checks_each_seed && run < plan->run_count; run++) {
        loads = run % plan->seed_count == 0 || check_run(plan, run, warnings, error);
    }
    return loads;
}

static void warn_of_lone_values(const struct plan *plan, struct warnings *warnings)
{
    ARRAY_EACH (axis, plan->axes) {
        if (axis->values.count == 1) {
            struct error warning;
            error_set(&warning, NOWHERE, "%s takes only the one value \"%s\"", axis->name,
                      axis->values.items[0]);
            error_set_remedy(&warning, "Give %s once for each value. A comma is part of a value.",
                             axis->is_of_jobs ? "--vary-job" : "--vary");
            warnings_add(warnings, &warning);
        }
    }
}

bool plan_make(struct plan *plan, const char *scenario_name, const char *version,
               struct warnings *warnings, struct error *error)
{
    if (!plan_lay_out(plan, error)) {
        return false;
    }
    warn_of_lone_values(plan, warnings);
    if (!open_scenario(plan, scenario_name, error)) {
        return false;
    }
    lookup_start_keeping();
    bool loads = check_runs(plan, warnings, error);
    lookup_close();
    return loads && plan_write_document(plan, version, error);
}

void plan_free(struct plan *plan)
{
    ARRAY_EACH (axis, plan->axes) {
        ARRAY_FREE(axis->values);
    }
    ARRAY_FREE(plan->axes);
    ARRAY_FREE(plan->varied_knobs);
    ARRAY_FREE(plan->varied_commands);
    plan_free_overrides(&plan->overrides);
    json_decref(plan->document);
    lookup_forget();
    *plan = (struct plan){0};
}
