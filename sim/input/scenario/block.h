/* HTCondor's own text inside a scenario: a `config` or `submit` block. */
#pragma once

#include "sim/input/scenario/document.h"

/* Makes a source whose lines and columns are those of the scenario. Refuses a value in which YAML
 * has joined two statements into one line. */
bool block_read(const struct document *document, const struct field *field, struct source *source,
                struct error *error);
