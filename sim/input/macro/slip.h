/* The slips behind a value that is refused, or that cannot mean what it says. */
#pragma once

#include "sim/input/macro/expand.h"

/* Replaces the error's remedy if `written`, the unexpanded text that was refused, shows a likelier
 * cause: something pasted, an unset $ENV(), or a comment at the end of the line. */
void explain_refused_text(const struct macro_scope *scope, const char *written,
                          struct error *error);

/* Warns if the value that `name` is being given holds something pasted. */
void warn_of_pasted_value(struct warnings *warnings, const char *name, const char *value,
                          struct location where);
/* Warns if `written` asks $ENV() for a variable that is not given. */
void warn_of_unset_variable(struct warnings *warnings, const struct macro_scope *scope,
                            const char *written, struct location where);
