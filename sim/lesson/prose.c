#include "sim/lesson/telling.h"

#include "sim/diagnosis/telling.h"
#include "sim/report/phrases.h"

/* Steps `*rest` past the line. Interned. */
static const char *take_line(const char **rest)
{
    size_t length = strcspn(*rest, "\n");
    const char *line = name_intern_bytes(*rest, length)->text;
    *rest += length + ((*rest)[length] == '\n');
    return line;
}

void print_verbatim(const char *lead, const char *text, FILE *stream)
{
    while (*text) {
        const char *line = take_line(&text);
        fprintf(stream, "%s%s\n", *line ? lead : "", printable(line));
    }
}

static bool starts_with_word(const char *text)
{
    return *text && !strchr(" \n", *text);
}

void print_prose(const char *indent, const char *text, FILE *stream)
{
    while (*text) {
        if (!starts_with_word(text)) {
            const char *line = take_line(&text);
            fprintf(stream, "%s%s\n", *line ? indent : "", printable(line));
            continue;
        }
        struct text paragraph = {0};
        while (starts_with_word(text)) {
            text_format(&paragraph, "%s%s", paragraph.length ? " " : "", take_line(&text));
        }
        print_paragraph(indent, text_string(&paragraph), stream);
        text_free(&paragraph);
    }
}

const char *joined_lines(const char *text)
{
    struct text joined = {0};
    while (*text) {
        const char *line = take_line(&text);
        text_format(&joined, "%s%s", joined.length && *line ? " " : "", line + strspn(line, " "));
    }
    const char *interned = string_intern(text_string(&joined));
    text_free(&joined);
    return interned;
}

const char *shell_word(const char *path)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@";
    if (!path[strspn(path, PLAIN)]) {
        return string_format("%s%s", *path == '-' ? "./" : "", path);
    }
    struct text quoted = {0};
    for (const char *at = printable(path); *at; at++) {
        text_format(&quoted, "%s%c", *at == '\'' ? "'\\'" : "", *at);
    }
    const char *word = string_format("'%s'", text_string(&quoted));
    text_free(&quoted);
    return word;
}
