/* flocksim under a shell, for what needs a pipe, a terminal or an environment. */
#pragma once

#include "tests/support/testing.h"

/* Runs the command with bash in the scratch folder, where `flocksim` is the program. */
struct outcome bash(const char *command);
/* Likewise with a terminal as its input, output and errors, on which `keys` are typed. What the
 * terminal shows is the output. */
struct outcome on_terminal(const char *command, const char *keys);
