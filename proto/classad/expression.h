/* Parsed ClassAd expressions: immutable, counted, and shared among ads. */
#pragma once

#include "proto/base/error.h"
#include "proto/base/name.h"

struct expression;

/* `start` is where the text begins in its file; an error points at the offending token.
 * Returns NULL on a syntax error. */
const struct expression *expression_parse(const char *text, struct location start,
                                          struct error *error);
/* For text written in this program, which must parse. */
const struct expression *expression_parse_trusted(const char *text);

/* Both accept NULL. */
const struct expression *expression_retain(const struct expression *expression);
void expression_release(const struct expression *expression);

/* Text that parses to exactly this expression, with no real number rounded. */
const char *expression_source(const struct expression *expression);
/* Appends the expression as HTCondor prints it. */
void expression_unparse(const struct expression *expression, struct text *out);

enum reference_scope {
    REFERENCE_BARE,
    REFERENCE_MY,
    REFERENCE_TARGET,
};

struct reference {
    const struct name *name;
    enum reference_scope scope;
};

/* The attributes that the expression names, in order of first appearance. Found at parse time. */
const struct reference *expression_references(const struct expression *expression, size_t *count);

/* Warns of what HTCondor accepts but the writer cannot have meant: a function that does not exist,
 * a string in single quotes, or text that is ignored. `start` is as for expression_parse. */
void expression_warn(const struct expression *expression, struct location start,
                     struct warnings *warnings);

/* Whether its value can change while the ads do not: it uses time(), CurrentTime, random(), or
 * eval() or a whole ad, whose references cannot be seen. Attributes that it refers to are not
 * followed. */
bool expression_is_volatile(const struct expression *expression);
/* Likewise, but the time does not count. */
bool expression_is_opaque(const struct expression *expression);
/* Whether it has the same value in any ad and at any time. So has NULL. */
bool expression_is_constant(const struct expression *expression);
