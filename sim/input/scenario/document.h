/* A YAML file as a tree that knows where each part stands, with aliases and merges resolved. */
#pragma once

#include "sim/input/file/source.h"

/* `return REFUSE(error, where, remedy, format, ...)` is FAIL with a fixed remedy. */
#define REFUSE(error, where, remedy, ...)                                                          \
    (error_set(error, where, __VA_ARGS__), error_set_remedy(error, "%s", remedy), false)

enum item_kind {
    ITEM_NOTHING, /* No value, `~` or `null`. */
    ITEM_TEXT,
    ITEM_LIST,
    ITEM_MAPPING,
};

enum text_style {
    STYLE_PLAIN,
    STYLE_QUOTED,
    STYLE_LITERAL, /* | */
    STYLE_FOLDED,  /* > */
};

/* A key with its value, or a member of a list. */
struct field {
    const char *key; /* Interned. For a member of a list, the key that the list stands under. */
    struct location where;
    const struct item *value;
    struct location end; /* Just past the value, or past the alias that stands for it. */
};

struct item {
    enum item_kind kind;
    struct location where;
    const char *text; /* Empty unless ITEM_TEXT. */
    enum text_style style;
    const char *written; /* ITEM_TEXT: the document's text from `where` on. */
    struct location end; /* Just past it. */
    bool in_brackets;    /* A list or a mapping that is written in [ ] or { }. */
    struct {
        const struct field *items;
        size_t count;
    } fields;
    size_t weight; /* Roughly its size in bytes, were every alias written out. */
};

struct document {
    struct source source;
    const char **lines; /* Where each starts in the text; from index 0. */
    size_t line_count;
    const struct item *root;
};

/* The document lives in `arena`. Its lines can be read even after a failure. */
bool document_parse(struct document *document, const struct source *source, struct arena *arena,
                    struct error *error);

/* The text from `where` to the end of the file; empty if there is no such place. */
const char *document_text_at(const struct document *document, struct location where);
