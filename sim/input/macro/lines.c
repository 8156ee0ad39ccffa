#include "sim/input/macro/lines.h"

#include "sim/input/macro/span.h"

static void warn(struct line_reader *reader, struct location where, const char *message,
                 const char *remedy)
{
    struct error warning;
    error_set(&warning, where, "%s", message);
    error_set_remedy(&warning, "%s", remedy);
    warnings_add(reader->warnings, &warning);
}

/* Returns the next physical line, trimmed, and its place. */
static struct span take_physical_line(struct line_reader *reader, struct location *where)
{
    const char *start = reader->source->text + reader->offset;
    const char *end = strchrnul(start, '\n');
    struct span line = span_trim(span_between(start, end));
    *where = reader->source->start;
    if (where->line) {
        where->line += reader->lines_read;
        where->column += where->column ? (int)(line.start - start) : 0;
    }
    if (!*end && memchr(line.start, '\r', line.length)) {
        warn(reader, *where, "HTCondor does not take a lone carriage return for the end of a line",
             "Save the file with LF or CRLF line ends.");
        line = span_between(line.start, end);
    }
    reader->offset += (size_t)(end - start) + (*end == '\n');
    reader->lines_read++;
    return line;
}

/* HTCondor keeps the last character of a comment inside a continuation, so that a backslash there
 * carries the line on. Any other character ends up in the value. */
static struct span cut_comment(struct line_reader *reader, struct span comment,
                               struct location where)
{
    struct span last = {comment.start + comment.length - 1, 1};
    if (*last.start != '\\') {
        warn(reader, where,
             "this comment ends the continued line, and its last character joins the value",
             "End the comment with a backslash, or move it above the line.");
    }
    return last;
}

const char *line_reader_next(struct line_reader *reader)
{
    struct text *line = &reader->line;
    text_truncate(line, 0);
    reader->continued = false;
    while (reader->source->text[reader->offset]) {
        struct location where;
        struct span part = take_physical_line(reader, &where);
        bool comment = part.length && part.start[0] == '#' && !reader->old_comments;
        if (line->length == 0) {
            reader->where = where;
        } else if (comment) {
            part = cut_comment(reader, part, where);
            comment = false;
        }
        text_append_bytes(line, part.start, part.length);
        if (comment || line->length == 0 || line->bytes[line->length - 1] != '\\') {
            return text_string(line);
        }
        if (reader->source->text[reader->offset - 1] != '\n') {
            warn(reader, where, "no line end follows this backslash, so it is part of the value",
                 "Remove it, or end the line.");
            break;
        }
        text_truncate(line, line->length - 1);
        reader->continued = true;
    }
    return line->length ? text_string(line) : NULL;
}

void line_reader_free(struct line_reader *reader)
{
    text_free(&reader->line);
}
