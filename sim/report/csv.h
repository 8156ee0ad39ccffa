/* Writing CSV. */
#pragma once

#include <stdio.h>

/* Writes one cell of users' text, with no comma before or after it. A spreadsheet never takes it
 * for a formula, and it holds no control character. Print numbers yourself: -1 would be text. */
void csv_write_text(const char *text, FILE *stream);
