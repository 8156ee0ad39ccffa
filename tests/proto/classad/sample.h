/* Ads and values from text, for the tests of the ClassAd language. */
#pragma once

#include "proto/classad/evaluate.h"
#include "sim/input/file/ad_file.h"
#include "tests/support/testing.h"

enum {
    SAMPLE_TIME = 1700000000
};

static inline const struct ad *ad_from(const char *lines)
{
    struct error error = {0};
    const struct ad *ad = ad_file_parse(&(struct source){.text = lines}, NULL, &error);
    assert_string_equal(error.message, "");
    return ad;
}

static inline const char *lasting(struct text *text)
{
    const char *copy = formatted("%s", text_string(text));
    text_free(text);
    return copy;
}

/* The value as HTCondor prints it, or "syntax error". A NULL target is no target at all. */
static inline const char *value_between(const char *text, const char *my_lines,
                                        const char *target_lines)
{
    struct error error;
    const struct expression *expression = expression_parse(text, NOWHERE, &error);
    if (!expression) {
        return "syntax error";
    }
    const struct ad *my = ad_from(my_lines);
    const struct ad *target = target_lines ? ad_from(target_lines) : NULL;
    struct evaluator *evaluator = evaluator_create(1);
    evaluator_set_time(evaluator, SAMPLE_TIME);
    struct text printed = {0};
    value_unparse(evaluate(evaluator, expression, my, target), &printed);
    evaluator_destroy(evaluator);
    expression_release(expression);
    ad_release(my);
    ad_release(target);
    return lasting(&printed);
}

static inline const char *value_of(const char *text)
{
    return value_between(text, "", "");
}

static inline const char *repeated(const char *piece, int count)
{
    struct text text = {0};
    for (int i = 0; i < count; i++) {
        text_append(&text, piece);
    }
    return lasting(&text);
}
