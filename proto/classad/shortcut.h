/* Quick ways to the value of the commonest shapes of term. The parser picks one for each term.
 * A shortcut gives what term_value gives, fails where it fails and counts the same steps; where it
 * cannot be sure of that, it calls term_value. An explanation takes none of them. */
#pragma once

#include "proto/classad/term.h"

struct evaluator;

/* Sets `term->shortcut`. The term and its children must be complete. */
void shortcut_choose(struct term *term);

extern struct value (*const shortcuts[])(struct evaluator *evaluator, const struct term *term);

static inline struct value shortcut_take(struct evaluator *evaluator, const struct term *term)
{
    return shortcuts[term->shortcut](evaluator, term);
}
