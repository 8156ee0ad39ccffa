/* The scenarios that are built into the program. */
#pragma once

#include "sim/input/file/source.h"

struct shipped_scenario {
    const char *name;
    const char *text;
};

/* In order of name, and ended by a NULL name. */
extern const struct shipped_scenario SHIPPED_SCENARIOS[];

/* Ignores case. Returns NULL on failure. */
const struct shipped_scenario *shipped_find(const char *name, struct error *error);
struct source shipped_source(const struct shipped_scenario *shipped);
/* Interned. Reads no more of the scenario than that. Returns NULL on failure. */
const char *shipped_title(const struct shipped_scenario *shipped, struct error *error);
