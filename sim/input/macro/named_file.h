/* Files that a user's file names. Such a name must not make us run a command or wait on a pipe. */
#pragma once

#include "sim/input/file/source.h"

/* As source_read, but refuses `COMMAND |` and whatever is not a regular file. */
bool read_named_file(struct source *source, struct arena *arena, const char *folder,
                     const char *path, struct location named_at, struct error *error);

/* Fills the error and returns false. */
bool refuse_command(const char *command, struct location where, struct error *error);
