/* The commands, each defined in the file of its name. */
#pragma once

#include "sim/cli/command.h"

extern const struct command run_command;
extern const struct command why_command;
extern const struct command fix_command;
extern const struct command compare_command;
extern const struct command check_command;
extern const struct command list_command;
extern const struct command show_command;
extern const struct command eval_command;
extern const struct command config_val_command;
extern const struct command jobs_command;
