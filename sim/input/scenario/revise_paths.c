/* Keeps a scenario's relative paths true when it is written to another folder. */
#include "sim/input/scenario/reviser.h"

#include <strings.h>

static const char BLANKS[] = " \t";

bool line_starts_with(const char *line, const char *word)
{
    line += strspn(line, BLANKS);
    return strncasecmp(line, word, strlen(word)) == 0 && strchr(" \t\n:", line[strlen(word)]);
}

/* Both are absolute, and end in a slash. With only the root in common, the way is absolute too. */
static const char *way_between(const char *from, const char *to)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++) {
        shared = from[i] == '/' ? i + 1 : shared;
    }
    if (shared == 1 && from[shared]) {
        return to;
    }
    const char *way = to + shared;
    for (const char *slash = from + shared; (slash = strchr(slash, '/')); slash++) {
        way = string_format("../%s", way);
    }
    return way;
}

static const char *absolute_folder(const char *folder)
{
    char *real = realpath(folder ? folder : ".", NULL);
    const char *absolute = string_format("%s/", real && real[1] ? real : "");
    free(real);
    return absolute;
}

/* What to put before a relative path that started in `folder`. Empty if nothing. */
static const char *way_back(const struct reviser *reviser, const char *folder)
{
    return way_between(absolute_folder(reviser->folder), absolute_folder(folder));
}

/* Where the file's name starts in `include : FILE` or `queue ... from FILE`; else NULL. */
static const char *named_file(const char *line)
{
    const char *name = NULL;
    if (line_starts_with(line, "include") && line[strcspn(line, ":=")] == ':') {
        name = strchr(line, ':') + 1;
    } else if (line_starts_with(line, "queue") && !strchr(line, '(')) {
        name = strcasestr(line, " from ");
        name = name ? name + strlen(" from ") : NULL;
    }
    name = name ? name + strspn(name, BLANKS) : NULL;
    if (name && *name == '[' && strchr(name, ']')) {
        name = strchr(name, ']') + 1;
        name += strspn(name, BLANKS);
    }
    return name && *name && !strchr("/$", *name) ? name : NULL;
}

const char *statements_moved(const struct reviser *reviser, const char *text, const char *folder)
{
    const char *way = way_back(reviser, folder);
    struct text moved = {0};
    for (char *rest = arena_copy_string(reviser->arena, text), *line = NULL;
         (line = strsep(&rest, "\n"));) {
        const char *name = named_file(line);
        if (name) {
            text_format(&moved, "%.*s%s", (int)(name - line), line, way);
        }
        text_format(&moved, "%s%s", name ? name : line, rest ? "\n" : "");
    }
    const char *copy = arena_copy_string(reviser->arena, text_string(&moved));
    text_free(&moved);
    return copy;
}

static const struct item *text_moved(const struct reviser *reviser, const struct field *field)
{
    const char *folder = reviser->scenario->source.folder;
    const char *text = field->value->text;
    if (strcasecmp(field->key, "config") == 0 || strcasecmp(field->key, "submit") == 0) {
        text = statements_moved(reviser, text, folder);
    } else if (strcasecmp(field->key, "config_files") == 0 ||
               strcasecmp(field->key, "submit_file") == 0) {
        text = text[0] == '/' ? text : string_format("%s%s", way_back(reviser, folder), text);
    }
    return strcmp(text, field->value->text) == 0
               ? field->value
               : item_of_text(reviser->arena, text, field->value->style);
}

const struct item *item_moved(const struct reviser *reviser, const struct item *item)
{
    for (size_t i = 0; i < item->fields.count; i++) {
        const struct field *field = &item->fields.items[i];
        if (strcasecmp(field->key, "env") != 0) {
            item = item_with_value(reviser->arena, item, i,
                                   field->value->kind == ITEM_TEXT
                                       ? text_moved(reviser, field)
                                       : item_moved(reviser, field->value));
        }
    }
    return item;
}
