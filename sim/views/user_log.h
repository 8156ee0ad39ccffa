/* HTCondor's job event log, written as a run goes. */
#pragma once

#include "sim/engine/observer.h"
#include "sim/input/scenario/scenario.h"

#include <stdio.h>

/* Pass the observer's context to user_log_destroy. */
struct observer user_log_begin(const struct scenario *scenario, FILE *stream);
void user_log_destroy(void *context);
