/* The real placement of a replayed history beside the emulated one. */
#pragma once

#include "sim/analysis/reproduction.h"

#include <jansson.h>
#include <stdio.h>

/* Prints nothing for a scenario without `observed`. */
void print_real_placement(const struct results *results, FILE *stream);
/* Null for a scenario without it. */
json_t *real_placement_json(const struct results *results);
/* Whether the two agree, in one sentence. Interned. */
const char *agreement_sentence(const struct scenario *scenario,
                               const struct reproduction *reproduction);
