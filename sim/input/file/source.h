/* Users' text, and where it came from. */
#pragma once

#include "proto/base/arena.h"
#include "proto/base/error.h"

struct source {
    const char *text;
    /* Of the first character. Every later line also starts at this column, as the lines of an
     * indented block in a scenario do. A line of 0 means that the text has no lines to name. */
    struct location start;
    const char *folder; /* Relative paths in the text start here. */
};

/* Reads a regular file, pipe or /dev/stdin into `arena`, less a UTF-8 byte-order mark, with CRLF
 * as LF. A relative `path` starts at `folder`, or at the working folder if that is NULL. An error
 * is placed at `named_at`, where the user asked for the file; if that is in a file, a named pipe
 * or a device is refused. */
bool source_read(struct source *source, struct arena *arena, const char *folder, const char *path,
                 struct location named_at, struct error *error);

/* `path` as seen from the working folder. Interned. */
const char *source_resolve_path(const char *folder, const char *path);
