/* The conditions of `if` and `elif`. They are not ClassAd expressions: only a literal, `defined`
 * or a `version` test, with an optional `!`. */
#pragma once

#include "sim/input/macro/statements.h"

#define EMULATED_VERSION "25.7.2"

bool condition_test(const struct statement_reader *reader, const char *condition,
                    struct location where, bool *holds, struct error *error);
