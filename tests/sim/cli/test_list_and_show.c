#include "tests/support/testing.h"

#include <glob.h>

static void every_file_of_scenarios_is_listed_and_shown(void **state)
{
    (void)state;
    json_t *scenarios = json_object_get(outcome_json(FLOCKSIM("list", "--json")), "scenarios");
    glob_t files;
    assert_int_equal(glob(FLOCKSIM_SOURCE "/scenarios/*.yaml", 0, NULL, &files), 0);
    assert_int_equal(json_array_size(scenarios), files.gl_pathc);
    globfree(&files);

    struct outcome table = FLOCKSIM("list");
    assert_status(table, 0);
    size_t index = 0;
    json_t *scenario = NULL;
    json_array_foreach (scenarios, index, scenario) {
        const char *name = json_string_value(json_object_get(scenario, "name"));
        const char *title = json_string_value(json_object_get(scenario, "title"));
        assert_contains(table.output, formatted("%s  ", name));
        assert_contains(table.output, formatted("  %s\n", title));
        const char *text = read_file(formatted(FLOCKSIM_SOURCE "/scenarios/%s.yaml", name));
        assert_contains(text, title);
        assert_string_equal(FLOCKSIM("show", name).output, text);
        json_t *shown = outcome_json(FLOCKSIM("show", name, "--json"));
        assert_string_equal(json_string_value(json_object_get(shown, "text")), text);
    }
}

static void a_misspelt_name_gets_a_suggestion(void **state)
{
    (void)state;
    struct outcome outcome = FLOCKSIM("show", "two-contries");
    assert_status(outcome, 2);
    assert_string_equal(outcome.output, "");
    assert_contains(outcome.errors, "Did you mean \"two-countries\"?");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_file_of_scenarios_is_listed_and_shown),
        cmocka_unit_test(a_misspelt_name_gets_a_suggestion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
