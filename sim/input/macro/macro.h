/* Macros: the named texts of configuration and submit files. Names ignore case. */
#pragma once

#include "proto/base/error.h"
#include "proto/base/name.h"

struct macro {
    const struct name *name; /* As it was first spelt. */
    char *value;             /* Unexpanded, but for references to itself. May be empty. */
    struct location where;   /* Where the value starts, or the `use` line behind it. */
    const char *template;    /* Interned `CATEGORY:Name` if a template set it; else NULL. */
    bool detected;           /* A fact about the host, which no statement set. */
    bool verbatim;           /* The value stands at `where` character for character, on one line. */
};

/* A zeroed table is empty and ready for use. */
struct macro_table {
    ARRAY(struct macro) macros;      /* In the order in which they were first set. */
    ARRAY(struct location) replaced; /* Of the statements that a later one has overridden. */
    uint32_t *slots;                 /* Open addressing by name: positions in `macros`, from 1. */
    size_t slot_count;
    bool has_prefixes; /* Some name has a dot in it. */
};

/* Copies `value`, as it is. The result, like that of macro_find, is valid until the table next
 * changes. */
struct macro *macro_set(struct macro_table *table, const char *name, const char *value,
                        struct location where);
/* NULL if it was never set. */
const struct macro *macro_find(const struct macro_table *table, const char *name);
const struct macro *macro_find_name(const struct macro_table *table, const struct name *name);

void macro_table_copy(struct macro_table *copy, const struct macro_table *table);
void macro_table_free(struct macro_table *table);
