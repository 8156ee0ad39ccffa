/* The files that the flags name. */
#include "sim/input/import/steps.h"

#include <libgen.h>
#include <unistd.h>

enum {
    LARGEST_TEXT_MIB = 64
};

bool read_dump_file(struct survey *survey, const char *path, dump_visitor *visit, void *context)
{
    struct stream stream;
    bool read = stream_open(&stream, path, survey->error) &&
                dump_read(&stream, visit, context, survey->warnings);
    stream_close(&stream);
    return read;
}

static void read_lines(struct stream *stream, struct text *content)
{
    size_t largest = (size_t)LARGEST_TEXT_MIB << 20;
    for (struct span line; (line = stream_peek(stream, largest + 1)).length;) {
        stream_check_line_ends(stream, line);
        bool has_return = line.length > 1 && memcmp(line.start + line.length - 2, "\r\n", 2) == 0;
        text_append_bytes(content, line.start, line.length - (has_return ? 2 : 0));
        text_append(content, has_return ? "\n" : "");
        stream_skip(stream, line.length);
        if (content->length > largest) {
            stream_fail(stream, NOWHERE, NULL, "%s is larger than the limit of %d MiB",
                        stream->where.file, LARGEST_TEXT_MIB);
        }
    }
}

bool read_text_file(struct survey *survey, const char *path, struct source *source)
{
    struct stream stream;
    struct text content = {0};
    if (stream_open(&stream, path, survey->error)) {
        read_lines(&stream, &content);
    }
    *source = (struct source){arena_copy_string(&survey->storage, text_string(&content)),
                              {stream.where.file, 1, 1},
                              dirname(arena_copy_string(&survey->storage, path))};
    text_free(&content);
    stream_close(&stream);
    return !stream.failed;
}

const char *split_scope(const char *value, const char **where)
{
    const char *colon = strchr(value, ':');
    bool has_scope = colon && colon > value && access(value, F_OK) != 0;
    *where = has_scope ? span_intern(span_between(value, colon)) : NULL;
    return has_scope ? colon + 1 : value;
}
