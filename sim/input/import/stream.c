#include "sim/input/import/stream.h"

#include "proto/base/name.h"

#include <errno.h>
#include <unistd.h>
#include <zlib.h>

enum {
    CHUNK_BYTES = 1 << 16,
    LONGEST_LINE_MIB = 16,
};
static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

bool stream_fail(struct stream *stream, struct location where, const char *remedy,
                 const char *format, ...)
{
    if (stream->failed) {
        return false;
    }
    struct text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    error_set(stream->error, where, "%s", text_string(&message));
    error_set_remedy(stream->error, "%s", remedy ? remedy : "");
    text_free(&message);
    stream->failed = true;
    return false;
}

bool stream_fail_encoding(struct stream *stream, struct location where)
{
    return stream_fail(stream, where, "Save the file as UTF-8. It may be gzipped.",
                       "this is not UTF-8 text");
}

static bool take_bytes(struct stream *stream, const char *bytes, size_t length)
{
    if (memchr(bytes, '\0', length)) {
        return stream_fail_encoding(stream, (struct location){.file = stream->where.file});
    }
    if (stream->position) {
        size_t unread = stream->buffer.length - stream->position;
        memmove(stream->buffer.bytes, stream->buffer.bytes + stream->position, unread);
        text_truncate(&stream->buffer, unread);
        stream->position = 0;
    }
    text_append_bytes(&stream->buffer, bytes, length);
    return true;
}

static bool fill(struct stream *stream)
{
    if (!stream->file || stream->failed) {
        return false;
    }
    char chunk[CHUNK_BYTES];
    int length = gzread(stream->file, chunk, sizeof chunk);
    if (length > 0) {
        return take_bytes(stream, chunk, (size_t)length);
    }
    int code = Z_OK;
    gzerror(stream->file, &code);
    if (code == Z_ERRNO) {
        stream_fail(stream, NOWHERE, NULL, "cannot read %s: %s", stream->where.file,
                    strerror(errno));
    } else if (code != Z_OK) {
        stream_fail(stream, (struct location){.file = stream->where.file}, "Copy the file again.",
                    "the gzip data is %s", code == Z_BUF_ERROR ? "cut off" : "damaged");
    }
    return false;
}

static void skip_byte_order_mark(struct stream *stream)
{
    if (span_starts(stream_peek(stream, strlen(BYTE_ORDER_MARK)), BYTE_ORDER_MARK)) {
        stream_skip(stream, strlen(BYTE_ORDER_MARK));
    }
}

bool stream_open(struct stream *stream, const char *path, struct error *error)
{
    bool is_standard_input = strcmp(path, "-") == 0;
    const char *name = is_standard_input ? "standard input" : string_intern(path);
    *stream = (struct stream){.where = {name, 1, 0}, .error = error};
    stream->file = is_standard_input ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rbe");
    if (!stream->file) {
        return stream_fail(stream, NOWHERE, NULL, "cannot read %s: %s", name, strerror(errno));
    }
    skip_byte_order_mark(stream);
    return !stream->failed;
}

void stream_open_memory(struct stream *stream, const char *name, const void *bytes, size_t length,
                        struct error *error)
{
    *stream = (struct stream){.where = {name, 1, 0}, .error = error};
    if (length) {
        take_bytes(stream, bytes, length);
    }
    skip_byte_order_mark(stream);
}

void stream_close(struct stream *stream)
{
    if (stream->file) {
        gzclose(stream->file);
    }
    text_free(&stream->buffer);
}

struct span stream_peek(struct stream *stream, size_t most)
{
    size_t length = 0;
    do {
        const char *start = text_string(&stream->buffer) + stream->position;
        size_t unread = stream->buffer.length - stream->position;
        size_t reach = unread < most ? unread : most;
        const char *newline = memchr(start + length, '\n', reach - length);
        length = newline ? (size_t)(newline + 1 - start) : reach;
        if (newline) {
            break;
        }
    } while (length < most && fill(stream));
    return (struct span){text_string(&stream->buffer) + stream->position,
                         stream->failed ? 0 : length};
}

void stream_skip(struct stream *stream, size_t length)
{
    stream->position += length;
    stream->consumed += length;
    if (length && stream->buffer.bytes[stream->position - 1] == '\n' &&
        stream->where.line < INT32_MAX) {
        stream->where.line++;
    }
}

bool stream_check_line_ends(struct stream *stream, struct span line)
{
    struct span text = span_trim(line);
    bool is_whole_file = stream->where.line == 1 && !memchr(line.start, '\n', line.length);
    return !is_whole_file || !memchr(text.start, '\r', text.length) ||
           stream_fail(stream, stream->where, "Save the file with LF or CRLF line ends.",
                       "the lines end in lone carriage returns");
}

bool stream_next_line(struct stream *stream, struct span *line, struct location *where)
{
    size_t longest = (size_t)LONGEST_LINE_MIB << 20;
    struct span whole = stream_peek(stream, longest + 1);
    *where = stream->where;
    *line = span_trim(whole);
    if (!stream_check_line_ends(stream, whole)) {
        return false;
    }
    if (whole.length > longest) {
        return stream_fail(stream, *where, NULL, "this line is longer than the limit of %d MiB",
                           LONGEST_LINE_MIB);
    }
    stream_skip(stream, whole.length);
    return whole.length > 0;
}

bool is_shell_prompt(struct span line)
{
    for (size_t i = 0; i < line.length && line.start[i] != '='; i++) {
        if (strchr("$#%>", line.start[i]) && (i + 1 == line.length || line.start[i + 1] == ' ')) {
            return true;
        }
    }
    return false;
}

bool span_starts(struct span span, const char *prefix)
{
    return span.length >= strlen(prefix) && memcmp(span.start, prefix, strlen(prefix)) == 0;
}
