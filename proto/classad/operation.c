#include "proto/classad/operation.h"

#include "proto/classad/term.h"

#include <math.h>
#include <strings.h>

const struct operation_syntax operation_syntax[OPERATION_COUNT] = {
    [OPERATION_OR] = {"||", .precedence = 1},
    [OPERATION_AND] = {"&&", .precedence = 2},
    [OPERATION_BIT_OR] = {"|", .precedence = 3},
    [OPERATION_BIT_XOR] = {"^", .precedence = 4},
    [OPERATION_BIT_AND] = {"&", .precedence = 5},
    [OPERATION_IS] = {"=?=", "is", .precedence = 6},
    [OPERATION_ISNT] = {"=!=", "isnt", .precedence = 6},
    [OPERATION_EQUAL] = {"==", .precedence = 6},
    [OPERATION_NOT_EQUAL] = {"!=", .precedence = 6},
    [OPERATION_LESS] = {"<", .precedence = 7},
    [OPERATION_LESS_OR_EQUAL] = {"<=", .precedence = 7},
    [OPERATION_GREATER] = {">", .precedence = 7},
    [OPERATION_GREATER_OR_EQUAL] = {">=", .precedence = 7},
    [OPERATION_SHIFT_LEFT] = {"<<", .precedence = 8},
    [OPERATION_SHIFT_RIGHT] = {">>", .precedence = 8},
    [OPERATION_SHIFT_RIGHT_UNSIGNED] = {">>>", .precedence = 8},
    [OPERATION_PLUS] = {"+", .precedence = 9, .is_prefix = true},
    [OPERATION_MINUS] = {"-", .precedence = 9, .is_prefix = true},
    [OPERATION_TIMES] = {"*", .precedence = 10},
    [OPERATION_DIVIDE] = {"/", .precedence = 10},
    [OPERATION_REMAINDER] = {"%", .precedence = 10},
    [OPERATION_NOT] = {"!", .is_prefix = true},
    [OPERATION_BIT_NOT] = {"~", .is_prefix = true},
};

int64_t real_to_int64(double real)
{
    return real >= -0x1p63 && real < 0x1p63 ? (int64_t)real : INT64_MIN;
}

int32_t real_to_int32(double real)
{
    return real >= -0x1p31 && real < 0x1p31 ? (int32_t)real : INT32_MIN;
}

/* `deciding` is the truth that settles the result alone: true for ||, false for &&. */
static struct value apply_logic(bool deciding, struct value left, struct value right)
{
    if (value_is_number(left) && value_is_true(left) == deciding) {
        return BOOLEAN_VALUE(deciding);
    }
    if (!value_is_number(left) && left.type != VALUE_UNDEFINED) {
        return ERROR_VALUE;
    }
    if (!value_is_number(right)) {
        return right.type == VALUE_UNDEFINED ? right : ERROR_VALUE;
    }
    bool truth = value_is_true(right);
    return left.type == VALUE_UNDEFINED && truth != deciding ? left : BOOLEAN_VALUE(truth);
}

static struct value apply_is(struct value left, struct value right)
{
    if (left.type != right.type) {
        return BOOLEAN_VALUE(false);
    }
    switch (left.type) {
    case VALUE_BOOLEAN:
        return BOOLEAN_VALUE(left.boolean == right.boolean);
    case VALUE_INTEGER:
    case VALUE_ABSOLUTE_TIME:
        return BOOLEAN_VALUE(left.integer == right.integer &&
                             left.zone_offset_seconds == right.zone_offset_seconds);
    case VALUE_REAL:
    case VALUE_RELATIVE_TIME:
        return BOOLEAN_VALUE(left.real == right.real);
    case VALUE_STRING:
        return BOOLEAN_VALUE(strcmp(left.string, right.string) == 0);
    case VALUE_LIST:
        return left.list->from_function == right.list->from_function ? ERROR_VALUE
                                                                     : BOOLEAN_VALUE(false);
    case VALUE_CLASSAD:
        return ERROR_VALUE;
    default:
        return BOOLEAN_VALUE(true);
    }
}

static struct value compare_reals(enum operation operation, double left, double right)
{
    return isunordered(left, right) ? BOOLEAN_VALUE(operation == OPERATION_NOT_EQUAL)
                                    : operation_compare(operation, COMPARE(left, right));
}

static struct value apply_to_reals(enum operation operation, double left, double right)
{
    double result = 0;
    switch (operation) {
    case OPERATION_PLUS:
        result = left + right;
        break;
    case OPERATION_MINUS:
        result = left - right;
        break;
    case OPERATION_TIMES:
        result = left * right;
        break;
    case OPERATION_DIVIDE:
        result = left / right;
        break;
    default:
        return ERROR_VALUE;
    }
    /* HTCondor tests for overflow in one direction only. */
    return result == INFINITY ? ERROR_VALUE : REAL_VALUE(result);
}

/* Shift counts wrap at 64 as they do on x86-64, but for a negative number shifted right. */
static int64_t shift_right(enum operation operation, int64_t bits, int64_t count)
{
    if (bits >= 0) {
        return bits >> (count & 63);
    }
    if (operation == OPERATION_SHIFT_RIGHT_UNSIGNED) {
        return (int64_t)((uint64_t)bits >> 1 >> (((uint64_t)count - 1) & 63));
    }
    return count <= 0 ? bits : bits >> (count < 63 ? count : 63);
}

static struct value divide_integers(enum operation operation, int64_t left, int64_t right)
{
    if (right == 0) {
        return ERROR_VALUE;
    }
    if (left == INT64_MIN && right == -1) {
        return INTEGER_VALUE(operation == OPERATION_DIVIDE ? INT64_MAX : 0);
    }
    return INTEGER_VALUE(operation == OPERATION_DIVIDE ? left / right : left % right);
}

static struct value apply_to_integers(enum operation operation, int64_t left, int64_t right)
{
    switch (operation) {
    case OPERATION_BIT_OR:
        return INTEGER_VALUE(left | right);
    case OPERATION_BIT_XOR:
        return INTEGER_VALUE(left ^ right);
    case OPERATION_BIT_AND:
        return INTEGER_VALUE(left & right);
    case OPERATION_SHIFT_LEFT:
        return INTEGER_VALUE((int64_t)((uint64_t)left << (right & 63)));
    case OPERATION_SHIFT_RIGHT:
    case OPERATION_SHIFT_RIGHT_UNSIGNED:
        return INTEGER_VALUE(shift_right(operation, left, right));
    case OPERATION_PLUS:
        return INTEGER_VALUE((int64_t)((uint64_t)left + (uint64_t)right));
    case OPERATION_MINUS:
        return INTEGER_VALUE((int64_t)((uint64_t)left - (uint64_t)right));
    case OPERATION_TIMES:
        return INTEGER_VALUE((int64_t)((uint64_t)left * (uint64_t)right));
    case OPERATION_DIVIDE:
    case OPERATION_REMAINDER:
        return divide_integers(operation, left, right);
    default:
        return operation_compare(operation, COMPARE(left, right));
    }
}

static struct value duration(double seconds)
{
    return (struct value){.type = VALUE_RELATIVE_TIME, .real = seconds};
}

static struct value apply_to_duration(enum operation operation, double seconds, struct value right)
{
    bool is_factor = right.type == VALUE_INTEGER || right.type == VALUE_REAL;
    if (is_factor && operation == OPERATION_TIMES) {
        return duration(seconds * value_to_real(right, 0));
    }
    if (is_factor && operation == OPERATION_DIVIDE) {
        return duration(seconds / value_to_real(right, 0));
    }
    if (right.type == VALUE_RELATIVE_TIME && operation == OPERATION_PLUS) {
        return duration(seconds + right.real);
    }
    if (right.type == VALUE_RELATIVE_TIME && operation == OPERATION_MINUS) {
        return duration(seconds - right.real);
    }
    return ERROR_VALUE;
}

static struct value apply_to_times(enum operation operation, struct value left, struct value right)
{
    if ((operation == OPERATION_PLUS && right.type == VALUE_ABSOLUTE_TIME) ||
        (operation == OPERATION_TIMES && right.type == VALUE_RELATIVE_TIME)) {
        struct value first = right;
        right = left;
        left = first;
    }
    if (left.type == VALUE_RELATIVE_TIME) {
        return apply_to_duration(operation, left.real, right);
    }
    if (left.type != VALUE_ABSOLUTE_TIME) {
        return ERROR_VALUE;
    }
    if (right.type == VALUE_ABSOLUTE_TIME && operation == OPERATION_MINUS) {
        return duration((double)left.integer - (double)right.integer);
    }
    if (right.type == VALUE_RELATIVE_TIME &&
        (operation == OPERATION_PLUS || operation == OPERATION_MINUS)) {
        left.integer =
            apply_to_integers(operation, left.integer, real_to_int32(right.real)).integer;
        return left;
    }
    return ERROR_VALUE;
}

static struct value compare_others(enum operation operation, struct value left, struct value right)
{
    switch (left.type == right.type ? left.type : VALUE_ERROR) {
    case VALUE_STRING:
        return operation_compare(operation, strcasecmp(left.string, right.string));
    case VALUE_ABSOLUTE_TIME:
        return operation_compare(operation, COMPARE(left.integer, right.integer));
    case VALUE_RELATIVE_TIME:
        return compare_reals(operation, left.real, right.real);
    default:
        return ERROR_VALUE;
    }
}

/* The operators that pass on `error`, and then `undefined`, from either side. */
static struct value apply_strict(enum operation operation, struct value left, struct value right)
{
    if (left.type == VALUE_INTEGER && right.type == VALUE_INTEGER) {
        return apply_to_integers(operation, left.integer, right.integer);
    }
    if (left.type == VALUE_ERROR || right.type == VALUE_ERROR) {
        return ERROR_VALUE;
    }
    if (left.type == VALUE_UNDEFINED || right.type == VALUE_UNDEFINED) {
        return UNDEFINED_VALUE;
    }
    bool compares = operation_is_comparison(operation);
    if (!compares && operation < OPERATION_PLUS) {
        return ERROR_VALUE; /* Bits belong to integers alone. */
    }
    if (!value_is_number(left) || !value_is_number(right)) {
        return compares ? compare_others(operation, left, right)
                        : apply_to_times(operation, left, right);
    }
    if (left.type != VALUE_REAL && right.type != VALUE_REAL) {
        return apply_to_integers(operation, value_to_integer(left, 0), value_to_integer(right, 0));
    }
    return compares ? compare_reals(operation, value_to_real(left, 0), value_to_real(right, 0))
                    : apply_to_reals(operation, value_to_real(left, 0), value_to_real(right, 0));
}

struct value operation_apply(enum operation operation, struct value left, struct value right)
{
    switch (operation) {
    case OPERATION_OR:
    case OPERATION_AND:
        return apply_logic(operation == OPERATION_OR, left, right);
    case OPERATION_IS:
        return apply_is(left, right);
    case OPERATION_ISNT:
        return operation_apply_prefix(OPERATION_NOT, apply_is(left, right));
    default:
        return apply_strict(operation, left, right);
    }
}

struct value operation_apply_prefix(enum operation operation, struct value operand)
{
    if (operand.type == VALUE_UNDEFINED) {
        return operand;
    }
    if (operation == OPERATION_NOT) {
        return value_is_number(operand) ? BOOLEAN_VALUE(!value_is_true(operand)) : ERROR_VALUE;
    }
    if (operation == OPERATION_BIT_NOT) {
        return operand.type == VALUE_INTEGER ? INTEGER_VALUE(~operand.integer) : ERROR_VALUE;
    }
    if (operand.type == VALUE_INTEGER) {
        return apply_to_integers(operation, 0, operand.integer);
    }
    if (operand.type != VALUE_REAL && operand.type != VALUE_RELATIVE_TIME) {
        return ERROR_VALUE;
    }
    operand.real = operation == OPERATION_MINUS ? -operand.real : operand.real;
    return operand;
}
