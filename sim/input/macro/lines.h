/* A source as logical lines: trimmed at both ends, with continuations joined. */
#pragma once

#include "sim/input/file/source.h"

struct line_reader {
    const struct source *source;
    size_t offset;     /* Of the next line in the text. */
    int lines_read;    /* Physical ones. */
    bool old_comments; /* After `#opt:oldcomment`: a comment can be continued with a backslash. */
    struct text line;
    struct location where;     /* Of the first character of `line`. */
    bool continued;            /* `line` was joined from several. */
    struct warnings *warnings; /* May be NULL. */
};

/* Start with only `source` set. Returns the next line, which may be blank or a comment and lasts
 * until the next call; NULL at the end. */
const char *line_reader_next(struct line_reader *reader);
void line_reader_free(struct line_reader *reader);
