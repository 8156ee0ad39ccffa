/* The knobs that HTCondor 25.7.2 knows: their defaults, and what flocksim makes of them. */
#pragma once

#include "nodes/knob/daemon.h"
#include "proto/classad/expression.h"
#include "proto/classad/value.h"

enum knob_type {
    KNOB_TEXT,
    KNOB_INTEGER, /* Of 32 bits. */
    KNOB_REAL,
    KNOB_BOOLEAN,
    KNOB_EXPRESSION,
    KNOB_LIMIT, /* A concurrency limit if it is a number; otherwise just a macro of the user's. */
};

enum knob_support {
    KNOB_NO_EFFECT, /* On placement. */
    KNOB_MODELLED,
    KNOB_UNMODELLED, /* Ignored, though it would change placement: setting it earns a warning. */
};

struct knob {
    const char *name;         /* In a family, `#` stands for a number and `*` for any text. */
    const char *default_text; /* Unexpanded; NULL if there is none. */
    enum knob_type type;
    enum knob_support support;
    daemon_set readers;
    bool in_code; /* Only daemons see the default: to macros and tools the knob is not defined. */
    bool per_slot_type;     /* SLOT_TYPE_<n>_KNOB overrides it for slots of that type. */
    const char *harmless;   /* If unmodelled: a value besides the default that earns no warning. */
    const char *simplified; /* If modelled: how flocksim departs from HTCondor, if it does. */
    double lowest;          /* A number's range; there is none if the two are equal. */
    double highest;
};

/* The knob of exactly this name; NULL if there is none. */
const struct knob *knob_find(const struct name *name);
/* Likewise, but also finds a family, and the KNOB behind SLOT_TYPE_<n>_KNOB. */
const struct knob *knob_describe(const struct name *name);
/* Every knob and family. */
const struct knob *knob_list(size_t *count);

/* The expression that `text` spells, which lasts as long as the process; NULL if it spells none. */
const struct expression *knob_expression(const char *text);
/* `text` as HTCondor reads a knob of an integer, real or boolean type: a literal, or else an
 * expression. An error value if it is neither. */
struct value knob_value(enum knob_type type, const char *text);
