/* Holds `flocksim jobs` against the recorded answers of condor_submit, and against public files. */
#include "jobs.h"

#include <ctype.h>
#include <glob.h>
#include <strings.h>

/* An expression without the blanks outside its strings. */
static const char *bare(const char *expression)
{
    struct text kept = {0};
    bool quoted = false;
    for (const char *next = expression; *next; next++) {
        quoted ^= *next == '"' && (next == expression || next[-1] != '\\');
        if (quoted || !isspace((unsigned char)*next)) {
            text_append_character(&kept, *next);
        }
    }
    const char *result = formatted("%s", text_string(&kept));
    text_free(&kept);
    return result;
}

static const char *attribute_text(json_t *job, const char *attribute)
{
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach (job, name, text) {
        if (strcasecmp(name, attribute) == 0) {
            return json_string_value(text);
        }
    }
    return "(absent)";
}

/* The references list every attribute that starts like this, so one more is a difference too. */
static bool is_always_recorded(const char *name)
{
    return strncasecmp(name, "Request", strlen("Request")) == 0 ||
           strncasecmp(name, "Require", strlen("Require")) == 0 ||
           strncasecmp(name, "GPUs", strlen("GPUs")) == 0;
}

static const char *compare_job(json_t *job, json_t *recorded)
{
    const char *name = NULL;
    json_t *text = NULL;
    json_object_foreach (recorded, name, text) {
        if (strcmp(bare(attribute_text(job, name)), bare(json_string_value(text))) != 0) {
            return formatted("%s = %s", name, attribute_text(job, name));
        }
    }
    json_object_foreach (job, name, text) {
        if (is_always_recorded(name) && strcmp(attribute_text(recorded, name), "(absent)") == 0) {
            return formatted("an extra %s", name);
        }
    }
    return NULL;
}

/* NULL if the answer is HTCondor's. */
static const char *find_difference(json_t *recorded)
{
    const char *description = json_string_value(json_object_get(recorded, "submit"));
    struct outcome outcome =
        run_jobs(description, json_string_value(json_object_get(recorded, "config")));
    if (outcome.status != (json_object_get(recorded, "error") ? 2 : 0)) {
        return formatted("status %d: %s", outcome.status, outcome.errors);
    }
    if (outcome.status) {
        return NULL;
    }
    json_t *jobs = outcome_json(outcome);
    if ((json_int_t)json_array_size(jobs) !=
        json_integer_value(json_object_get(recorded, "jobs"))) {
        return formatted("%zu jobs", json_array_size(jobs));
    }
    const char *difference = NULL;
    json_t *attributes = json_object_get(recorded, "attrs");
    for (size_t i = 0; !difference && i < json_array_size(attributes); i++) {
        difference = compare_job(json_array_get(jobs, i), json_array_get(attributes, i));
    }
    return difference;
}

static void every_recorded_case_agrees(void **state)
{
    (void)state;
    json_t *cases =
        parse_json_lines(read_file(FLOCKSIM_SOURCE "/tests/reference/languages/submit.jsonl"));
    assert_true(json_array_size(cases) > 100);
    size_t differing = 0;
    size_t index = 0;
    json_t *recorded = NULL;
    json_array_foreach (cases, index, recorded) {
        const char *difference = find_difference(recorded);
        if (difference) {
            print_error("line %zu: %s\n", index + 1, difference);
            differing++;
        }
    }
    assert_int_equal(differing, 0);
}

/* Two of the files cannot be submitted as they stand: one takes its count from the environment,
 * and one its items from a file that was not published. */
static void public_files_are_read(void **state)
{
    (void)state;
    glob_t files = {0};
    if (glob(FLOCKSIM_SOURCE "/../shared/field/submit/*.sub", 0, NULL, &files) != 0) {
        skip();
    }
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *path = files.gl_pathv[i];
        struct outcome outcome = FLOCKSIM("jobs", path, "--json");
        if (strstr(path, "gwms-grid-pilot")) {
            assert_contains(outcome.errors, "must be a whole number, not `UNDEFINED`");
        } else if (strstr(path, "metl-prepare")) {
            assert_contains(outcome.errors, "pdb_list.txt: No such file");
        } else {
            assert_contains(column(outcome_json(outcome), "Requirements"), "TARGET.Memory");
        }
    }
    globfree(&files);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_recorded_case_agrees),
        cmocka_unit_test(public_files_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
