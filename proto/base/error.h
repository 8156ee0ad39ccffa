/* What went wrong, where, and what to do about it. */
#pragma once

#include "proto/base/array.h"
#include "proto/base/text.h"

#include <stdbool.h>

struct location {
    const char *file; /* Interned or static; NULL when there is no place to name. */
    int line;         /* From 1; 0 when unknown. */
    int column;       /* Likewise. */
};

/* Owns nothing, so it can be copied and dropped. */
struct error {
    struct location where;
    bool internal; /* Our fault or the machine's, not the input's: exit status 3 instead of 2. */
    char message[600];
    char remedy[400]; /* May be empty. */
};

#define NOWHERE ((struct location){0})

PRINTF_LIKE(3, 4)
void error_set(struct error *error, struct location where, const char *format, ...);
PRINTF_LIKE(2, 3) void error_set_internal(struct error *error, const char *format, ...);
PRINTF_LIKE(2, 3) void error_set_remedy(struct error *error, const char *format, ...);
/* Puts context in front of the message. */
PRINTF_LIKE(2, 3) void error_prefix(struct error *error, const char *format, ...);

/* `return FAIL(error, where, ...)` fills the error and returns false. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)

/* Appends `file:line:column`, or as much of it as is known. */
void location_format(struct location where, struct text *out);
/* Appends `file:line:column: SEVERITY: message` and the remedy, as lines safe for a terminal. */
void error_format(const struct error *error, const char *severity, struct text *out);

/* Things that a user should know but that do not stop the work. */
struct warnings {
    ARRAY(struct error) list;
    struct given_warning *given; /* To find a repeat at once. */
};

/* Drops a repeat of an earlier warning. `warnings` may be NULL, to ignore them. */
void warnings_add(struct warnings *warnings, const struct error *warning);
PRINTF_LIKE(3, 4)
void warnings_format(struct warnings *warnings, struct location where, const char *format, ...);
void warnings_free(struct warnings *warnings);
