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

/* Replaces the error's remedy if its line of the document has something pasted in it. */
void slip_improve_remedy(const struct document *document, struct error *error);
