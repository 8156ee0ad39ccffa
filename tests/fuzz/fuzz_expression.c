/* A ClassAd expression: parsed, evaluated, explained, printed and parsed again. */
#include "proto/classad/explain.h"
#include "proto/classad/parts.h"
#include "tests/fuzz/harness.h"

static const char *const MY[][2] = {
    {"Num", "7"},
    {"Frac", "0.25"},
    {"Tag", "\"North\""},
    {"List", "{1, \"two\", [Num = 3]}"},
    {"Requirements", "TARGET.Num < Num"},
    {"Circle", "TARGET.Circle + 1"},
};
static const char *const TARGET[][2] = {
    {"Num", "-7"},
    {"Flag", "false"},
    {"Nested", "[a = 1; b = a + Num]"},
    {"Circle", "TARGET.Circle"},
};

static struct ad *make_ad(const char *const (*attributes)[2], size_t count)
{
    struct ad *ad = ad_create(NULL);
    for (size_t i = 0; i < count; i++) {
        const struct expression *expression = expression_parse_trusted(attributes[i][1]);
        ad_set_expression(ad, name_intern(attributes[i][0]), expression);
        expression_release(expression);
    }
    return ad;
}

static char *printed(const struct expression *expression)
{
    struct text text = {0};
    expression_unparse(expression, &text);
    return text_take(&text);
}

/* Expressions cross between processes as their source, so that must lose nothing. */
static void check_source(const struct expression *expression)
{
    struct error error = {0};
    const struct expression *again =
        expression_parse(expression_source(expression), NOWHERE, &error);
    if (!again) {
        fuzz_fail("`%s` does not parse: %s", expression_source(expression), error.message);
    }
    char *before = printed(expression);
    char *after = printed(again);
    if (strcmp(before, after) != 0) {
        fuzz_fail("`%s` came back as `%s`", before, after);
    }
    /* HTCondor's own form cannot spell every string, so this one may be refused. */
    expression_release(expression_parse(before, NOWHERE, &error));
    free(before);
    free(after);
    expression_release(again);
}

static void take_apart(const struct expression *expression)
{
    part_list parts = {0};
    expression_addends(expression, &parts);
    expression_conjuncts(expression, &parts);
    ARRAY_EACH (part, parts) {
        check_source(part->expression);
    }
    part_list_free(&parts);
    padded_string_list padded = {0};
    expression_padded_strings(expression, &padded);
    if (padded.count) {
        expression_release(expression_trimmed(expression, padded.items, padded.count));
    }
    padded_string_list_free(&padded);
}

static void try_evaluating(const struct expression *expression)
{
    struct ad *my = make_ad(MY, COUNT_OF(MY));
    struct ad *target = make_ad(TARGET, COUNT_OF(TARGET));
    struct evaluator *evaluator = evaluator_create(1);
    struct text value = {0};
    value_unparse(evaluate(evaluator, expression, my, target), &value);
    text_free(&value);
    struct explanation explanation = {0};
    explain(evaluator, expression, my, target, &explanation);
    explanation_free(&explanation);
    evaluator_destroy(evaluator);
    ad_release(my);
    ad_release(target);
}

void fuzz_one(const char *text, const char *path)
{
    struct location start = {path, 1, 1};
    struct error error = {0};
    const struct expression *expression = expression_parse(text, start, &error);
    if (!expression) {
        fuzz_check_refusal(&error);
        return;
    }
    struct warnings warnings = {0};
    expression_warn(expression, start, &warnings);
    warnings_free(&warnings);
    check_source(expression);
    take_apart(expression);
    try_evaluating(expression);
    expression_release(expression);
}
