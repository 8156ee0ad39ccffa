/* The grammar of expressions. */
#pragma once

#include "proto/classad/lexer.h"

struct parse {
    const char *text;
    enum string_syntax syntax;
    struct location start;
    struct arena *storage;
    struct term root; /* The result. */
    /* How much of the text the result covers. HTCondor ignores whatever follows a complete
     * `a ? b : c`, so this may be less than all of it. */
    size_t parsed_length;
};

bool parse_terms(struct parse *parse, struct error *error);
