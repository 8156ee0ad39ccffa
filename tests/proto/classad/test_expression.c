/* What is known of an expression before it is evaluated, and what depends on clock and chance. */
#include "sample.h"

#include "proto/base/random.h"

#include <math.h>
#include <time.h>

static const char *references_of(const char *text)
{
    static const char *const prefixes[] = {"", "MY.", "TARGET."};
    const struct expression *expression = expression_parse_trusted(text);
    size_t count = 0;
    const struct reference *references = expression_references(expression, &count);
    struct text names = {0};
    for (size_t i = 0; i < count; i++) {
        text_format(&names, "%s%s ", prefixes[references[i].scope], references[i].name->text);
    }
    expression_release(expression);
    return lasting(&names);
}

static void references_come_once_each_in_order(void **state)
{
    (void)state;
    assert_string_equal(references_of("b + target.A + B + my.b + size(a) + other.a"),
                        "b TARGET.A MY.b a ");
    assert_string_equal(references_of("TARGET[\"Memory\"] + TARGET.Gpu.Name + {x}[i]"),
                        "TARGET.Memory TARGET.Gpu x i ");
    assert_string_equal(references_of("strcat(\"a\")"), "");
}

static bool is_volatile(const char *text)
{
    const struct expression *expression = expression_parse_trusted(text);
    bool answer = expression_is_volatile(expression);
    expression_release(expression);
    return answer;
}

static void clock_chance_and_hidden_references_are_volatile(void **state)
{
    (void)state;
    const char *changing[] = {"1 + TIME()",  "currenttime - QDate", "MY.CurrentTime",
                              "{random(5)}", "eval(Name)",          "formatTime()",
                              "dayTime()",   "TARGET[Name]"};
    for (size_t i = 0; i < COUNT_OF(changing); i++) {
        assert_true(is_volatile(changing[i]));
    }
    assert_false(is_volatile("TARGET.Memory > MY.Time && formatTime(QDate) != \"time()\""));
}

static void time_comes_from_the_evaluator(void **state)
{
    (void)state;
    assert_string_equal(value_of("time()"), "1700000000");
    assert_string_equal(value_of("CurrentTime - TARGET.CurrentTime"), "0");
    assert_string_equal(value_between("CurrentTime", "CurrentTime = 5", ""), "5");
    assert_string_equal(value_of("formatTime()"), "\"Tue Nov 14 22:13:20 2023\"");
    assert_string_equal(value_of("currentTime()"), "absTime(\"2023-11-14T22:13:20-00:00\")");
    assert_string_equal(value_of("dayTime()"), "relTime(\"22:13:20\")");
}

static void times_ignore_the_zone_of_the_machine(void **state)
{
    (void)state;
    setenv("TZ", "EST5", 1);
    tzset();
    assert_string_equal(value_of("formatTime(3600, \"%H %s %%s %z\")"), "\"01 3600 %s +0000\"");
    assert_string_equal(value_of("int(absTime(\"1970-01-02\"))"), "86400");
}

static void random_numbers_follow_the_seed_and_fill_their_range(void **state)
{
    (void)state;
    const struct expression *roll = expression_parse_trusted("random(6)");
    struct evaluator *evaluators[] = {evaluator_create(1), evaluator_create(1),
                                      evaluator_create(2)};
    unsigned seen = 0;
    int differing = 0;
    for (int i = 0; i < 100; i++) {
        int64_t number = evaluate(evaluators[0], roll, NULL, NULL).integer;
        assert_int_equal(evaluate(evaluators[1], roll, NULL, NULL).integer, number);
        differing += evaluate(evaluators[2], roll, NULL, NULL).integer != number;
        seen |= 1U << number;
    }
    assert_int_equal(seen, 077);
    assert_true(differing > 50);
    for (size_t i = 0; i < COUNT_OF(evaluators); i++) {
        evaluator_destroy(evaluators[i]);
    }
    expression_release(roll);
    assert_string_equal(value_of("isReal(random()) && random() < 1"), "true");
    assert_string_equal(value_of("isError(random(0))"), "error");
}

static void values_read_as_numbers_stay_in_range(void **state)
{
    (void)state;
    assert_true(value_to_integer(REAL_VALUE(1e300), 0) == INT64_MAX);
    assert_true(value_to_integer(REAL_VALUE(-INFINITY), 0) == INT64_MIN);
    assert_true(value_to_integer(REAL_VALUE(-2.9), 0) == -2);
    assert_int_equal(value_to_integer(REAL_VALUE(NAN), 7), 7);
    assert_int_equal(value_to_integer(STRING_VALUE("1"), 7), 7);
    assert_false(value_is_true(STRING_VALUE("true")));
}

static void an_error_is_placed_from_where_the_text_starts(void **state)
{
    (void)state;
    struct error error;
    assert_null(expression_parse("\"\u00e9\" = 1", (struct location){"f", 7, 10}, &error));
    assert_int_equal(error.where.line, 7);
    assert_int_equal(error.where.column, 14);
    assert_null(expression_parse("a &&\n  b c", (struct location){"f", 7, 10}, &error));
    assert_int_equal(error.where.line, 8);
    assert_int_equal(error.where.column, 14);
}

static void token_soup_is_refused_or_prints_as_something_that_parses(void **state)
{
    (void)state;
    static const char *const tokens[] = {"(",     ")",   "[",   "]",   "{",     "}",   ",",
                                         ";",     "?",   ":",   "?:",  "=",     "==",  "!",
                                         "-",     "&&",  "/*",  "\"",  "\"s\"", "\\",  " 1 ",
                                         " 2.5 ", " a ", "a.b", " f(", " is ",  "\xe2"};
    struct random random = {1};
    int parsed = 0;
    for (int round = 0; round < 20000; round++) {
        struct text text = {0};
        for (uint64_t count = 1 + random_below(&random, 6); count; count--) {
            text_append(&text, tokens[random_below(&random, COUNT_OF(tokens))]);
        }
        struct error error = {0};
        const struct expression *expression = expression_parse(text_string(&text), NOWHERE, &error);
        text_truncate(&text, 0);
        if (expression) {
            expression_unparse(expression, &text);
            assert_string_not_equal(value_of(text_string(&text)), "syntax error");
            parsed++;
        } else {
            assert_string_not_equal(error.message, "");
        }
        expression_release(expression);
        text_free(&text);
    }
    assert_true(parsed > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(references_come_once_each_in_order),
        cmocka_unit_test(clock_chance_and_hidden_references_are_volatile),
        cmocka_unit_test(time_comes_from_the_evaluator),
        cmocka_unit_test(times_ignore_the_zone_of_the_machine),
        cmocka_unit_test(random_numbers_follow_the_seed_and_fill_their_range),
        cmocka_unit_test(values_read_as_numbers_stay_in_range),
        cmocka_unit_test(an_error_is_placed_from_where_the_text_starts),
        cmocka_unit_test(token_soup_is_refused_or_prints_as_something_that_parses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
