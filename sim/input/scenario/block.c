#include "sim/input/scenario/block.h"

#include "proto/base/name.h"

#include <ctype.h>
#include <strings.h>

static const char BLANKS[] = " \t";

static const char *line_text(const struct document *document, int line)
{
    return document_text_at(document, (struct location){.line = line, .column = 1});
}

static bool is_blank_line(const char *line)
{
    line += strspn(line, BLANKS);
    return !*line || *line == '\n' || *line == '\r';
}

/* Moves `where` past any anchor, tag or comment, to the value's own first character, quote or `|`.
 * Returns the text from there. */
static const char *skip_properties(const struct document *document, const char *text,
                                   struct location *where)
{
    while (*text && strchr("&!# \t\r\n", *text)) {
        if (strchr("#\r\n", *text)) {
            where->line++;
            where->column = 1;
            text = line_text(document, where->line);
        } else {
            size_t length = strchr(BLANKS, *text) ? 1 : strcspn(text, " \t\r\n");
            where->column += (int)length;
            text += length;
        }
    }
    return text;
}

/* YAML strips the same indentation from every line, so one line that is not empty shows it. */
static struct location block_start(const struct document *document, const struct item *value,
                                   struct location header)
{
    size_t empty_lines = strspn(value->text, "\n");
    size_t in_file = strspn(line_text(document, header.line + 1 + (int)empty_lines), " ");
    size_t kept = strspn(value->text + empty_lines, " ");
    return (struct location){header.file, header.line + 1,
                             in_file > kept ? (int)(in_file - kept) + 1 : 1};
}

static bool starts_statement(const char *line)
{
    static const char *const KEYWORDS[] = {"queue", "use",  "include", "if",
                                           "elif",  "else", "endif"};
    line += strspn(line, BLANKS);
    size_t length = line[0] == '+';
    while (isalnum((unsigned char)line[length]) || line[length] == '_' || line[length] == '.') {
        length++;
    }
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        if (length == strlen(KEYWORDS[i]) && strncasecmp(line, KEYWORDS[i], length) == 0) {
            return true;
        }
    }
    const char *sign = line + length + strspn(line + length, BLANKS);
    sign += sign[0] == '@';
    /* ==, =?= and =!= continue an expression. */
    return line[0] == '#' || (length && sign[0] == '=' && !(sign[1] && strchr("=?!", sign[1])));
}

static bool ends_with(const char *line, const char *ending)
{
    size_t length = strcspn(line, "\r\n");
    return length >= strlen(ending) &&
           strncmp(line + length - strlen(ending), ending, strlen(ending)) == 0;
}

/* Whether YAML puts a blank, not a line break, between the two lines. */
static bool is_folded(const struct item *value, size_t indentation, const char *above,
                      const char *line)
{
    if (is_blank_line(above)) {
        return false;
    }
    if (value->style == STYLE_FOLDED) {
        return strspn(above, BLANKS) == indentation && strspn(line, BLANKS) == indentation;
    }
    return value->style == STYLE_PLAIN || !(ends_with(above, "\\") || ends_with(above, "\\n"));
}

static bool check_folding(const struct document *document, const struct field *field,
                          struct location start, struct error *error)
{
    const struct item *value = field->value;
    int last_line = value->end.line - (value->end.column == 1);
    for (int number = start.line + 1; number <= last_line; number++) {
        const char *line = line_text(document, number);
        if (starts_statement(line) &&
            is_folded(value, (size_t)start.column - 1, line_text(document, number - 1), line)) {
            error_set(error, (struct location){start.file, number, (int)strspn(line, BLANKS) + 1},
                      "YAML joins this line to the one above, since the block %s",
                      value->style == STYLE_FOLDED ? "starts with >" : "does not start with |");
            error_set_remedy(error, "Write `%s: |`, with the lines indented below it.", field->key);
            return false;
        }
    }
    return true;
}

static bool stands_verbatim(const char *text, const char *written)
{
    size_t length = strcspn(text, "\n");
    return !text[length + strspn(text + length, "\n")] && strncmp(written, text, length) == 0;
}

/* Folds and escapes leave the text with lines and columns that the file does not have. A location
 * without a line is never counted on from, so every place in the text is given as its start. */
static struct location pin(struct location start)
{
    struct text label = {0};
    location_format(start, &label);
    struct location pinned = {.file = string_intern(text_string(&label))};
    text_free(&label);
    return pinned;
}

bool block_read(const struct document *document, const struct field *field, struct source *source,
                struct error *error)
{
    const struct item *value = field->value;
    if (value->kind == ITEM_LIST || value->kind == ITEM_MAPPING) {
        error_set(error, value->where, "\"%s\" takes HTCondor's own text, not YAML", field->key);
        error_set_remedy(error, "Write `%s: |`, with `NAME = value` lines indented below it.",
                         field->key);
        return false;
    }
    *source = (struct source){value->text, value->where, document->source.folder};
    if (value->kind == ITEM_NOTHING) {
        return true;
    }
    struct location start = value->where;
    const char *written = skip_properties(document, value->written, &start);
    if (value->style == STYLE_LITERAL || value->style == STYLE_FOLDED) {
        start = block_start(document, value, start);
        written = document_text_at(document, start);
    } else if (value->style == STYLE_QUOTED && *written) {
        start.column++;
        written++;
    }
    if (value->style == STYLE_LITERAL) {
        source->start = start;
        return true;
    }
    source->start = stands_verbatim(value->text, written) ? start : pin(start);
    return check_folding(document, field, start, error);
}
