/* Expansion of $(NAME), $(NAME:default) and the macro functions, such as $INT() and $ENV(). */
#pragma once

#include "proto/base/random.h"
#include "sim/input/macro/macro.h"

/* What $ENV() sees. The real environment is never read. */
struct environment {
    ARRAY(struct environment_variable {
        const char *name;
        const char *value;
    }) variables;
};

/* What expansions depended on. Start it zeroed; empty it by setting `names.count` to 0. */
struct macro_uses {
    ARRAY(const struct name *) names; /* Each name that was looked up, found or not; some twice. */
    bool chance;                      /* $RANDOM_CHOICE or $RANDOM_INTEGER took part. */
    const char *unset_variable;       /* Interned. The latest that made $ENV() give UNDEFINED. */
};

/* Where names are looked up. Only `table` is required. */
struct macro_scope {
    const struct macro_table *table;
    const char *prefix; /* Such as "SCHEDD": PREFIX.NAME is then tried before NAME. */
    /* Gives the unexpanded value of a name that the table lacks, or NULL: a built-in default, or a
     * live variable such as Process. The text must last until the expansion ends. */
    const char *(*fallback)(const struct macro_scope *scope, const struct name *name);
    /* Likewise, for the few names whose value no statement can change. */
    const char *(*fixed)(const struct macro_scope *scope, const struct name *name);
    const void *context; /* For both. */
    int64_t unix_time;   /* What time() gives in $INT() and its kin. */
    const struct environment *environment;
    struct random *random;   /* Without one, chance always takes the first of its choices. */
    const char *folder;      /* Where $Ff() starts a relative path. */
    struct macro_uses *uses; /* Filled in, if given. */
    /* If given, all expansions add their effort here and share one limit, which many values that
     * are each just within it would otherwise get round. */
    size_t *effort_spent;
};

/* Whether the scope's expansions have passed a limit on size or effort. Later ones fail at once. */
bool macro_budget_is_spent(const struct macro_scope *scope);

/* The unexpanded value; NULL if there is none. */
const char *macro_lookup(const struct macro_scope *scope, const char *name);
/* The entry of the table that macro_lookup would use; NULL if it would use none. */
const struct macro *macro_definition(const struct macro_scope *scope, const struct name *name);

/* Appends `text` with its macros expanded; $$(...) is left for matchmaking. An error is placed at
 * the macro that holds the mistake, or else at `where`. */
bool macro_expand(const struct macro_scope *scope, const char *text, struct location where,
                  struct text *out, struct error *error);

/* Appends `text` with only its references to `name` replaced, as happens when `name` is set. */
bool macro_expand_self(const struct macro_scope *scope, const char *name, const char *text,
                       struct location where, struct text *out, struct error *error);
