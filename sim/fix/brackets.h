/* Building on an expression that the site wrote. For this folder only. */
#pragma once

#include <stdbool.h>

/* Whether the expression would come apart if `sign` and an operand were written after it. */
bool needs_brackets(const char *text, const char *sign);
