/* Templates that the reader's owner applies itself, as there is no text behind them. */
#pragma once

#include "sim/input/macro/statements.h"

/* One `use CATEGORY : NAME(arguments)`. Its strings are interned. */
struct template_use {
    const struct statement_reader *reader;
    const char *category;
    const char *name;
    const char *title; /* `CATEGORY:Name`, as it was written. */
    const char *arguments;
    struct location where;
    struct error *error;
    bool failed; /* Once this is set, nothing more is done. */
};

struct built_in_templates {
    /* With a NULL `name`, whether the category exists. */
    bool (*exists)(const char *category, const char *name);
    /* For "did you mean": the `CATEGORY : NAME` nearest to an unknown one, or NULL. */
    const char *(*nearest)(const char *name);
    void (*apply)(struct template_use *use);
};

/* `pattern` with the arguments in place of $(1), $(2:default), $(3+) and so on. Interned. */
const char *template_use_fill(struct template_use *use, const char *pattern);
/* Does what the statement `knob = value` does. */
void template_use_set(struct template_use *use, const char *knob, const char *value);
size_t template_use_argument_count(const struct template_use *use);
