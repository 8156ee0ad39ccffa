/* What an answer about a real pool rests on: the scenario's guesses, its version of HTCondor, and
 * whether the run reproduces the pool's history. */
#pragma once

#include "sim/diagnosis/inquiry.h"

#include <jansson.h>
#include <stdio.h>

/* Prints nothing if there are none. Each section starts with an empty line. */
void caveats_print(const struct inquiry *inquiry, FILE *stream);
/* Adds its keys to the object, and returns that. */
json_t *with_caveats(json_t *object, const struct inquiry *inquiry);

/* ---- versions.c ---- */

/* Appends a sentence for each known way in which the scenario's version would play it otherwise. */
void version_differences(const struct inquiry *inquiry, word_list *sentences);
