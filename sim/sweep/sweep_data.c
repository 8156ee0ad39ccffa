/* A sweep as CSV and as JSON. */
#include "sim/sweep/sweep_report.h"

#include "sim/report/csv.h"

#include <inttypes.h>

static const char *const STATUS_NAMES[] = {
    [RUN_IS_MISSING] = "missing", [RUN_HAS_FAILED] = "failed", [RUN_IS_PLAYED] = "played"};

/* Interned; empty unless the run has failed. */
static const char *failure_message(json_t *record)
{
    struct error failure = {0};
    if (record_status(record) == RUN_HAS_FAILED) {
        record_failure(record, &failure);
    }
    return string_intern(failure.message);
}

/* Puts each number of the tree in `flat`, under its path: `batch[0].starts_in.NORTH`. */
static void flatten(json_t *tree, struct text *path, json_t *flat)
{
    size_t length = path->length;
    const char *key = NULL;
    size_t index = 0;
    json_t *member = NULL;
    if (json_is_number(tree)) {
        json_object_set(flat, text_string(path), tree);
    }
    json_object_foreach (tree, key, member) {
        text_format(path, "%s%s", length ? "." : "", key);
        flatten(member, path, flat);
        text_truncate(path, length);
    }
    json_array_foreach (tree, index, member) {
        text_format(path, "[%zu]", index);
        flatten(member, path, flat);
        text_truncate(path, length);
    }
}

static void flatten_run(const struct sweep *sweep, size_t run, json_t *flat)
{
    struct text path = {0};
    flatten(record_figures(sweep->records[run]), &path, flat);
    text_free(&path);
}

/* A negative number is no formula, and should stay a number. */
static void write_setting(const char *value, FILE *stream)
{
    if (value[0] == '-' && value[1] && value[1 + strspn(value + 1, "0123456789.")] == '\0') {
        fputs(value, stream);
    } else {
        csv_write_text(value, stream);
    }
}

static void write_heading(const struct plan *plan, json_t *columns, FILE *stream)
{
    fputs("run", stream);
    ARRAY_EACH (axis, plan->axes) {
        fputc(',', stream);
        csv_write_text(axis->label, stream);
    }
    fputs(",seed,status,error", stream);
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
        fputc(',', stream);
        csv_write_text(json_object_iter_key(at), stream);
    }
    fputc('\n', stream);
}

static void write_row(const struct sweep *sweep, size_t run, json_t *columns, FILE *stream)
{
    const struct plan *plan = &sweep->plan;
    fprintf(stream, "%zu", run + 1);
    for (size_t axis = 0; axis < plan->axes.count; axis++) {
        fputc(',', stream);
        write_setting(plan_value(plan, plan_combination(plan, run), axis), stream);
    }
    fprintf(stream, ",%" PRIu64 ",%s,", plan_seed(plan, run),
            STATUS_NAMES[record_status(sweep->records[run])]);
    csv_write_text(failure_message(sweep->records[run]), stream);
    json_t *flat = json_object();
    flatten_run(sweep, run, flat);
    for (void *at = json_object_iter(columns); at; at = json_object_iter_next(columns, at)) {
        json_t *number = json_object_get(flat, json_object_iter_key(at));
        fputc(',', stream);
        if (number) {
            fprintf(stream, "%.15g", json_number_value(number));
        }
    }
    fputc('\n', stream);
    json_decref(flat);
}

void sweep_write_csv(const struct sweep *sweep, FILE *stream)
{
    json_t *columns = json_object(); /* Only its keys matter: they keep the order first seen. */
    for (size_t run = 0; run < sweep->plan.run_count; run++) {
        flatten_run(sweep, run, columns);
    }
    write_heading(&sweep->plan, columns, stream);
    for (size_t run = 0; run < sweep->plan.run_count; run++) {
        write_row(sweep, run, columns, stream);
    }
    json_decref(columns);
}

static json_t *settings_json(const struct plan *plan, size_t combination)
{
    json_t *settings = json_object();
    for (size_t axis = 0; axis < plan->axes.count; axis++) {
        json_t *label = json_text(plan->axes.items[axis].label);
        json_object_set_new(settings, json_string_value(label),
                            json_text(plan_value(plan, combination, axis)));
        json_decref(label);
    }
    return settings;
}

static json_t *combination_json(const struct sweep *sweep, size_t combination)
{
    struct spread spread = sweep_spread(sweep, combination);
    json_t *document = json_pack("{so sI so}", "settings", settings_json(&sweep->plan, combination),
                                 "played", (json_int_t)spread.count, "figures",
                                 spread.count ? spread_json(&spread) : json_null());
    spread_free(&spread);
    return document;
}

static json_t *run_json(const struct sweep *sweep, size_t run)
{
    const struct plan *plan = &sweep->plan;
    json_t *record = sweep->records[run];
    enum run_status status = record_status(record);
    return json_pack("{sI so sI ss so sO?}", "run", (json_int_t)run + 1, "settings",
                     settings_json(plan, plan_combination(plan, run)), "seed",
                     (json_int_t)plan_seed(plan, run), "status", STATUS_NAMES[status], "error",
                     status == RUN_HAS_FAILED ? json_text(failure_message(record)) : json_null(),
                     "figures", record_figures(record));
}

json_t *sweep_json(const struct sweep *sweep)
{
    const struct plan *plan = &sweep->plan;
    json_t *seeds = json_array();
    json_t *combinations = json_array();
    json_t *runs = json_array();
    for (size_t run = 0; run < plan->seed_count; run++) {
        json_array_append_new(seeds, json_integer((json_int_t)plan_seed(plan, run)));
    }
    for (size_t combination = 0; combination < plan->combination_count; combination++) {
        json_array_append_new(combinations, combination_json(sweep, combination));
    }
    for (size_t run = 0; run < plan->run_count; run++) {
        json_array_append_new(runs, run_json(sweep, run));
    }
    return json_pack("{so so so so}", "scenario", json_text(plan->source.start.file), "seeds",
                     seeds, "combinations", combinations, "runs", runs);
}
