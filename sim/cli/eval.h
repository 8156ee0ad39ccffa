/* What `eval` shares with the shell. */
#pragma once

#include "proto/classad/explain.h"

/* `explanation` may be NULL. */
void print_evaluation(struct value value, const struct explanation *explanation, bool as_json);
