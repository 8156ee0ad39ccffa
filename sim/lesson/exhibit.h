/* The tables that a round can `show`, made from its run. */
#pragma once

#include "sim/lesson/measuring.h"

#include <stdio.h>

/* `request` is an entry of `show`, such as `machines` or `sort 1.0`. */
bool exhibit_print(const struct passage *request, const struct sample *sample, FILE *stream,
                   struct error *error);
