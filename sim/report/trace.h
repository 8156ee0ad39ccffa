/* The trace: one line of JSON for every message delivered and every decision recorded. */
#pragma once

#include "sim/engine/observer.h"
#include "sim/input/scenario/scenario.h"

#include <stdio.h>

struct trace {
    const struct scenario *scenario;
    FILE *stream;
};

struct observer trace_observer(struct trace *trace);
