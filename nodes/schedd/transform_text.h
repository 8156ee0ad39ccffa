/* The text of a job transform: its statements, and the macros in them. */
#pragma once

#include "proto/classad/ad.h"

enum verb {
    VERB_NAME,
    VERB_REQUIREMENTS,
    VERB_SET,
    VERB_DEFAULT,
    VERB_EVALSET,
    VERB_COPY,
    VERB_RENAME,
    VERB_DELETE,
    VERB_EVALMACRO,
    VERB_MACRO, /* name = text */
};

struct statement {
    enum verb verb;
    const char *subject; /* Interned, as is the rest: an attribute or a macro. */
    const char *rest;
};

typedef ARRAY(struct statement) statement_list;

/* Returns NULL, or else the first line that it cannot take, interned. */
const char *transform_text_read(const char *text, statement_list *list);

/* Where $(NAME) is looked up: in the transform's own macros, and then in the configuration.
 * $(MY.NAME) is the job's attribute. */
struct macro_sources {
    const struct ad *own;
    const struct ad *settings;
    const struct ad *job;
};

void macros_expand(const char *text, const struct macro_sources *sources, struct text *out);
