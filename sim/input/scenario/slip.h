/* Names the slip of typing or pasting that lies behind an error. */
#pragma once

#include "sim/input/scenario/document.h"

/* In libyaml's words. */
struct syntax_problem {
    const char *problem;
    struct location where;
    const char *context; /* What it was reading; may be empty. */
    struct location context_start;
};

void slip_explain_syntax(const struct document *document, const struct syntax_problem *problem,
                         struct error *error);

/* Whether the text has a mark of pasting: a curly quote, a no-break space, a template's `{{`. */
bool slip_in_text(const char *text);
/* Replaces the error's remedy if its line of the document has such a thing. */
void slip_improve_remedy(const struct document *document, struct error *error);
