/* Taking a student through a lesson, on standard input and output. */
#pragma once

#include "sim/lesson/rehearsal.h"

/* At the end of input, what is left is told without a question. */
void dialogue_hold(const struct rehearsal *rehearsal);

/* Saves the file that a student edits. `-` is standard output. */
bool exercise_write(const struct rehearsal *rehearsal, const char *path, struct error *error);
