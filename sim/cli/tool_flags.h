/* Flags as HTCondor's tools take them, which getopt cannot read: `-l`, `-const EXPR`,
 * `-af:h Name Cpus`. */
#pragma once

#include "sim/cli/command.h"

bool tool_flags_parse(const struct command *command, int count, char **words,
                      struct arguments *arguments, bool *wants_help, struct error *error);
