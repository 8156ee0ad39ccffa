/* The inside of the expander, shared by this folder's files. */
#pragma once

#include "proto/base/work_limit.h"
#include "sim/input/macro/expand.h"
#include "sim/input/macro/span.h"

/* $(BODY) or $FUNCTION(BODY). */
struct macro_reference {
    struct span whole;
    struct span function; /* Empty for a plain reference. */
    struct span body;
};

/* A macro whose value is being expanded. */
struct open_macro {
    const struct name *name;
    size_t tail_length; /* How much of the text lies beyond its value. */
};

struct expansion {
    const struct macro_scope *scope;
    struct location where;
    struct error *error;
    ARRAY(struct open_macro) open; /* Outermost first. */
    size_t effort;                 /* Roughly, the characters handled so far. */
    int depth;                     /* Of functions within functions. */
};

/* One sweep over a text, which replaces the references that it wants until none is left. */
struct pass {
    bool (*wants)(const struct pass *pass, const struct macro_reference *reference);
    bool (*replace)(struct expansion *expansion, const struct pass *pass,
                    const struct macro_reference *reference, struct text *out);
    const char *subject; /* For the two above. */
    bool of_arguments;   /* The references are a template's: $(1), $(2?), $(3+:default). */
};

/* reference.c */

/* Finds the first reference in `text` that the pass wants, and charges the search to `effort`. */
bool find_reference(const struct pass *pass, const char *text, struct macro_reference *found,
                    size_t *effort);
enum {
    MOST_EFFORT = WORK_LIMIT(200 << 20, 1 << 20)
};

/* expand.c */

bool expansion_run(struct expansion *expansion, const struct pass *pass, const char *text,
                   struct text *out);
/* Appends the expanded value of the macro that `argument` names, or else `argument` itself. */
bool expand_argument(struct expansion *expansion, const char *argument, struct text *out);
/* Sets the error, at the innermost macro that has a place, and returns false. */
PRINTF_LIKE(3, 4)
bool expansion_fail(struct expansion *expansion, const char *remedy, const char *format, ...);

/* functions.c */

bool is_macro_function(struct span name);
bool call_macro_function(struct expansion *expansion, const struct macro_reference *reference,
                         struct text *out);

/* filename.c */

/* Whether `name` is F followed by option letters. */
bool is_filename_function(struct span name);
/* Appends the part of `path` that the option letters of $F select. A `suffix` (may be NULL) that
 * ends the file's name is dropped. */
void append_filename_part(const char *path, struct span options, const char *suffix,
                          const char *folder, struct text *out);

/* arguments.c */

/* Appends a template's text with its arguments filled in. */
bool fill_arguments(const char *template, const char *arguments, struct location where,
                    struct text *out, struct error *error);
