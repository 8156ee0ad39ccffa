/* Functions that test and convert types. */
#include "proto/classad/builtin.h"
#include "proto/classad/time_text.h"
#include "proto/classad/unparse.h"

#include <strings.h>

struct value convert_to_real(struct value value)
{
    switch (value.type) {
    case VALUE_UNDEFINED:
        return value;
    case VALUE_STRING: {
        char *end = NULL;
        double real = strtod(value.string, &end);
        return end == value.string ? ERROR_VALUE : REAL_VALUE(real);
    }
    case VALUE_ABSOLUTE_TIME:
        return REAL_VALUE((double)value.integer);
    case VALUE_RELATIVE_TIME:
        return REAL_VALUE(real_to_int32(value.real));
    default:
        return value_is_number(value) ? REAL_VALUE(value_to_real(value, 0)) : ERROR_VALUE;
    }
}

struct value convert_to_integer(struct value value)
{
    if (value.type == VALUE_INTEGER) {
        return value;
    }
    struct value real = convert_to_real(value);
    return real.type == VALUE_REAL ? INTEGER_VALUE(real_to_int64(real.real)) : real;
}

struct value convert_to_string(struct evaluator *evaluator, struct value value)
{
    if (value.type == VALUE_STRING || value.type == VALUE_UNDEFINED || value.type == VALUE_ERROR) {
        return value;
    }
    struct text text = {0};
    if (value.type == VALUE_RELATIVE_TIME) {
        value.real = real_to_int32(value.real);
    }
    if (value.type == VALUE_ABSOLUTE_TIME || value.type == VALUE_RELATIVE_TIME) {
        time_value_write(value, &text);
    } else if (!evaluator->failure) {
        value_unparse_in_style(value, STYLE_STRING, &text);
    }
    return evaluator_take_text(evaluator, &text);
}

static struct value is_type(const struct call *call)
{
    return BOOLEAN_VALUE(call->arguments[0].type == (enum value_type)call->variant);
}

static struct value to_integer(const struct call *call)
{
    return convert_to_integer(call->arguments[0]);
}

static struct value to_real(const struct call *call)
{
    return convert_to_real(call->arguments[0]);
}

static struct value to_string(const struct call *call)
{
    return convert_to_string(call->evaluator, call->arguments[0]);
}

static struct value to_boolean(const struct call *call)
{
    struct value value = call->arguments[0];
    if (value.type == VALUE_STRING) {
        bool truth = strcasecmp(value.string, "true") == 0;
        return truth || strcasecmp(value.string, "false") == 0 ? BOOLEAN_VALUE(truth)
                                                               : UNDEFINED_VALUE;
    }
    if (value.type == VALUE_RELATIVE_TIME) {
        value = convert_to_real(value);
    }
    return value_is_number(value) ? BOOLEAN_VALUE(value_is_true(value)) : ERROR_VALUE;
}

const struct builtin type_builtins[] = {
    {"isUndefined", is_type, 1, 1, .types = ".", .variant = VALUE_UNDEFINED},
    {"isError", is_type, 1, 1, .types = ".", .variant = VALUE_ERROR},
    {"isBoolean", is_type, 1, 1, .types = ".", .variant = VALUE_BOOLEAN},
    {"isInteger", is_type, 1, 1, .types = ".", .variant = VALUE_INTEGER},
    {"isReal", is_type, 1, 1, .types = ".", .variant = VALUE_REAL},
    {"isString", is_type, 1, 1, .types = ".", .variant = VALUE_STRING},
    {"isList", is_type, 1, 1, .types = ".", .variant = VALUE_LIST},
    {"isClassAd", is_type, 1, 1, .types = ".", .variant = VALUE_CLASSAD},
    {"isAbsTime", is_type, 1, 1, .types = ".", .variant = VALUE_ABSOLUTE_TIME},
    {"isRelTime", is_type, 1, 1, .types = ".", .variant = VALUE_RELATIVE_TIME},
    {"int", to_integer, 1, 1, .types = "."},
    {"real", to_real, 1, 1, .types = "."},
    {"string", to_string, 1, 1, .types = "."},
    {"bool", to_boolean, 1, 1, UNDEFINED_WINS, .types = "."},
    {0},
};
