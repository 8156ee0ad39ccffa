/* The program's account of itself, made from the command tables so that it cannot drift. */
#pragma once

#include "proto/base/name.h"
#include "sim/cli/commands.h"
#include "sim/input/scenario/shipped.h"

#include <stdio.h>

/* `flocksim --manual`: the man page, in roff. */
void print_manual(void);
/* `flocksim --completion`: a script for bash. */
void print_completion(void);

static inline const char *flag_as_typed(const struct command *command, const struct flag *flag)
{
    return string_format("%s%s", command->in_tool_style ? "-" : "--", flag->name);
}

/* ---- template.c ---- */

/* The files of sim/packaging/templates, by name without extension. */
extern const struct shipped_scenario TEMPLATES[];

/* A comment line of a template, and what prints in its place. A NULL marker ends a table. */
struct insertion {
    const char *marker;
    void (*print)(void);
};

void print_template(const char *name, const struct insertion *insertions);
