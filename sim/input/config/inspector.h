/* How `flocksim check` watches configurations being read, and jobs being submitted under them. */
#pragma once

#include "sim/input/file/source.h"
#include "sim/input/macro/expand.h"

struct inspector {
    /* A statement, such as an `if`, depended on the macro. */
    void (*looked_up)(void *context, const struct name *name);
    /* A daemon could not use a knob's value. Loading goes on, with the knob's default. */
    void (*refused)(void *context, const struct error *refusal);
    /* A queue statement is about to make its first job, with these macros. */
    void (*queueing)(void *context, const struct source *description,
                     const struct macro_scope *scope);
    void *context;
};
