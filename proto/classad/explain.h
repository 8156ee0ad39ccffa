/* An evaluation, watched as it happens: the value that each part really had. */
#pragma once

#include "proto/classad/evaluate.h"

/* Where a reference led. MY and TARGET are the ads given, whichever of them holds the reference. */
enum reference_source {
    SOURCE_NONE, /* The part is not a reference to an attribute. */
    SOURCE_MY,
    SOURCE_TARGET,
    SOURCE_NESTED_AD,
    SOURCE_NOWHERE,
};

struct explanation {
    const char *text;    /* Interned, and shortened if it is very long. */
    const char *printed; /* Likewise: its value. NULL if the evaluation skipped this part. */
    struct value value;  /* Lasts as long as the result of the evaluation. */
    enum reference_source source;
    bool is_cut_short; /* It has further parts, beyond the limits of an explanation. */
    /* Its operands, or the expression of the attribute that it names. */
    ARRAY(struct explanation) parts;
};

/* As evaluate. `expression` must not be NULL, and `explanation` needs freeing. */
struct value explain(struct evaluator *evaluator, const struct expression *expression,
                     const struct ad *my, const struct ad *target, struct explanation *explanation);
void explanation_free(struct explanation *explanation);
