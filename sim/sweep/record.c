#include "sim/sweep/record.h"

#include "sim/fix/sample.h"
#include "sim/input/file/lookup.h"

static json_t *problem_json(const struct plan *plan, size_t run, struct error problem)
{
    plan_relabel(plan, run, &problem);
    const struct location *where = &problem.where;
    return json_pack("{so si si so so sb}", "file",
                     where->file ? json_text(where->file) : json_null(), "line", where->line,
                     "column", where->column, "message", json_text(problem.message), "remedy",
                     json_text(problem.remedy), "internal", problem.internal);
}

static const char *text_at(json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void read_problem(json_t *document, struct error *problem)
{
    const char *file = text_at(document, "file");
    struct location where = {*file ? string_intern(file) : NULL,
                             (int)json_integer_value(json_object_get(document, "line")),
                             (int)json_integer_value(json_object_get(document, "column"))};
    error_set(problem, where, "%s", text_at(document, "message"));
    error_set_remedy(problem, "%s", text_at(document, "remedy"));
    problem->internal = json_is_true(json_object_get(document, "internal"));
}

static json_t *empty_record(const struct plan *plan, size_t run)
{
    return json_pack("{ss sI so}", "sweep", plan->fingerprint, "run", (json_int_t)run + 1,
                     "settings", json_text(plan_describe_run(plan, run)));
}

json_t *record_of_failure(const struct plan *plan, size_t run, const struct error *failure)
{
    json_t *record = empty_record(plan, run);
    json_object_set_new(record, "failure", problem_json(plan, run, *failure));
    return record;
}

static json_t *record_of_sample(const struct plan *plan, size_t run, const struct sample *sample)
{
    json_t *warnings = json_array();
    ARRAY_EACH (warning, sample->trial.scenario->warnings.list) {
        json_array_append_new(warnings, problem_json(plan, run, *warning));
    }
    json_t *record = empty_record(plan, run);
    json_object_set_new(record, "warnings", warnings);
    json_object_set(record, "figures", sample->figures);
    return record;
}

json_t *record_play(const struct plan *plan, size_t run)
{
    struct scenario_overrides overrides = plan_overrides(plan, run);
    struct sample sample;
    struct error error;
    bool played =
        sample_play(&sample, &plan->source, &overrides, plan_seed(plan, run), NULL, &error);
    if (lookup_unanswered()) {
        played = FAIL(&error, NOWHERE, "it looks for %s, which the sweep's plan does not hold",
                      lookup_unanswered());
        error_set_remedy(&error, "Which files a scenario reads must not depend on the time.");
    }
    json_t *record =
        played ? record_of_sample(plan, run, &sample) : record_of_failure(plan, run, &error);
    sample_free(&sample);
    plan_free_overrides(&overrides);
    return record;
}

bool record_is_of(json_t *document, const struct plan *plan, size_t run)
{
    return strcmp(text_at(document, "sweep"), plan->fingerprint) == 0 &&
           json_integer_value(json_object_get(document, "run")) == (json_int_t)run + 1 &&
           record_status(document) != RUN_IS_MISSING;
}

enum run_status record_status(json_t *record)
{
    if (json_is_object(json_object_get(record, "failure"))) {
        return RUN_HAS_FAILED;
    }
    return json_is_object(json_object_get(record, "figures")) ? RUN_IS_PLAYED : RUN_IS_MISSING;
}

json_t *record_figures(json_t *record)
{
    return record_status(record) == RUN_IS_PLAYED ? json_object_get(record, "figures") : NULL;
}

void record_add_warnings(json_t *record, struct warnings *warnings)
{
    size_t index = 0;
    json_t *document = NULL;
    json_array_foreach (json_object_get(record, "warnings"), index, document) {
        struct error warning;
        read_problem(document, &warning);
        warnings_add(warnings, &warning);
    }
}

void record_failure(json_t *record, struct error *failure)
{
    read_problem(json_object_get(record, "failure"), failure);
}
