/* The operators of the language, and what they do to values. */
#pragma once

#include "proto/base/array.h"
#include "proto/classad/value.h"

enum operation {
    OPERATION_OR,
    OPERATION_AND,
    OPERATION_BIT_OR,
    OPERATION_BIT_XOR,
    OPERATION_BIT_AND,
    OPERATION_IS,
    OPERATION_ISNT,
    OPERATION_EQUAL,
    OPERATION_NOT_EQUAL,
    OPERATION_LESS,
    OPERATION_LESS_OR_EQUAL,
    OPERATION_GREATER,
    OPERATION_GREATER_OR_EQUAL,
    OPERATION_SHIFT_LEFT,
    OPERATION_SHIFT_RIGHT,
    OPERATION_SHIFT_RIGHT_UNSIGNED,
    OPERATION_PLUS,
    OPERATION_MINUS,
    OPERATION_TIMES,
    OPERATION_DIVIDE,
    OPERATION_REMAINDER,
    OPERATION_NOT,
    OPERATION_BIT_NOT,
    OPERATION_COUNT
};

struct operation_syntax {
    const char *symbol;
    const char *word; /* Another spelling, or NULL. */
    int precedence;   /* Higher binds tighter; 0 if it takes only one operand. */
    bool is_prefix;
};

extern const struct operation_syntax operation_syntax[OPERATION_COUNT];

struct value operation_apply(enum operation operation, struct value left, struct value right);
struct value operation_apply_prefix(enum operation operation, struct value operand);

/* Of those that ignore case and type: not =?= or =!=. */
static inline bool operation_is_comparison(enum operation operation)
{
    return operation >= OPERATION_EQUAL && operation <= OPERATION_GREATER_OR_EQUAL;
}

/* The value of a comparison whose operands are in this order, as strcmp gives it. */
static inline struct value operation_compare(enum operation operation, int order)
{
    static const bool holds[OPERATION_COUNT][3] = {
        [OPERATION_EQUAL] = {false, true, false},
        [OPERATION_NOT_EQUAL] = {true, false, true},
        [OPERATION_LESS] = {true, false, false},
        [OPERATION_LESS_OR_EQUAL] = {true, true, false},
        [OPERATION_GREATER] = {false, false, true},
        [OPERATION_GREATER_OR_EQUAL] = {false, true, true},
    };
    return BOOLEAN_VALUE(holds[operation][COMPARE(order, 0) + 1]);
}

/* HTCondor casts reals to integers unchecked. These give what x86-64 then does: the lowest integer
 * for anything out of range. */
int64_t real_to_int64(double real);
int32_t real_to_int32(double real);
