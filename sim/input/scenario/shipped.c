#include "sim/input/scenario/shipped.h"

#include "proto/base/name.h"
#include "sim/input/scenario/field.h"

#include <strings.h>

const struct shipped_scenario *shipped_find(const char *name, struct error *error)
{
    word_list names = {0};
    const struct shipped_scenario *shipped = SHIPPED_SCENARIOS;
    for (; shipped->name && strcasecmp(shipped->name, name) != 0; shipped++) {
        ARRAY_PUSH(names, shipped->name);
    }
    if (!shipped->name) {
        error_set(error, NOWHERE, "there is no shipped scenario \"%s\"", name);
        suggest_word(error, name, &names, "shipped scenarios");
    }
    ARRAY_FREE(names);
    return shipped->name ? shipped : NULL;
}

struct source shipped_source(const struct shipped_scenario *shipped)
{
    return (struct source){shipped->text, {string_intern(shipped->name), 1, 1}, "."};
}

const char *shipped_title(const struct shipped_scenario *shipped, struct error *error)
{
    struct source source = shipped_source(shipped);
    struct arena arena = {0};
    struct document document;
    const char *title = source.start.file;
    bool read = document_parse(&document, &source, &arena, error) &&
                field_text(field_find(document.root, "title"), &title, error);
    arena_free(&arena);
    return read ? title : NULL;
}
