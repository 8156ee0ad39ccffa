/* The inside of the statement reader, shared by this folder's files. */
#pragma once

#include "sim/input/macro/span.h"
#include "sim/input/macro/statements.h"

/* An `if` whose `endif` has not come yet. */
struct open_if {
    struct location where;
    bool active;  /* The current branch is being read. */
    bool decided; /* No later branch can be. */
    bool in_else;
};

/* The state of one file or template. */
struct reading {
    const struct statement_reader *reader;
    struct error *error;
    struct line_reader lines;
    ARRAY(struct open_if) ifs;
    bool strict;              /* After `#opt:strict`. */
    int depth;                /* Of `include` and `use`. */
    size_t *nested_count;     /* Files and templates read so far, at every depth. */
    const char *template;     /* `CATEGORY:Name` of the outermost template; NULL in a file. */
    const char *dump;         /* Where a dump of condor_config_val starts in the text, or NULL. */
    struct location use_line; /* In a template: where the user asked for it. */
};

/* NAME [WORDS] SIGN VALUE, as stretches of the current line. */
struct statement {
    struct span name;
    struct span words;
    char sign; /* '=', ':', '@' for `@=`, or 0 if there is none. */
    const char *value;
};

/* statements.c */

/* The place of a character of the current line. */
struct location reading_place(const struct reading *reading, const char *character);
/* Reads `source` with a fresh `reading`, and frees what that holds. */
bool reading_run(struct reading *reading, const struct source *source);
/* Sets a macro, after replacing its references to itself. */
bool reading_store(struct reading *reading, const char *name, const char *value,
                   struct location where, bool on_one_line);
PRINTF_LIKE(4, 5)
bool reading_fail(struct reading *reading, const char *character, const char *remedy,
                  const char *format, ...);

/* banner.c */

/* The line that shows the text to be a dump; NULL if there is none near its top. */
const char *find_dump(const char *text);
/* Whether the current line is a prompt in a dump, or part of what stands above it. */
bool is_banner_line(const struct reading *reading, const struct statement *statement);

/* branches.c */

bool is_branch_line(const char *line);
/* Follows an `if`, `elif`, `else` or `endif`. */
bool follow_branch(struct reading *reading, const char *line);
/* False in a branch that is not taken. */
bool reading_is_active(const struct reading *reading);

/* directives.c */

/* With a NULL `name`, whether the category exists. */
bool template_exists(const struct statement_reader *reader, const char *category, const char *name);
/* Whether it is `use`, `include`, `error` or `warning`. */
bool is_directive(const struct statement *statement);
bool follow_directive(struct reading *reading, const struct statement *statement);
