#include "tests/support/runs.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdio.h>

const char *scenario_file(const char *text)
{
    static int written;
    return scratch_write(formatted("scenario%d.yaml", ++written), text);
}

const char *recorded_scenario(const char *name)
{
    return formatted("%s/tests/reference/pools/%s.yaml", FLOCKSIM_SOURCE, name);
}

const char *replaced(const char *text, const char *from, const char *to)
{
    assert_contains(text, from);
    struct text result = {0};
    for (const char *found = NULL; (found = strstr(text, from)); text = found + strlen(from)) {
        text_append_bytes(&result, text, (size_t)(found - text));
        text_append(&result, to);
    }
    const char *kept = formatted("%s%s", text_string(&result), text);
    text_free(&result);
    return kept;
}

json_t *trace_lines(struct outcome outcome)
{
    assert_status(outcome, 0);
    return parse_json_lines(outcome.output);
}

static bool field_matches(json_t *object, const char *field, const char *pattern)
{
    const char *value = json_string_value(json_object_get(object, field));
    return value && fnmatch(pattern, value, 0) == 0;
}

json_t *lines_of_type(json_t *trace, const char *type)
{
    json_t *found = parse_json("[]");
    for (size_t i = 0; i < json_array_size(trace); i++) {
        if (field_matches(json_array_get(trace, i), "type", type)) {
            json_array_append(found, json_array_get(trace, i));
        }
    }
    return found;
}

json_t *member(json_t *document, const char *path)
{
    for (const char *step = path; document && *step;) {
        size_t length = strcspn(step, ".");
        document = isdigit((unsigned char)*step) ? json_array_get(document, strtoul(step, NULL, 10))
                                                 : json_object_getn(document, step, length);
        step += length + (step[length] == '.');
    }
    if (!document) {
        fail_msg("there is no %s", path);
    }
    return document;
}

const char *text_at(json_t *document, const char *path)
{
    const char *text = json_string_value(member(document, path));
    if (!text) {
        fail_msg("%s is not a string", path);
    }
    return text ? text : "";
}

double number_at(json_t *document, const char *path)
{
    if (!json_is_number(member(document, path))) {
        fail_msg("%s is not a number", path);
    }
    return json_number_value(member(document, path));
}

json_t *runs_where(json_t *result, int batch, const char *field, const char *pattern)
{
    json_t *found = parse_json("[]");
    json_t *jobs = member(result, "jobs");
    for (size_t i = 0; i < json_array_size(jobs); i++) {
        json_t *job = json_array_get(jobs, i);
        json_t *runs = member(job, "runs");
        bool in_batch = batch == ANY_BATCH || number_at(job, "batch") == batch;
        for (size_t j = 0; in_batch && j < json_array_size(runs); j++) {
            if (!field || field_matches(json_array_get(runs, j), field, pattern)) {
                json_array_append(found, json_array_get(runs, j));
            }
        }
    }
    return found;
}

void check_between(double value, double low, double high, const char *file, int line)
{
    if (!(value >= low && value <= high)) {
        fprintf(stderr, "%g is not between %g and %g\n", value, low, high);
        _fail(file, line);
    }
}
