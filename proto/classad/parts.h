/* An expression taken apart, to find the part that decided a value. */
#pragma once

#include "proto/classad/expression.h"

struct part {
    /* Without the brackets around it. Print it with expression_unparse. */
    const struct expression *expression;
    int sign; /* -1 for an addend that is subtracted; otherwise 1. */
};

typedef ARRAY(struct part) part_list;

/* Each appends the parts in the order written, looking through brackets but not into attributes.
 * An expression of any other shape is its own only part, and NULL has none. */
void expression_addends(const struct expression *expression, part_list *parts);
void expression_conjuncts(const struct expression *expression, part_list *parts);
void part_list_free(part_list *parts);

/* A string with blanks at either end of its text, which is tested for equality with something: by
 * an operator, strcmp(), stricmp() or member(). Strings with escapes are left out. */
struct padded_string {
    const char *text;               /* Interned; as written. */
    const char *trimmed;            /* Interned; never empty. */
    const struct expression *other; /* What it is compared with. */
    bool heeds_case;
    size_t offset; /* Of its opening quote in expression_source. */
};

typedef ARRAY(struct padded_string) padded_string_list;

/* Appends them in the order written. NULL has none. */
void expression_padded_strings(const struct expression *expression, padded_string_list *found);
void padded_string_list_free(padded_string_list *found);

/* A copy with these of its padded strings trimmed, for the caller to release. They must be in the
 * order in which they were listed. The rest of its source stays as it was written. */
const struct expression *expression_trimmed(const struct expression *expression,
                                            const struct padded_string *chosen, size_t count);
