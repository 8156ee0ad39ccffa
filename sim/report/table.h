/* Aligned tables for the terminal, indented by two blanks. Cells may hold users' text. */
#pragma once

#include "proto/base/text.h"

#include <stdbool.h>
#include <stdio.h>

struct table;

enum alignment {
    ALIGN_LEFT,
    ALIGN_RIGHT,
};

struct table *table_create(void);
/* A table whose headings are all empty prints none. */
void table_add_column(struct table *table, const char *heading, enum alignment alignment);
/* Fills the next cell, row by row. */
PRINTF_LIKE(2, 3) void table_add_cell(struct table *table, const char *format, ...);
/* Prints the table and releases it. */
void table_print(struct table *table, FILE *stream);
