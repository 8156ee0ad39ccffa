/* An explanation takes no shortcuts, so it shows what an evaluation that takes them must give. */
#include "proto/classad/evaluator.h"
#include "proto/classad/explain.h"
#include "sample.h"

enum {
    TRIALS = 3000
};

static const char *const LITERALS[] = {
    "0",
    "1",
    "-3",
    "9223372036854775807",
    "9007199254740993",
    "1.0",
    "2.5",
    "1e308",
    "-1e308",
    "real(\"NaN\")",
    "true",
    "false",
    "undefined",
    "error",
    "9007199254740992.0",
    "\"ab\"",
    "\"AB\"",
    "{1, A}",
    "relTime(60)",
    "\"a string of some length\"",
    "time()",
    "random(9)",
    "random(-1)",
    "CurrentTime",
    "[A = 2]",
};
static const char *const OPERATORS[] = {
    "&&", "||", "==", "!=", "=?=", "=!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"};

#define PICK(random, choices) ((choices)[random_below(random, COUNT_OF(choices))])

static void write_leaf(struct random *random, struct text *out)
{
    static const char *const scopes[] = {"", "", "MY.", "TARGET.", "other.", "[B = A]."};
    static const char *const names[] = {"A", "B", "C", "D", "Missing"};
    if (random_below(random, 2)) {
        text_append(out, PICK(random, LITERALS));
    } else {
        text_append(out, PICK(random, scopes));
        text_append(out, PICK(random, names));
    }
}

/* Each @ in a shape is another expression, and each # an operator. */
static void write_expression(struct random *random, int depth, struct text *out)
{
    static const char *const shapes[] = {
        "(@ # @)",
        "(@ # @)",
        "(@ # @)",
        "@ # @ # @",
        "!@",
        "(@ ? @ : @)",
        "(@ ?: (@))",
        "ifThenElse(@, @, @)",
        "max({@, @})",
        "min({@, @, @})",
        "avg({@, @})",
        "sum(@)",
        "isError(@)",
        "{@, @}[1]",
        "[A = @; R = @].R",
        "(@ && @ && @)",
        "(@ || @ || @)",
    };
    if (depth == 0) {
        write_leaf(random, out);
        return;
    }
    for (const char *at = PICK(random, shapes); *at; at++) {
        if (*at == '@') {
            write_expression(random, (int)random_below(random, (uint64_t)depth), out);
        } else if (*at == '#') {
            text_append(out, PICK(random, OPERATORS));
        } else {
            text_append_character(out, *at);
        }
    }
}

/* Most attributes are plain values, since most that refer to others end in a circle. */
static const char *random_ad(struct random *random)
{
    static const char *const values[] = {"1",    "2",      "2.0",
                                         "true", "\"ab\"", "\"A String of some length\""};
    struct text lines = {0};
    for (const char *name = "ABCD"; *name; name++) {
        if (random_below(random, 4)) {
            text_format(&lines, "%c = ", *name);
            if (random_below(random, 6)) {
                text_append(&lines, PICK(random, values));
            } else {
                write_expression(random, 1, &lines);
            }
            text_append(&lines, "\n");
        }
    }
    text_append(&lines, random_below(random, 20) ? "" : "TARGET = [A = 7]\n");
    return lasting(&lines);
}

/* The value, and everything else that the evaluation left behind. */
static const char *outcome(const struct expression *expression, const struct ad *my,
                           const struct ad *target, bool is_explained)
{
    struct evaluator *evaluator = evaluator_create(1);
    evaluator_set_time(evaluator, SAMPLE_TIME);
    struct explanation explanation = {0};
    struct text text = {0};
    value_unparse(is_explained ? explain(evaluator, expression, my, target, &explanation)
                               : evaluate(evaluator, expression, my, target),
                  &text);
    text_format(&text, "; %lld steps left; stream at %llu; %s", (long long)evaluator->steps_left,
                (unsigned long long)evaluator->random.state,
                evaluator->failure ? evaluator->failure : "complete");
    explanation_free(&explanation);
    evaluator_destroy(evaluator);
    return lasting(&text);
}

static void shortcuts_change_no_value_cost_or_random_draw(void **state)
{
    (void)state;
    struct random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        const char *my_lines = random_ad(&random);
        const char *target_lines = random_ad(&random);
        const struct ad *my = ad_from(my_lines);
        const struct ad *target = trial % 8 ? ad_from(target_lines) : NULL;
        for (int i = 0; i < 6; i++) {
            struct text text = {0};
            write_expression(&random, 1 + i / 2, &text);
            const struct expression *expression = expression_parse_trusted(text_string(&text));
            const char *quick = outcome(expression, my, target, false);
            const char *plain = outcome(expression, my, target, true);
            if (strcmp(quick, plain) != 0) {
                fail_msg("trial %d: %s\nMY:\n%sTARGET:\n%swith shortcuts: %s\nwithout: %s", trial,
                         text_string(&text), my_lines, target_lines, quick, plain);
            }
            expression_release(expression);
            text_free(&text);
        }
        ad_release(my);
        ad_release(target);
    }
}

static void every_operator_agrees_on_every_pair_of_values(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(LITERALS) * COUNT_OF(LITERALS) * COUNT_OF(OPERATORS); i++) {
        size_t pair = i / COUNT_OF(OPERATORS);
        const char *text =
            formatted("%s %s %s", LITERALS[pair / COUNT_OF(LITERALS)],
                      OPERATORS[i % COUNT_OF(OPERATORS)], LITERALS[pair % COUNT_OF(LITERALS)]);
        const struct expression *expression = expression_parse_trusted(text);
        assert_string_equal(formatted("%s: %s", text, outcome(expression, NULL, NULL, false)),
                            formatted("%s: %s", text, outcome(expression, NULL, NULL, true)));
        expression_release(expression);
    }
}

static bool is_repeatable(const char *text)
{
    struct evaluator *evaluator = evaluator_create(1);
    const struct expression *expression = expression_parse_trusted(text);
    const struct ad *ad = ad_from("Age = time() - 5\nSize = 3");
    evaluate(evaluator, expression, ad, NULL);
    uint64_t count = evaluator_unrepeatable_count(evaluator);
    ad_release(ad);
    expression_release(expression);
    evaluator_destroy(evaluator);
    return count == 0;
}

static void each_use_of_the_clock_or_of_chance_is_counted(void **state)
{
    (void)state;
    const char *unrepeatable[] = {"Age",       "MY.CurrentTime", "CurrentTime",  "random()",
                                  "absTime()", "dayTime()",      "formatTime()", "eval(\"Age\")"};
    for (size_t i = 0; i < COUNT_OF(unrepeatable); i++) {
        assert_false(is_repeatable(unrepeatable[i]));
    }
    assert_true(is_repeatable("Size > 2 || Age > 60"));
    assert_true(is_repeatable("formatTime(0)"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shortcuts_change_no_value_cost_or_random_draw),
        cmocka_unit_test(every_operator_agrees_on_every_pair_of_values),
        cmocka_unit_test(each_use_of_the_clock_or_of_chance_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
