/* The library against HTCondor's own answers. */
#include "sample.h"

#include <math.h>

static const char *field(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static bool same_real(double real, const json_t *wanted)
{
    if (json_is_string(wanted)) {
        double special = strtod(json_string_value(wanted), NULL);
        return isnan(special) ? isnan(real) : real == special;
    }
    return real == json_number_value(wanted);
}

static bool same_value(struct value value, const json_t *wanted)
{
    switch (value.type) {
    case VALUE_BOOLEAN:
        return value.boolean == json_is_true(wanted);
    case VALUE_INTEGER:
        return value.integer == json_integer_value(wanted);
    case VALUE_REAL:
        return same_real(value.real, wanted);
    case VALUE_STRING:
        return strcmp(value.string, json_string_value(wanted)) == 0;
    default: {
        struct text printed = {0};
        value_unparse(value, &printed);
        const char *text = lasting(&printed);
        return !wanted || strcmp(text, json_string_value(wanted)) == 0;
    }
    }
}

static bool agrees(struct evaluator *evaluator, const json_t *recorded)
{
    struct error error;
    const struct expression *expression =
        expression_parse(field(recorded, "expr"), NOWHERE, &error);
    if (!expression) {
        return strcmp(field(recorded, "type"), "syntax-error") == 0;
    }
    const struct ad *my = ad_from(field(recorded, "my"));
    const struct ad *target = ad_from(field(recorded, "target"));
    struct value value = evaluate(evaluator, expression, my, target);
    bool same = strcmp(value_type_name(value.type), field(recorded, "type")) == 0 &&
                same_value(value, json_object_get(recorded, "value")) &&
                (evaluator_failure(evaluator) != NULL) ==
                    json_is_true(json_object_get(recorded, "aborted"));
    expression_release(expression);
    ad_release(my);
    ad_release(target);
    return same;
}

static void every_recorded_case_agrees(void **state)
{
    (void)state;
    json_t *cases =
        parse_json_lines(read_file(FLOCKSIM_SOURCE "/tests/reference/languages/classad.jsonl"));
    assert_true(json_array_size(cases) > 1800);
    struct evaluator *evaluator = evaluator_create(1);
    int differing = 0;
    for (size_t i = 0; i < json_array_size(cases); i++) {
        if (!agrees(evaluator, json_array_get(cases, i))) {
            print_error("line %zu differs: %s\n", i + 1, field(json_array_get(cases, i), "expr"));
            differing++;
        }
    }
    evaluator_destroy(evaluator);
    assert_int_equal(differing, 0);
}

/* These cover what the reference leaves out, and also how HTCondor prints each expression. */
static void every_further_case_agrees(void **state)
{
    (void)state;
    json_t *cases =
        parse_json_lines(read_file(FLOCKSIM_SOURCE "/tests/proto/classad/further.jsonl"));
    assert_true(json_array_size(cases) > 500);
    for (size_t i = 0; i < json_array_size(cases); i++) {
        const json_t *recorded = json_array_get(cases, i);
        const char *text = field(recorded, "expr");
        const char *my = field(recorded, "my");
        const char *value = value_between(text, my ? my : "", field(recorded, "target"));
        assert_string_equal(formatted("%s gives %s", text, value),
                            formatted("%s gives %s", text, field(recorded, "value")));
        if (field(recorded, "printed")) {
            const struct expression *expression = expression_parse_trusted(text);
            struct text printed = {0};
            expression_unparse(expression, &printed);
            expression_release(expression);
            assert_string_equal(lasting(&printed), field(recorded, "printed"));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_recorded_case_agrees),
        cmocka_unit_test(every_further_case_agrees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
