/* The values of the ClassAd language. */
#pragma once

#include "proto/base/text.h"

#include <stdbool.h>
#include <stdint.h>

enum value_type {
    VALUE_UNDEFINED,
    VALUE_ERROR,
    VALUE_BOOLEAN,
    VALUE_INTEGER,
    VALUE_REAL,
    VALUE_STRING,
    VALUE_LIST,
    VALUE_CLASSAD,
    VALUE_ABSOLUTE_TIME, /* `integer` is the Unix time. */
    VALUE_RELATIVE_TIME, /* `real` is the seconds. */
};

/* Owns nothing: it points into an expression, an ad or an evaluator. */
struct value {
    enum value_type type;
    int32_t zone_offset_seconds; /* Of an absolute time. */
    union {
        bool boolean;
        int64_t integer;
        double real;
        const char *string;
        const struct list *list;
        const struct nested_ad *classad;
    };
};

#define UNDEFINED_VALUE ((struct value){.type = VALUE_UNDEFINED})
#define ERROR_VALUE ((struct value){.type = VALUE_ERROR})
#define BOOLEAN_VALUE(truth) ((struct value){.type = VALUE_BOOLEAN, .boolean = (truth)})
#define INTEGER_VALUE(number) ((struct value){.type = VALUE_INTEGER, .integer = (number)})
#define REAL_VALUE(number) ((struct value){.type = VALUE_REAL, .real = (number)})
#define STRING_VALUE(characters) ((struct value){.type = VALUE_STRING, .string = (characters)})

static inline bool value_is_number(struct value value)
{
    return value.type == VALUE_BOOLEAN || value.type == VALUE_INTEGER || value.type == VALUE_REAL;
}

/* True for `true` and for a number other than 0, as HTCondor tests a policy. */
bool value_is_true(struct value value);
/* A number, or a boolean as 1 or 0; `otherwise` for anything else. */
double value_to_real(struct value value, double otherwise);
/* Likewise; a real is truncated, and held within the range of the result. */
int64_t value_to_integer(struct value value, int64_t otherwise);
const char *value_to_string(struct value value, const char *otherwise);

const char *value_type_name(enum value_type type);
/* Appends the value as HTCondor prints it. */
void value_unparse(struct value value, struct text *out);
