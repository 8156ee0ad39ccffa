/* Large expressions work, and runaway ones end in an error rather than a crash or a hang. */
#include "sample.h"

/* A0 = first, and then each attribute is `step` with every @ standing for the one before. */
static const char *chain(const char *first, const char *step, int count)
{
    struct text lines = {0};
    text_format(&lines, "A0 = %s\n", first);
    for (int i = 1; i <= count; i++) {
        text_format(&lines, "A%d = ", i);
        for (const char *at = step; *at; at++) {
            if (*at == '@') {
                text_format(&lines, "A%d", i - 1);
            } else {
                text_append_character(&lines, *at);
            }
        }
        text_append(&lines, "\n");
    }
    return lasting(&lines);
}

static const char *nested(const char *open, const char *middle, const char *close, int depth)
{
    return formatted("%s%s%s", repeated(open, depth), middle, repeated(close, depth));
}

static void long_real_expressions_work(void **state)
{
    (void)state;
    const char *hosts = repeated("TARGET.Machine == \"other.example\" || ", 20000);
    assert_string_equal(
        value_between(formatted("%sMachine == \"this\"", hosts), "", "Machine = \"this\""), "true");
    assert_string_equal(value_of(formatted("%s0", repeated("1 + ", 50000))), "50000");
    assert_string_equal(value_of(nested("(", "1", ")", 999)), "1");
    assert_string_equal(value_of(nested("false || (", "true", ")", 999)), "true");
    assert_string_equal(value_of(nested("ifThenElse(1 > 2, 0, ", "7", ")", 999)), "7");
    assert_string_equal(value_of(nested("1 > 2 ? 0 : ", "7", "", 999)), "7");
    assert_string_equal(
        value_of(formatted("regexp(\"^(%slast)$\", \"last\")", repeated("node1234|", 2000))),
        "true");
}

static void nesting_of_any_kind_has_a_limit(void **state)
{
    (void)state;
    const char *shapes[][2] = {{"(", ")"},
                               {"{", "}"},
                               {"[a=", "]"},
                               {"f(", ")"},
                               {"!", ""},
                               {"a ?: ", ""},
                               {"a?b:", ""},
                               {"a?", ":b"},
                               {"", ".b"},
                               {"", "[0]"},
                               {"a[", "]"},
                               {"a||b&&c==d+(", ")"},
                               {"(", "*b+c==d&&e||f)"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        struct error error;
        assert_null(
            expression_parse(nested(shapes[i][0], "a", shapes[i][1], 20000), NOWHERE, &error));
        assert_contains(error.message, "nests more than");
    }
}

static void references_nest_as_deep_as_in_htcondor(void **state)
{
    (void)state;
    assert_string_equal(value_between("A399", chain("0", "@ + 1", 400), ""), "399");
    assert_string_equal(value_between("A400", chain("0", "@ + 1", 400), ""), "error");
}

static void deep_expressions_in_a_circle_do_not_overflow_the_stack(void **state)
{
    (void)state;
    const char *shapes[][2] = {{"int(", ")"},
                               {"strcat(", ")"},
                               {"join(", ")"},
                               {"sum({", "})"},
                               {"(", ").x"},
                               {"countMatches(1, ", ")"},
                               {"anyCompare(", ", 1, 1)"}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const char *ad = formatted("A = %s", nested(shapes[i][0], "A", shapes[i][1], 900));
        assert_string_equal(value_between("A", ad, ""), "error");
    }
    const char *parses_at_every_depth =
        formatted("A = %s\nText = \"%s\"",
                  nested("int(", "strcat(isError(eval(Text)), A)", ")", 900), repeated("f(", 3000));
    assert_string_equal(value_between("A", parses_at_every_depth, ""), "error");
}

static void work_that_doubles_at_each_step_is_cut_short(void **state)
{
    (void)state;
    assert_string_equal(value_between("A15", chain("1", "@ + @", 15), ""), "32768");
    const char *steps[] = {"@ + @",
                           "{@ + @}[0] ?: {@}[0]",
                           "size(strcat(@, @))",
                           "evalInEachContext(@, {MY, MY})",
                           "eval(\"@ + @\")",
                           "replaceAll(\".\", string(@), \"\\0\\0\")"};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        assert_string_equal(value_between("isError(A80)", chain("1", steps[i], 80), ""), "error");
    }
    assert_string_equal(value_between("unresolved(A80)", chain("x", "@ + @", 80), ""), "error");
}

static void a_pattern_that_backtracks_without_end_is_an_error(void **state)
{
    (void)state;
    assert_string_equal(value_of(formatted("regexp(\"^(a|aa)+$\", \"%sb\")", repeated("a", 80))),
                        "error");
    assert_string_equal(value_of(formatted("regexp(\"(a|b)*[cd]\", \"%s\")", repeated("a", 50000))),
                        "error");
}

static void one_evaluator_outlasts_failures_and_many_patterns(void **state)
{
    (void)state;
    struct evaluator *evaluator = evaluator_create(1);
    const struct ad *ad = ad_from("Circle = Circle");
    for (int i = 0; i < 600; i++) {
        assert_int_equal(evaluate_attribute(evaluator, NAME("Circle"), ad, NULL).type, VALUE_ERROR);
        assert_non_null(evaluator_failure(evaluator));
        const struct expression *expression = expression_parse_trusted(formatted(
            "regexp(\"^n%d$\", \"N%d\", \"i\") && !regexp(\"^n%d$\", \"N%d\")", i, i, i, i));
        assert_true(value_is_true(evaluate(evaluator, expression, ad, NULL)));
        assert_null(evaluator_failure(evaluator));
        expression_release(expression);
    }
    assert_false(evaluator_has_overrun(evaluator));
    ad_release(ad);
    evaluator_destroy(evaluator);
}

static void after_an_overrun_each_evaluation_gets_few_steps(void **state)
{
    (void)state;
    const struct ad *ad = ad_from(formatted("%sPattern = regexp(\"^(a|aa)+$\", \"%sb\")",
                                            chain("1", "@ + @", 40), repeated("a", 80)));
    const struct name *runaways[] = {NAME("A40"), NAME("Pattern")};
    for (size_t i = 0; i < COUNT_OF(runaways); i++) {
        struct evaluator *evaluator = evaluator_create(1);
        assert_int_equal(evaluate_attribute(evaluator, NAME("A18"), ad, NULL).integer, 1 << 18);
        assert_false(evaluator_has_overrun(evaluator));
        assert_int_equal(evaluate_attribute(evaluator, runaways[i], ad, NULL).type, VALUE_ERROR);
        assert_int_equal(evaluate_attribute(evaluator, NAME("A18"), ad, NULL).type, VALUE_ERROR);
        assert_int_equal(evaluate_attribute(evaluator, NAME("A8"), ad, NULL).integer, 1 << 8);
        assert_true(evaluator_has_overrun(evaluator));
        evaluator_destroy(evaluator);
    }
    ad_release(ad);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_real_expressions_work),
        cmocka_unit_test(nesting_of_any_kind_has_a_limit),
        cmocka_unit_test(references_nest_as_deep_as_in_htcondor),
        cmocka_unit_test(deep_expressions_in_a_circle_do_not_overflow_the_stack),
        cmocka_unit_test(work_that_doubles_at_each_step_is_cut_short),
        cmocka_unit_test(a_pattern_that_backtracks_without_end_is_an_error),
        cmocka_unit_test(one_evaluator_outlasts_failures_and_many_patterns),
        cmocka_unit_test(after_an_overrun_each_evaluation_gets_few_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
