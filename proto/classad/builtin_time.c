/* Functions of dates and durations. */
#include "proto/classad/builtin.h"

static struct value unix_time(const struct call *call)
{
    return INTEGER_VALUE(call->evaluator->unix_time);
}

const struct builtin time_builtins[] = {
    {"time", unix_time, 0, 0, .volatility = VOLATILE},
    {0},
};
