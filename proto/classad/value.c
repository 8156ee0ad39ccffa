/* Reading values as C's types. */
#include "proto/classad/value.h"

#include <math.h>

bool value_is_true(struct value value)
{
    return value_to_real(value, 0) != 0;
}

double value_to_real(struct value value, double otherwise)
{
    switch (value.type) {
    case VALUE_BOOLEAN:
        return value.boolean;
    case VALUE_INTEGER:
        return (double)value.integer;
    case VALUE_REAL:
        return value.real;
    default:
        return otherwise;
    }
}

int64_t value_to_integer(struct value value, int64_t otherwise)
{
    if (value.type == VALUE_INTEGER) {
        return value.integer;
    }
    double real = value_to_real(value, NAN);
    if (isnan(real)) {
        return otherwise;
    }
    if (fabs(real) >= 0x1p63) {
        return real > 0 ? INT64_MAX : INT64_MIN;
    }
    return (int64_t)real;
}

const char *value_to_string(struct value value, const char *otherwise)
{
    return value.type == VALUE_STRING ? value.string : otherwise;
}

const char *value_type_name(enum value_type type)
{
    static const char *const names[] = {
        [VALUE_UNDEFINED] = "undefined",
        [VALUE_ERROR] = "error",
        [VALUE_BOOLEAN] = "boolean",
        [VALUE_INTEGER] = "integer",
        [VALUE_REAL] = "real",
        [VALUE_STRING] = "string",
        [VALUE_LIST] = "list",
        [VALUE_CLASSAD] = "classad",
        [VALUE_ABSOLUTE_TIME] = "abstime",
        [VALUE_RELATIVE_TIME] = "reltime",
    };
    return names[type];
}
