/* Says what is wrong with a token that the grammar did not expect. */
#pragma once

#include "proto/classad/lexer.h"

/* The error has no place yet. `previous` is TOKEN_END at the start of the text. */
void syntax_error_describe(const struct token *previous, const struct token *token,
                           const char *expected, struct error *error);

/* The place of `text[offset]`, given that of `text[0]`. */
struct location location_in_expression(struct location start, const char *text, size_t offset);
