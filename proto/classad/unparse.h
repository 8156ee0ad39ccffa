/* Terms and values as text. */
#pragma once

#include "proto/classad/term.h"

enum unparse_style {
    STYLE_DAEMON,   /* As tools and daemons print ads. */
    STYLE_STRING,   /* As string() does: C's escapes, reals with exponents, `is` and `isnt`. */
    STYLE_INDENTED, /* As unparse() does: likewise, with a line for each item of a list or ad. */
    STYLE_EXACT,    /* To be parsed again, with STRINGS_ESCAPED, and lose nothing. */
};

void term_unparse(const struct term *term, enum unparse_style style, struct text *out);
void value_unparse_in_style(struct value value, enum unparse_style style, struct text *out);
