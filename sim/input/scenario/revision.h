/* A scenario's own text with changes made in it, as its author would make them. */
#pragma once

#include "sim/input/scenario/scenario.h"

typedef ARRAY(size_t) index_list;

enum edit_kind {
    EDIT_CONFIG, /* The line is read after all that its hosts read at time 0. */
    EDIT_SUBMIT, /* The line takes effect just before each queue statement of its batches. */
};

struct edit {
    enum edit_kind kind;
    const char *line;     /* Interned. */
    const char *replaces; /* EDIT_SUBMIT: a line whose place it takes instead. May be NULL. */
    index_list targets;   /* Hosts or batches, in rising order. */
};

typedef ARRAY(struct edit) edit_list;

struct revision {
    const struct scenario *scenario;
    const struct scenario_overrides *overrides; /* Those that it was loaded with. */
    const struct edit *edits;                   /* Made after the overrides, in order. */
    size_t edit_count;
    const char *folder; /* Where the text will stand. It must exist. */
};

/* Appends a scenario that needs no flags, and whose paths lead to the same files from `folder`. */
bool revision_write(const struct revision *revision, struct text *out, struct error *error);

/* A flag's `NAME=VALUE` as it stands in the revised text. Interned. */
const char *assignment_spaced(const char *assignment);
