/* Flags as HTCondor's tools take them, which getopt cannot read: `-l`, `-const EXPR`,
 * `-af:h Name Cpus`. */
#pragma once

#include "sim/cli/command.h"

/* Whether the text starts as a flag does. `-1` and `-(a)` do not. */
bool is_tool_flag(const char *text);
/* The flag that the word names, if the next word would be its value; otherwise NULL. */
const struct flag *tool_flag_awaiting(const struct command *command, const char *word);

bool tool_flags_parse(const struct command *command, int count, char **words,
                      struct arguments *arguments, bool *wants_help, struct error *error);
