/* The bytes of a dump, a line at a time, so that its size costs no memory. */
#pragma once

#include "proto/base/error.h"
#include "sim/input/macro/span.h"

#include <stdint.h>

struct stream {
    struct location where; /* Of the next byte. */
    struct error *error;
    bool failed; /* `error` is filled, and the stream seems to have ended. */
    struct gzFile_s *file;
    struct text buffer;
    size_t position;
    uint64_t consumed;
};

/* Opens a file, gzipped or not; `-` is standard input. Close the stream whatever the result. */
bool stream_open(struct stream *stream, const char *path, struct error *error);
/* Likewise for plain bytes, which are copied. `name` must outlive any error. */
void stream_open_memory(struct stream *stream, const char *name, const void *bytes, size_t length,
                        struct error *error);
void stream_close(struct stream *stream);

/* What is next, through its newline but at most `most` bytes. Empty at the end. It is valid until
 * the next peek. */
struct span stream_peek(struct stream *stream, size_t most);
void stream_skip(struct stream *stream, size_t length);
/* Fails if the line that was just peeked is the whole file only because it ends its lines in CR. */
bool stream_check_line_ends(struct stream *stream, struct span line);
/* Takes the next line, without the blanks around it. False at the end, or on failure. */
bool stream_next_line(struct stream *stream, struct span *line, struct location *where);

/* Fills the error unless an earlier failure has. `remedy` may be NULL. Returns false. */
PRINTF_LIKE(4, 5)
bool stream_fail(struct stream *stream, struct location where, const char *remedy,
                 const char *format, ...);
bool stream_fail_encoding(struct stream *stream, struct location where);

/* Whether a line looks like a shell's prompt, with or without a command after it. */
bool is_shell_prompt(struct span line);
bool span_starts(struct span span, const char *prefix);
