/* From a knob's text to its value. Thousands of hosts share a few texts, so each is parsed once. */
#include "nodes/knob/knob.h"
#include "proto/base/hash.h"
#include "proto/classad/evaluate.h"

#include <ctype.h>
#include <strings.h>

struct parsed {
    const struct expression *expression;
    UT_hash_handle hh;
};

static struct parsed *parsed_texts;

const struct expression *knob_expression(const char *text)
{
    struct parsed *parsed = NULL;
    size_t length = strlen(text);
    HASH_FIND(hh, parsed_texts, text, length, parsed);
    if (!parsed) {
        struct error ignored;
        parsed = memory_allocate(1, sizeof *parsed);
        parsed->expression = expression_parse(text, NOWHERE, &ignored);
        const char *key = string_intern(text);
        HASH_ADD_KEYPTR(hh, parsed_texts, key, length, parsed);
    }
    return parsed->expression;
}

static struct value literal_value(enum knob_type type, const char *text)
{
    if (type == KNOB_BOOLEAN) {
        bool truth = strcasecmp(text, "true") == 0;
        return truth || strcasecmp(text, "false") == 0 ? BOOLEAN_VALUE(truth) : ERROR_VALUE;
    }
    char *end = NULL;
    struct value number = type == KNOB_INTEGER ? INTEGER_VALUE(strtoll(text, &end, 10))
                                               : REAL_VALUE(strtod(text, &end));
    bool found = end > text;
    while (isspace((unsigned char)*end)) {
        end++;
    }
    return found && !*end ? number : ERROR_VALUE;
}

static struct value convert(enum knob_type type, struct value value)
{
    if (value.type != VALUE_INTEGER && value.type != VALUE_REAL && value.type != VALUE_BOOLEAN) {
        return ERROR_VALUE;
    }
    if (type == KNOB_BOOLEAN) {
        return BOOLEAN_VALUE(value_is_true(value));
    }
    return type == KNOB_INTEGER ? INTEGER_VALUE(value_to_integer(value, 0))
                                : REAL_VALUE(value_to_real(value, 0));
}

struct value knob_value(enum knob_type type, const char *text)
{
    struct value value = literal_value(type, text);
    const struct expression *expression = value.type == VALUE_ERROR ? knob_expression(text) : NULL;
    if (expression) {
        struct evaluator *evaluator = evaluator_create(0);
        value = convert(type, evaluate(evaluator, expression, NULL, NULL));
        evaluator_destroy(evaluator);
    }
    return value;
}
