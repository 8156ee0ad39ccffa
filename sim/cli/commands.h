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
extern const struct command import_command;
extern const struct command status_command;
extern const struct command q_command;
extern const struct command userprio_command;
extern const struct command shell_command;
extern const struct command lesson_command;
extern const struct command sweep_command;

/* All of them, in the order of the help. */
extern const struct command *const COMMANDS[];
extern const size_t COMMAND_COUNT;
