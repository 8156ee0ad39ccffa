/* Functions of numbers. They read a string as a number where they can. */
#include "proto/classad/builtin.h"

#include <math.h>

enum rounding {
    ROUND_DOWN,
    ROUND_UP,
    ROUND_TO_EVEN,
};

static struct value round_number(const struct call *call)
{
    static double (*const roundings[])(double) = {
        [ROUND_DOWN] = floor, [ROUND_UP] = ceil, [ROUND_TO_EVEN] = rint};
    if (call->arguments[0].type == VALUE_INTEGER) {
        return call->arguments[0];
    }
    struct value number = convert_to_real(call->arguments[0]);
    return number.type == VALUE_REAL
               ? INTEGER_VALUE(real_to_int64(roundings[call->variant](number.real)))
               : ERROR_VALUE;
}

static struct value power(const struct call *call)
{
    struct value base = convert_to_real(call->arguments[0]);
    struct value exponent = convert_to_real(call->arguments[1]);
    if (base.type != VALUE_REAL || exponent.type != VALUE_REAL) {
        return ERROR_VALUE;
    }
    double result = pow(base.real, exponent.real);
    bool is_whole = call->arguments[0].type == VALUE_INTEGER &&
                    call->arguments[1].type == VALUE_INTEGER && exponent.real >= 0;
    /* HTCondor rounds by adding a half, which leaves a negative power one too high. */
    return is_whole ? INTEGER_VALUE(real_to_int64(result + 0.5)) : REAL_VALUE(result);
}

static struct value round_up_to_multiple(struct value number, struct value step)
{
    struct value real_step = convert_to_real(step);
    if (real_step.type != VALUE_REAL) {
        return ERROR_VALUE;
    }
    if (fabs(real_step.real) <= 1e-8) {
        return number;
    }
    if (number.type != VALUE_INTEGER || step.type != VALUE_INTEGER) {
        return REAL_VALUE(ceil(convert_to_real(number).real / real_step.real) * real_step.real);
    }
    int64_t raised = (int64_t)((uint64_t)number.integer + (uint64_t)step.integer - 1);
    return operation_apply(OPERATION_TIMES,
                           operation_apply(OPERATION_DIVIDE, INTEGER_VALUE(raised), step), step);
}

/* With a list: its first item that is large enough, or else a multiple of its last. */
static struct value quantize(const struct call *call)
{
    struct value wanted = convert_to_real(call->arguments[0]);
    if (wanted.type != VALUE_REAL) {
        return ERROR_VALUE;
    }
    if (call->arguments[1].type != VALUE_LIST) {
        return round_up_to_multiple(call->arguments[0], call->arguments[1]);
    }
    const struct list *steps = call->arguments[1].list;
    struct value step = INTEGER_VALUE(0);
    for (size_t i = 0; i < steps->count; i++) {
        step = evaluate_item(call->evaluator, steps, i);
        struct value size = convert_to_real(step);
        if (size.type != VALUE_REAL) {
            return ERROR_VALUE;
        }
        if (size.real >= wanted.real) {
            return step;
        }
    }
    return round_up_to_multiple(call->arguments[0], step);
}

static struct value random_number(const struct call *call)
{
    struct random *random = evaluator_random(call->evaluator);
    struct value bound = call->count ? call->arguments[0] : REAL_VALUE(1);
    if (bound.type == VALUE_INTEGER) {
        bound.integer = (int32_t)bound.integer;
    } else if (bound.type != VALUE_REAL) {
        return ERROR_VALUE;
    }
    if (value_to_real(bound, 0) <= 0) {
        return evaluator_fail(call->evaluator, "random() needs a number above 0");
    }
    return bound.type == VALUE_REAL
               ? REAL_VALUE(bound.real * random_fraction(random))
               : INTEGER_VALUE((int64_t)random_below(random, (uint64_t)bound.integer));
}

const struct builtin number_builtins[] = {
    {"floor", round_number, 1, 1, .types = ".", .variant = ROUND_DOWN},
    {"ceiling", round_number, 1, 1, .types = ".", .variant = ROUND_UP},
    {"ceil", round_number, 1, 1, .types = ".", .variant = ROUND_UP},
    {"round", round_number, 1, 1, .types = ".", .variant = ROUND_TO_EVEN},
    {"pow", power, 2, 2, .types = ".."},
    {"quantize", quantize, 2, 2, .types = ".."},
    {"random", random_number, 0, 1, .types = ".", .volatility = OPAQUE},
    {0},
};
