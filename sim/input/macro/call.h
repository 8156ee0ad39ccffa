/* One call of a macro function, and ways to read its arguments. */
#pragma once

#include "proto/classad/evaluate.h"
#include "sim/input/macro/expansion.h"

struct macro_call {
    struct expansion *expansion;
    const struct macro_reference *reference;
    const char *usage;
    char *arguments;             /* A copy, to cut up. */
    struct text value;           /* The argument last expanded. */
    struct evaluator *evaluator; /* Made when first needed. */
    const struct expression *expression;
    struct text *out;
};

/* Sets the error and returns false. */
bool call_refuse(struct macro_call *call, const char *problem);
/* Expands an argument into `value`. */
bool call_load(struct macro_call *call, const char *argument);
/* Evaluates the loaded argument. False if it is not an expression. */
bool call_evaluate(struct macro_call *call, struct value *result);
/* `type` is integer or real. A literal is read as C would, so 010 is ten and 1. is one. */
bool call_load_number(struct macro_call *call, const char *argument, enum value_type type,
                      struct value *number);
/* A random number below `bound`. */
uint64_t call_draw(struct macro_call *call, uint64_t bound);

/* Ends `text` at the first `separator`, and returns what follows; NULL if there is none. */
char *cut_at(char *text, char separator);
