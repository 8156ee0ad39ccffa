#include "sim/lesson/staging.h"

#include "proto/base/name.h"
#include "sim/input/scenario/block.h"
#include "sim/input/scenario/emit.h"

static const struct shape CHANGE = {.noun = "a change",
                                    .example = "{replace: \"queue 4\", with: \"queue 40\"}",
                                    .required = "replace with"};

struct source staging_source(const struct staging *staging)
{
    struct text text = {0};
    for (int line = 1; line < staging->start.line; line++) {
        text_append_character(&text, '\n');
    }
    text_format(&text, "%*s", staging->start.column - 1, "");
    lines_indent(staging->text, staging->start.column - 1, &text);
    text_append_character(&text, '\n');
    struct source source = {string_intern(text.bytes), {staging->start.file, 1, 1}, "."};
    text_free(&text);
    return source;
}

/* A lesson is one file, and its exercise must load from whichever folder a student has it in. */
static bool names_no_file(const struct item *item, struct error *error)
{
    ARRAY_EACH (field, item->fields) {
        if (field == field_find(item, "config_files") || field == field_find(item, "submit_file")) {
            return REFUSE(error, field->where, "Put the file's lines in `config` or `submit`.",
                          "a scenario in a lesson cannot use \"%s\"", field->key);
        }
        if (!names_no_file(field->value, error)) {
            return false;
        }
    }
    return true;
}

static bool check_staging(const struct staging *staging, struct error *error)
{
    struct source source = staging_source(staging);
    struct arena arena = {0};
    struct document document;
    bool is_sound =
        document_parse(&document, &source, &arena, error) && names_no_file(document.root, error);
    arena_free(&arena);
    return is_sound;
}

bool staging_read(struct staging *staging, const struct document *document,
                  const struct field *field, struct error *error)
{
    if (field->value->kind != ITEM_TEXT || field->value->style != STYLE_LITERAL) {
        return REFUSE(error, field->where,
                      "Write `scenario: |`, with the scenario's lines indented below it.",
                      "\"%s\" takes a scenario's text, as the student will see it", field->key);
    }
    struct source source;
    if (!block_read(document, field, &source, error)) {
        return false;
    }
    *staging = (struct staging){.text = string_intern(source.text), .start = source.start};
    return check_staging(staging, error);
}

/* A `|` block ends in a line break that its writer does not mean to look for. */
static bool read_piece(const struct field *field, const char **piece, struct error *error)
{
    const struct item *value = field->value;
    size_t length = strlen(value->text);
    length -= length && value->text[length - 1] == '\n';
    *piece = name_intern_bytes(value->text, length)->text;
    return value->kind == ITEM_TEXT ||
           REFUSE(error, field->where, "Put it in quotes; \"\" is no text.",
                  "\"%s\" takes a piece of text", field->key);
}

static const char *unindented(const char *start, const char *end, size_t indentation)
{
    struct text lines = {0};
    while (start < end) {
        size_t blanks = strspn(start, " ");
        start += blanks < indentation ? blanks : indentation;
        size_t length = strcspn(start, "\n");
        text_format(&lines, "%.*s\n", (int)length, start);
        start += length + (start[length] == '\n');
    }
    const char *interned = string_intern(text_string(&lines));
    text_free(&lines);
    return interned;
}

/* Puts `with` in place of the bytes from `start` to `end`. Its further lines line up with the line
 * that it starts on. */
static void replace(struct staging *staging, const char *start, const char *end, const char *with)
{
    const char *text = staging->text;
    const char *line = start;
    while (line > text && line[-1] != '\n') {
        line--;
    }
    size_t indentation = strspn(line, " ");
    struct text changed = {0};
    text_append_bytes(&changed, text, (size_t)(start - text));
    lines_indent(with, (int)indentation, &changed);
    size_t new_end = changed.length;
    text_append(&changed, end);
    staging->text = string_intern(text_string(&changed));
    text_free(&changed);
    size_t rest = strcspn(end, "\n");
    ARRAY_PUSH(staging->changes,
               (struct change){unindented(line, end + rest, indentation),
                               unindented(staging->text + (line - text),
                                          staging->text + new_end + rest, indentation)});
}

static bool apply_change(struct staging *staging, const struct field *field, struct error *error)
{
    const char *piece = NULL;
    const char *with = NULL;
    if (!shape_check(&CHANGE, field, error) ||
        !read_piece(field_find(field->value, "replace"), &piece, error) ||
        !read_piece(field_find(field->value, "with"), &with, error)) {
        return false;
    }
    const char *found = *piece ? strstr(staging->text, piece) : NULL;
    if (!found || strstr(found + 1, piece)) {
        return REFUSE(error, field_find(field->value, "replace")->value->where,
                      "Give text that stands there exactly once.", "the scenario has \"%.200s\" %s",
                      piece, found ? "more than once" : "nowhere");
    }
    replace(staging, found, found + strlen(piece), with);
    return true;
}

bool staging_change(struct staging *staging, const struct field *changes, struct error *error)
{
    const struct item *list = NULL;
    if (!field_list(changes, &list, error)) {
        return false;
    }
    if (list->fields.count > MOST_ENTRIES) {
        return FAIL(error, changes->where, "\"%s\" takes at most %d entries", changes->key,
                    MOST_ENTRIES);
    }
    ARRAY_EACH (change, list->fields) {
        if (!apply_change(staging, change, error)) {
            return false;
        }
    }
    if (staging->changes.count && !check_staging(staging, error)) {
        error_prefix(error, "after the changes on line %d, ", changes->where.line);
        return false;
    }
    return true;
}
