/* Items as fresh YAML. */
#pragma once

#include "sim/input/scenario/document.h"

/* Appends the item with no line break at its end. Lines after the first are indented by
 * `indentation` blanks. Text that is not UTF-8 is left out. */
void item_emit(const struct item *item, int indentation, struct text *out);
/* Appends the lines of `text` in the same way. */
void lines_indent(const char *text, int indentation, struct text *out);
